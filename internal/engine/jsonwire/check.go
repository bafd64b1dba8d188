package jsonwire

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A Checker skips values by the rules of RFC 7493, which refuse invalid UTF-8, half of a
// surrogate pair, and a name that repeats within an object. It keeps memory from call to call.
type Checker struct {
	AllowDuplicates, AllowInvalidUTF8 bool

	Names Names
	text  Unquoter
}

// Skip returns the index after the value at s[i], or after white space there.
func (c *Checker) Skip(s string, i, maxDepth int) int {
	if Peek(s, i) == '"' {
		if stop, valid := simd.ScanString(s, i+1); valid && Peek(s, stop) == '"' {
			return stop + 1
		}
	}
	if end, _ := c.SkipQuickly(s, i, maxDepth); end >= 0 {
		return end
	}
	end, _ := simd.SkipValue(s, i, maxDepth)
	if end < 0 || !c.Accepts(s[i:end]) {
		return fault.Failed
	}
	return end
}

// SkipQuickly is Skip for most arrays and objects, in one pass. It also reports whether it
// passed white space. A failure tells nothing.
func (c *Checker) SkipQuickly(s string, i, maxDepth int) (end int, spaced bool) {
	if c.AllowDuplicates || Peek(s, i)|0x20 != '{' {
		return fault.Failed, false
	}
	if end, spaced = simd.SkipDistinct(s, i, maxDepth); end < 0 || !ValidText(s[i:end]) || hasEscapedName(s[i:end]) {
		return fault.Failed, false
	}
	return end, spaced
}

// hasEscapedName reports whether a name in valid JSON has an escape.
func hasEscapedName(s string) bool {
	for {
		backslash := strings.IndexByte(s, '\\')
		if backslash < 0 {
			return false
		}
		end, _ := simd.PassString(s, backslash-1) // the first escape of a string, so as good as its start
		if s = s[SkipSpace(s, end):]; Peek(s, 0) == ':' {
			return true
		}
	}
}

// Accepts checks a value whose syntax is valid, and that has no white space after it.
func (c *Checker) Accepts(s string) bool {
	last := s[len(s)-1]
	if last != '"' && last != '}' && last != ']' {
		return true
	}
	return (c.AllowInvalidUTF8 || ValidText(s)) && (c.AllowDuplicates || last == '"' || c.unique(s, 0) >= 0)
}

// unique reads valid JSON up to the end of s, or of the object in which i lies.
func (c *Checker) unique(s string, i int) int {
	set := c.Names.Open()
	for uint(i) < uint(len(s)) && s[i] != '}' {
		switch s[i] {
		case '{':
			i = c.unique(s, i+1)
		case '"':
			end, escaped := simd.PassString(s, i)
			next := SkipSpace(s, end)
			switch Peek(s, next) {
			case ':':
				text := s[i+1 : end-1]
				if escaped || c.AllowInvalidUTF8 && !simd.ValidUTF8(text) {
					text, _ = c.text.Unquote(s, i)
					text = strings.Clone(text)
				}
				if i = next + 1; !c.Names.Add(&set, 0, text) {
					i = fault.Failed
				}
			case ',':
				i = next + 1
			default:
				i = next
			}
		default:
			i++
		}
	}
	if c.Names.Close(&set); i < 0 {
		return fault.Failed
	}
	return i + 1
}

// Trim drops memory that a large input has left.
func (c *Checker) Trim(consumed int) {
	if c.text.Trim(consumed); cap(c.Names.stack) > 16*maxListed {
		c.Names.stack = nil
	}
}

// ValidText reports whether all the strings in valid JSON are valid Unicode.
func ValidText(s string) bool {
	if !simd.ValidUTF8(s) {
		return false
	}
	for {
		at := strings.IndexByte(s, '\\')
		if at < 0 {
			return true
		}
		for s = s[at:]; Peek(s, 0) == '\\'; {
			const size = len(`\u0000`)
			switch {
			case s[1] != 'u':
				s = s[len(`\n`):]
			case s[2]|0x20 != 'd' || !utf16.IsSurrogate(codeUnit(s, 0)):
				s = s[size:]
			case utf16.DecodeRune(codeUnit(s, 0), codeUnit(s, size)) == utf8.RuneError:
				return false
			default:
				s = s[2*size:]
			}
		}
	}
}
