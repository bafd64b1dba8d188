package json

import (
	"io"
	"reflect"
	"strings"
)

// A place is a Decoder's position in the innermost bracket that Token opened.
type place uint8

const (
	topLevel place = iota
	arrayStart
	afterElement
	beforeElement
	objectStart
	afterKey
	beforeValue
	afterValue
	beforeKey
)

// next returns the place after the key, value or separator that p calls for.
func (p place) next() place {
	return [...]place{
		topLevel:   topLevel,
		arrayStart: afterElement, afterElement: beforeElement, beforeElement: afterElement,
		objectStart: afterKey, afterKey: beforeValue, beforeValue: afterValue,
		afterValue: beforeKey, beforeKey: afterKey,
	}[p]
}

func (p place) wantsValue() bool {
	return p == topLevel || p == arrayStart || p == beforeElement || p == beforeValue
}

func (p place) closesWith(c byte) bool {
	return c == ']' && (p == arrayStart || p == afterElement) || c == '}' && (p == objectStart || p == afterValue)
}

func (p place) separator() byte {
	switch p {
	case afterElement, afterValue:
		return ','
	case afterKey:
		return ':'
	}
	return 0
}

// A cursor is how far into the window a call has looked.
type cursor struct {
	index int
	place place
}

// advance consumes all before the cursor.
func (dec *Decoder) advance(to cursor) {
	dec.in.Consume(to.index)
	dec.place, dec.peeked, dec.ended = to.place, false, false
}

// pass moves over white space or a separator. encoding/json v1 consumes these at once, and
// v2 only with the next token. That shows in InputOffset, Buffered and errors.
func (dec *Decoder) pass(to cursor) cursor {
	if v2 {
		return to
	}
	dec.advance(to)
	return cursor{0, to.place}
}

// look moves to the next byte that is not white space, and returns it.
func (dec *Decoder) look(at cursor) (next cursor, c byte, ok bool) {
	if at.index, ok = dec.seek(at.index); !ok {
		return at, 0, false
	}
	c = dec.in.Unread[at.index]
	return dec.pass(at), c, true
}

// separator moves over the comma or colon that is due, if one is.
func (dec *Decoder) separator(at cursor) (next cursor, ok bool) {
	want := at.place.separator()
	if want == 0 {
		return at, true
	}
	at, c, ok := dec.look(at)
	if !ok || c != want {
		return at, false
	}
	return dec.pass(cursor{at.index + 1, at.place.next()}), true
}

func (dec *Decoder) keyAt(at cursor) bool {
	if at.place != objectStart && at.place != beforeKey {
		return false
	}
	_, c, _ := dec.look(at)
	return c == '"'
}

// nextToken moves to a closing bracket, or else over any separator that is due
// and to the token after it.
func (dec *Decoder) nextToken() (at cursor, c byte, ok bool) {
	dec.in.Err = nil
	at, c, ok = dec.look(cursor{place: dec.place})
	if !ok || at.place.separator() == 0 || isCloser(c) && at.place != afterKey {
		return at, c, ok
	}
	if at, ok = dec.separator(at); !ok {
		return at, 0, false
	}
	return dec.look(at)
}

func isCloser(c byte) bool { return c == ']' || c == '}' }

// Token returns the next bracket, key or scalar, and [io.EOF] at the end of the
// stream. It checks that brackets match, and leaves out commas and colons.
// Between tokens, Decode reads a whole value.
func (dec *Decoder) Token() (Token, error) {
	if v2 && dec.err != nil {
		return nil, dec.err
	}
	at, c, ok := dec.nextToken()
	switch {
	case !ok:
	case at.place.closesWith(c):
		dec.closeBracket(at)
		return Delim(c), nil
	case at.place.wantsValue() && (c == '[' || c == '{'):
		if dec.depthLeft() == 0 {
			return nil, dec.refuseDepth(tokenCall, false)
		}
		dec.openBracket(at, c)
		return Delim(c), nil
	case at.place.wantsValue() && !isCloser(c) && c != ',' && c != ':', dec.keyAt(at):
		return dec.scalar(at)
	}
	return nil, dec.refuse(tokenCall, false)
}

func (dec *Decoder) openBracket(at cursor, bracket byte) {
	inner := arrayStart
	if bracket == '{' {
		inner = objectStart
	}
	dec.open = append(dec.open, bracket)
	dec.advance(cursor{at.index + 1, inner})
}

func (dec *Decoder) closeBracket(at cursor) {
	dec.open = dec.open[:len(dec.open)-1]
	outer := topLevel
	if n := len(dec.open); n > 0 && dec.open[n-1] == '[' {
		outer = afterElement
	} else if n > 0 {
		outer = afterValue
	}
	dec.advance(cursor{at.index + 1, outer})
}

func (dec *Decoder) scalar(at cursor) (Token, error) {
	if dec.err != nil {
		return nil, dec.err
	}
	var token any
	err := dec.value(nil, &token, at, tokenCall)
	if err == nil {
		return token, nil
	}
	if typeErr, ok := err.(*UnmarshalTypeError); v2 && ok && typeErr.Type == reflect.TypeFor[float64]() { //nolint:errorlint // never wrapped
		typeErr.Offset = dec.InputOffset()
	}
	return nil, err
}

// More reports whether the array or object that Token has opened has another
// element, or at the top level whether the stream has another value.
func (dec *Decoder) More() bool {
	if !v2 {
		dec.in.Err = nil
		_, c, ok := dec.look(cursor{place: dec.place})
		return ok && !isCloser(c)
	}
	at, c, ok := dec.nextToken()
	dec.peeked = true
	afterComma := at.place == beforeElement || at.place == beforeKey
	if ok && (strings.IndexByte(`[{"tfn-0123456789`, c) >= 0 || isCloser(c) && !afterComma) {
		return !isCloser(c)
	}
	if dec.err == nil {
		dec.err = dec.refuse(moreCall, false)
	}
	return dec.err != io.EOF //nolint:errorlint // the end of the stream is never wrapped
}
