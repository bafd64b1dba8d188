package text

import (
	"fmt"
	"math"
	"strings"
)

// Scaled writes v to three digits with the fitting one of units, which are a
// thousand apart.
func Scaled(v float64, units ...string) string {
	for len(units) > 1 && v >= 999.5 {
		v, units = v/1000, units[1:]
	}
	return Digits(v) + units[0]
}

// Digits writes v with three digits, or with all that its whole part has.
func Digits(v float64) string {
	switch {
	case v < 9.995:
		return fmt.Sprintf("%.2f", v)
	case v < 99.95:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.0f", v)
}

// Duration writes nanoseconds, as in "1.51 µs".
func Duration(ns float64) string { return Scaled(ns, " ns", " µs", " ms", " s") }

// Size writes bytes in decimal units, as in "450 B" and "1.18 kB".
func Size(bytes float64) string {
	if bytes < 999.5 {
		return fmt.Sprintf("%.0f B", bytes)
	}
	return Scaled(bytes/1000, " kB", " MB", " GB", " TB", " PB")
}

// Short writes a count in at most four characters, as in "2.5" and "280k".
func Short(n float64) string {
	unit := ""
	for _, next := range []string{"k", "M", "G"} {
		if n >= 999.5 {
			n, unit = n/1000, next
		}
	}
	if n < 9.95 {
		return strings.TrimSuffix(fmt.Sprintf("%.1f", n), ".0") + unit
	}
	return fmt.Sprintf("%.0f%s", n, unit)
}

// ShortExact writes a count in at most five characters, and exactly if that fits.
func ShortExact(n float64) string {
	if n < 99999.5 {
		return fmt.Sprintf("%.0f", n)
	}
	return Scaled(n/1000, "k", "M", "G")
}

// Whole rounds a count or a rate, and writes it with commas.
func Whole(n float64) string { return Thousands(int(math.RoundToEven(n))) }

// Times writes a factor, as in "3.70x".
func Times(factor float64) string { return Digits(factor) + "x" }

// Known formats a figure, or writes a dash for zero, which means that it was not measured.
func Known(v float64, format func(float64) string) string {
	if v == 0 {
		return "-"
	}
	return format(v)
}

// Signed formats a figure that may be negative.
func Signed(v float64, format func(float64) string) string {
	if v < 0 {
		return "-" + format(-v)
	}
	return format(math.Abs(v)) // which may be -0
}
