package jsonwire

import (
	"strings"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// An Outline follows a JSON value while it is being written, and knows which objects and arrays
// are open after the last complete value within it. An encoder so need not keep track of that.
// What comes after that value is only names and punctuation, which may yet be taken back.
type Outline struct {
	End  int         // of that value in the text, or zero
	Open []Container // the outermost first
}

// A Container is an object or an array that has not been closed.
type Container struct {
	Object bool
	Tokens int64 // the names and values in it, with one that is open

	nameStart, nameEnd int
	name               string // in place of those, once the text has been dropped
}

// Name returns the last name of an object, with its quotes, given the text that was read.
func (c *Container) Name(s string) string {
	if c.name != "" {
		return c.name
	}
	return s[c.nameStart:c.nameEnd]
}

// maxVainSkips bounds how often Advance reads to the end of its text to learn that a value is open.
const maxVainSkips = 4

// Advance reads s from End on. The text must be the start of a valid value, and not all of it.
// It may end within a string, but not within a number or a literal.
func (o *Outline) Advance(s string) {
	depth, innermost := len(o.Open), Container{}
	if depth > 0 {
		innermost = o.Open[depth-1]
	}
	for i, vain := o.End, 0; i >= 0 && i < len(s); {
		switch c := s[i]; {
		case c <= ' ' || c == ',' || c == ':':
			i++
			continue
		case c == '}' || c == ']':
			o.Open, i = o.Open[:len(o.Open)-1], i+1
		default:
			start, opens := i, c == '{' || c == '['
			if i = fault.Failed; !opens || len(o.Open) > 0 && vain < maxVainSkips {
				i, _ = simd.SkipValue(s, start, fault.MaxDepth)
			}
			isName := o.count(start, i)
			if opens && i < 0 {
				o.Open, i, vain = append(o.Open, Container{Object: c == '{'}), start+1, vain+1
				continue
			} else if isName || i < 0 {
				continue
			}
		}
		o.End, depth, innermost = i, len(o.Open), o.Open[len(o.Open)-1]
	}
	if o.Open = o.Open[:depth]; depth > 0 {
		o.Open[depth-1] = innermost
	}
}

// count adds a name or a value to the innermost container.
func (o *Outline) count(start, end int) (isName bool) {
	if len(o.Open) == 0 {
		return false
	}
	c := &o.Open[len(o.Open)-1]
	if c.Tokens++; c.Object && c.Tokens%2 == 1 {
		c.nameStart, c.nameEnd, c.name = start, end, ""
		return true
	}
	return false
}

// Drop lets the text go on as s[o.End:], and sets End to zero.
func (o *Outline) Drop(s string) {
	for i := range o.Open {
		if c := &o.Open[i]; c.Object && c.name == "" {
			c.name = strings.Clone(c.Name(s))
		}
	}
	o.End = 0
}

// Reset starts on another text.
func (o *Outline) Reset() { o.End, o.Open = 0, o.Open[:0] }
