package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
)

// Load is the report of load. Full and ShowValues are as in a [Study].
type Load struct {
	Result           *load.Result
	Full, ShowValues bool
}

// A loadPart is what one family of transports adds to the report.
type loadPart struct {
	headline   string  // that of the first part with one leads the report
	conclusion []block // in plain words
	tables     []section
	charts     []section // only the HTML page draws them
	details    []section // only in the full report
	// records are rows of the CSV, by the names of [loadColumns].
	records []map[string]string
}

// part joins those of all families. One that was not asked for is empty.
func (l Load) part() (all loadPart) {
	for _, p := range []loadPart{l.calls(), l.broker()} {
		if all.headline == "" {
			all.headline = p.headline
		}
		all.conclusion, all.records = append(all.conclusion, p.conclusion...), append(all.records, p.records...)
		all.tables, all.charts, all.details = append(all.tables, p.tables...), append(all.charts, p.charts...), append(all.details, p.details...)
	}
	if all.headline == "" {
		all.headline = "No two rows could be compared."
	}
	return all
}

func (p loadPart) summary() section {
	return section{"Conclusion", append([]block{headline(p.headline)}, p.conclusion...)}
}

// alone is the report on the codecs by themselves, which lends its parts.
func (l Load) alone() Study {
	s := Study{Study: l.Result.Alone, Full: l.Full, ShowValues: l.ShowValues}
	if !l.ShowValues {
		s.Study = s.Study.Veiled()
	}
	return s
}

func (l Load) title() string { return "Go codecs under load on " + l.Result.Alone.Input.Name }

func (l Load) remarks() []block {
	blocks := l.alone().remarks()
	for _, text := range l.Result.Warnings {
		blocks = append(blocks, warning("Warning: "+text))
	}
	return blocks
}

func (l Load) setting() section {
	s := l.alone().setting()
	s.Blocks = append(s.Blocks, note("The windows, GOMAXPROCS and noise are those of timing each codec alone."))
	return s
}

// WriteText writes the report for a terminal, with the conclusion last.
func (l Load) WriteText(w io.Writer, colour bool) error {
	l.ShowValues = true
	p, part, alone := page{colour: colour}, l.part(), l.alone()
	p.wrap(bold, "", "  ", alone.Study.Input.Name+": "+alone.subject())
	p.blocks(l.remarks())
	rest := []section{alone.digest()}
	if l.Full {
		rest = slices.Concat(part.details, []section{alone.changes(), l.setting()})
	}
	for _, s := range slices.Concat(part.tables, rest, []section{part.summary()}) {
		p.section(s)
	}
	_, err := io.WriteString(w, p.String())
	return err
}

// WriteMarkdown writes the report in GitHub's Markdown, with the conclusion first.
func (l Load) WriteMarkdown(w io.Writer) error {
	var m markdown
	part, alone := l.part(), l.alone()
	m.paragraph("# " + markdownText(l.title()))
	m.blocks(append([]block{note(alone.subject())}, l.remarks()...))
	rest := []section{alone.digest(), {"Setting", []block{note(alone.machine())}}}
	if l.Full {
		rest = slices.Concat(part.details, []section{alone.changes(), l.setting()})
	}
	for _, s := range slices.Concat([]section{part.summary()}, part.tables, rest) {
		m.section(s)
	}
	_, err := io.WriteString(w, m.String())
	return err
}

// WriteHTML writes the full report with charts, as one page like a [Study]'s.
func (l Load) WriteHTML(w io.Writer) error {
	l.Full = true
	part, alone := l.part(), l.alone()
	return pageTemplate().Execute(w, htmlPage{
		l.title(), alone.subject(), alone.machine(), pageStyle, l.remarks(),
		slices.Concat([]section{part.summary()}, part.charts, part.tables, []section{alone.changes()}),
		append(part.details, l.setting()),
	})
}

// WriteJSON writes the result, which [load.Parse] reads again, and the gains that
// follow from it.
func (l Load) WriteJSON(w io.Writer) error {
	return writeJSON(w, struct {
		*load.Result
		Gains []load.Gain `json:"gains,omitempty"`
	}{l.Result, l.Result.Gains()})
}

// loadColumns are those of the CSV, whichever transports ran.
var loadColumns = slices.Concat([]string{
	"via", "codec", "format", "ours", "status", "reason", "phase", "rate", "throughput", "done", "errors", "wrong", "unsent",
	"p50_ns", "p99_ns", "p999_ns", "max_ns", "lag_p50_ns", "lag_p99_ns", "codec_alone_ns",
}, callColumns, brokerColumns)

// WriteCSV writes one record for each row at each rate. It quotes no sample.
func (l Load) WriteCSV(w io.Writer) error {
	records := [][]string{loadColumns}
	for _, fields := range l.part().records {
		record := make([]string, len(loadColumns))
		for i, column := range loadColumns {
			record[i] = spreadsheetText(fields[column])
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// record starts a record of the CSV with what every row has.
func (l Load) record(s load.Subject, latency, lag load.Latency) map[string]string {
	record := map[string]string{
		"via": s.Via, "codec": s.Codec, "format": s.Format, "ours": strconv.FormatBool(s.Ours), "status": string(s.Status), "reason": s.Reason,
	}
	for column, v := range map[string]float64{
		"p50_ns": latency.P50, "p99_ns": latency.P99, "p999_ns": latency.P999, "max_ns": latency.Max,
		"lag_p50_ns": lag.P50, "lag_p99_ns": lag.P99, "codec_alone_ns": l.Result.AloneCPU(s.Codec),
	} {
		if v > 0 {
			record[column] = decimal(v)
		}
	}
	return record
}

// loadName marks a row's codec as bench's table does.
func loadName(s load.Subject, flawed bool) string {
	return standing{Measurement: lab.Measurement{Codec: lab.Codec{Ours: s.Ours}}, barred: flawed}.marked(s.Codec)
}

// trouble says what went wrong in a row, with the process's own words where they may be shown.
func (l Load) trouble(s load.Subject, what string) string {
	if l.ShowValues && s.Problem != "" {
		what = strings.TrimSuffix(what, ".") + ": " + clip(s.Problem, 2*digestColumns)
	}
	return s.Label() + " " + what
}

// percentiles are the cells for P50, P99 and P99.9.
func percentiles(l load.Latency) []string {
	p99 := known(l.P99, duration)
	if l.Count > 0 && l.Count < load.EnoughForP99 {
		p99 = "~" + p99
	}
	return []string{known(l.P50, duration), p99, known(l.P999, duration)}
}

// whole writes a count or a rate with commas.
func whole(n float64) string {
	text := strconv.FormatFloat(n, 'f', 0, 64)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
