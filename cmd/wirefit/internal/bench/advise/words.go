package advise

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// The room that a Verdict's fields have.
const (
	summaryColumns = 80
	phraseColumns  = 88
)

func clip(text string, columns int) string {
	if runes := []rune(text); len(runes) > columns {
		return string(runes[:columns-1]) + "…"
	}
	return text
}

// phrases joins as many of the parts as fit, from the first.
func phrases(columns int, separator string, parts ...string) string {
	for len(parts) > 1 && utf8.RuneCountInString(strings.Join(parts, separator)) > columns {
		parts = parts[:len(parts)-1]
	}
	return clip(strings.Join(parts, separator), columns)
}

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

func times(ratio float64) string { return fmt.Sprintf("%.1fx", ratio) }

func percent(fraction float64) string {
	if math.Abs(fraction) < 0.01 {
		return fmt.Sprintf("%.1f%%", 100*fraction)
	}
	return fmt.Sprintf("%.0f%%", 100*fraction)
}

// pace words a speedup.
func pace(speedup float64) string {
	switch {
	case speedup >= 1.05:
		return times(speedup) + " as fast"
	case 1/speedup >= 1.05:
		return times(1/speedup) + " as slow"
	}
	return "about as fast"
}

// bulk words a ratio of sizes.
func bulk(size float64) string {
	switch {
	case size <= 0.99:
		return percent(1-size) + " smaller"
	case size >= 1.01:
		return percent(size-1) + " larger"
	}
	return "the same size"
}

// figure writes a number to three significant digits, without an exponent.
func figure(v float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 3, 64), 64) // its own output
	return exact(rounded)
}

func exact(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

// inUnits writes v with the fitting one of units, which are a thousand apart.
func inUnits(v float64, units ...string) string {
	step := 0
	for ; step < len(units)-1 && math.Abs(v) >= 999.5; step++ {
		v /= 1000
	}
	return figure(v) + units[step]
}

func nanoseconds(ns float64) string { return inUnits(ns, " ns", " µs", " ms", " s") }
func volume(bytes float64) string   { return inUnits(bytes, " B", " kB", " MB", " GB", " TB", " PB") }

func describeMix(x result.Mix) string {
	if x.Reads >= x.Writes {
		return fmt.Sprintf("%.2f encodes to each decode", x.Writes)
	}
	return fmt.Sprintf("%.2f decodes to each encode", x.Reads)
}
