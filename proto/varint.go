package proto

import (
	"encoding/binary"
	"math/bits"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

const (
	maxVarint     = binary.MaxVarintLen64
	continuations = 0x8080808080808080

	// What consumeVarint returns in place of an index.
	cutOff, overlong = -1, -2
)

// consumeVarint reads the varint at s[i], and returns the index after it.
func consumeVarint(s string, i int) (x uint64, end int) {
	if i+8 <= len(s) {
		// Up to eight bytes take no branch on their number.
		w := mem.Load64(s, i)
		if last := ^w & continuations; last != 0 {
			return gatherBits(w & (last - 1) & (last ^ (last - 1))), i + bits.TrailingZeros64(last)>>3 + 1
		}
		// Nor do nine or ten, which hashes and all negative numbers take.
		if i+maxVarint <= len(s) {
			rest := mem.Load64(s, i+2) >> 48
			ninth := rest & 0xff
			if tenth := rest >> 8 & -(ninth >> 7); tenth <= 1 {
				return gatherBits(w) | ninth&0x7f<<56 | tenth<<63, i + 9 + int(ninth>>7)
			}
		}
	}
	for shift := 0; uint(i) < uint(len(s)); shift += 7 {
		b := s[i]
		if i++; shift == 63 && b > 1 {
			return 0, overlong
		}
		if x |= uint64(b&0x7f) << (shift & 63); b < 0x80 {
			return x, i
		}
	}
	return 0, cutOff
}

// gatherBits joins the low seven bits of each byte.
func gatherBits(w uint64) uint64 {
	w = w&0x007f007f007f007f | w&0x7f007f007f007f00>>1
	w = w&0x00003fff00003fff | w&0x3fff00003fff0000>>2
	return w&0x000000000fffffff | w&0x0fffffff00000000>>4
}

// spreadBits is the inverse of gatherBits, for the low 56 bits.
func spreadBits(x uint64) uint64 {
	x = x&0x000000000fffffff | x<<4&0x0fffffff00000000
	x = x&0x00003fff00003fff | x<<2&0x3fff00003fff0000
	return x&0x007f007f007f007f | x<<1&0x7f007f007f007f00
}

// A varintWord is a varint of up to eight bytes in the high end of a word, ready for
// one store by an encoder that writes backwards.
type varintWord struct {
	word uint64
	size int
}

func varintWordOf(x uint64) varintWord {
	word := spreadBits(x)
	shift := uint(bits.LeadingZeros64(word|1)) & 56
	return varintWord{(word<<shift | continuations>>8), 8 - int(shift>>3)}
}

// then appends a varint of one byte.
func (t varintWord) then(x uint64) varintWord { return varintWord{x<<56 | t.word>>8, t.size + 1} }

// countVarints returns how many varints end in s.
func countVarints(s string) int {
	n, i := 0, 0
	for ; i+8 <= len(s); i += 8 {
		n += int(^mem.Load64(s, i) & continuations >> 7 * 0x0101010101010101 >> 56)
	}
	for ; i < len(s); i++ {
		n += int(^s[i] >> 7)
	}
	return n
}

// endsSpan is how many bytes varintEnds looks at.
const endsSpan = 64

// varintEnds returns a bit for each byte from s[i] on that is the last of a varint.
func varintEnds(s string, i int) (ends uint64) {
	for at := endsSpan - 8; at >= 0; at -= 8 {
		ends = ends<<8 | endsIn(mem.Load64(s, i+at))
	}
	return ends
}

// endsIn is varintEnds for one word.
func endsIn(w uint64) uint64 { return (^w & continuations) * 0x0002040810204081 >> 56 }
