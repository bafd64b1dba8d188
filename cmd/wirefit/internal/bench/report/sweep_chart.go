package report

import (
	_ "embed" // for the chart's style
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/sweep"
)

//go:embed sweep.css
var sweepStyle template.CSS

const sweepChartKey = note("The charts show CPU time per byte of each format's own encoding, on a logarithmic scale; lower is better. " +
	"Compare codecs within a format. Upright strokes are intervals, and a ring ends a cliff. A dashed line cannot win at some point.")

// A sweepChart is one dimension: for each format, a plot of each direction.
type sweepChart []sweepColumn

func (sweepChart) kind() string { return "sweep" }

type sweepColumn struct {
	Format string
	Plots  []sweepPlot
}

type sweepPlot struct {
	Title         string
	Frame         box
	Points, Costs []tick
	Lines         []sweepLine
}

type sweepLine struct {
	Name   string
	Pen    string // its colour, in the style sheet
	Barred bool
	Path   string
	Dots   []sweepDot
}

type sweepDot struct {
	X, Y, Low, High float64
	Figures         string
	Cliff           bool
}

// sweepFrame lies within the template's view box.
var sweepFrame = box{Left: 44, Top: 8, Right: 316, Bottom: 178}

func newSweepChart(d sweep.Dimension) (chart sweepChart) {
	for _, c := range d.Courses() {
		plot, ok := newSweepPlot(c)
		if !ok {
			continue
		}
		if len(chart) == 0 || chart[len(chart)-1].Format != c.Format {
			chart = append(chart, sweepColumn{Format: c.Format})
		}
		column := &chart[len(chart)-1]
		column.Plots = append(column.Plots, plot)
	}
	return chart
}

// newSweepPlot spaces the points evenly. It reports false if nothing was timed.
func newSweepPlot(c sweep.Course) (plot sweepPlot, ok bool) {
	low, high := math.Inf(1), 0.0
	for _, l := range c.Lines {
		for _, cost := range l.Costs {
			if cost.Figures != nil {
				low, high = min(low, cost.CPU.Low/cost.Bytes), max(high, cost.CPU.High/cost.Bytes)
			}
		}
	}
	if high == 0 {
		return plot, false
	}
	f, marks := sweepFrame, logMarks(low, high)
	low, high = marks[0], marks[len(marks)-1]
	y := func(ns float64) float64 {
		return math.Round(10*(f.Bottom-(f.Bottom-f.Top)*math.Log(ns/low)/math.Log(high/low))) / 10
	}
	plot = sweepPlot{Title: c.Direction + ", ns per byte", Frame: f}
	for _, ns := range marks {
		plot.Costs = append(plot.Costs, tick{y(ns), strconv.FormatFloat(ns, 'g', 4, 64)})
	}
	for i, label := range c.Labels {
		plot.Points = append(plot.Points, tick{math.Round(f.Left + (f.Right-f.Left)*float64(i)/float64(len(c.Labels)-1)), label})
	}
	for i, l := range c.Lines {
		line := newSweepLine(c, l, plot.Points, y)
		if line.Pen = strconv.Itoa(i); l.Ours && !l.Generated {
			line.Pen = "ours"
		}
		plot.Lines = append(plot.Lines, line)
	}
	return plot, true
}

func newSweepLine(c sweep.Course, l sweep.Line, points []tick, y func(float64) float64) sweepLine {
	line, move := sweepLine{Name: starred(l.Codec)}, "M"
	for i, cost := range l.Costs {
		if line.Barred = line.Barred || !cost.CanWin; cost.Figures == nil {
			move = "M"
			continue
		}
		dot := sweepDot{
			X: points[i].At, Y: y(cost.PerByte()), Low: y(cost.CPU.Low / cost.Bytes), High: y(cost.CPU.High / cost.Bytes),
			Figures: fmt.Sprintf("%s at %s: %s for %s", l.Name, c.Labels[i], estimate(cost.CPU), size(cost.Bytes)),
			Cliff:   slices.ContainsFunc(c.Cliffs, func(cliff sweep.Cliff) bool { return cliff.Codec == l.Name && cliff.Before == c.Labels[i] }),
		}
		line.Dots, line.Path, move = append(line.Dots, dot), line.Path+fmt.Sprint(move, dot.X, dot.Y), "L"
	}
	return line
}

// logMarks returns round numbers for a logarithmic axis, from below low to above high.
func logMarks(low, high float64) (marks []float64) {
	steps := []float64{1, 2, 5}
	if high/low > 100 {
		steps = []float64{1}
	}
	for power := math.Floor(math.Log10(low)) - 1; ; power++ {
		for _, step := range steps {
			mark := step * math.Pow(10, power)
			if mark <= low {
				marks = nil
			}
			if marks = append(marks, mark); mark > high {
				return marks
			}
		}
	}
}
