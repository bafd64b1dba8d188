package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
)

// A loadBar is one row's figure in a chart. Its solid part, if any, is drawn in full
// colour and the rest faint.
type loadBar struct {
	load.Subject
	flawed bool
	total  lab.Estimate // High is 0 if there is no interval
	solid  float64
}

// loadBars keeps the order of the rows.
func loadBars(rows []loadBar, format func(float64) string) barChart {
	var top float64
	for _, r := range rows {
		top = max(top, r.total.Median, r.total.High)
	}
	top = cmp.Or(top, 1)
	var chart barChart
	for _, at := range roundSteps(0, top) {
		chart.Ticks = append(chart.Ticks, tick{at / top, format(at)})
	}
	chart.Ticks[0].Label = "0"
	for _, r := range rows {
		solid := min(cmp.Or(r.solid, r.total.Median), r.total.Median)
		chart.Bars = append(chart.Bars, stackedBar{
			Name: r.Via + " " + loadName(r.Subject, r.flawed), Format: r.Format, Figure: format(r.total.Median),
			Decode: solid / top, Encode: (r.total.Median - solid) / top, Low: r.total.Low / top, High: r.total.High / top,
		})
	}
	return chart
}

func (c callReport) charts() []section {
	var cpu, peak, bytes []loadBar
	var formats palette
	for _, r := range c.timed {
		s := r.Steady
		cpu = append(cpu, loadBar{r.Subject, r.Flawed(), s.ServerCPU.Estimate(), c.Result.AloneCPU(r.Codec)})
		bytes = append(bytes, loadBar{r.Subject, r.Flawed(), lab.Estimate{Median: s.RequestBytes + s.ResponseBytes}, s.RequestBytes})
		if r.Peak != nil {
			peak = append(peak, loadBar{r.Subject, r.Flawed(), r.Peak.Throughput, 0})
		}
		formats = append(formats, r.Format)
	}
	interval := fmt.Sprintf("The line spans the %.0f%% interval.", 100*lab.Confidence)
	sections := []section{{"Server CPU per request", []block{
		slices.Compact(formats), loadBars(cpu, duration),
		note("Shorter is better. The solid part is what the codec takes alone, and the faint part the rest of the path. " + interval + " *Ours."),
	}}}
	if len(peak) > 0 {
		sections = append(sections, c.bends(), section{"Throughput", []block{
			loadBars(peak, whole), note("Requests a second; longer is better. " + interval),
		}})
	}
	return append(sections, section{"Bytes on the wire", []block{
		loadBars(bytes, size), note("The solid part is the request and the faint part the response, each with its headers."),
	}})
}

// curves has a small plot of P99 against the rate for each row, all on the same axes.
type curves []curve

func (curves) kind() string { return "curves" }

type curve struct {
	Name, Format, Bend string
	Frame              box
	Rates, Times       []tick
	Lines              []string // of every row, to be drawn faintly
	Line               string
	Points             []curvePoint
}

type curvePoint struct {
	X, Y    float64
	Figures string
	Bend    bool
}

// curveFrame lies within the template's view box.
var curveFrame = box{Left: 52, Top: 8, Right: 326, Bottom: 186}

func (c callReport) bends() section {
	fastest, low, high := 0.0, math.Inf(1), 0.0
	for _, r := range c.timed {
		for _, s := range r.Steps {
			p99 := max(s.Latency.P99, 1)
			fastest, low, high = max(fastest, s.Rate), min(low, p99), max(high, p99)
		}
	}
	if fastest == 0 {
		return section{}
	}
	f := curveFrame
	low, high = math.Floor(math.Log10(low)), math.Floor(math.Log10(high))+1
	x := func(rate float64) float64 { return math.Round(f.Left + (f.Right-f.Left)*rate/fastest) }
	y := func(ns float64) float64 {
		return math.Round(f.Bottom - (f.Bottom-f.Top)*(math.Log10(max(ns, 1))-low)/(high-low))
	}
	axes := curve{Frame: f}
	for _, rate := range roundSteps(0, fastest) {
		axes.Rates = append(axes.Rates, tick{x(rate), count(rate)})
	}
	for power := low; power <= high; power++ {
		ns := math.Pow(10, power)
		axes.Times = append(axes.Times, tick{y(ns), strings.NewReplacer(".00", "", ".0", "").Replace(duration(ns))})
	}
	var plots curves
	var lines []string
	for _, r := range c.timed {
		p := axes
		p.Name, p.Format, p.Bend = r.Via+" "+loadName(r.Subject, r.Flawed()), r.Format, "no bend"
		if r.Bend > 0 {
			p.Bend = "bends at " + whole(r.Bend)
		}
		for _, s := range r.Steps {
			point := curvePoint{x(s.Rate), y(s.Latency.P99), whole(s.Rate) + " a second: " + duration(s.Latency.P99), s.Rate == r.Bend}
			p.Points, p.Line = append(p.Points, point), p.Line+fmt.Sprintf("%.0f,%.0f ", point.X, point.Y)
		}
		plots, lines = append(plots, p), append(lines, p.Line)
	}
	for i := range plots {
		plots[i].Lines = lines
	}
	return section{"P99 as the rate rises", []block{
		plots, note("Requests a second across, and P99 on a logarithmic scale. The ring is the bend, and the grey lines are the other rows."),
	}}
}
