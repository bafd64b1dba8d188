package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// scaled writes v to three digits with the fitting one of units, which are a
// thousand apart.
func scaled(v float64, units ...string) string {
	for len(units) > 1 && v >= 999.5 {
		v, units = v/1000, units[1:]
	}
	return digits(v) + units[0]
}

func digits(v float64) string {
	switch {
	case v < 9.995:
		return fmt.Sprintf("%.2f", v)
	case v < 99.95:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.0f", v)
}

func duration(ns float64) string { return scaled(ns, " ns", " µs", " ms", " s") }

func size(bytes float64) string {
	if bytes < 999.5 {
		return fmt.Sprintf("%.0f B", bytes)
	}
	return scaled(bytes/1000, " kB", " MB", " GB", " TB", " PB")
}

// count is the narrowest of the formats, for columns that hold two figures.
func count(n float64) string {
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

// byteCount is exact while that takes no more room than count.
func byteCount(n float64) string {
	if n < 99999.5 {
		return fmt.Sprintf("%.0f", n)
	}
	return scaled(n/1000, "k", "M", "G")
}

func times(factor float64) string { return digits(factor) + "x" }

// known formats a figure that is zero if it was not measured.
func known(v float64, format func(float64) string) string {
	if v == 0 {
		return "-"
	}
	return format(v)
}

// signed formats a figure that may be negative.
func signed(v float64, format func(float64) string) string {
	if v < 0 {
		return "-" + format(-v)
	}
	return format(math.Abs(v)) // which may be -0
}

func estimate(e lab.Estimate) string { return duration(e.Median) + " " + spread(e) }

// spread always takes four columns.
func spread(e lab.Estimate) string {
	if e.Spread() >= 0.995 {
		return ">99%"
	}
	return fmt.Sprintf("%4s", fmt.Sprintf("±%.0f%%", 100*e.Spread()))
}

// bar draws a fraction of the given number of columns, to an eighth of one.
func bar(fraction float64, columns int) string {
	eighths := max(1, int(fraction*float64(8*columns)+0.5))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
