// Package tagform tells the two forms of a protobuf struct tag apart, and validates neither.
//
// It is the part of package prototag that needs no Protobuf module, so that the JSON and
// MessagePack codecs can link it.
package tagform

import "strings"

// IsShort reports whether the text of a tag has the short form, which no generator writes:
// it starts with a number, as "4,zigzag" does, or with a comma. The tag "-" has neither form.
func IsShort(text string) bool { return text != "" && text != "-" && text[0] <= '9' }

// CutLong returns the first two words of a tag in the long form, such as
// "zigzag64,4,opt,name=balance". It reports false for text with fewer words.
func CutLong(text string) (wire, number string, ok bool) {
	wire, rest, ok := strings.Cut(text, ",")
	number, _, _ = strings.Cut(rest, ",")
	return wire, number, ok
}
