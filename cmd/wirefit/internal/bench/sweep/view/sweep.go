// Package view is the report of wirefit sweep.
package view

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Sweep is the report of sweep. Full adds every time, and the setting.
type Sweep struct {
	Result *result.Sweep
	Full   bool
}

const title = "Go codecs as the shape of a message changes"

// run is a report of bench without codecs, for its parts that describe the run.
func (s Sweep) run() report.Bench {
	return report.Bench{Result: &result.Bench{Created: s.Result.Created, Setting: s.Result.Setting}}
}

func (s Sweep) subject() string {
	points, measured := 0, 0
	for _, d := range s.Result.Dimensions {
		points += len(d.Points)
	}
	for _, w := range s.Result.Dimensions[0].Points[0].Formats {
		measured += len(w.Codecs)
	}
	return fmt.Sprintf("%s at %s along %s, by CPU time over %s", text.Count(measured, "codec"), text.Count(points, "point"),
		text.Count(len(s.Result.Dimensions), "dimension"), text.Count(s.Result.Dimensions[0].Rounds, "round"))
}

func (s Sweep) remarks() (blocks []render.Block) {
	r := s.Result
	if r.Partial {
		line := "Partial: the sweep was cut short."
		if last := r.Dimensions[len(r.Dimensions)-1]; last.Rounds < r.Setting.Rounds {
			line += fmt.Sprintf(" For %s it finished %d of %d rounds; with few, more codecs tie, and below 6 no cliff is sought.",
				last.Name, last.Rounds, r.Setting.Rounds)
		}
		if len(r.Unmeasured) > 0 {
			line += " Not measured: " + strings.Join(r.Unmeasured, ", ") + "."
		}
		blocks = append(blocks, render.Warning(line))
	}
	return slices.Concat(blocks, s.run().Remarks(), report.Warnings(r.Warnings))
}

func (s Sweep) setting() render.Section {
	setting := s.run().Setting()
	for _, b := range setting.Blocks {
		if g, ok := b.(*render.Table); ok { // a sweep reads no messages
			g.Rows = slices.DeleteFunc(g.Rows, func(r render.Row) bool { return r.Cells[0] == "messages" })
		}
	}
	return setting
}

// body has a section for each dimension, and what Full adds.
func (s Sweep) body() (sections []render.Section) {
	for _, d := range s.Result.Dimensions {
		blocks := findings(d)
		if s.Full {
			blocks = append(blocks, timeTables(d)...)
		}
		sections = append(sections, render.NewSection(dimensionTitle(d), blocks...))
	}
	if s.Full {
		sections = append(sections, s.setting())
	}
	return sections
}

func dimensionTitle(d result.Dimension) string { return d.Name + ": " + d.About }

// WriteText writes the report for a terminal, with the summary last.
func (s Sweep) WriteText(w io.Writer, colour bool) error {
	return render.Document{Title: s.subject(), Remarks: s.remarks(), Sections: append(s.body(), s.summary())}.WriteText(w, colour)
}

// WriteMarkdown writes the report in GitHub's Markdown, with the summary first.
func (s Sweep) WriteMarkdown(w io.Writer) error {
	return render.Document{
		Title: title, Subject: s.subject() + ". " + s.run().Machine(), Remarks: s.remarks(),
		Sections: append([]render.Section{s.summary()}, s.body()...),
	}.WriteMarkdown(w)
}

// WriteHTML writes the full report with a chart for each dimension.
func (s Sweep) WriteHTML(w io.Writer) error {
	summary := s.summary()
	summary.Blocks = append(summary.Blocks, chartKey)
	page := render.Document{Title: title, Subject: s.subject(), Remarks: s.remarks(), Sections: []render.Section{summary}, Footer: s.run().Footer()}
	for _, d := range s.Result.Dimensions {
		page.Sections = append(page.Sections, render.NewSection(dimensionTitle(d), append([]render.Block{chart(d)}, findings(d)...)...))
		page.Folded = append(page.Folded, render.NewSection("Times along "+d.Name, timeTables(d)...))
	}
	page.Folded = append(page.Folded, s.setting())
	return page.WriteHTML(w)
}

var columns = []string{
	"dimension", "value", "rounds", "partial", "format", "direction", "codec", "ours", "status", "reason", "can_win",
	"message_bytes", "cpu_ns", "cpu_low_ns", "cpu_high_ns", "cpu_ns_per_byte", "wall_ns", "allocs", "alloc_bytes",
}

// WriteCSV writes one record for each codec in each direction at each point.
func (s Sweep) WriteCSV(w io.Writer) error {
	records := [][]string{append(slices.Clip(columns), "controls")}
	controlled := render.CSVText(report.Controls(s.Result.Setting))
	for _, d := range s.Result.Dimensions {
		for _, c := range d.Trends() {
			for i, l := range c.Lines {
				for j, cost := range l.Costs {
					p := d.Points[j]
					m := p.Format(c.Format).Codecs[i]
					record := csvRecord(cost,
						d.Name, strconv.Itoa(p.Value), strconv.Itoa(d.Rounds), strconv.FormatBool(s.Result.Partial), c.Format, c.Direction,
						m.Name, strconv.FormatBool(m.Ours), string(m.Status), m.Reason, strconv.FormatBool(cost.CanWin))
					records = append(records, append(record, controlled))
				}
			}
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

func csvRecord(cost result.PointCost, subject ...string) []string {
	record := make([]string, len(columns))
	for i, line := range subject {
		record[i] = render.CSVText(line)
	}
	if f := cost.Figures; f != nil {
		for i, v := range []float64{cost.Bytes, f.CPU.Median, f.CPU.Low, f.CPU.High, cost.PerByte(), f.Wall.Median, f.Allocs, f.Bytes} {
			record[len(subject)+i] = render.Decimal(v)
		}
	}
	return record
}

// starred marks Wirefit's own codecs.
func starred(c codecs.Codec) string { return report.Marked(c.Name, c.Ours, false) }
