// Package jsonwalk reads JSON text without converting it, for the parts of the
// command that judge codecs and so cannot rely on one: no number passes
// through float64 and no damaged string is repaired. It also defines the path
// syntax that those parts share.
package jsonwalk

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// Kind is one of JSON's six kinds of value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// A Cursor moves forward through one JSON text. What it returns may point
// into that text.
type Cursor struct {
	text []byte
	pos  int
}

// New returns a Cursor before the value in text, or the syntax error in it.
func New(text []byte) (*Cursor, error) {
	if !json.Valid(text) {
		return nil, json.Unmarshal(text, new(json.RawMessage))
	}
	return &Cursor{text: text}, nil
}

// peek moves to the next token. The text is valid, so separators carry no information
// and are skipped like white space.
func (c *Cursor) peek() byte {
	for {
		if b := c.text[c.pos]; b > ' ' && b != ',' && b != ':' {
			return b
		}
		c.pos++
	}
}

// Kind returns the kind of the next value.
func (c *Cursor) Kind() Kind {
	switch c.peek() {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	case '"':
		return String
	case '[':
		return Array
	case '{':
		return Object
	}
	return Number
}

// Value consumes the next value and returns its text.
func (c *Cursor) Value() []byte {
	c.peek()
	start := c.pos
	for depth := 0; ; {
		switch c.peek() {
		case '[', '{':
			depth++
			c.pos++
		case ']', '}':
			depth--
			c.pos++
		case '"':
			c.pos += StringLen(c.text[c.pos:])
		default:
			c.skipWord()
		}
		if depth == 0 {
			return c.text[start:c.pos]
		}
	}
}

// Spanning calls consume and returns the text of the value that it consumed.
func (c *Cursor) Spanning(consume func()) []byte {
	c.peek()
	start := c.pos
	consume()
	return c.text[start:c.pos]
}

// StringLen returns the length, with its quotes, of the valid JSON string that
// text starts with.
func StringLen(text []byte) int {
	i := 1
	for ; text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func (c *Cursor) skipWord() {
	for ; c.pos < len(c.text); c.pos++ {
		if b := c.text[c.pos]; b <= ' ' || b == ',' || b == ']' || b == '}' {
			return
		}
	}
}

// Elements consumes the array that comes next. The loop body must consume
// each element.
func (c *Cursor) Elements() func(yield func() bool) {
	return func(yield func() bool) {
		c.peek()
		for c.pos++; c.peek() != ']'; {
			if !yield() {
				return
			}
		}
		c.pos++
	}
}

// Members consumes the object that comes next and yields its keys, unquoted.
// The loop body must consume each key's value.
func (c *Cursor) Members() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		c.QuotedMembers()(func(key []byte) bool { return yield(Unquote(key)) })
	}
}

// QuotedMembers is [Cursor.Members] with the keys as they are written.
func (c *Cursor) QuotedMembers() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		c.peek()
		for c.pos++; c.peek() != '}'; {
			if !yield(c.Value()) {
				return
			}
		}
		c.pos++
	}
}

// Unquote returns the content of a valid JSON string. Half a surrogate pair
// becomes its three-byte form, which is not valid UTF-8, and invalid bytes
// stay, so strings that differ never unquote to the same bytes as a repair.
func Unquote(quoted []byte) []byte {
	s := quoted[1 : len(quoted)-1]
	var out []byte
	for {
		plain, rest, escaped := bytes.Cut(s, []byte{'\\'})
		if !escaped && out == nil {
			return s
		}
		out = append(out, plain...)
		if !escaped {
			return out
		}
		out, s = appendUnescaped(out, rest)
	}
}

var unescaped = [...]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// appendUnescaped decodes the escape at the start of s, after its backslash.
func appendUnescaped(dst, s []byte) (out, rest []byte) {
	if s[0] != 'u' {
		return append(dst, unescaped[s[0]]), s[1:]
	}
	r, s := hexRune(s[1:]), s[5:]
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(dst, r), s
	}
	if bytes.HasPrefix(s, []byte(`\u`)) {
		if pair := utf16.DecodeRune(r, hexRune(s[2:])); pair != utf8.RuneError {
			return utf8.AppendRune(dst, pair), s[6:]
		}
	}
	return append(dst, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F), s
}

func hexRune(s []byte) rune {
	n, _ := strconv.ParseUint(string(s[:4]), 16, 16) // checked by New
	return rune(n)
}
