package json

import (
	"bytes"
	std "encoding/json"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/fault"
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
	return skipSpace(s, end) == len(s), spaced || end < len(s)
}

// Compact appends src to dst without its insignificant white space.
func Compact(dst *bytes.Buffer, src []byte) error {
	if !Valid(src) {
		noteReferenceCall()
		return std.Compact(dst, src)
	}
	dst.Grow(len(src))
	dst.Write(appendCompact(dst.AvailableBuffer(), mem.String(src)))
	return nil
}

// appendCompact requires valid JSON.
func appendCompact(dst []byte, s string) []byte {
	for i := 0; i < len(s); {
		start := i
		for i < len(s) && s[i] > ' ' {
			i = afterByteOrString(s, i)
		}
		dst = append(dst, s[start:i]...)
		i = skipSpace(s, i)
	}
	return dst
}

func afterByteOrString(s string, i int) int {
	if s[i] != '"' {
		return i + 1
	}
	end, _ := simd.SkipValue(s, i, 0)
	return end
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
	dst.Write(appendIndented(dst.AvailableBuffer(), mem.String(src), prefix, indent))
	return nil
}

// appendIndented requires valid JSON.
func appendIndented(dst []byte, s, prefix, indent string) []byte {
	value := strings.TrimRight(s, " \t\r\n")
	newline := append(append(make([]byte, 0, 128), '\n'), prefix...)
	for i := skipSpace(value, 0); i < len(value); i = skipSpace(value, i) {
		start := i
		i = afterByteOrString(value, i)
		switch c := value[start]; c {
		case '{', '[':
			if next := skipSpace(value, i); value[next] == '}' || value[next] == ']' {
				dst, i = append(dst, c, value[next]), next+1
				continue
			}
			newline = append(newline, indent...)
			dst = append(append(dst, c), newline...)
		case '}', ']':
			newline = newline[:len(newline)-len(indent)]
			dst = append(append(dst, newline...), c)
		case ',':
			dst = append(append(dst, c), newline...)
		case ':':
			dst = append(dst, ": "...)
		case '"':
			dst = append(dst, value[start:i]...)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, s[len(value):]...)
}

// MarshalIndent is [Marshal] followed by [Indent].
func MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	return standard.MarshalIndent(v, prefix, indent)
}

// MarshalIndent is like the function [MarshalIndent], with the codec's Config.
func (c *Codec) MarshalIndent(v any, prefix, indent string) ([]byte, error) {
	text, err := c.Marshal(v)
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
	n := e.escape(0, mem.String(src), htmlStyle.raw)
	dst.Write(e.Out.B[:n])
	e.Release(n)
}
