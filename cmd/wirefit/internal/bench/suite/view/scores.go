package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// firstCallRow is the workload whose first calls a report of many rows shows.
const firstCallRow = "order"

// againstTitle heads the cell that holds a ratio and a peer.
const againstTitle = "ratio to peer"

var directions = []result.Operation{result.Decode, result.Encode}

func scoredRows(s advise.Score) render.Section {
	if len(s.Rows) == 0 {
		return render.Section{}
	}
	g := render.NewTable(render.Names, "workload")
	for _, op := range directions {
		g.With(render.Numbers, string(op)).With(render.Names, againstTitle).With(render.Numbers, "copy")
	}
	var unmeasured string
	for _, r := range s.Rows {
		var limits result.Limits
		if r.Limits != nil {
			limits = *r.Limits
		}
		unmeasured = cmp.Or(limits.Reason, unmeasured)
		addRow(g, r, slices.Concat(matchCells(r.Decode), copyCell(limits.Value), matchCells(r.Encode), copyCell(limits.Bytes)))
	}
	peer := "peer"
	if s.Format == codecs.JSON {
		peer = "strict peer"
	}
	blocks := []render.Block{g, render.Note("Wirefit's CPU time per message: median and 95% interval. The ratio is the fastest " + peer + "'s time " +
		"over Wirefit's: above 1 Wirefit is faster, and ~ marks a tie. Copy is the time to make the result with no " +
		"codec: a deep copy of the plain value beside decode, and a copy of the bytes beside encode.")}
	if unmeasured != "" {
		blocks = append(blocks, render.Note("Copying was not measured: "+unmeasured))
	}
	return render.NewSection(s.Codec, append(blocks, notCounted(s.Rows))...)
}

func extraRows(s advise.Score, workloads []result.Workload) render.Section {
	if len(s.Extras) == 0 {
		return render.Section{}
	}
	g := render.NewTable(render.Names, "workload")
	for _, op := range directions {
		g.With(render.Numbers, string(op)).With(render.Names, againstTitle)
	}
	for _, r := range s.Extras {
		addRow(g, r, slices.Concat(matchCells(r.Decode), matchCells(r.Encode)))
	}
	var about strings.Builder
	for _, w := range workloads {
		if w.Extra != "" {
			about.WriteString(w.Name + ": " + w.Extra + ". ")
		}
	}
	return render.NewSection(s.Codec+", in rows outside the score",
		g, render.Note(about.String()+"Above 1 Wirefit is faster than the fastest peer, and ~ marks a tie."), notCounted(s.Extras),
	)
}

func addRow(g *render.Table, r advise.Row, cells []string) {
	if r.Unscored != "" {
		g.AddStyled(render.Caution, slices.Concat([]string{r.Workload}, slices.Repeat([]string{"-"}, len(cells)))...)
		return
	}
	g.Add(append([]string{r.Workload}, cells...)...)
}

func matchCells(m *advise.Match) []string {
	if m == nil {
		return []string{"-", ""}
	}
	peer := strings.Replace(strings.TrimPrefix(m.Peer, "encoding/"), "-"+codecs.Opaque, "", 1) // to fit the terminal
	return []string{report.Estimate(m.Ours), fmt.Sprintf("%5s %s", ratio(m), peer)}
}

func copyCell(f *result.Figures) []string {
	if f == nil {
		return []string{"-"}
	}
	return []string{text.Duration(f.CPU.Median)}
}

func ratio(m *advise.Match) string {
	if m.Tie {
		return fmt.Sprintf("~%.2f", m.Ratio)
	}
	return fmt.Sprintf("%.2f", m.Ratio)
}

// notCounted names the rows that have no score, and the peers that were faster than the
// one which counts.
func notCounted(rows []advise.Row) (items render.List) {
	for _, r := range rows {
		if r.Unscored != "" {
			items = append(items, r.Workload+" is not scored: "+r.Unscored)
		}
		for i, m := range []*advise.Match{r.Decode, r.Encode} {
			items = append(items, passedOver(m, directions[i], r.Workload)...)
		}
	}
	return items
}

func passedOver(m *advise.Match, op result.Operation, workload string) (items render.List) {
	if m == nil {
		return nil
	}
	add := func(peers []string, why string) {
		if len(peers) > 0 {
			items = append(items, fmt.Sprintf("Faster than %s at %s on %s, but not counted %s: %s.", m.Peer, op, workload, why, strings.Join(peers, ", ")))
		}
	}
	add(m.PassedOver, "for changing the data")
	add(m.Aliasing, "since its values point into the input")
	return items
}

// total is the score, and what it lacks.
func total(s advise.Score) render.Section {
	var lines render.Lines
	add := func(format string, args ...any) {
		lines = append(lines, render.Line{Text: fmt.Sprintf(format, args...)})
	}
	name := strings.TrimPrefix(s.Codec, "wirefit/")
	if s.Decode == nil {
		add("No %s score: not every row could be scored.", name)
	} else {
		add("Score for %s, the geometric mean of %s:", name, text.Count(len(s.Rows), "row"))
		for i, t := range []*advise.Total{s.Decode, s.Encode} {
			add("  %s %s", directions[i], describeTotal(t))
		}
		if lead := againstProtobufGo(s.Rows); lead != "" {
			add("%s", lead)
		}
		if len(s.Absent) > 0 {
			add("This is not the full score: %s did not run.", strings.Join(s.Absent, ", "))
		}
	}
	if len(s.Inexpressible) > 0 {
		add("Left out, since no plain struct can express it: %s.", strings.Join(s.Inexpressible, ", "))
	}
	if len(s.Missing) > 0 {
		add("The rows and the score are incomplete: %s did not run without --testdata or WIREFIT_TESTDATA.", strings.Join(s.Missing, ", "))
	}
	return render.Section{Blocks: []render.Block{lines}}
}

func describeTotal(t *advise.Total) string {
	return fmt.Sprintf("%.2f (%.2f to %.2f), worst row %s at %.2f", t.Score, t.Low, t.High, t.WorstRow, t.Worst)
}

// againstProtobufGo says whether Wirefit is ahead of it in every row, or nothing if it
// did not run. A tie is no lead.
func againstProtobufGo(rows []advise.Row) string {
	var notAhead []string
	least, leastAt := math.Inf(1), ""
	for _, r := range rows {
		for i, m := range []*advise.Match{r.Decode.ProtobufGo, r.Encode.ProtobufGo} {
			if m == nil {
				return ""
			}
			at := fmt.Sprintf("%s %s %s", r.Workload, directions[i], ratio(m))
			if m.Tie || m.Ratio <= 1 {
				notAhead = append(notAhead, at)
			} else if m.Ratio < least {
				least, leastAt = m.Ratio, at
			}
		}
	}
	if len(notAhead) > 0 {
		return fmt.Sprintf("Not ahead of %s in: %s.", codecs.ProtobufGo, strings.Join(notAhead, ", "))
	}
	return fmt.Sprintf("Ahead of %s in every row; the least lead is %s.", codecs.ProtobufGo, leastAt)
}

// firstCalls shows what each codec pays the first time that it meets a type.
func firstCalls(workloads []result.Workload) render.Section {
	i := slices.IndexFunc(workloads, func(w result.Workload) bool { return w.Name == firstCallRow })
	if i < 0 {
		return render.Section{}
	}
	g := render.NewTable(render.Names, "first call on "+firstCallRow).With(render.Numbers, "decode", "encode")
	for _, m := range result.RoundTrip.Sorted(workloads[i].Codecs) {
		g.Add(report.Label(m.Codec), text.Duration(m.Decode.FirstCall), text.Duration(m.Encode.FirstCall))
	}
	var warm render.Block
	if i > 0 {
		warm = render.Note("Wall time, in a process that has already handled other types. \"wirefit suite " + firstCallRow + "\" times it in a fresh one.")
	}
	return render.Section{Blocks: g.Between(nil, warm)}
}
