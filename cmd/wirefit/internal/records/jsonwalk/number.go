package jsonwalk

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// SameNumber reports whether two valid JSON numbers are the same exact
// decimal. Zero keeps its sign. The time taken is linear in their lengths.
func SameNumber(a, b []byte) bool {
	return bytes.Equal(a, b) || parseDecimal(string(a)) == parseDecimal(string(b))
}

// A decimal is the one spelling of a number: digits × 10^exponent, with no
// zero at either end of digits. The exponent is text because JSON puts no
// bound on it.
type decimal struct {
	negative         bool
	digits, exponent string
}

func parseDecimal(s string) decimal {
	s, negative := strings.CutPrefix(s, "-")
	mantissa, exponent, _ := strings.Cut(strings.ToLower(s), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return decimal{negative: negative}
	}
	return decimal{negative, digits, addSmall(exponent, int64(len(padded)-len(digits)-len(fraction)))}
}

// addSmall adds delta, which has fewer than 18 digits, to a signed integer of
// any length. math/big would take quadratic time to parse a long one.
func addSmall(integer string, delta int64) string {
	integer, negative := strings.CutPrefix(strings.TrimPrefix(integer, "+"), "-")
	integer = strings.TrimLeft(integer, "0")
	sign := ""
	if negative {
		sign = "-"
	}
	if len(integer) <= 18 {
		n, _ := strconv.ParseInt(sign+"0"+integer, 10, 64) // fits
		return strconv.FormatInt(n+delta, 10)
	}
	if negative {
		delta = -delta
	}
	sum := []byte("0" + integer)
	for i := len(sum) - 1; delta != 0; i-- {
		delta += int64(sum[i] - '0')
		digit := (delta%10 + 10) % 10
		sum[i], delta = '0'+byte(digit), (delta-digit)/10
	}
	return fmt.Sprintf("%s%s", sign, bytes.TrimLeft(sum, "0"))
}

// Integer returns a number such as 1e3 or 2.0 in plain digits, and zero without a
// sign. It reports false if the number is not whole, or has more than 20 digits.
func Integer(number string) (digits string, ok bool) {
	const longest = 20 // as uint64
	if number == "" || !strings.ContainsRune("0123456789", rune(number[len(number)-1])) {
		return "", false
	}
	if unsigned := strings.TrimPrefix(number, "-"); len(unsigned) <= longest && unsigned[0] != '0' && !strings.ContainsAny(unsigned, ".eE") {
		return number, true
	}
	d := parseDecimal(number)
	if d.digits == "" {
		return "0", true
	}
	zeros, err := strconv.Atoi(d.exponent)
	if err != nil || zeros < 0 || zeros > longest-len(d.digits) {
		return "", false
	}
	if digits = d.digits + strings.Repeat("0", zeros); d.negative {
		digits = "-" + digits
	}
	return digits, true
}
