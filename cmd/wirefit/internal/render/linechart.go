package render

import (
	"fmt"
	"math"
	"strconv"
)

// A LinePlot shows series over evenly spaced points, on a logarithmic scale.
type LinePlot struct {
	Format, Title string // neighbouring plots of one format share a column and its key
	Labels        []string
	Series        []Series
}

// A Series has one point for each label of its plot. A nil point breaks the line.
type Series struct {
	Name         string
	Ours, Dashed bool
	Points       []*LinePoint
}

// A LinePoint is a value with its interval.
type LinePoint struct {
	Value, Low, High float64
	Tooltip          string
	Ringed           bool
}

type lineChart []lineColumn

func (lineChart) kind() string { return "linechart" }

type lineColumn struct {
	Format string
	Plots  []linePlot
}

type linePlot struct {
	Title          string
	Frame          box
	Points, Values []tick
	Lines          []line
}

type line struct {
	Series
	Pen  string // its colour, in page.css
	Path string
	Dots []lineDot
}

type lineDot struct {
	*LinePoint
	X, Y, Bottom, Top float64
}

// lineFrame lies within the template's view box.
var lineFrame = box{Left: 44, Top: 8, Right: 316, Bottom: 178}

// LineChart draws the plots that have any point.
func LineChart(plots []LinePlot) Block {
	var chart lineChart
	for _, p := range plots {
		plot, ok := p.layOut()
		if !ok {
			continue
		}
		if len(chart) == 0 || chart[len(chart)-1].Format != p.Format {
			chart = append(chart, lineColumn{Format: p.Format})
		}
		column := &chart[len(chart)-1]
		column.Plots = append(column.Plots, plot)
	}
	return chart
}

func (p LinePlot) layOut() (plot linePlot, ok bool) {
	low, high := math.Inf(1), 0.0
	for _, s := range p.Series {
		for _, point := range s.Points {
			if point != nil {
				low, high = min(low, point.Low), max(high, point.High)
			}
		}
	}
	if high == 0 {
		return plot, false
	}
	f, steps := lineFrame, logSteps(low, high)
	low, high = steps[0], steps[len(steps)-1]
	y := func(v float64) float64 {
		return math.Round(10*(f.Bottom-(f.Bottom-f.Top)*math.Log(v/low)/math.Log(high/low))) / 10
	}
	plot = linePlot{Title: p.Title, Frame: f}
	for _, v := range steps {
		plot.Values = append(plot.Values, tick{y(v), strconv.FormatFloat(v, 'g', 4, 64)})
	}
	for i, label := range p.Labels {
		plot.Points = append(plot.Points, tick{math.Round(f.Left + (f.Right-f.Left)*float64(i)/float64(len(p.Labels)-1)), label})
	}
	for i, s := range p.Series {
		l := s.layOut(plot.Points, y)
		if l.Pen = strconv.Itoa(i); s.Ours {
			l.Pen = "ours"
		}
		plot.Lines = append(plot.Lines, l)
	}
	return plot, true
}

func (s Series) layOut(xs []tick, y func(float64) float64) line {
	l, command := line{Series: s}, "M"
	for i, point := range s.Points {
		if point == nil {
			command = "M"
			continue
		}
		dot := lineDot{point, xs[i].At, y(point.Value), y(point.Low), y(point.High)}
		l.Dots, l.Path, command = append(l.Dots, dot), l.Path+fmt.Sprint(command, dot.X, dot.Y), "L"
	}
	return l
}
