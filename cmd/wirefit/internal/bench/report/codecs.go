package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
)

const (
	barColumns    = 8
	shownExamples = 3
)

func label(c lab.Codec) string {
	switch {
	case c.Ours:
		return c.Name + " *"
	case !c.Strict:
		return c.Name + " †"
	}
	return c.Name
}

// ranking writes the main table of a workload and says who won.
func (p *page) ranking(w lab.WorkloadResult) {
	timed := advise.RoundTrip.Sorted(w.Codecs)
	winners := advise.RoundTrip.Fastest(w.Codecs)
	rows := []row{{bold, []string{"codec", "encode", "decode", "speed", "", "allocs", "bytes", "output", "data"}}}
	var unit lab.Measurement
	for _, m := range timed {
		if unit.Name != lab.Baseline {
			unit = m // the slowest, if the baseline was left out
		}
	}
	for _, m := range timed {
		cpu := advise.RoundTrip.CPU(m).Median
		r := row{cells: []string{
			label(m.Codec), estimate(m.Encode.CPU), estimate(m.Decode.CPU),
			times(advise.RoundTrip.CPU(unit).Median / cpu), bar(advise.RoundTrip.CPU(timed[0]).Median/cpu, barColumns),
			count(m.Encode.Allocs) + "/" + count(m.Decode.Allocs), count(m.Encode.Bytes) + "/" + count(m.Decode.Bytes),
			count(m.EncodedBytes), "intact",
		}}
		if m.Status == lab.Changed {
			r.style, r.cells[len(r.cells)-1] = yellow, string(m.Status)
		} else if slices.Contains(winners, m.Name) {
			r.style = green
		}
		rows = append(rows, r)
	}
	for _, m := range w.Codecs {
		if !m.Status.Timed() {
			rows = append(rows, row{yellow, []string{label(m.Codec), "-", "-", "-", "", "-", "-", "-", string(m.Status)}})
		}
	}
	p.table("lrrrlrrrl", rows)
	if len(timed) == 0 {
		return
	}
	p.blank()
	collector := "included"
	if p.uncollected {
		collector = "left out"
	}
	p.say("CPU time per message, collector %s: median and 95%% interval. Speed is for one encode and one "+
		"decode, against %s. Allocs and bytes allocated are encode/decode; output is in bytes. %s",
		collector, unit.Name, footnotes(w.Codecs))
	if len(winners) > 0 && len(timed) > 1 {
		p.blank()
		p.say("Fastest with the data intact: %s", tie(winners))
		p.say("  to encode: %s", tie(advise.Encode.Fastest(w.Codecs)))
		p.say("  to decode: %s", tie(advise.Decode.Fastest(w.Codecs)))
	}
}

func footnotes(codecs []lab.Measurement) string {
	var notes []string
	if slices.ContainsFunc(codecs, func(m lab.Measurement) bool { return m.Ours }) {
		notes = append(notes, "*Ours.")
	}
	if slices.ContainsFunc(codecs, func(m lab.Measurement) bool { return !m.Strict }) {
		notes = append(notes, "†Does less work, so it cannot win.")
	}
	return strings.Join(notes, " ")
}

func tie(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return "a tie of " + strings.Join(names, ", ")
}

// details writes the figures that do not decide the ranking, and what each codec
// skips or shares.
func (p *page) details(w lab.WorkloadResult) {
	timed := advise.RoundTrip.Sorted(w.Codecs)
	if len(timed) == 0 {
		return
	}
	rows := []row{{bold, []string{"codec", "wall encode", "wall decode", "first encode", "first decode"}}}
	for _, m := range timed {
		rows = append(rows, row{cells: []string{
			label(m.Codec), estimate(m.Encode.Wall), estimate(m.Decode.Wall),
			duration(m.Encode.FirstCall), duration(m.Decode.FirstCall),
		}})
	}
	p.blank()
	p.table("lrrrr", rows)
	p.notes(timed)
}

// notes says what each codec skips or shares.
func (p *page) notes(codecs []lab.Measurement) {
	p.blank()
	for _, m := range codecs {
		switch {
		case m.Engine != "" && m.Note == "":
			p.say("%s: running on %s.", m.Name, m.Engine)
		case m.Engine != "":
			p.say("%s: %s; running on %s.", m.Name, m.Note, m.Engine)
		case m.Note != "":
			p.say("%s: %s.", m.Name, m.Note)
		}
	}
}

// trouble explains a status other than OK. The scope, if any, starts with a space.
func (p *page) trouble(m lab.Measurement, scope string, messages int) {
	if m.Status != lab.Changed {
		p.say("%s %s%s: %s", m.Name, m.Status, scope, m.Reason)
		p.examples(m.Changes)
		return
	}
	p.say("%s changed %d of %s%s, so it cannot win:", m.Name, m.Changes.Messages, plural(messages, "message"), scope)
	p.examples(m.Changes)
}

func (p *page) examples(f lab.Findings) {
	for _, c := range f.Examples[:min(len(f.Examples), shownExamples)] {
		where := c.Where
		if c.Operation != "" {
			where = c.Operation + ", " + where
		}
		p.say("  %s: %s (%s)", c.Path, transition(c, width), where)
	}
	if len(f.Examples) > shownExamples {
		p.say("  and more, which --json lists")
	}
}

func noiseText(n *advise.Noise) string {
	if slices.Contains(lab.Names(lab.Getters()), n.Codec) && n.Encode == 0 {
		return fmt.Sprintf("%s against itself differed by %.1f%%", n.Codec, 100*n.Decode)
	}
	return fmt.Sprintf("%s against itself differed by %.1f%% encoding and %.1f%% decoding", n.Codec, 100*n.Encode, 100*n.Decode)
}

func (p *page) setting(s lab.Setting, noise *advise.Noise, warnings []string) {
	p.blank()
	if noise != nil {
		p.say("Noise: %s.", noiseText(noise))
	}
	var optional strings.Builder
	for _, item := range [][2]string{
		{"vector path ", s.VectorPath}, {"GOFLAGS=", s.GOFLAGS}, {"GOEXPERIMENT=", s.GOEXPERIMENT}, {"GODEBUG=", s.GODEBUG},
		{"quota ", quota(s)},
	} {
		if item[1] != "" {
			optional.WriteString(item[0] + item[1] + ", ")
		}
	}
	if s.GOMEMLIMIT != 0 {
		optional.WriteString("GOMEMLIMIT=" + size(float64(s.GOMEMLIMIT)) + ", ")
	}
	p.say("Setting: %s %s, %s, %sGOMAXPROCS=%d, GOGC=%s, %s live heap, governor %s, pinning %s, %d rounds, "+
		"seed %d, samples %.12s. Module versions are in --json.",
		s.Go, s.Platform, s.CPU, &optional, s.GOMAXPROCS, s.GOGC, machine.Size(s.LiveHeap), s.Governor, s.Pinning, s.Rounds,
		s.Seed, s.SampleHash)
	for _, text := range controlNotes(s) {
		p.say("%s", text)
	}
	for _, warning := range warnings {
		p.say("Warning: %s", warning)
	}
}
