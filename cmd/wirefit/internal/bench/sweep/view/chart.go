package view

import (
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

const chartKey = render.Note("The charts show CPU time per byte of each format's own encoding, on a logarithmic scale; lower is better. " +
	"Compare codecs within a format. Upright strokes are intervals, and a ring ends a cliff. A dashed line cannot win at some point.")

// chart draws one dimension: for each format, a plot of each direction.
func chart(d result.Dimension) render.Block {
	var plots []render.LinePlot
	for _, c := range d.Trends() {
		plot := render.LinePlot{Format: c.Format, Title: c.Direction + ", ns per byte", Labels: c.Labels}
		for _, l := range c.Lines {
			plot.Series = append(plot.Series, series(c, l))
		}
		plots = append(plots, plot)
	}
	return render.LineChart(plots)
}

func series(c result.Trend, l result.Line) render.Series {
	s := render.Series{Name: starred(l.Codec), Ours: l.Ours && !l.Generated, Points: make([]*render.LinePoint, len(l.Costs))}
	for i, cost := range l.Costs {
		if s.Dashed = s.Dashed || !cost.CanWin; cost.Figures == nil {
			continue
		}
		s.Points[i] = &render.LinePoint{
			Value: cost.PerByte(), Low: cost.CPU.Low / cost.Bytes, High: cost.CPU.High / cost.Bytes,
			Tooltip: fmt.Sprintf("%s at %s: %s for %s", l.Name, c.Labels[i], report.Estimate(cost.CPU), text.Size(cost.Bytes)),
			Ringed:  slices.ContainsFunc(c.Cliffs, func(cliff result.Cliff) bool { return cliff.Codec == l.Name && cliff.Before == c.Labels[i] }),
		}
	}
	return s
}
