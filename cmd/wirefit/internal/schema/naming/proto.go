package naming

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

// Field returns the name in Protobuf of the field for a JSON key.
func Field(key string) string {
	var parts []string
	for _, w := range Words(key) {
		if slices.Contains(initialisms, w) {
			parts = append(parts, w)
		} else {
			parts = append(parts, protoprint.Words(ASCII(w))...)
		}
	}
	return protoprint.JoinFieldName(parts)
}

// FitsProto reports whether protoc takes key as the JSON name of a field. Square brackets
// are how JSON marks an extension.
func FitsProto(key string) bool {
	bracketed := strings.HasPrefix(key, "[") && strings.HasSuffix(key, "]")
	return !bracketed && utf8.ValidString(key) && !strings.Contains(key, "\x00")
}

// Each group is a spelling in ASCII, and the letters that it replaces.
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
				plain = protoprint.TypeName(plain)
			}
			out.WriteString(plain)
		}
	}
	return out.String()
}
