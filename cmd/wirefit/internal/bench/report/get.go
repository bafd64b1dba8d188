package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Get is the report of bench --get: how fast each library reads one path.
type Get struct {
	Result   *result.Run // of one workload
	Query    *query.Query
	Current  string // the codec whose full decoding is the baseline
	Notes    []string
	Warnings []string
}

// WriteText writes the report for a person.
func (g Get) WriteText(out io.Writer, colour bool) error {
	w := g.Result.Workloads[0]
	d := render.Document{Title: fmt.Sprintf("%s: %s is in %d of %s of %s", w.Name, g.Query.Path, g.Query.Found,
		text.Count(w.Messages, "message"), text.Size(float64(w.Bytes)/float64(w.Messages)))}
	for _, n := range g.Notes {
		d.Remarks = append(d.Remarks, render.Note(n))
	}
	legend := render.Note("CPU time per message: median and 95% interval. Speed is against decoding all of it with " + g.Current + ". " +
		"Before, within and after count the damaged messages that gave an error, by where the damage was " +
		"relative to the value. *Ours.")
	getters := slices.DeleteFunc(result.Decode.Sorted(w.Codecs), func(m result.Measurement) bool { return !m.Gets })
	d.Sections = []render.Section{{Blocks: []render.Block{getTable(w.Codecs), legend}}, getWinners(w.Codecs), missed(w.Codecs), Notes(getters)}
	for _, m := range w.Codecs {
		if m.Status != result.OK {
			d.Sections = append(d.Sections, Trouble(m, "", w.Messages))
		}
	}
	d.Sections = append(d.Sections, ShortSetting(g.Result, g.Warnings))
	return d.WriteText(out, colour)
}

func getTable(measured []result.Measurement) *render.Table {
	var unit float64
	if i := slices.IndexFunc(measured, func(m result.Measurement) bool { return !m.Gets }); i >= 0 {
		unit = result.Decode.CPU(measured[i]).Median
	}
	g := render.NewTable(render.Names, "reader").With(render.Numbers, "time", "speed").With(render.Bars, "").With(render.Numbers, "allocs").With(render.Names, "answers")
	for _, place := range query.Places() {
		g.With(render.Numbers, string(place))
	}
	timed := result.Decode.Sorted(measured)
	for _, m := range timed {
		cpu := m.Decode.CPU
		r := render.Row{
			Cells: []string{Label(m.Codec), Estimate(cpu), text.Known(unit/cpu.Median, text.Times), "", text.Short(m.Decode.Allocs), "right", "-", "-", "-"},
			Bar:   timed[0].Decode.CPU.Median / cpu.Median,
		}
		if !m.Gets {
			r.Style, r.Cells[0], r.Cells[5] = render.Faint, m.Name+", all", "-"
		} else if m.Status == result.Changed {
			r.Style, r.Cells[5] = render.Caution, "differ"
		}
		for i, v := range m.Validates {
			r.Cells[6+i] = fmt.Sprintf("%d/%d", v.Faults-len(v.Missed), v.Faults)
		}
		g.Rows = append(g.Rows, r)
	}
	return g
}

func getWinners(measured []result.Measurement) (s render.Section) {
	race := advise.RankGetters(measured)
	add := func(prefix, title string, winners []string) {
		if len(winners) > 0 {
			s.Blocks = append(s.Blocks, render.Lines{{Prefix: prefix, Text: title + ": " + Winners(winners)}})
		}
	}
	add("", "Fastest with every answer right", race.Fastest)
	add("  ", "of those that check all up to the value's end", race.Checked)
	add("  ", "of those that check the whole message", race.Validated)
	return s
}

// missed names the damage that a getter let through in a place where it caught other damage.
func missed(measured []result.Measurement) (s render.Section) {
	for _, m := range measured {
		for _, v := range m.Validates {
			if len(v.Missed) > 0 && len(v.Missed) < v.Faults {
				place := strings.ToUpper(string(v.Place[:1])) + string(v.Place[1:])
				s.Blocks = append(s.Blocks, render.Paragraph(fmt.Sprintf("%s the value, %s lets through %s.", place, m.Name, strings.Join(v.Missed, ", "))))
			}
		}
	}
	return s
}

// WriteJSON writes the report as one JSON document.
func (g Get) WriteJSON(out io.Writer) error {
	w := g.Result.Workloads[0]
	return render.WriteJSON(out, struct {
		Header
		Path     string               `json:"path"`
		Messages int                  `json:"messages"`
		Found    int                  `json:"found"`
		Notes    []string             `json:"notes,omitempty"`
		Current  string               `json:"current"`
		Codecs   []result.Measurement `json:"codecs"`
		advise.GetterRanking
	}{NewHeader(g.Result, g.Warnings), g.Query.Path, w.Messages, g.Query.Found, g.Notes, g.Current, w.Codecs, advise.RankGetters(w.Codecs)})
}
