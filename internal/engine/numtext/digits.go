// Package numtext reads and writes numbers in JSON's decimal notation, eight
// digits at a time. Its results are those of package strconv.
package numtext

import (
	"encoding/binary"
	"math/bits"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

const zeros = 0x3030303030303030 // "00000000"

var pow10 = [20]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10,
	1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// A Space is where a number is written. All of it may be overwritten.
type Space = [48]byte

// quads holds the four digits of each index, one to a byte, the first in the
// lowest. Computing them instead, by six dependent multiplications for eight
// digits, took 28% of the time to encode a list of ids.
var quads = func() (table [10000]uint32) {
	for n := range uint32(len(table)) {
		table[n] = n/1000 | n/100%10<<8 | n/10%10<<16 | n%10<<24
	}
	return table
}()

// spread returns the eight digits of n < 1e8, laid out as in quads.
func spread(n uint64) uint64 {
	high := n * 109951163 >> 40 // n / 10000
	return uint64(quads[high]) | uint64(quads[n-high*10000])<<32
}

// gather is the inverse of spread.
func gather(digits uint64) uint64 {
	v := (digits * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	v = (v * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return v * (10000<<32 + 1) >> 32
}

// leadingDigits counts the digits at the start of eight bytes of text, from
// which zeros has been taken by XOR.
func leadingDigits(w uint64) int {
	return bits.TrailingZeros64((w|(w+0x7676767676767676))&0x8080808080808080) >> 3
}

// putDigits writes eight digits from spread at an index below 32.
func putDigits(dst *Space, at int, digits uint64) {
	binary.LittleEndian.PutUint64(dst[at&31:], digits|zeros)
}

// putLeading is putDigits without the leading zeros. It returns the end.
func putLeading(dst *Space, at int, digits uint64) int {
	skip := bits.TrailingZeros64(digits|1<<56) & 56
	putDigits(dst, at, digits>>skip)
	return at + 8 - skip>>3
}

// PutUint writes u and returns its length.
func PutUint(dst *Space, u uint64) int { return putUint(dst, 0, u) }

// PutInt writes i and returns its length.
func PutInt(dst *Space, i int64) int {
	at := 0
	if i < 0 {
		dst[0], at, i = '-', 1, -i
	}
	return putUint(dst, at, uint64(i))
}

func putUint(dst *Space, at int, u uint64) int {
	switch {
	case u < 1e4:
		return putLeading(dst, at, uint64(quads[u])<<32)
	case u < 1e8:
		return putLeading(dst, at, spread(u))
	case u < 1e12:
		at = putLeading(dst, at, uint64(quads[u/1e8])<<32)
	case u < 1e16:
		at = putLeading(dst, at, spread(u/1e8))
	default:
		at = putLeading(dst, at, uint64(quads[u/1e16])<<32)
		putDigits(dst, at, spread(u/1e8%1e8))
		at += 8
	}
	putDigits(dst, at, spread(u%1e8))
	return at + 8
}

// FewDigits returns the number at the start of eight bytes of text, and how many digits it has.
// Unlike AddDigits, it inlines.
func FewDigits(text uint64) (n uint64, count int) {
	count = leadingDigits(text ^ zeros)
	return gather((text ^ zeros) << uint(64-8*count)), count
}

// AddDigits appends the digits from s[i] on to the number n, and returns the
// index after them. Past 19 digits the number may have wrapped around.
func AddDigits(s string, i int, n uint64) (sum uint64, end int) {
	for ; i+8 <= len(s); i += 8 {
		w := mem.Load64(s, i) ^ zeros
		if count := leadingDigits(w); count < 8 {
			// Shifting twice leaves nothing when count is zero.
			return n*pow10[count&7] + gather(w<<(uint(56-8*count)&63)<<8), i + count
		}
		n = n*1e8 + gather(w)
	}
	for ; i < len(s) && s[i]-'0' <= 9; i++ {
		n = n*10 + uint64(s[i]-'0')
	}
	return n, i
}

// SkipDigits returns the index after the digits from s[i] on.
func SkipDigits(s string, i int) int {
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return i
}

// SkipNumber returns the index after the number at s[i]. If there is none, it returns the
// index of the error.
func SkipNumber(s string, i int) (end int, ok bool) {
	if at(s, i) == '-' {
		i++
	}
	if at(s, i) == '0' {
		end = i + 1
	} else if end = SkipDigits(s, i); end == i {
		return end, false
	}
	if at(s, end) == '.' {
		i = end + 1
		if end = SkipDigits(s, i); end == i {
			return end, false
		}
	}
	if at(s, end)|0x20 != 'e' {
		return end, true
	}
	if i = end + 1; at(s, i) == '+' || at(s, i) == '-' {
		i++
	}
	end = SkipDigits(s, i)
	return end, end > i
}

func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// IsNumber reports whether all of s is one JSON number.
func IsNumber(s string) bool {
	end, ok := SkipNumber(s, 0)
	return ok && end == len(s)
}
