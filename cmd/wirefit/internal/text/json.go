package text

import (
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// AppendJSONRune appends a character of a JSON string: itself if it prints, and else
// its \u escape, which a terminal neither obeys nor hides.
func AppendJSONRune(dst []byte, r rune) []byte {
	if strconv.IsPrint(r) {
		return utf8.AppendRune(dst, r)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		dst = fmt.Appendf(dst, `\u%04x`, unit)
	}
	return dst
}

// VisibleJSON returns JSON of the same meaning in which every character prints. It requires
// that the only white space between tokens is spaces and line feeds.
func VisibleJSON(document []byte) []byte {
	out := make([]byte, 0, len(document)+1)
	for _, r := range string(document) {
		if r == '\n' {
			out = append(out, '\n')
		} else {
			out = AppendJSONRune(out, r)
		}
	}
	return out
}
