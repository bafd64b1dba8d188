package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/sweep"
)

// Sweep is the report of sweep. Full adds every time, and the setting.
type Sweep struct {
	Result *sweep.Result
	Full   bool
}

const sweepTitle = "Go codecs as the shape of a message changes"

// asStudy lends the parts of a study's report that describe the run.
func (s Sweep) asStudy() Study {
	return Study{Study: &study.Study{Created: s.Result.Created, Setting: s.Result.Setting}}
}

func (s Sweep) subject() string {
	points, codecs := 0, 0
	for _, d := range s.Result.Dimensions {
		points += len(d.Points)
	}
	for _, w := range s.Result.Dimensions[0].Points[0].Formats {
		codecs += len(w.Codecs)
	}
	return fmt.Sprintf("%s at %s along %s, by CPU time over %s", plural(codecs, "codec"), plural(points, "point"),
		plural(len(s.Result.Dimensions), "dimension"), plural(s.Result.Dimensions[0].Rounds, "round"))
}

func (s Sweep) remarks() (blocks []block) {
	r := s.Result
	if r.Partial {
		text := "Partial: the sweep was cut short."
		if last := r.Dimensions[len(r.Dimensions)-1]; last.Rounds < r.Setting.Rounds {
			text += fmt.Sprintf(" For %s it finished %d of %d rounds; with few, more codecs tie, and below 6 no cliff is sought.",
				last.Name, last.Rounds, r.Setting.Rounds)
		}
		if len(r.Unmeasured) > 0 {
			text += " Not measured: " + strings.Join(r.Unmeasured, ", ") + "."
		}
		blocks = append(blocks, warning(text))
	}
	blocks = append(blocks, s.asStudy().remarks()...)
	for _, text := range r.Warnings {
		blocks = append(blocks, warning("Warning: "+text))
	}
	return blocks
}

func (s Sweep) setting() section {
	setting := s.asStudy().setting()
	for _, b := range setting.Blocks {
		if g, ok := b.(*grid); ok { // a sweep reads no messages
			g.Rows = slices.DeleteFunc(g.Rows, func(r row) bool { return r.cells[0] == "messages" })
		}
	}
	return setting
}

// body has a section for each dimension, and what Full adds.
func (s Sweep) body() (sections []section) {
	for _, d := range s.Result.Dimensions {
		blocks := sweepFindings(d)
		if s.Full {
			blocks = append(blocks, sweepTimes(d)...)
		}
		sections = append(sections, section{dimensionTitle(d), blocks})
	}
	if s.Full {
		sections = append(sections, s.setting())
	}
	return sections
}

func dimensionTitle(d sweep.Dimension) string { return d.Name + ": " + d.About }

// WriteText writes the report for a terminal, with the summary last.
func (s Sweep) WriteText(w io.Writer, colour bool) error {
	p := page{colour: colour}
	p.wrap(bold, "", "  ", s.subject())
	p.blocks(s.remarks())
	for _, part := range append(s.body(), s.summary()) {
		p.section(part)
	}
	_, err := io.WriteString(w, p.String())
	return err
}

// WriteMarkdown writes the report in GitHub's Markdown, with the summary first.
func (s Sweep) WriteMarkdown(w io.Writer) error {
	var m markdown
	m.paragraph("# " + sweepTitle)
	m.blocks(append([]block{note(s.subject() + ". " + s.asStudy().machine())}, s.remarks()...))
	for _, part := range append([]section{s.summary()}, s.body()...) {
		m.section(part)
	}
	_, err := io.WriteString(w, m.String())
	return err
}

// WriteHTML writes the full report with a chart for each dimension, as one page like a
// [Study]'s.
func (s Sweep) WriteHTML(w io.Writer) error {
	open, folded := []section{s.summary()}, []section{}
	open[0].Blocks = append(open[0].Blocks, sweepChartKey)
	for _, d := range s.Result.Dimensions {
		open = append(open, section{dimensionTitle(d), append([]block{newSweepChart(d)}, sweepFindings(d)...)})
		folded = append(folded, section{"Times along " + d.Name, sweepTimes(d)})
	}
	return pageTemplate().Execute(w, htmlPage{
		sweepTitle, s.subject(), s.asStudy().machine(), pageStyle + sweepStyle, s.remarks(), open, append(folded, s.setting()),
	})
}

func (s Sweep) courses() (courses []sweep.Course) {
	for _, d := range s.Result.Dimensions {
		courses = append(courses, d.Courses()...)
	}
	return courses
}

// WriteJSON writes the result, which [sweep.Parse] reads again, and the findings that
// follow from it.
func (s Sweep) WriteJSON(w io.Writer) error {
	return writeJSON(w, struct {
		*sweep.Result
		Findings []sweep.Course `json:"findings"`
	}{s.Result, s.courses()})
}

var sweepColumns = []string{
	"dimension", "value", "rounds", "partial", "format", "direction", "codec", "ours", "status", "reason", "can_win",
	"message_bytes", "cpu_ns", "cpu_low_ns", "cpu_high_ns", "cpu_ns_per_byte", "wall_ns", "allocs", "alloc_bytes",
}

// WriteCSV writes one record for each codec in each direction at each point.
func (s Sweep) WriteCSV(w io.Writer) error {
	records := [][]string{append(slices.Clip(sweepColumns), "controls")}
	controlled := spreadsheetText(controls(s.Result.Setting))
	for _, d := range s.Result.Dimensions {
		for _, c := range d.Courses() {
			for i, l := range c.Lines {
				for j, cost := range l.Costs {
					p := d.Points[j]
					m := p.Format(c.Format).Codecs[i]
					record := sweepRecord(cost,
						d.Name, strconv.Itoa(p.Value), strconv.Itoa(d.Rounds), strconv.FormatBool(s.Result.Partial), c.Format, c.Direction,
						m.Name, strconv.FormatBool(m.Ours), string(m.Status), m.Reason, strconv.FormatBool(cost.CanWin))
					records = append(records, append(record, controlled))
				}
			}
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

func sweepRecord(cost sweep.Cost, subject ...string) []string {
	record := make([]string, len(sweepColumns))
	for i, text := range subject {
		record[i] = spreadsheetText(text)
	}
	if f := cost.Figures; f != nil {
		for i, v := range []float64{cost.Bytes, f.CPU.Median, f.CPU.Low, f.CPU.High, cost.PerByte(), f.Wall.Median, f.Allocs, f.Bytes} {
			record[len(subject)+i] = decimal(v)
		}
	}
	return record
}

// starred marks Wirefit's own codecs.
func starred(c lab.Codec) string {
	if c.Ours {
		return c.Name + " *"
	}
	return c.Name
}
