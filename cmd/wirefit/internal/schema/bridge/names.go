package bridge

import (
	"go/token"
	"unicode"
	"unicode/utf8"
)

// exported returns a Go name that other packages can use.
func exported(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if upper := string(unicode.ToUpper(first)) + name[size:]; token.IsExported(upper) {
		return upper
	}
	return "X" + name
}
