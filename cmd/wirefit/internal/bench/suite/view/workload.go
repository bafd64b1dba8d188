package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// workload shows every codec's figures on one workload.
func workload(w result.Workload, setting result.Setting) []render.Section {
	timed := result.RoundTrip.Sorted(w.Codecs)
	title := fmt.Sprintf("%s in %s: %s, %s on average", w.Name, w.Format, text.Count(w.Messages, "message"), text.Size(float64(w.Bytes)/float64(w.Messages)))
	var baseline result.Measurement
	for _, m := range timed {
		if baseline.Name != codecs.Baseline {
			baseline = m // the slowest, if encoding/json was left out
		}
	}
	if len(timed) == 0 {
		return []render.Section{render.NewSection(title, ranking(w, baseline))}
	}
	collector := "included"
	if setting.GC == result.GCOff {
		collector = "left out"
	}
	legend := render.Note(fmt.Sprintf("CPU time per message, collector %s: median and 95%% interval. Speed is for one encode and one "+
		"decode, against %s. Allocs and bytes allocated are encode/decode; output is in bytes. %s", collector, baseline.Name, footnotes(w.Codecs)))
	sections := []render.Section{render.NewSection(title, ranking(w, baseline), legend)}
	if winners := result.RoundTrip.Fastest(w.Codecs); len(winners) > 0 && len(timed) > 1 {
		sections = append(sections, render.Section{Blocks: []render.Block{render.Lines{
			{Text: "Fastest with the data intact: " + report.Winners(winners)},
			{Prefix: "  ", Text: "to encode: " + report.Winners(result.Encode.Fastest(w.Codecs))},
			{Prefix: "  ", Text: "to decode: " + report.Winners(result.Decode.Fastest(w.Codecs))},
		}}})
	}
	wall := render.NewTable(render.Names, "codec").With(render.Numbers, "wall encode", "wall decode", "first encode", "first decode")
	for _, m := range timed {
		wall.Add(report.Label(m.Codec), report.Estimate(m.Encode.Wall), report.Estimate(m.Decode.Wall), text.Duration(m.Encode.FirstCall), text.Duration(m.Decode.FirstCall))
	}
	return append(sections, render.Section{Blocks: []render.Block{wall}}, report.Notes(timed))
}

func ranking(w result.Workload, baseline result.Measurement) *render.Table {
	timed, winners := result.RoundTrip.Sorted(w.Codecs), result.RoundTrip.Fastest(w.Codecs)
	g := render.NewTable(render.Names, "codec").With(render.Numbers, "encode", "decode", "speed").With(render.Bars, "").
		With(render.Numbers, "allocs", "bytes", "output").With(render.Names, "data")
	for _, m := range timed {
		cpu := result.RoundTrip.CPU(m).Median
		r := render.Row{Bar: result.RoundTrip.CPU(timed[0]).Median / cpu, Cells: []string{
			report.Label(m.Codec), report.Estimate(m.Encode.CPU), report.Estimate(m.Decode.CPU), text.Times(result.RoundTrip.CPU(baseline).Median / cpu), "",
			text.Short(m.Encode.Allocs) + "/" + text.Short(m.Decode.Allocs), text.Short(m.Encode.Bytes) + "/" + text.Short(m.Decode.Bytes),
			text.Short(m.EncodedBytes), "intact",
		}}
		if m.Status == result.Changed {
			r.Style, r.Cells[len(r.Cells)-1] = render.Caution, string(m.Status)
		} else if slices.Contains(winners, m.Name) {
			r.Style = render.Good
		}
		g.Rows = append(g.Rows, r)
	}
	for _, m := range w.Codecs {
		if !m.Status.Timed() {
			g.AddStyled(render.Caution, report.Label(m.Codec), "-", "-", "-", "", "-", "-", "-", string(m.Status))
		}
	}
	return g
}

func footnotes(measured []result.Measurement) string {
	var notes []string
	if slices.ContainsFunc(measured, func(m result.Measurement) bool { return m.Ours }) {
		notes = append(notes, "*Ours.")
	}
	if slices.ContainsFunc(measured, func(m result.Measurement) bool { return !m.Strict }) {
		notes = append(notes, "†Does less work, so it cannot win.")
	}
	return strings.Join(notes, " ")
}
