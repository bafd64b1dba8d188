package simd

import (
	"strings"

	"github.com/wirefit/wirefit/internal/engine/numtext"
)

// skipValueGo checks the JSON value that starts at s[i], or after white space
// there, and returns the index after it and whether it passed any white space
// outside strings. The index is negative if the value is malformed, cut off or
// nested deeper than maxDepth. Like encoding/json, it accepts invalid UTF-8.
// It requires 0 <= i <= len(s).
//
//nolint:unused // on amd64, only the assembly calls it
func skipValueGo(s string, i, maxDepth int) (end int, spaced bool) {
	k := Skipper{Pos: i, MaxDepth: maxDepth}
	if k.Run(s, true) != Complete {
		return -1, false
	}
	return k.Pos, k.spaced
}

// An Outcome is the result of [Skipper.Run].
type Outcome uint8

// The outcomes of [Skipper.Run].
const (
	Complete Outcome = iota
	Incomplete
	Malformed
	TooDeep

	proceed // between the steps of Run
)

// A Skipper checks one JSON value that may arrive in pieces. However the input
// is cut, it looks at each byte a bounded number of times.
type Skipper struct {
	Pos      int // where to go on, and in the end the index after the value
	MaxDepth int

	expect   expectation
	inKey    bool
	spaced   bool
	digitsTo int // how far a number that was cut off is known to reach

	depth   int
	objects uint64   // a bit for each open container, set for an object
	outer   []uint64 // the bits that no longer fit in objects
}

type expectation uint8

const (
	aValue expectation = iota
	aValueOrClose
	aKey
	aKeyOrClose
	aColon
	aCommaOrClose
	restOfString
)

// Run goes on through s, which must start with the text of earlier calls.
// Final says that no more will come, so that a number may end where s does.
func (k *Skipper) Run(s string, final bool) Outcome {
	for {
		var outcome Outcome
		switch {
		case k.expect == aCommaOrClose && k.depth == 0:
			return Complete
		case k.Pos == len(s):
			return Incomplete
		case k.expect == restOfString:
			outcome = k.stringBody(s)
		case IsSpace(s[k.Pos]):
			k.Pos, k.spaced = SkipSpace(s, k.Pos), true
			continue
		default:
			outcome = k.token(s, final)
		}
		if outcome != proceed {
			return outcome
		}
	}
}

func (k *Skipper) token(s string, final bool) Outcome {
	c, inObject := s[k.Pos], k.objects&1 != 0
	switch k.expect {
	case aValue, aValueOrClose:
		if c == ']' && k.expect == aValueOrClose {
			return k.pop()
		}
		return k.value(s, final)
	case aKey, aKeyOrClose:
		if c == '"' {
			k.inKey = true
			return k.take(1, restOfString)
		}
		if c == '}' && k.expect == aKeyOrClose {
			return k.pop()
		}
	case aColon:
		if c == ':' {
			return k.take(1, aValue)
		}
	default:
		switch {
		case c == ',' && inObject:
			return k.take(1, aKey)
		case c == ',':
			return k.take(1, aValue)
		case c == '}' && inObject, c == ']' && !inObject:
			return k.pop()
		}
	}
	return Malformed
}

func (k *Skipper) take(n int, next expectation) Outcome {
	k.Pos, k.expect = k.Pos+n, next
	return proceed
}

func (k *Skipper) value(s string, final bool) Outcome {
	switch s[k.Pos] {
	case '"':
		k.inKey = false
		return k.take(1, restOfString)
	case '{':
		return k.push(1, aKeyOrClose)
	case '[':
		return k.push(0, aValueOrClose)
	case 't':
		return k.literal(s, "true")
	case 'f':
		return k.literal(s, "false")
	case 'n':
		return k.literal(s, "null")
	}
	return k.number(s, final)
}

func (k *Skipper) push(object uint64, next expectation) Outcome {
	if k.depth >= k.MaxDepth {
		return TooDeep
	}
	if k.depth > 0 && k.depth%64 == 0 {
		k.outer = append(k.outer, k.objects)
	}
	k.depth++
	k.objects = k.objects<<1 | object
	return k.take(1, next)
}

func (k *Skipper) pop() Outcome {
	k.depth--
	k.objects >>= 1
	if k.depth > 0 && k.depth%64 == 0 {
		last := len(k.outer) - 1
		k.objects, k.outer = k.outer[last], k.outer[:last]
	}
	return k.take(1, aCommaOrClose)
}

func (k *Skipper) literal(s, word string) Outcome {
	switch rest := s[k.Pos:]; {
	case strings.HasPrefix(rest, word):
		return k.take(len(word), aCommaOrClose)
	case strings.HasPrefix(word, rest):
		return Incomplete
	}
	return Malformed
}

func (k *Skipper) number(s string, final bool) Outcome {
	// While only digits arrive, a long number is not read again from its start.
	if k.digitsTo > k.Pos+len("-0") && !final {
		if k.digitsTo = numtext.SkipDigits(s, k.digitsTo); k.digitsTo == len(s) {
			return Incomplete
		}
	}
	end, ok := numtext.SkipNumber(s, k.Pos)
	switch {
	case end == len(s) && (!ok || !final):
		k.digitsTo = end
		return Incomplete
	case !ok:
		return Malformed
	}
	return k.take(end-k.Pos, aCommaOrClose)
}

func (k *Skipper) stringBody(s string) Outcome {
	k.Pos, _ = ScanString(s, k.Pos)
	switch {
	case k.Pos == len(s):
		return Incomplete
	case s[k.Pos] == '\\':
		return k.escape(s[k.Pos:])
	case s[k.Pos] != '"':
		return Malformed
	case k.inKey:
		return k.take(1, aColon)
	}
	return k.take(1, aCommaOrClose)
}

func (k *Skipper) escape(s string) Outcome {
	switch {
	case len(s) < 2:
		return Incomplete
	case strings.IndexByte(`"\/bfnrt`, s[1]) >= 0:
		return k.take(2, restOfString)
	case s[1] != 'u':
		return Malformed
	}
	const size = len(`\u0000`)
	for i := len(`\u`); i < size; i++ {
		if i == len(s) {
			return Incomplete
		}
		if c := s[i]; c-'0' > 9 && c|0x20-'a' > 5 {
			return Malformed
		}
	}
	return k.take(size, restOfString)
}
