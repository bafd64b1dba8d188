package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// An entry is a timed codec in one mode.
type entry struct {
	result.Measurement
	speed     float64 // the baseline's time over its own, or 0 if they share no operation
	cannotWin bool    // it cannot win
}

// entries lists the timed codecs by format, fastest first, each followed by its
// other modes.
func (s Bench) entries() []entry {
	baseline := s.baseline()
	var plain []entry
	for _, m := range s.Result.Codecs {
		if m.Status.Timed() {
			plain = append(plain, entry{m, speed(m, baseline), s.whyCannotWin(m) != ""})
		}
	}
	place := func(format string) int {
		return slices.IndexFunc(s.Result.Codecs, func(m result.Measurement) bool { return m.Format == format })
	}
	slices.SortStableFunc(plain, func(a, b entry) int {
		return cmp.Or(cmp.Compare(place(a.Format), place(b.Format)), cmp.Compare(b.speed, a.speed))
	})
	var all []entry
	for _, st := range plain {
		all = append(all, st)
		for _, m := range st.Modes {
			if m.Status.Timed() {
				all = append(all, entry{m, speed(m, baseline), st.cannotWin || m.Status != result.OK})
			}
		}
	}
	return all
}

// baseline is the current codec or, if that was not timed, the first that was.
func (s Bench) baseline() result.Measurement {
	current, _ := s.Result.Codec(s.Result.Current)
	for _, m := range append([]result.Measurement{current}, s.Result.Codecs...) {
		if m.Status.Timed() {
			return m
		}
	}
	return current
}

// speed compares the operations that both codecs have. All cores are compared only
// with all cores.
func speed(m, baseline result.Measurement) float64 {
	if m.Mode == result.Parallel {
		baseline, _ = baseline.In(result.Parallel)
	}
	if m.Encode == nil || baseline.Encode == nil {
		m.Encode, baseline.Encode = nil, nil
	}
	if m.Decode == nil || baseline.Decode == nil {
		m.Decode, baseline.Decode = nil, nil
	}
	if own := cost(m).Median; own > 0 {
		return cost(baseline).Median / own
	}
	return 0
}

// cost is the time of one of each operation that was measured.
func cost(m result.Measurement) result.Estimate {
	encode, decode := timing(m, m.Encode), timing(m, m.Decode)
	switch {
	case m.Encode == nil:
		return decode
	case m.Decode == nil:
		return encode
	}
	m.Encode, m.Decode = &result.Figures{CPU: encode}, &result.Figures{CPU: decode}
	return result.RoundTrip.CPU(m)
}

// timing is the time by which an operation is judged. What all cores gain shows only
// on the wall clock.
func timing(m result.Measurement, f *result.Figures) result.Estimate {
	switch {
	case f == nil:
		return result.Estimate{}
	case m.Mode == result.Parallel:
		return f.Wall
	}
	return f.CPU
}

// whyCannotWin says why a codec cannot win, or nothing if it can.
func (s Bench) whyCannotWin(m result.Measurement) string {
	if s.Verdict != nil {
		if i := slices.IndexFunc(s.Verdict.Excluded, func(e advise.Exclusion) bool { return e.Codec == m.Name }); i >= 0 {
			return s.Verdict.Excluded[i].Reason
		}
		if m.Defaults || m.Status == result.Changed && s.Verdict.Needs.Accept != nil && m.Name != s.Result.Current {
			return "" // its rules or its changes are accepted
		}
	}
	if !m.Status.Timed() { // the report lists those apart
		return ""
	}
	m.Aliases = false // that is shown only where the verdict excludes it
	return WhyIneligible(m)
}

// WhyIneligible says why a codec is not [result.Measurement.Eligible], or nothing if it is.
func WhyIneligible(m result.Measurement) string {
	switch {
	case !m.Status.Timed():
		return string(m.Status) + ", " + m.Reason
	case m.Status == result.Changed && len(m.Changes.Examples) > 0:
		first := m.Changes.Examples[0]
		return fmt.Sprintf("it changed the data (%s at %s)", first.Kind, first.Path)
	case m.Status == result.Changed:
		return "it changed the data"
	case !m.Strict:
		return "it does less work than " + codecs.Baseline
	case m.Aliases:
		return "in decoding, its values point into the input"
	}
	return ""
}

func (st entry) marked(name string) string { return Marked(name, st.Ours, st.cannotWin) }

// rowName names a row of a table in which a mode is listed below its codec.
func (st entry) rowName() string {
	if st.Mode != result.Plain {
		return "  +" + string(st.Mode)
	}
	return st.marked(st.Name)
}

// each describes the encoding and the decoding, with a dash for one that is absent.
func (st entry) each(describe func(*result.Figures) string) []string {
	cells := []string{"-", "-"}
	for i, f := range []*result.Figures{st.Encode, st.Decode} {
		if f != nil {
			cells[i] = describe(f)
		}
	}
	return cells
}

// both is each in one cell.
func (st entry) both(describe func(*result.Figures) string) string {
	return strings.Join(st.each(describe), "/")
}

// results is the main table.
func (s Bench) results() render.Section {
	entries := s.entries()
	unit, scale := commonUnit(entries)
	g := render.NewTable(render.Names, "format", "codec").With(render.Numbers, "encode "+unit, "decode "+unit, "speed").
		With(render.Bars, "").With(render.Numbers, "allocs", "bytes").With(render.Names, "data")
	var top float64
	for _, st := range entries {
		top = max(top, st.speed)
	}
	previous := ""
	for _, st := range entries {
		format := st.Format
		if format != codecs.JSON && format != codecs.Protobuf && format != codecs.MessagePack {
			format = "other" // its codecs have its name
		}
		r := render.Row{Cells: slices.Concat(
			[]string{format, st.rowName()},
			st.each(func(f *result.Figures) string {
				e := timing(st.Measurement, f)
				return text.Digits(e.Median/scale) + " " + Spread(e)
			}),
			[]string{
				text.Known(st.speed, text.Times), "", st.both(func(f *result.Figures) string { return text.Short(f.Allocs) }),
				text.Known(st.EncodedBytes, text.ShortExact), s.dataStatus(st.Measurement),
			},
		)}
		if format == previous {
			r.Cells[0] = ""
		}
		switch {
		case st.Status == result.Changed:
			r.Style = render.Caution
		case s.picked(st.Measurement):
			r.Style = render.Good
		case st.Mode != result.Plain:
			r.Style = render.Faint
		}
		r.Bar = st.speed / cmp.Or(top, 1)
		g.Rows, previous = append(g.Rows, r), format
	}
	return render.NewSection("Results", g.Between(nil, s.legend(entries))...)
}

func (s Bench) picked(m result.Measurement) bool {
	return s.Verdict != nil && s.Verdict.Pick.Codec == m.Name && m.Mode == result.Plain
}

// commonUnit chooses the unit of time that leaves the least figure two digits.
func commonUnit(entries []entry) (name string, ns float64) {
	least := math.Inf(1)
	for _, st := range entries {
		for _, f := range []*result.Figures{st.Encode, st.Decode} {
			if f != nil {
				least = min(least, timing(st.Measurement, f).Median)
			}
		}
	}
	switch {
	case least >= 1e5:
		return "ms", 1e6
	case least >= 1e2:
		return "µs", 1e3
	}
	return "ns", 1
}

// dataStatus does not call the data intact where the codec's format changes it.
func (s Bench) dataStatus(m result.Measurement) string {
	switch {
	case m.Status != result.OK:
		return string(m.Status)
	case slices.ContainsFunc(s.Result.Formats, func(f result.Format) bool { return f.Name == m.Format && f.Losses.Messages > 0 }):
		return "lossy"
	}
	return "intact"
}

var modeMeanings = []render.Fact{
	{Name: string(result.Convert), Text: "includes copying from and to your type"},
	{Name: string(result.Handler), Text: "makes an Encoder or Decoder for each message"},
	{Name: string(result.Stream), Text: "keeps one Encoder or Decoder"},
	{Name: string(result.Reuse), Text: "keeps its buffer"},
	{Name: string(result.Recycle), Text: "decodes into an arena, a pool or the last value"},
	{Name: string(result.ZeroCopy), Text: "points into the input"},
	{Name: string(result.Parallel), Text: "is wall time on all cores, and its speed is against the same"},
}

func (s Bench) legend(entries []entry) render.Note {
	parts := []string{fmt.Sprintf("CPU time per message, ± its %.0f%% interval. Speed is against %s. Allocs are encode/decode.",
		100*result.Confidence, s.baseline().Name)}
	if slices.ContainsFunc(entries, func(st entry) bool { return st.Ours }) {
		parts = append(parts, "*Ours.")
	}
	if slices.ContainsFunc(entries, func(st entry) bool { return st.cannotWin }) {
		parts = append(parts, "†Cannot win.")
	}
	for _, mode := range modeMeanings {
		if slices.ContainsFunc(entries, func(st entry) bool { return string(st.Mode) == mode.Name }) {
			parts = append(parts, "+"+mode.Name+" "+mode.Text+".")
		}
	}
	if !s.Full {
		parts = append(parts, "--full shows more.")
	}
	return render.Note(strings.Join(parts, " "))
}
