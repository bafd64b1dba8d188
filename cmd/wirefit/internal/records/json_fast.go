package records

import (
	"math/bits"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// fastDepth bounds how often the same bytes are scanned without result: once for each
// container that the window ends in.
const fastDepth = 6

// fastContainer takes the object or array that comes next, if it is valid and all in
// the window, and leaves the scanner just as container would. All else, and so every
// error, is left to container.
func (s *scanner) fastContainer() bool {
	if s.depth >= fastDepth || s.slow {
		return false
	}
	window := mem.String(s.buf)
	end, spaced := simd.SkipValue(window, s.pos, MaxDepth-s.depth)
	if end < 0 || !simd.ValidUTF8(window[s.pos:end]) {
		return false
	}
	if !spaced {
		s.takeUpTo(end)
	}
	for s.pos < end {
		s.token()
		s.takeUpTo(nextSpace(window[:end], s.pos))
	}
	return true
}

// takeUpTo copies valid UTF-8 that holds no line break.
func (s *scanner) takeUpTo(end int) {
	run := s.buf[s.pos:end]
	s.out = append(s.out, run...)
	s.pos = end
	s.lineStart += int64(continuationBytes(mem.String(run)))
}

// nextSpace returns the index of the next white space outside strings in valid JSON,
// or else its length.
func nextSpace(text string, i int) int {
	for ; i < len(text) && text[i] > ' '; i++ {
		if text[i] != '"' {
			continue
		}
		for i, _ = simd.ScanString(text, i+1); text[i] == '\\'; {
			i, _ = simd.ScanString(text, i+2)
		}
	}
	return i
}

// continuationBytes counts the bytes that start no character.
func continuationBytes(text string) (n int) {
	i := 0
	for ; i+8 <= len(text); i += 8 {
		w := mem.Load64(text, i)
		n += bits.OnesCount64(w &^ (w << 1) & 0x8080808080808080)
	}
	for ; i < len(text); i++ {
		if text[i]&0xC0 == 0x80 {
			n++
		}
	}
	return n
}
