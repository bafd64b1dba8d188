package numtext

import "math/bits"

// maxPower bounds the powers of ten that this package scales by. Numbers
// beyond them are rare, and strconv takes them.
const maxPower = 64

// A power is the leading 128 bits of a power of ten, rounded down.
type power struct{ high, low uint64 }

// powers holds 10^k at index k+maxPower.
var powers = func() (table [2*maxPower + 1]power) {
	up, down := wide{1: 1 << 63}, wide{1: 1 << 63}
	for k := range maxPower + 1 {
		table[maxPower+k], table[maxPower-k] = power{up[1], up[2]}, power{down[1], down[2]}
		up.timesTen()
		down.overTen()
	}
	return table
}()

// log2Pow10 returns the floor of log2(10^k).
func log2Pow10(k int) int { return k * 1741647 >> 19 }

// A wide is a 256-bit significand below one word of headroom, highest first.
type wide [5]uint64

func (w *wide) timesTen() {
	var carry uint64
	for i := len(w) - 1; i >= 0; i-- {
		high, low := bits.Mul64(w[i], 10)
		w[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	w.normalize()
}

func (w *wide) overTen() {
	*w = wide{w[1], w[2], w[3], w[4]}
	var remainder uint64
	for i := range w {
		w[i], remainder = bits.Div64(remainder, w[i], 10)
	}
	w.normalize()
}

// normalize shifts the bits out of the headroom.
func (w *wide) normalize() {
	shift := bits.Len64(w[0])
	for i := len(w) - 1; i > 0; i-- {
		w[i] = w[i]>>shift | w[i-1]<<(64-shift)
	}
	w[0] = 0
}
