package advise

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// The widths of a Verdict's fields.
const (
	summaryColumns = 80
	phraseColumns  = 88
)

// namesShown is how many names a sentence lists before it counts the rest.
const namesShown = 3

// phrases joins as many of the parts as fit, from the first.
func phrases(columns int, separator string, parts ...string) string {
	for len(parts) > 1 && text.Width(strings.Join(parts, separator)) > columns {
		parts = parts[:len(parts)-1]
	}
	return text.Clip(strings.Join(parts, separator), columns)
}

func times(ratio float64) string { return fmt.Sprintf("%.1fx", ratio) }

func percent(fraction float64) string {
	if math.Abs(fraction) < 0.01 {
		return fmt.Sprintf("%.1f%%", 100*fraction)
	}
	return fmt.Sprintf("%.0f%%", 100*fraction)
}

// describeSpeed puts a speedup into words.
func describeSpeed(speedup float64) string {
	switch {
	case speedup >= 1.05:
		return times(speedup) + " as fast"
	case 1/speedup >= 1.05:
		return times(1/speedup) + " as slow"
	}
	return "about as fast"
}

// describeSize puts a ratio of sizes into words.
func describeSize(size float64) string {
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

// inUnits writes v in the most suitable of the units, which are a factor of 1000 apart.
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
