package render

import (
	"fmt"
	"math"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Curve is the P99 latency of one row of a load test as its rate rises.
type Curve struct {
	Name, Format string
	Caption      string
	Points       []CurvePoint
}

// A CurvePoint is one step of a Curve.
type CurvePoint struct {
	Rate, Latency float64 // a second, and in nanoseconds
	Ringed        bool
}

type curveChart []curvePlot

func (curveChart) kind() string { return "curves" }

type curvePlot struct {
	Curve
	Frame        box
	Rates, Times []tick
	Line         string
	Lines        []string // of every curve, to be drawn faintly
	Dots         []curveDot
}

type curveDot struct {
	X, Y    float64
	Figures string
	Ringed  bool
}

// curveFrame lies within the template's view box.
var curveFrame = box{Left: 52, Top: 8, Right: 326, Bottom: 186}

// CurveChart draws a small plot of each curve, all on the same axes. It returns nil if
// no point has a rate.
func CurveChart(curves []Curve) Block {
	fastest, low, high := 0.0, math.Inf(1), 0.0
	for _, c := range curves {
		for _, p := range c.Points {
			ns := max(p.Latency, 1)
			fastest, low, high = max(fastest, p.Rate), min(low, ns), max(high, ns)
		}
	}
	if fastest == 0 {
		return nil
	}
	f := curveFrame
	low, high = math.Floor(math.Log10(low)), math.Floor(math.Log10(high))+1
	x := func(rate float64) float64 { return math.Round(f.Left + (f.Right-f.Left)*rate/fastest) }
	y := func(ns float64) float64 {
		return math.Round(f.Bottom - (f.Bottom-f.Top)*(math.Log10(max(ns, 1))-low)/(high-low))
	}
	axes := curvePlot{Frame: f, Lines: make([]string, len(curves))}
	for _, rate := range roundSteps(0, fastest) {
		axes.Rates = append(axes.Rates, tick{x(rate), text.Short(rate)})
	}
	for power := low; power <= high; power++ {
		ns := math.Pow(10, power)
		axes.Times = append(axes.Times, tick{y(ns), strings.NewReplacer(".00", "", ".0", "").Replace(text.Duration(ns))})
	}
	var chart curveChart
	for i, c := range curves {
		plot := axes
		plot.Curve = c
		for _, p := range c.Points {
			dot := curveDot{x(p.Rate), y(p.Latency), text.Whole(p.Rate) + " a second: " + text.Duration(p.Latency), p.Ringed}
			plot.Dots, plot.Line = append(plot.Dots, dot), plot.Line+fmt.Sprintf("%.0f,%.0f ", dot.X, dot.Y)
		}
		chart, axes.Lines[i] = append(chart, plot), plot.Line
	}
	return chart
}
