// Package view is the report of wirefit load.
package view

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// problemColumns is the most that is quoted of a failed process's message.
const problemColumns = 80

// Load is the report of load. Full and ShowValues are as in a [report.Bench].
type Load struct {
	Result           *result.Load
	Full, ShowValues bool
}

// A part is what one family of transports adds to the report.
type part struct {
	headline   string         // that of the first part with one leads the report
	conclusion []render.Block // in plain words
	tables     []render.Section
	charts     []render.Section // only the HTML page draws them
	details    []render.Section // only in the full report
	// records are rows of the CSV, by the names of [columns].
	records []map[string]string
}

// parts joins those of all families. One that was not asked for is empty.
func (l Load) parts() (all part) {
	for _, p := range []part{l.calls(), l.broker()} {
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

func (p part) summary() render.Section {
	return render.NewSection("Conclusion", append([]render.Block{render.Headline(p.headline)}, p.conclusion...)...)
}

// alone is the report on the codecs by themselves, whose parts this one reuses.
func (l Load) alone() report.Bench {
	s := report.Bench{Result: l.Result.Alone, Full: l.Full, ShowValues: l.ShowValues}
	if !l.ShowValues {
		s.Result = s.Result.Redacted()
	}
	return s
}

func (l Load) title() string { return "Go codecs under load on " + l.Result.Alone.Input.Name }

func (l Load) remarks() []render.Block {
	return append(l.alone().Remarks(), report.Warnings(l.Result.Warnings)...)
}

func (l Load) setting() render.Section {
	s := l.alone().Setting()
	s.Blocks = append(s.Blocks, render.Note("The windows, GOMAXPROCS and noise are those of timing each codec alone."))
	return s
}

// WriteText writes the report for a terminal, with the conclusion last.
func (l Load) WriteText(w io.Writer, colour bool) error {
	l.ShowValues = true
	all, alone := l.parts(), l.alone()
	rest := []render.Section{alone.Digest()}
	if l.Full {
		rest = slices.Concat(all.details, []render.Section{alone.Changes(), l.setting()})
	}
	return render.Document{
		Title: alone.Result.Input.Name + ": " + alone.Subject(), Remarks: l.remarks(),
		Sections: slices.Concat(all.tables, rest, []render.Section{all.summary()}),
	}.WriteText(w, colour)
}

// WriteMarkdown writes the report in GitHub's Markdown, with the conclusion first.
func (l Load) WriteMarkdown(w io.Writer) error {
	all, alone := l.parts(), l.alone()
	rest := []render.Section{alone.Digest(), render.NewSection("Setting", render.Note(alone.Machine()))}
	if l.Full {
		rest = slices.Concat(all.details, []render.Section{alone.Changes(), l.setting()})
	}
	return render.Document{
		Title: l.title(), Subject: alone.Subject(), Remarks: l.remarks(),
		Sections: slices.Concat([]render.Section{all.summary()}, all.tables, rest),
	}.WriteMarkdown(w)
}

// WriteHTML writes the full report with charts.
func (l Load) WriteHTML(w io.Writer) error {
	l.Full = true
	all, alone := l.parts(), l.alone()
	return render.Document{
		Title: l.title(), Subject: alone.Subject(), Remarks: l.remarks(), Footer: alone.Footer(),
		Sections: slices.Concat([]render.Section{all.summary()}, all.charts, all.tables, []render.Section{alone.Changes()}),
		Folded:   append(all.details, l.setting()),
	}.WriteHTML(w)
}

// columns are those of the CSV, whichever transports ran.
var columns = slices.Concat([]string{
	"via", "codec", "format", "ours", "status", "reason", "phase", "rate", "throughput", "done", "errors", "wrong", "unsent",
	"p50_ns", "p99_ns", "p999_ns", "max_ns", "lag_p50_ns", "lag_p99_ns", "codec_alone_ns",
}, callColumns, brokerColumns)

// WriteCSV writes one record for each row at each rate. It quotes no sample.
func (l Load) WriteCSV(w io.Writer) error {
	records := [][]string{columns}
	for _, fields := range l.parts().records {
		record := make([]string, len(columns))
		for i, column := range columns {
			record[i] = render.CSVText(fields[column])
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// record starts a record of the CSV with what every row has.
func (l Load) record(s result.Subject, latency, lag result.Latency) map[string]string {
	record := map[string]string{
		"via": s.Via, "codec": s.Codec, "format": s.Format, "ours": strconv.FormatBool(s.Ours), "status": string(s.Status), "reason": s.Reason,
	}
	for column, v := range map[string]float64{
		"p50_ns": latency.P50, "p99_ns": latency.P99, "p999_ns": latency.P999, "max_ns": latency.Max,
		"lag_p50_ns": lag.P50, "lag_p99_ns": lag.P99, "codec_alone_ns": l.Result.AloneCPU(s.Codec),
	} {
		if v > 0 {
			record[column] = render.Decimal(v)
		}
	}
	return record
}

// rowName marks a row's codec as bench's table does.
func rowName(s result.Subject, flawed bool) string {
	return report.Marked(s.Codec, s.Ours, flawed)
}

// trouble says what went wrong in a row, with the process's own message if values may be shown.
func (l Load) trouble(s result.Subject, what string) string {
	if l.ShowValues && s.Problem != "" {
		what = strings.TrimSuffix(what, ".") + ": " + text.Quote(s.Problem, problemColumns)
	}
	return s.Label() + " " + what
}

// percentiles are the cells for P50, P99 and P99.9.
func percentiles(l result.Latency) []string {
	p99 := text.Known(l.P99, text.Duration)
	if l.Count > 0 && l.Count < result.EnoughForP99 {
		p99 = "~" + p99
	}
	return []string{text.Known(l.P50, text.Duration), p99, text.Known(l.P999, text.Duration)}
}
