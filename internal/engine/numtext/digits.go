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

// Spread returns the eight decimal digits of n < 1e8, one to a byte, the first
// in the lowest. It divides two lanes, then four, by multiplying.
func Spread(n uint64) uint64 {
	high := n * 109951163 >> 40
	v := high | (n-high*10000)<<32
	q := v * 10486 >> 20 & 0x0000007f0000007f
	v = q | (v-q*100)<<16
	q = v * 103 >> 10 & 0x000f000f000f000f
	return q | (v-q*10)<<8
}

// gather is the inverse of Spread.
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

// putDigits writes eight digits from Spread at an index below 32.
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
	dst[0] = '-'
	sign := i >> 63
	return putUint(dst, int(-sign), uint64(i^sign-sign))
}

func putUint(dst *Space, at int, u uint64) int {
	switch {
	case u < 1e8:
		return putLeading(dst, at, Spread(u))
	case u < 1e16:
		at = putLeading(dst, at, Spread(u/1e8))
	default:
		at = putLeading(dst, at, Spread(u/1e16))
		putDigits(dst, at, Spread(u/1e8%1e8))
		at += 8
	}
	putDigits(dst, at, Spread(u%1e8))
	return at + 8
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

// SkipNumber returns the index after the number at s[i]. If there is none, it
// returns the index at which that shows.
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
