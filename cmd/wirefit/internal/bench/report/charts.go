package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// A barChart has a bar for each codec, in two parts: decoding, then encoding. Only
// the HTML page draws it.
type barChart struct {
	Bars  []stackedBar
	Ticks []tick
}

// A stackedBar has its lengths as fractions of the axis.
type stackedBar struct {
	Name, Format, Figure string
	Picked               bool
	Decode, Encode       float64
	Low, High            float64 // of the interval of the sum, if it has one
}

type tick struct {
	At    float64
	Label string
}

// A palette is the key to the colours of the formats.
type palette []string

func (barChart) kind() string { return "bars" }
func (palette) kind() string  { return "palette" }

// charts draws the codecs as a service would first use them: plain, and with the
// conversion that some need.
func (s Study) charts() []section {
	standings := slices.DeleteFunc(s.standings(), func(st standing) bool { return st.Mode != lab.Plain && st.Mode != lab.Convert })
	if len(standings) == 0 {
		return nil
	}
	var formats palette
	for _, st := range standings {
		formats = append(formats, st.Format)
	}
	formats = slices.Compact(formats)
	const parts = "The solid part is decoding and the faint part encoding. "
	const footnotes = "*Ours. †Cannot win."
	return []section{
		{"CPU time per message", []block{
			formats, s.barChart(standings, func(f *lab.Figures) float64 { return f.CPU.Median }, cost, duration),
			note(fmt.Sprintf("Shorter is better. %sThe line spans the %.0f%% interval of their sum. %s", parts, 100*lab.Confidence, footnotes)),
		}},
		s.sizeAgainstSpeed(standings, formats),
		{"Allocations per message", []block{
			s.barChart(standings, func(f *lab.Figures) float64 { return f.Allocs }, allocations, count),
			note("Shorter is better. " + parts + footnotes),
		}},
	}
}

func allocations(m lab.Measurement) lab.Estimate {
	var sum lab.Estimate
	for _, f := range []*lab.Figures{m.Encode, m.Decode} {
		if f != nil {
			sum.Median += f.Allocs
		}
	}
	return sum
}

func (s Study) barChart(standings []standing, part func(*lab.Figures) float64, sum func(lab.Measurement) lab.Estimate, format func(float64) string) barChart {
	standings = slices.SortedStableFunc(slices.Values(standings), func(a, b standing) int {
		return cmp.Compare(sum(a.Measurement).Median, sum(b.Measurement).Median)
	})
	var top float64
	for _, st := range standings {
		e := sum(st.Measurement)
		top = max(top, e.Median, e.High)
	}
	top = cmp.Or(top, 1)
	var chart barChart
	for _, at := range roundSteps(0, top) {
		chart.Ticks = append(chart.Ticks, tick{at / top, format(at)})
	}
	chart.Ticks[0].Label = "0"
	for _, st := range standings {
		e := sum(st.Measurement)
		b := stackedBar{
			Name: st.marked(st.Label()), Format: st.Format, Figure: format(e.Median), Picked: s.picked(st.Measurement),
			Low: e.Low / top, High: e.High / top,
		}
		// Medians do not add up, so the parts only divide the bar.
		switch length := e.Median / top; {
		case st.Encode == nil:
			b.Name, b.Decode = b.Name+" (decode only)", length
		case st.Decode == nil:
			b.Name, b.Encode = b.Name+" (encode only)", length
		case length > 0:
			b.Decode = length * part(st.Decode) / (part(st.Decode) + part(st.Encode))
			b.Encode = length - b.Decode
		}
		chart.Bars = append(chart.Bars, b)
	}
	return chart
}

// roundSteps returns at most five round numbers from low to high, which differ.
func roundSteps(low, high float64) []float64 {
	least := (high - low) / 4
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 2.5, 5, 10} {
		if step*factor >= least {
			step *= factor
			break
		}
	}
	var steps []float64
	for n := math.Ceil(low / step); n*step <= high; n++ {
		steps = append(steps, n*step)
	}
	return steps
}
