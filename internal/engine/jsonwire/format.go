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

// AppendIndented appends the valid JSON s as [encoding/json.Indent] would.
func AppendIndented(dst []byte, s, prefix, indent string) []byte {
	value := strings.TrimRight(s, " \t\r\n")
	newline := append(append(make([]byte, 0, 128), '\n'), prefix...)
	for i := SkipSpace(value, 0); i < len(value); i = SkipSpace(value, i) {
		start := i
		i = AfterByteOrString(value, i)
		switch c := value[start]; c {
		case '{', '[':
			if next := SkipSpace(value, i); value[next] == '}' || value[next] == ']' {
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
