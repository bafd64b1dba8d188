package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// charts draws the codecs as a service would first use them: plain, and with the
// conversion that some need.
func (s Bench) charts() []render.Section {
	entries := slices.DeleteFunc(s.entries(), func(st entry) bool { return st.Mode != result.Plain && st.Mode != result.Convert })
	if len(entries) == 0 {
		return nil
	}
	var formats render.Palette
	for _, st := range entries {
		formats = append(formats, st.Format)
	}
	formats = slices.Compact(formats)
	const parts = "The solid part is decoding and the faint part encoding. "
	const footnotes = "*Ours. †Cannot win."
	return []render.Section{
		render.NewSection("CPU time per message",
			formats, s.barChart(entries, func(f *result.Figures) float64 { return f.CPU.Median }, cost, text.Duration),
			render.Note(fmt.Sprintf("Shorter is better. %sThe line spans the %.0f%% interval of their sum. %s", parts, 100*result.Confidence, footnotes)),
		),
		s.sizeAgainstSpeed(entries, formats),
		render.NewSection("Allocations per message",
			s.barChart(entries, func(f *result.Figures) float64 { return f.Allocs }, allocations, text.Short),
			render.Note("Shorter is better. "+parts+footnotes),
		),
	}
}

func allocations(m result.Measurement) result.Estimate {
	var sum result.Estimate
	for _, f := range []*result.Figures{m.Encode, m.Decode} {
		if f != nil {
			sum.Median += f.Allocs
		}
	}
	return sum
}

func (s Bench) barChart(entries []entry, part func(*result.Figures) float64, sum func(result.Measurement) result.Estimate, format func(float64) string) render.Block {
	var chart []render.Bar
	for _, st := range entries {
		e := sum(st.Measurement)
		b := render.Bar{Name: st.marked(st.Label()), Format: st.Format, Picked: s.picked(st.Measurement), Value: e.Median, Low: e.Low, High: e.High}
		// Medians do not add up, so the parts only divide the bar.
		switch {
		case st.Encode == nil:
			b.Name, b.Solid = b.Name+" (decode only)", e.Median
		case st.Decode == nil:
			b.Name += " (encode only)"
		case e.Median > 0:
			b.Solid = e.Median * part(st.Decode) / (part(st.Decode) + part(st.Encode))
		}
		chart = append(chart, b)
	}
	slices.SortStableFunc(chart, func(a, b render.Bar) int { return cmp.Compare(a.Value, b.Value) })
	return render.BarChart(chart, format)
}

func (s Bench) sizeAgainstSpeed(entries []entry, formats render.Palette) render.Section {
	var dots []render.Dot
	for _, st := range entries {
		if st.Encode != nil && st.Decode != nil && st.speed > 0 && st.EncodedBytes > 0 {
			dots = append(dots, render.Dot{
				Name: st.marked(st.Label()), Format: st.Format, Picked: s.picked(st.Measurement), Ringed: st.Mode == result.Convert,
				Size: st.EncodedBytes, Speed: st.speed,
			})
		}
	}
	if len(dots) == 0 {
		return render.Section{}
	}
	return render.NewSection("Size against speed",
		formats, render.ScatterChart(dots),
		render.Note("Up and to the left is better. Speed is for one encode and one decode, against "+s.baseline().Name+
			", on a logarithmic scale. A ring includes conversion from and to your type."),
	)
}
