package naming

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Scope hands out names that differ by more than case and underscores, which
// satisfies both Go and protoc.
type Scope map[string]bool

// NewScope returns a Scope in which the given names are taken.
func NewScope(taken ...string) Scope {
	s := Scope{}
	for _, name := range taken {
		s[fold(name)] = true
	}
	return s
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Claim takes the wanted name, with a number after it if it is not free.
func (s Scope) Claim(want string) string {
	name := want
	for n := 2; s[fold(name)]; n++ {
		name = want + strconv.Itoa(n)
	}
	s[fold(name)] = true
	return name
}

var (
	wordStart    = regexp.MustCompile(`([^A-Z])([A-Z])`)
	afterAcronym = regexp.MustCompile(`([A-Z])([A-Z](?:[a-rt-z]|s[a-z]))`) // but not the plural of one
	asciiWord    = regexp.MustCompile(`[A-Za-z0-9]+`)
)

// split divides a Go name as proto.Schema does, so that the two agree on names.
func split(name string) []string {
	return asciiWord.FindAllString(afterAcronym.ReplaceAllString(wordStart.ReplaceAllString(name, "$1 $2"), "$1 $2"), -1)
}

// led puts fallback before words that would not start with a letter.
func led(words []string, fallback string) []string {
	if len(words) == 0 || unicode.IsDigit(rune(words[0][0])) {
		return append([]string{fallback}, words...)
	}
	return words
}

// Snake returns the name in Protobuf of a Go field.
func Snake(name string) string { return strings.ToLower(strings.Join(led(split(name), "field"), "_")) }

// Pascal returns the name in Protobuf of a Go type.
func Pascal(name string) string {
	parts := led(split(name), "message")
	for i, part := range parts {
		parts[i] = strings.ToUpper(part[:1]) + part[1:]
	}
	return strings.Join(parts, "")
}

// Field returns the name in Protobuf of the field for a JSON key.
func Field(key string) string {
	var parts []string
	for _, w := range Words(key) {
		if slices.Contains(initialisms, w) {
			parts = append(parts, w)
		} else {
			parts = append(parts, split(ASCII(w))...)
		}
	}
	return strings.ToLower(strings.Join(led(parts, "field"), "_"))
}

// FitsProto reports whether protoc takes key as the JSON name of a field. Square brackets
// are how JSON marks an extension.
func FitsProto(key string) bool {
	bracketed := strings.HasPrefix(key, "[") && strings.HasSuffix(key, "]")
	return !bracketed && utf8.ValidString(key) && !strings.Contains(key, "\x00")
}

// Each group is a spelling in ASCII, and the letters that it stands for.
var plainLetters = strings.Fields(`a:àáâãäåāăą c:çćč d:ďđð e:èéêëēėęě g:ğ i:ìíîïīı l:ł n:ñńň o:òóôõöøōő r:ř s:śşš t:ţť
	u:ùúûüūůű y:ýÿ z:źżž ae:æ oe:œ ss:ß th:þ`)

// ASCII takes the accents off Latin letters, and spells any other letter by its
// code point, as a word such as U540d.
func ASCII(name string) string {
	var out strings.Builder
	for _, r := range name {
		i := slices.IndexFunc(plainLetters, func(group string) bool { return strings.ContainsRune(group, unicode.ToLower(r)) })
		switch {
		case r <= unicode.MaxASCII:
			out.WriteRune(r)
		case i < 0:
			fmt.Fprintf(&out, " U%04x ", r)
		default:
			plain, _, _ := strings.Cut(plainLetters[i], ":")
			if unicode.IsUpper(r) {
				plain = Pascal(plain)
			}
			out.WriteString(plain)
		}
	}
	return out.String()
}
