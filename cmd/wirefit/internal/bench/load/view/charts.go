package view

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// rowBar is one row's figure in a chart. If solid is 0, all of the bar is drawn in full colour.
func rowBar(s result.Subject, flawed bool, total result.Estimate, solid float64) render.Bar {
	return render.Bar{
		Name: s.Via + " " + rowName(s, flawed), Format: s.Format,
		Value: total.Median, Solid: cmp.Or(solid, total.Median), Low: total.Low, High: total.High,
	}
}

func (c callReport) charts() []render.Section {
	var cpu, peak, bytes []render.Bar
	var formats render.Palette
	for _, r := range c.timed {
		s := r.Steady
		cpu = append(cpu, rowBar(r.Subject, r.Flawed(), s.ServerCPU.Estimate(), c.Result.AloneCPU(r.Codec)))
		bytes = append(bytes, rowBar(r.Subject, r.Flawed(), result.Estimate{Median: s.RequestBytes + s.ResponseBytes}, s.RequestBytes))
		if r.Peak != nil {
			peak = append(peak, rowBar(r.Subject, r.Flawed(), r.Peak.Throughput, 0))
		}
		formats = append(formats, r.Format)
	}
	interval := fmt.Sprintf("The line spans the %.0f%% interval.", 100*result.Confidence)
	sections := []render.Section{render.NewSection("Server CPU per request",
		slices.Compact(formats), render.BarChart(cpu, text.Duration),
		render.Note("Shorter is better. The solid part is what the codec takes alone, and the faint part the rest of the path. "+interval+" *Ours."),
	)}
	if len(peak) > 0 {
		sections = append(sections, c.bends(), render.NewSection("Throughput",
			render.BarChart(peak, text.Whole), render.Note("Requests a second; longer is better. "+interval),
		))
	}
	return append(sections, render.NewSection("Bytes on the wire",
		render.BarChart(bytes, text.Size), render.Note("The solid part is the request and the faint part the response, each with its headers."),
	))
}

func (c callReport) bends() render.Section {
	var curves []render.Curve
	for _, r := range c.timed {
		curve := render.Curve{Name: r.Via + " " + rowName(r.Subject, r.Flawed()), Format: r.Format, Caption: "no bend"}
		if r.Bend > 0 {
			curve.Caption = "bends at " + text.Whole(r.Bend)
		}
		for _, s := range r.Steps {
			curve.Points = append(curve.Points, render.CurvePoint{Rate: s.Rate, Latency: s.Latency.P99, Ringed: s.Rate == r.Bend})
		}
		curves = append(curves, curve)
	}
	chart := render.CurveChart(curves)
	if chart == nil {
		return render.Section{}
	}
	return render.NewSection("P99 as the rate rises",
		chart, render.Note("Requests a second across, and P99 on a logarithmic scale. The ring is the bend, and the grey lines are the other rows."),
	)
}
