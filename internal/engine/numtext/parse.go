package numtext

import (
	"math"
	"math/bits"
	"strconv"
)

// maxDigits is how many digits a uint64 always holds.
const maxDigits = 19

// ConsumeUint reads the number at s[i] and returns the index after it, which
// is negative unless the number is written as an integer and fits.
func ConsumeUint(s string, i int) (u uint64, end int) {
	u, end = AddDigits(s, i, 0)
	next := at(s, end)
	if end == i || s[i] == '0' && end > i+1 || next == '.' || next|0x20 == 'e' {
		return 0, -1
	}
	if end-i > maxDigits && (end-i > maxDigits+1 || s[i:end] > "18446744073709551615") {
		return 0, -1
	}
	return u, end
}

var exactPow10 = [23]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// ConsumeFloat64 reads the number at s[i] and returns the index after it,
// which is negative if there is none or it is too large.
func ConsumeFloat64(s string, i int) (f float64, end int) {
	first, sign := i, uint64(0)
	if at(s, i) == '-' {
		first, sign = i+1, 1<<63
	}
	digits, end := AddDigits(s, first, 0)
	count, exponent := end-first, 0
	if count == 0 || s[first] == '0' && count > 1 {
		return 0, -1
	}
	if at(s, end) == '.' {
		point := end + 1
		if digits == 0 && count == 1 { // leading zeros do not count
			for count = 0; at(s, point-count) == '0'; {
				count--
			}
		}
		if digits, end = AddDigits(s, point, digits); end == point {
			return 0, -1
		}
		count, exponent = count+end-point, point-end
	}
	if at(s, end)|0x20 == 'e' {
		var power int
		if power, end = consumeExponent(s, end+1); end < 0 {
			return consumeRare(s, i, 64)
		}
		exponent += power
	}
	if count > maxDigits {
		return consumeRare(s, i, 64)
	}
	if digits < 1<<53 && uint(-exponent) < uint(len(exactPow10)) {
		// Both operands are exact, so the quotient is rounded correctly.
		f = float64(int64(digits)) / exactPow10[-exponent]
		return math.Float64frombits(sign | math.Float64bits(f)), end
	}
	if scaled, ok := scale(digits, exponent); ok {
		return math.Float64frombits(sign | scaled), end
	}
	return consumeRare(s, i, 64)
}

// ConsumeFloat32 is [ConsumeFloat64] for float32.
func ConsumeFloat32(s string, i int) (f float32, end int) {
	wide, end := ConsumeFloat64(s, i)
	// Rounding twice errs only halfway between two float32 values, which shows
	// in the low bits while the result is normal.
	halfway := math.Float64bits(wide)&(1<<29-1) == 1<<28
	if size := math.Abs(wide); halfway || size > math.MaxFloat32 || size != 0 && size < 0x1p-126 {
		wide, end = consumeRare(s, i, 32)
	}
	return float32(wide), end
}

// consumeExponent reads a signed exponent of up to three digits.
func consumeExponent(s string, i int) (power, end int) {
	sign := at(s, i)
	if sign == '+' || sign == '-' {
		i++
	}
	size, end := AddDigits(s, i, 0)
	switch {
	case end == i || end-i > 3:
		return 0, -1
	case sign == '-':
		return -int(size), end
	}
	return int(size), end
}

func consumeRare(s string, i, bitSize int) (f float64, end int) {
	end, ok := SkipNumber(s, i)
	if !ok {
		return 0, -1
	}
	f, err := strconv.ParseFloat(s[i:end], bitSize)
	if err != nil {
		return 0, -1
	}
	return f, end
}

// scale returns the bits of digits × 10^exponent, by the method of Eisel and Lemire. The
// 128-bit product is below the exact one by less than two, so it decides the rounding
// unless it lies that close to a midpoint.
func scale(digits uint64, exponent int) (float uint64, ok bool) {
	if digits == 0 || uint(exponent+maxPower) >= uint(len(powers)) {
		return 0, digits == 0
	}
	shift := bits.LeadingZeros64(digits)
	digits <<= uint(shift) & 63
	p := &powers[exponent+maxPower]
	high, low := bits.Mul64(digits, p.high)
	extra, _ := bits.Mul64(digits, p.low)
	low, carry := bits.Add64(low, extra, 0)
	high += carry

	top := high >> 63
	half := uint64(1) << (9 + top)
	if rest := high & (2*half - 1); rest == half && low == 0 || rest == half-1 && low >= math.MaxUint64-1 {
		return 0, false
	}
	significand := (high>>(9+top) + 1) >> 1
	// The significand's leading bit adds one to the exponent field, as does a
	// carry out of the rounding.
	biased := uint64(log2Pow10(exponent)-shift+63+1022) + top
	return biased<<52 + significand, true
}
