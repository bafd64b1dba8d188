package render

import "cmp"

// A Palette is the key to the colours of the formats that it names.
type Palette []string

func (Palette) kind() string { return "palette" }

// A Bar is one figure of a bar chart.
type Bar struct {
	Name, Format string // the format gives the colour
	Picked       bool
	Value        float64
	Solid        float64 // the part of Value that is drawn in full colour; the rest is faint
	Low, High    float64 // the interval of Value; High is 0 if there is none
}

// A barChart has its lengths as fractions of the axis.
type barChart struct {
	Bars  []scaledBar
	Ticks []tick
}

type scaledBar struct {
	Bar
	Faint  float64
	Figure string
}

func (barChart) kind() string { return "bars" }

// BarChart draws horizontal bars in the given order.
func BarChart(bars []Bar, format func(float64) string) Block {
	var top float64
	for _, b := range bars {
		top = max(top, b.Value, b.High)
	}
	top = cmp.Or(top, 1)
	var chart barChart
	for _, at := range roundSteps(0, top) {
		chart.Ticks = append(chart.Ticks, tick{at / top, format(at)})
	}
	chart.Ticks[0].Label = "0"
	for _, b := range bars {
		figure := format(b.Value)
		b.Value, b.Solid, b.Low, b.High = b.Value/top, min(b.Solid, b.Value)/top, b.Low/top, b.High/top
		chart.Bars = append(chart.Bars, scaledBar{b, b.Value - b.Solid, figure})
	}
	return chart
}
