package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
)

// details are the figures that do not decide the ranking.
func (s Study) details() []section {
	wall := new(grid).with(names, "codec").with(numbers, "wall encode", "wall decode", "first encode", "first decode")
	memory := new(grid).with(names, "codec").with(numbers, "allocs", "bytes allocated", "collections", "retained", "peak")
	var notes grouping[string]
	standings := s.standings()
	for _, st := range standings {
		wall.add(slices.Concat([]string{st.rowName()},
			st.each(func(f *lab.Figures) string { return estimate(f.Wall) }),
			st.each(func(f *lab.Figures) string { return known(f.FirstCall, duration) }))...)
		memory.add(st.rowName(),
			st.both(func(f *lab.Figures) string { return count(f.Allocs) }),
			st.both(func(f *lab.Figures) string { return count(f.Bytes) }),
			st.both(func(f *lab.Figures) string { return count(f.Collections) }),
			known(st.Retained, size), known(st.PeakMemory, size))
		text := st.Note
		if st.Engine != "" {
			text = strings.TrimPrefix(text+"; running on "+st.Engine, "; ")
		}
		if text != "" && st.Mode == lab.Plain {
			notes.add(st.Name, text)
		}
	}
	configured := new(grid).with(words, "codec", "what it skips or shares")
	for _, g := range notes {
		configured.add(strings.Join(g.subjects, ", "), g.said)
	}
	return []section{
		{"Wall time and first call", wall.between(nil, note("Per message. The first call comes before any warming up."))},
		{"Memory", memory.between(nil, note("Pairs are encode/decode: per message, and for collections per timing window. "+
			"Retained is the heap that one decoded message keeps alive. Peak is of the whole process."))},
		s.sizes(standings),
		{"How the codecs are set", configured.between(nil)},
	}
}

// sizes has one table for each algorithm, as both would not fit a terminal.
func (s Study) sizes(standings []standing) section {
	var algorithms []string
	grids := map[string]*grid{}
	for _, st := range standings {
		for _, c := range st.Compressed {
			if grids[c.Name] == nil {
				algorithms = append(algorithms, c.Name)
				grids[c.Name] = new(grid).with(names, "codec").with(numbers, "raw", "of JSON", "alone", "CPU", "in a batch", "CPU")
			}
			grids[c.Name].add(st.rowName(), size(st.EncodedBytes), fmt.Sprintf("%.0f%%", 100*st.EncodedBytes/s.Study.Input.Minified),
				size(c.Alone.Bytes), duration(c.Alone.CPU), size(c.Batch.Bytes), duration(c.Batch.CPU))
		}
	}
	var blocks []block
	for _, name := range algorithms {
		blocks = append(blocks, heading("Per message, with "+name), grids[name])
	}
	return section{"Sizes", blocks}
}

func (s Study) schemas() section {
	var blocks []block
	for _, f := range s.Study.Formats {
		if f.Schema != "" {
			blocks = append(blocks, listing{"protobuf", f.Schema})
		}
	}
	return section{"The derived schema", blocks}
}

// machine is the setting in one line.
func (s Study) machine() string {
	set := s.Study.Setting
	return fmt.Sprintf("Measured on %s by Wirefit %s with %s on %s, %s.",
		s.Study.Created.Format(time.DateOnly), set.Wirefit, set.Go, set.Platform, set.CPU)
}

// setting is what someone else needs in order to repeat the run.
func (s Study) setting() section {
	set, in := s.Study.Setting, s.Study.Input
	facts := []fact{
		{"files", strings.Join(in.Paths, ", ")},
		{"messages", fmt.Sprintf("%d measured of %d; %d skipped as bad", in.Messages, in.Total, in.Skipped)},
		{"SHA-256", set.SampleHash},
		{"seed", strconv.FormatUint(set.Seed, 10)},
		{"rounds", fmt.Sprintf("%d, each in a fresh process, with windows of at least %s", set.Rounds, duration(float64(set.Window)))},
		{"vector path", set.VectorPath},
		{"governor", set.Governor},
		{"pinning", set.Pinning},
		{"live heap", machine.Size(set.LiveHeap).String()},
		{"controls", controls(set)},
		{"CPU quota", quota(set)},
		{"NUMA nodes", strings.Join(set.Nodes, " and ")},
		{"GOMAXPROCS", strconv.Itoa(set.GOMAXPROCS)},
		{"GOGC", set.GOGC},
		{"GOFLAGS", set.GOFLAGS},
		{"GOEXPERIMENT", set.GOEXPERIMENT},
		{"GODEBUG", set.GODEBUG},
	}
	if set.GOMEMLIMIT != 0 {
		facts = append(facts, fact{"GOMEMLIMIT", size(float64(set.GOMEMLIMIT))})
	}
	if n := s.noise(); n != nil {
		facts = append(facts, fact{"noise", noiseText(n)})
	}
	g := new(grid).with(names, "setting").with(words, "value")
	for _, f := range facts {
		if f.Text != "" {
			g.add(f.Name, f.Text)
		}
	}
	modules := new(grid).with(words, "module", "version")
	for _, path := range slices.Sorted(maps.Keys(set.Modules)) {
		modules.add(path, set.Modules[path])
	}
	return section{"Setting", append(g.between(paragraph(s.machine())), modules.between(nil)...)}
}
