package numtext

import (
	"math"
	"math/bits"
	"strconv"
)

// PutFloat64 writes the shortest number that reads back as f, in the notation
// of encoding/json, and returns its length. That is zero for NaN and infinities.
func PutFloat64(dst *Space, f float64) int {
	raw, size := math.Float64bits(f), math.Abs(f)
	if !(size < 1<<53) || size < 1e-6 && size != 0 {
		return putRare(dst, f, 64, size >= 1e21 || size < 1e-6)
	}
	dst[0] = '-'
	whole := int64(size)
	at := putUint(dst, int(raw>>63), uint64(whole))
	if float64(whole) == size {
		return at
	}
	dst[at&31] = '.'
	// No two decimals of 15 digits read as the same float64, so one that reads back is the
	// shortest. Prices and measurements usually take this path.
	if size < 1e7 {
		if scaled := int64(size*1e8 + 0.5); float64(scaled)/1e8 == size {
			return putTrailing(dst, at+1, spread(uint64(scaled-whole*1e8)))
		}
	}
	fraction := raw & (1<<52 - 1)
	if fraction == 0 {
		return putRare(dst, f, 64, false)
	}
	digits, places := shortest(fraction|1<<52, int(raw>>52&0x7ff)-1075)
	return putFraction(dst, at+1, digits, uint64(whole), places)
}

// PutFloat32 is [PutFloat64] for float32.
func PutFloat32(dst *Space, f float32) int {
	raw := math.Float32bits(f)
	size := math.Float32frombits(raw &^ (1 << 31))
	if !(size < 1<<24) || size < 1e-6 && size != 0 {
		return putRare(dst, float64(f), 32, size >= 1e21 || size < 1e-6)
	}
	dst[0] = '-'
	whole := int32(size)
	at := putUint(dst, int(raw>>31), uint64(whole))
	if float32(whole) == size {
		return at
	}
	dst[at&31] = '.'
	fraction := uint64(raw & (1<<23 - 1))
	if fraction == 0 {
		return putRare(dst, float64(f), 32, false)
	}
	digits, places := shortest(fraction|1<<23, int(raw>>23&0xff)-150)
	return putFraction(dst, at+1, digits, uint64(whole), places)
}

func putRare(dst *Space, f float64, bitSize int, withExponent bool) int {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return 0
	}
	if !withExponent {
		return len(strconv.AppendFloat(dst[:0], f, 'f', -1, bitSize))
	}
	n := len(strconv.AppendFloat(dst[:0], f, 'e', -1, bitSize))
	if string(dst[n-4:n-1]) == "e-0" {
		dst[n-2] = dst[n-1]
		n--
	}
	return n
}

// putTrailing is putDigits without the trailing zeros. It returns the end.
func putTrailing(dst *Space, at int, digits uint64) int {
	putDigits(dst, at, digits)
	return at + (bits.Len64(digits)+7)>>3
}

// putFraction writes what follows the point in digits × 10^-places, a number
// whose integer part is whole and whose fraction is not zero.
func putFraction(dst *Space, at int, digits, whole uint64, places int) int {
	if whole != 0 {
		digits -= whole * pow10[places]
	}
	if places <= 16 {
		digits *= pow10[16-places]
	} else {
		first := spread(digits/1e16) >> (8 * (24 - places))
		if digits %= 1e16; digits == 0 {
			return putTrailing(dst, at, first)
		}
		putDigits(dst, at, first)
		at += places - 16
	}
	high, low := spread(digits/1e8), digits%1e8
	if low == 0 {
		return putTrailing(dst, at, high)
	}
	putDigits(dst, at, high)
	return putTrailing(dst, at+8, spread(low))
}

// shortest returns the decimal digits × 10^-places with the fewest significant
// digits that rounds to c × 2^q, by Giulietti's Schubfach method. It requires
// 0 <= places <= 55, where the powers of ten are exact, and that c is no power of
// two: there the interval is lopsided, and strconv breaks ties in its own way.
func shortest(c uint64, q int) (digits uint64, places int) {
	places = -(q * 1262611 >> 22) // q × log10(2)
	p, shift := &powers[maxPower+places], uint(q+log2Pow10(places)+1)&63

	// The value and the ends of its rounding interval, in quarters of a digit.
	// The ends belong to it only if c is even.
	value := p.times(4 * c << shift)
	lower, upper := p.times((4*c-2)<<shift)+c&1, p.times((4*c+2)<<shift)-c&1

	// The interval holds at most one multiple of ten, and at least one integer.
	if tens := upper / 40; 40*tens >= lower {
		return 10 * tens, places
	}
	return (value + 1 + value>>2&1) >> 2, places // the nearest, or the even one
}

// times returns the top word of p × x, made odd if it is not the exact product.
func (p *power) times(x uint64) uint64 {
	extra, last := bits.Mul64(p.low, x)
	high, low := bits.Mul64(p.high, x)
	low, carry := bits.Add64(low, extra, 0)
	if low|last != 0 {
		return (high + carry) | 1
	}
	return high + carry
}
