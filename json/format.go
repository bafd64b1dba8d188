package json

import (
	"bytes"
	std "encoding/json"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Valid reports whether data is one JSON value. Like encoding/json, it accepts
// invalid UTF-8 within strings.
func Valid(data []byte) bool {
	valid, _ := validate(mem.String(data), fault.MaxDepth)
	return valid
}

// validate also reports whether there is white space outside strings.
func validate(s string, maxDepth int) (valid, spaced bool) {
	end, spaced := simd.SkipValue(s, 0, maxDepth)
	return jsonwire.SkipSpace(s, end) == len(s), spaced || end < len(s)
}

// Compact appends src to dst without its insignificant white space.
func Compact(dst *bytes.Buffer, src []byte) error {
	if !Valid(src) {
		noteReferenceCall()
		return std.Compact(dst, src)
	}
	dst.Grow(len(src))
	dst.Write(jsonwire.AppendCompact(dst.AvailableBuffer(), mem.String(src)))
	return nil
}

// Indent appends src to dst with each element on a new line, which starts with
// prefix and then indent once for each level. The first line gets neither, and
// white space at the end of src is kept.
func Indent(dst *bytes.Buffer, src []byte, prefix, indent string) error {
	if strings.Trim(prefix, " \t") != "" || strings.Trim(indent, " \t") != "" || !Valid(src) {
		noteReferenceCall()
		return std.Indent(dst, src, prefix, indent)
	}
	dst.Grow(2 * len(src))
	dst.Write(jsonwire.AppendIndented(dst.AvailableBuffer(), mem.String(src), prefix, indent))
	return nil
}

// MarshalIndent is [Marshal] followed by [Indent].
func MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	return standard.MarshalIndent(v, prefix, indent)
}

// MarshalIndent is like the function [MarshalIndent], with the codec's Config.
func (c *Codec) MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	text, err := c.marshal(v)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := Indent(&out, text, prefix, indent); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// HTMLEscape appends src to dst with <, >, &, U+2028 and U+2029 written as
// \u escapes, so that the JSON is safe within an HTML script element.
func HTMLEscape(dst *bytes.Buffer, src []byte) {
	e := encoderPool.Get()
	n := jsonwire.PutEscaped(&e.Out, 0, mem.String(src), htmlStyle.raw)
	dst.Write(e.Out.B[:n])
	e.Release(n)
}
