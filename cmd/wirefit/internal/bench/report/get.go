package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
)

// Get is the outcome of racing the getters for one path.
type Get struct {
	Result   *lab.Result // of one workload
	Query    *query.Query
	Current  string // the codec whose full decoding gives the scale
	Notes    []string
	Warnings []string
}

// WriteText writes the report for a person.
func (g Get) WriteText(out io.Writer, colour bool) error {
	w := g.Result.Workloads[0]
	p := page{colour: colour}
	p.wrap(bold, "", "  ", fmt.Sprintf("%s: %s is in %d of %s of %s", w.Name, g.Query.Path, g.Query.Found,
		plural(w.Messages, "message"), size(float64(w.Bytes)/float64(w.Messages))))
	for _, text := range g.Notes {
		p.say("%s", text)
	}
	p.blank()
	g.table(&p, w.Codecs)
	p.blank()
	p.say("CPU time per message: median and 95%% interval. Speed is against decoding all of it with %s. "+
		"Before, within and after count the damaged messages that drew an error, by where the fault lay "+
		"from the value. *Ours.", g.Current)

	p.blank()
	race := advise.NewRace(w.Codecs)
	if len(race.Fastest) > 0 {
		p.say("Fastest with every answer right: %s", tie(race.Fastest))
	}
	if len(race.Checked) > 0 {
		p.say("  of those that check all up to the value's end: %s", tie(race.Checked))
	}
	if len(race.Validated) > 0 {
		p.say("  of those that check the whole message: %s", tie(race.Validated))
	}
	p.blank()
	for _, m := range w.Codecs {
		p.missed(m)
	}
	p.notes(slices.DeleteFunc(advise.Decode.Sorted(w.Codecs), func(m lab.Measurement) bool { return !m.Gets }))
	for _, m := range w.Codecs {
		if m.Status != lab.OK {
			p.blank()
			p.trouble(m, "", w.Messages)
		}
	}
	p.setting(g.Result.Setting, advise.MeasureNoise(g.Result.Workloads), g.Warnings)
	_, err := io.WriteString(out, p.String())
	return err
}

func (g Get) table(p *page, codecs []lab.Measurement) {
	var unit float64
	if i := slices.IndexFunc(codecs, func(m lab.Measurement) bool { return !m.Gets }); i >= 0 {
		unit = advise.Decode.CPU(codecs[i]).Median
	}
	head := []string{"reader", "time", "speed", "", "allocs", "answers"}
	for _, place := range query.Places() {
		head = append(head, string(place))
	}
	rows := []row{{bold, head}}
	timed := advise.Decode.Sorted(codecs)
	for _, m := range timed {
		cpu := m.Decode.CPU
		r := row{cells: []string{
			label(m.Codec), estimate(cpu), known(unit/cpu.Median, times), bar(timed[0].Decode.CPU.Median/cpu.Median, barColumns),
			count(m.Decode.Allocs), "right", "-", "-", "-",
		}}
		if !m.Gets {
			r.style, r.cells[0], r.cells[5] = dim, m.Name+", all", "-"
		} else if m.Status == lab.Changed {
			r.style, r.cells[5] = yellow, "differ"
		}
		for i, v := range m.Validates {
			r.cells[6+i] = fmt.Sprintf("%d/%d", v.Faults-len(v.Missed), v.Faults)
		}
		rows = append(rows, r)
	}
	p.table("lrrlrlrrr", rows)
}

// missed names the faults that a getter let through where it caught others.
func (p *page) missed(m lab.Measurement) {
	for _, v := range m.Validates {
		if len(v.Missed) > 0 && len(v.Missed) < v.Faults {
			p.say("%s the value, %s lets through %s.", strings.ToUpper(string(v.Place[:1]))+string(v.Place[1:]), m.Name, strings.Join(v.Missed, ", "))
		}
	}
}

// WriteJSON writes the report as one JSON document.
func (g Get) WriteJSON(out io.Writer) error {
	w := g.Result.Workloads[0]
	return writeJSON(out, struct {
		header
		Path     string            `json:"path"`
		Messages int               `json:"messages"`
		Found    int               `json:"found"`
		Notes    []string          `json:"notes,omitempty"`
		Current  string            `json:"current"`
		Codecs   []lab.Measurement `json:"codecs"`
		advise.Race
	}{newHeader(g.Result, g.Warnings), g.Query.Path, w.Messages, g.Query.Found, g.Notes, g.Current, w.Codecs, advise.NewRace(w.Codecs)})
}
