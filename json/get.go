package json

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Get returns the value at a path in data, without decoding anything. Each step
// of the path is a string, for the key of an object, or an int, for the index
// of an array. The result is a slice of data, with no white space around it and
// no spare capacity. A call that succeeds allocates nothing.
//
// Get checks data as strictly as [Valid] does, from the first byte to the comma
// or bracket that follows the value, and checks nothing after that. So the
// result is always valid and whole, but data may not be. With no path, Get
// checks all of data. Values nest at most 10,000 deep, counted from the top.
//
// A key must match byte for byte once its escapes are decoded. Of repeated keys
// Get takes the first, whereas [Unmarshal] ignores case in the keys of a struct
// and keeps the last: do not vet a message with one and act on it with the other.
//
// The error is a [*SyntaxError] if what Get checks is malformed, and wraps
// [ErrNotFound] if a step leads nowhere. A negative index, or a step of another
// type, is an error of neither kind, whatever data holds.
func Get(data []byte, path ...any) (RawMessage, error) {
	s := mem.String(data)
	i, closer := skipSpace(s, 0), byte(0)
	for n, step := range path {
		room := fault.MaxDepth - n - 1
		found, at := false, failed
		switch step := step.(type) {
		case string:
			if closer = '}'; peek(s, i) == '{' && room >= 0 {
				at, found = findKey(s, i, room, step)
			}
		case int:
			if closer = ']'; peek(s, i) == '[' && room >= 0 && step >= 0 {
				at, found = findIndex(s, i, room, step)
			}
		}
		if !found {
			return nil, stepError(data, path, n, i, at >= 0)
		}
		i = skipSpace(s, at)
	}
	end, _ := simd.SkipValue(s, i, fault.MaxDepth-len(path))
	next := skipSpace(s, end)
	if c := peek(s, next); closer == 0 && next != len(s) || closer != 0 && c != ',' && c != closer {
		return nil, malformedError(data)
	}
	return data[i:end:end], nil
}

func findKey(s string, i, room int, key string) (at int, found bool) {
	if i = skipSpace(s, i+1); peek(s, i) == '}' {
		return i, false
	}
	for peek(s, i) == '"' {
		end, _ := simd.SkipValue(s, i, 0)
		colon := skipSpace(s, end)
		if peek(s, colon) != ':' {
			break
		}
		if spells(s[i+1:end-1], key) {
			return colon + 1, true
		}
		end, _ = simd.SkipValue(s, colon+1, room)
		if i = skipSpace(s, end); peek(s, i) == '}' {
			return i, false
		} else if peek(s, i) != ',' {
			break
		}
		i = skipSpace(s, i+1)
	}
	return failed, false
}

func findIndex(s string, i, room, index int) (at int, found bool) {
	if i = skipSpace(s, i+1); peek(s, i) == ']' {
		return i, false
	}
	for range index {
		end, _ := simd.SkipValue(s, i, room)
		if i = skipSpace(s, end); peek(s, i) == ']' {
			return i, false
		} else if peek(s, i) != ',' {
			return failed, false
		}
		i++
	}
	return i, true
}

// spells reports whether text, the inside of a valid string, decodes to key.
func spells(text, key string) bool {
	for {
		plain := strings.IndexByte(text, '\\')
		if plain < 0 {
			return text == key
		}
		r, size := firstEscape(text[plain:])
		var buf [utf8.UTFMax]byte
		char := mem.String(utf8.AppendRune(buf[:0], r))
		if !strings.HasPrefix(key, text[:plain]) || !strings.HasPrefix(key[plain:], char) {
			return false
		}
		text, key = text[plain+size:], key[plain+len(char):]
	}
}

// firstEscape decodes the valid escape, or surrogate pair, that starts s.
func firstEscape(s string) (r rune, size int) {
	const unit = len(`\u0000`)
	if c := shortEscapes[s[1]]; c != 0 {
		return rune(c), len(`\n`)
	}
	r = codeUnit(s, 0)
	if pair := utf16.DecodeRune(r, codeUnit(s, unit)); pair != utf8.RuneError {
		return pair, 2 * unit
	}
	return r, unit // half a pair is encoded as U+FFFD
}
