package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
)

// A standing is a timed codec in one mode.
type standing struct {
	lab.Measurement
	speed  float64 // the yardstick's time over its own, or 0 if they share no operation
	barred bool    // it cannot win
}

// standings lists the timed codecs by format, fastest first, each followed by its
// other modes.
func (s Study) standings() []standing {
	yardstick := s.yardstick()
	var plain []standing
	for _, m := range s.Study.Codecs {
		if m.Status.Timed() {
			plain = append(plain, standing{m, speed(m, yardstick), s.whyBarred(m) != ""})
		}
	}
	place := func(format string) int {
		return slices.IndexFunc(s.Study.Codecs, func(m lab.Measurement) bool { return m.Format == format })
	}
	slices.SortStableFunc(plain, func(a, b standing) int {
		return cmp.Or(cmp.Compare(place(a.Format), place(b.Format)), cmp.Compare(b.speed, a.speed))
	})
	var all []standing
	for _, st := range plain {
		all = append(all, st)
		for _, m := range st.Modes {
			if m.Status.Timed() {
				all = append(all, standing{m, speed(m, yardstick), st.barred || m.Status != lab.OK})
			}
		}
	}
	return all
}

// yardstick is the current codec or, if that was not timed, the first that was.
func (s Study) yardstick() lab.Measurement {
	current, _ := s.Study.Codec(s.Study.Current)
	for _, m := range append([]lab.Measurement{current}, s.Study.Codecs...) {
		if m.Status.Timed() {
			return m
		}
	}
	return current
}

// speed compares the operations that both codecs have. All cores are compared only
// with all cores.
func speed(m, yardstick lab.Measurement) float64 {
	if m.Mode == lab.Parallel {
		yardstick, _ = yardstick.In(lab.Parallel)
	}
	if m.Encode == nil || yardstick.Encode == nil {
		m.Encode, yardstick.Encode = nil, nil
	}
	if m.Decode == nil || yardstick.Decode == nil {
		m.Decode, yardstick.Decode = nil, nil
	}
	if own := cost(m).Median; own > 0 {
		return cost(yardstick).Median / own
	}
	return 0
}

// cost is the time of one of each operation that was measured.
func cost(m lab.Measurement) lab.Estimate {
	encode, decode := timing(m, m.Encode), timing(m, m.Decode)
	switch {
	case m.Encode == nil:
		return decode
	case m.Decode == nil:
		return encode
	}
	m.Encode, m.Decode = &lab.Figures{CPU: encode}, &lab.Figures{CPU: decode}
	return advise.RoundTrip.CPU(m)
}

// timing is the time by which an operation is judged. What all cores gain shows only
// on the wall clock.
func timing(m lab.Measurement, f *lab.Figures) lab.Estimate {
	switch {
	case f == nil:
		return lab.Estimate{}
	case m.Mode == lab.Parallel:
		return f.Wall
	}
	return f.CPU
}

// whyBarred says why a codec cannot win, or nothing if it can.
func (s Study) whyBarred(m lab.Measurement) string {
	if s.Verdict != nil {
		if i := slices.IndexFunc(s.Verdict.Excluded, func(e advise.Exclusion) bool { return e.Codec == m.Name }); i >= 0 {
			return s.Verdict.Excluded[i].Reason
		}
	}
	switch {
	case m.Status == lab.Changed:
		return "changes the data"
	case !m.Strict:
		return "does less work than encoding/json"
	}
	return ""
}

// marked adds the marks of the footnotes to a name.
func (st standing) marked(name string) string {
	name += " "
	if st.Ours {
		name += "*"
	}
	if st.barred {
		name += "†"
	}
	return strings.TrimSpace(name)
}

// rowName names a row of a table in which a mode stands beneath its codec.
func (st standing) rowName() string {
	if st.Mode != lab.Plain {
		return "  +" + string(st.Mode)
	}
	return st.marked(st.Name)
}

// each describes the encoding and the decoding, with a dash for one that is absent.
func (st standing) each(describe func(*lab.Figures) string) []string {
	cells := []string{"-", "-"}
	for i, f := range []*lab.Figures{st.Encode, st.Decode} {
		if f != nil {
			cells[i] = describe(f)
		}
	}
	return cells
}

// both is each in one cell.
func (st standing) both(describe func(*lab.Figures) string) string {
	return strings.Join(st.each(describe), "/")
}

// results is the main table.
func (s Study) results() section {
	standings := s.standings()
	unit, scale := commonUnit(standings)
	g := new(grid).with(names, "format", "codec").with(numbers, "encode "+unit, "decode "+unit, "speed").
		with(bars, "").with(numbers, "allocs", "bytes").with(names, "data")
	var top float64
	for _, st := range standings {
		top = max(top, st.speed)
	}
	previous := ""
	for _, st := range standings {
		format := st.Format
		if format != lab.JSON && format != lab.Protobuf && format != lab.MessagePack {
			format = "other" // its one codec has its name
		}
		r := row{cells: slices.Concat(
			[]string{format, st.rowName()},
			st.each(func(f *lab.Figures) string {
				e := timing(st.Measurement, f)
				return digits(e.Median/scale) + " " + spread(e)
			}),
			[]string{
				known(st.speed, times), "", st.both(func(f *lab.Figures) string { return count(f.Allocs) }),
				known(st.EncodedBytes, byteCount), s.dataStatus(st.Measurement),
			},
		)}
		if format == previous {
			r.cells[0] = ""
		}
		switch {
		case st.Status == lab.Changed:
			r.style = yellow
		case s.picked(st.Measurement):
			r.style = green
		case st.Mode != lab.Plain:
			r.style = dim
		}
		g.Rows, g.Bars, previous = append(g.Rows, r), append(g.Bars, st.speed/cmp.Or(top, 1)), format
	}
	return section{"Results", g.between(nil, s.legend(standings))}
}

func (s Study) picked(m lab.Measurement) bool {
	return s.Verdict != nil && s.Verdict.Pick.Codec == m.Name && m.Mode == lab.Plain
}

// commonUnit chooses the unit of time that leaves the least figure two digits.
func commonUnit(standings []standing) (name string, ns float64) {
	least := math.Inf(1)
	for _, st := range standings {
		for _, f := range []*lab.Figures{st.Encode, st.Decode} {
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
func (s Study) dataStatus(m lab.Measurement) string {
	switch {
	case m.Status != lab.OK:
		return string(m.Status)
	case slices.ContainsFunc(s.Study.Formats, func(f study.Format) bool { return f.Name == m.Format && f.Losses.Messages > 0 }):
		return "lossy"
	}
	return "intact"
}

var modeMeanings = []fact{
	{string(lab.Convert), "includes copying from and to your type"},
	{string(lab.Handler), "makes an Encoder or Decoder for each message"},
	{string(lab.Stream), "keeps one Encoder or Decoder"},
	{string(lab.Reuse), "keeps its buffer"},
	{string(lab.ZeroCopy), "points into the input"},
	{string(lab.Parallel), "is wall time on all cores, and its speed is against the same"},
}

func (s Study) legend(standings []standing) note {
	parts := []string{fmt.Sprintf("CPU time per message, ± its %.0f%% interval. Speed is against %s. Allocs are encode/decode.",
		100*lab.Confidence, s.yardstick().Name)}
	if slices.ContainsFunc(standings, func(st standing) bool { return st.Ours }) {
		parts = append(parts, "*Ours.")
	}
	if slices.ContainsFunc(standings, func(st standing) bool { return st.barred }) {
		parts = append(parts, "†Cannot win.")
	}
	for _, mode := range modeMeanings {
		if slices.ContainsFunc(standings, func(st standing) bool { return string(st.Mode) == mode.Name }) {
			parts = append(parts, "+"+mode.Name+" "+mode.Text+".")
		}
	}
	if !s.Full {
		parts = append(parts, "--full shows more.")
	}
	return note(strings.Join(parts, " "))
}
