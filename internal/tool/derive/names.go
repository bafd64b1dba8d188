package derive

import (
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A namespace hands out names that differ by more than case and underscores,
// which satisfies both Go and protoc.
type namespace map[string]bool

func newNamespace(reserved ...string) namespace {
	names := namespace{}
	for _, name := range reserved {
		names.claim(name)
	}
	return names
}

func (names namespace) claim(want string) string {
	fold := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	name := want
	for n := 2; names[fold(name)]; n++ {
		name = want + strconv.Itoa(n)
	}
	names[fold(name)] = true
	return name
}

// exported returns a Go name that other packages can use.
func exported(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if upper := string(unicode.ToUpper(first)) + name[size:]; token.IsExported(upper) {
		return upper
	}
	return "X" + name
}

var (
	wordStart    = regexp.MustCompile(`([^A-Z])([A-Z])`)
	afterAcronym = regexp.MustCompile(`([A-Z])([A-Z](?:[a-rt-z]|s[a-z]))`) // but not the plural of one
	asciiWord    = regexp.MustCompile(`[A-Za-z0-9]+`)
)

// words splits a Go name as proto.Schema does, so that the two agree on names.
func words(name, fallback string) []string {
	spaced := afterAcronym.ReplaceAllString(wordStart.ReplaceAllString(name, "$1 $2"), "$1 $2")
	found := asciiWord.FindAllString(spaced, -1)
	if len(found) == 0 || unicode.IsDigit(rune(found[0][0])) {
		return append([]string{fallback}, found...)
	}
	return found
}

func snakeCase(name string) string { return strings.ToLower(strings.Join(words(name, "field"), "_")) }

func pascalCase(name string) string {
	parts := words(name, "message")
	for i, part := range parts {
		parts[i] = exported(part)
		if unicode.IsDigit(rune(part[0])) {
			parts[i] = part
		}
	}
	return strings.Join(parts, "")
}
