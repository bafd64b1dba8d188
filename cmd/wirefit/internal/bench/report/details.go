package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// details are the figures that do not decide the ranking.
func (s Bench) details() []render.Section {
	wall := render.NewTable(render.Names, "codec").With(render.Numbers, "wall encode", "wall decode", "first encode", "first decode")
	memory := render.NewTable(render.Names, "codec").With(render.Numbers, "allocs", "bytes allocated", "collections", "retained", "peak")
	var notes render.Groups[string]
	entries := s.entries()
	for _, st := range entries {
		wall.Add(slices.Concat([]string{st.rowName()},
			st.each(func(f *result.Figures) string { return Estimate(f.Wall) }),
			st.each(func(f *result.Figures) string { return text.Known(f.FirstCall, text.Duration) }))...)
		memory.Add(st.rowName(),
			st.both(func(f *result.Figures) string { return text.Short(f.Allocs) }),
			st.both(func(f *result.Figures) string { return text.Short(f.Bytes) }),
			st.both(func(f *result.Figures) string { return text.Short(f.Collections) }),
			text.Known(st.Retained, text.Size), text.Known(st.PeakMemory, text.Size))
		if n := codecNote(st.Measurement); n != "" && st.Mode == result.Plain {
			notes.Add(st.Name, n)
		}
	}
	configured := render.NewTable(render.Words, "codec", "what it skips or shares")
	for _, g := range notes {
		configured.Add(strings.Join(g.Names, ", "), g.Key)
	}
	return []render.Section{
		render.NewSection("Wall time and first call", wall.Between(nil, render.Note("Per message. The first call comes before any warming up."))...),
		render.NewSection("Memory", memory.Between(nil, render.Note("Pairs are encode/decode: per message, and for collections per timing window. "+
			"Retained is the heap that one decoded message keeps alive. Peak is of the whole process."))...),
		s.sizes(entries),
		render.NewSection("How the codecs are set", configured.Between(nil)...),
	}
}

// sizes has one table for each algorithm, as both would not fit a terminal.
func (s Bench) sizes(entries []entry) render.Section {
	var algorithms []string
	tables := map[string]*render.Table{}
	for _, st := range entries {
		for _, c := range st.Compressed {
			if tables[c.Name] == nil {
				algorithms = append(algorithms, c.Name)
				tables[c.Name] = render.NewTable(render.Names, "codec").With(render.Numbers, "raw", "of JSON", "alone", "CPU", "in a batch", "CPU")
			}
			tables[c.Name].Add(st.rowName(), text.Size(st.EncodedBytes), fmt.Sprintf("%.0f%%", 100*st.EncodedBytes/s.Result.Input.Minified),
				text.Size(c.Alone.Bytes), text.Duration(c.Alone.CPU), text.Size(c.Batch.Bytes), text.Duration(c.Batch.CPU))
		}
	}
	var blocks []render.Block
	for _, name := range algorithms {
		blocks = append(blocks, render.Heading("Per message, with "+name), tables[name])
	}
	return render.NewSection("Sizes", blocks...)
}

func (s Bench) schemas() render.Section {
	var blocks []render.Block
	for _, f := range s.Result.Formats {
		if f.Schema != "" {
			blocks = append(blocks, render.Listing{Language: "protobuf", Source: f.Schema})
		}
	}
	return render.NewSection("The derived schema", blocks...)
}
