package jsonwire

import (
	"strings"

	"github.com/wirefit/wirefit/internal/engine/simd"
)

// AppendCompact appends the valid JSON s without its insignificant white space.
func AppendCompact(dst []byte, s string) []byte {
	for i := 0; i < len(s); {
		start := i
		for i < len(s) && s[i] > ' ' {
			i = AfterByteOrString(s, i)
		}
		dst = append(dst, s[start:i]...)
		i = SkipSpace(s, i)
	}
	return dst
}

// AfterByteOrString steps through valid JSON.
func AfterByteOrString(s string, i int) int {
	if s[i] != '"' {
		return i + 1
	}
	end, _ := simd.SkipValue(s, i, 0)
	return end
}

// afterScalar passes the rest of a number or a literal in valid JSON.
func afterScalar(s string, i int) int {
	for uint(i) < uint(len(s)) && s[i] > ' ' && s[i] != ',' && s[i]|0x20 != '}' {
		i++
	}
	return i
}

// AppendIndented appends the valid JSON s as [encoding/json.Indent] would.
func AppendIndented(dst []byte, s, prefix, indent string) []byte {
	value := strings.TrimRight(s, " \t\r\n")
	layout := Layout{Multiline: true, Prefix: prefix, Indent: indent, AfterColon: true}
	return append(layout.Append(dst, value), s[len(value):]...)
}

// A Layout adds white space to one JSON value, which may come in pieces.
type Layout struct {
	Multiline              bool
	Prefix, Indent         string // of each line but the first
	AfterColon, AfterComma bool   // whether a space follows

	depth int
}

// Append appends the next piece with this white space in place of its own. A piece must not
// end within a string, after a colon or a comma, or between the brackets of an empty value.
func (l *Layout) Append(dst []byte, s string) []byte {
	newline, indent := make([]byte, 0, 128), ""
	if l.Multiline {
		newline, indent = append(append(newline, '\n'), l.Prefix...), l.Indent
		for range l.depth {
			newline = append(newline, indent...)
		}
	}
	for i := SkipSpace(s, 0); i < len(s); i = SkipSpace(s, i) {
		c := s[i]
		switch i++; c {
		case '{', '[':
			dst = append(dst, c)
			if i = SkipSpace(s, i); Peek(s, i) == '}' || Peek(s, i) == ']' {
				dst, i = append(dst, s[i]), i+1
			} else if l.depth++; i < len(s) {
				newline = append(newline, indent...)
				dst = append(dst, newline...)
			}
		case '}', ']':
			l.depth, newline = l.depth-1, newline[:len(newline)-len(indent)]
			dst = append(append(dst, newline...), c)
		case ',':
			if dst = append(dst, c); l.AfterComma {
				dst = append(dst, ' ')
			}
			dst = append(dst, newline...)
		case ':':
			if dst = append(dst, c); l.AfterColon {
				dst = append(dst, ' ')
			}
		case '"':
			start := i - 1
			i, _ = simd.PassString(s, start)
			dst = append(dst, s[start:i]...)
		default:
			start := i - 1
			i = afterScalar(s, i)
			dst = append(dst, s[start:i]...)
		}
	}
	return dst
}
