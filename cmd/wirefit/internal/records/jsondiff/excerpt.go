package jsondiff

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const excerptBytes = 80

// excerpt returns the start of a JSON text on one line, with anything that a
// terminal would act on escaped.
func excerpt(text []byte) string {
	var out strings.Builder
	for len(text) > 0 && out.Len() < excerptBytes {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case r < ' ': // white space between tokens
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
		text = text[size:]
	}
	if len(text) > 0 {
		out.WriteString("…")
	}
	return out.String()
}

// keyExcerpt is an excerpt of the keys of some members.
func keyExcerpt(members []*node) string {
	var keys []byte
	for i := 0; i < len(members) && len(keys) <= excerptBytes; i++ {
		if i > 0 {
			keys = append(keys, ", "...)
		}
		keys = append(keys, members[i].keyText...)
	}
	return excerpt(keys)
}
