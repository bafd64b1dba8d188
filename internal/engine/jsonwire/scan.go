// Package jsonwire reads and writes the tokens of JSON, for the codecs whose format that is.
//
// A function that reads takes an index into the input, and returns the one after what it
// has read, or [fault.Failed]. Peek and SkipSpace accept that as an index too.
package jsonwire

import (
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Peek returns s[i], or zero, which JSON allows nowhere, if there is no such byte.
func Peek(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// HasWord reports whether the word is at s[i].
func HasWord(s string, i int, word string) bool {
	return len(s)-i >= len(word) && s[i:i+len(word)] == word
}

// SkipSpace returns the index after any white space at s[i].
func SkipSpace(s string, i int) int {
	if uint(i) < uint(len(s)) && s[i] <= ' ' {
		return simd.SkipSpace(s, i)
	}
	return i
}

// Expect reads the byte c, which must be at s[i].
func Expect(c byte, s string, i int) int {
	if Peek(s, i) != c {
		return fault.Failed
	}
	return i + 1
}

// ExpectWord is Expect for a word, and requires that i is not negative.
func ExpectWord(s string, i int, word string) int {
	if !HasWord(s, i, word) {
		return fault.Failed
	}
	return i + len(word)
}
