package simd

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Step leads into a JSON array by its Index or, if that is negative, into an
// object by its Key. The assembly knows this layout.
type Step struct {
	Key   string
	Index int
}

// findGo follows a path from the JSON value at s[i], or after white space there,
// as far as it leads. It returns the index of the last value that it reached,
// and the number of steps to it. Of repeated keys it takes the first.
//
// It checks all before that value as [skipValueGo] does, and the value too if it is a
// container that the next step searched without a match. On malformed input it returns -1
// and 0. It requires 0 <= i <= len(s).
func findGo(s string, i, maxDepth int, path []Step) (at, taken int) {
	at = nextToken(s, i)
	for _, step := range path {
		if byteAt(s, at) != step.bracket() {
			break
		}
		member, outcome := step.search(s, at, maxDepth-taken-1)
		if outcome == Complete {
			break
		}
		if outcome != proceed {
			return -1, 0
		}
		at, taken = member, taken+1
	}
	return at, taken
}

// bracket returns the byte that opens the kind of value that the step leads into.
func (step Step) bracket() byte {
	if step.Index < 0 {
		return '{'
	}
	return '['
}

// search looks through the container that opens at s[i]. The outcome is proceed
// if it finds the member, and Complete if there is none.
func (step Step) search(s string, i, depthLeft int) (member int, outcome Outcome) {
	closer := s[i] + (']' - '[')
	if depthLeft < 0 {
		return 0, TooDeep
	}
	if i = nextToken(s, i+1); byteAt(s, i) == closer {
		return 0, Complete
	}
	for n, yielded := 0, i; ; n++ {
		if i-yielded >= pieceSize {
			Yield()
			yielded = i
		}
		found := n == step.Index
		if step.Index < 0 {
			if i, found = afterKey(s, i, step.Key); i < 0 {
				return 0, Malformed
			}
		}
		if found {
			return i, proceed
		}
		end, _ := SkipValue(s, i, depthLeft)
		switch i = nextToken(s, end); byteAt(s, i) {
		case ',':
			i = nextToken(s, i+1)
		case closer:
			return 0, Complete
		default:
			return 0, Malformed
		}
	}
}

// afterKey passes the key at s[i] and its colon, and reports whether it is the
// wanted one. The index is negative if they are malformed.
func afterKey(s string, i int, wanted string) (value int, found bool) {
	if byteAt(s, i) != '"' {
		return -1, false
	}
	end, _ := ScanString(s, i+1)
	if byteAt(s, end) == '"' {
		found, end = s[i+1:end] == wanted, end+1
	} else if end, _ = SkipValue(s, i, 0); end >= 0 {
		found = decodesTo(s[i+1:end-1], wanted)
	}
	colon := nextToken(s, end)
	if byteAt(s, colon) != ':' {
		return -1, false
	}
	return nextToken(s, colon+1), found
}

// byteAt returns s[i], or zero if there is no such byte.
func byteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// nextToken is SkipSpace without the call where there is none. A negative index
// stays as it is.
func nextToken(s string, i int) int {
	if uint(i) < uint(len(s)) && s[i] <= ' ' {
		return SkipSpace(s, i)
	}
	return i
}

// decodesTo reports whether text, the inside of a valid string, decodes to key.
func decodesTo(text, key string) bool {
	for {
		plain := strings.IndexByte(text, '\\')
		if plain < 0 {
			return text == key
		}
		r, size := firstEscape(text[plain:])
		var buf [utf8.UTFMax]byte
		char := mem.String(buf[:utf8.EncodeRune(buf[:], r)])
		if !strings.HasPrefix(key, text[:plain]) || !strings.HasPrefix(key[plain:], char) {
			return false
		}
		text, key = text[plain+size:], key[plain+len(char):]
	}
}

// firstEscape decodes the valid escape, or surrogate pair, that starts s. Half a
// pair stays as it is, to be encoded as U+FFFD.
func firstEscape(s string) (r rune, size int) {
	if s[1] != 'u' {
		return rune("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, s[1])]), len(`\n`)
	}
	const unit = len(`\u0000`)
	hex := func(escape string) rune {
		n, _ := strconv.ParseUint(escape[len(`\u`):unit], 16, 16)
		return rune(n)
	}
	r = hex(s)
	if utf16.IsSurrogate(r) && strings.HasPrefix(s[unit:], `\u`) {
		if pair := utf16.DecodeRune(r, hex(s[unit:])); pair != utf8.RuneError {
			return pair, 2 * unit
		}
	}
	return r, unit
}
