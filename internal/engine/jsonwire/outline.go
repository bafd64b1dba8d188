package jsonwire

import (
	"strings"

	"github.com/wirefit/wirefit/internal/engine/simd"
)

// An Outline follows a JSON value while it is being written, and knows which objects and arrays
// are open after the last complete value within it. An encoder so need not keep track of that.
// What comes after that value is only names and punctuation, which may yet be taken back.
type Outline struct {
	End  int         // of that value in the text, or zero
	Open []Container // the outermost first

	// Stayed is how many of those have been open ever since the caller last set it to their number.
	Stayed int
}

// A Container is an object or an array that has not been closed.
type Container struct {
	Object bool
	Tokens int64 // the names and values in it, with one that is open

	nameStart, nameEnd int
	name               string // in place of those if they are zero, once the text has been dropped
}

// Name returns the last name of an object, with its quotes, given the text that was read.
func (c *Container) Name(s string) string {
	if c.nameEnd == 0 {
		return c.name
	}
	return s[c.nameStart:c.nameEnd]
}

// Advance reads s from End on. The text must be a valid value, or the start of one. It may end
// within a string, but not within a number or a literal.
func (o *Outline) Advance(s string) {
	var outside, atEnd Container // atEnd is the innermost one as it was at End
	open, end, depth, c := o.Open, o.End, len(o.Open), &outside
	if depth > 0 {
		c = &open[depth-1]
		atEnd = *c
	}
	for i := end; uint(i) < uint(len(s)); {
		start := i
		switch i++; s[start] {
		case ',', ':', ' ', '\t', '\n':
			continue
		case '{', '[':
			c.Tokens++
			open = append(open, Container{Object: s[start] == '{'})
			c = &open[len(open)-1]
			continue
		case '}', ']':
			if open, c = open[:len(open)-1], &outside; len(open) > 0 {
				c = &open[len(open)-1]
			}
			o.Stayed = min(o.Stayed, len(open))
		case '"':
			if i, _ = simd.PassString(s, start); i < 0 {
				continue
			}
			if c.Tokens++; c.Object && c.Tokens&1 == 1 {
				c.nameStart, c.nameEnd, i = start, i, i+len(":")
				continue
			}
		default:
			c.Tokens++
			i = afterScalar(s, i)
		}
		end, depth, atEnd = i, len(open), *c
	}
	if o.End, o.Open = end, open[:depth]; depth > 0 {
		o.Open[depth-1] = atEnd
	}
}

// Drop lets the text go on as s[o.End:], and sets End to zero.
func (o *Outline) Drop(s string) {
	for i := range o.Open {
		if c := &o.Open[i]; c.nameEnd > 0 {
			c.name, c.nameStart, c.nameEnd = strings.Clone(c.Name(s)), 0, 0
		}
	}
	o.End = 0
}

// Reset starts on another text.
func (o *Outline) Reset() { o.End, o.Open, o.Stayed = 0, o.Open[:0], 0 }
