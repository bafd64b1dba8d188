package report

import (
	"fmt"
	"strings"

	"github.com/wirefit/wirefit/internal/tool/lab"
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
	return scaled(bytes/1000, " kB", " MB", " GB")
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

func estimate(e lab.Estimate) string {
	spread := fmt.Sprintf("±%.0f%%", 100*e.Spread())
	if e.Spread() >= 0.995 {
		spread = ">99%"
	}
	return fmt.Sprintf("%s %4s", duration(e.Median), spread)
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
