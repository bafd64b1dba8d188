package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// Machine is the setting in one line.
func (s Bench) Machine() string {
	set := s.Result.Setting
	return fmt.Sprintf("Measured on %s by Wirefit %s with %s on %s, %s.",
		s.Result.Created.Format(time.DateOnly), set.Wirefit, set.Go, set.Platform, set.CPU)
}

// Footer ends an HTML page.
func (s Bench) Footer() string {
	return s.Machine() + " Codecs marked * are Wirefit's own, and follow the same rules as the rest."
}

// Setting is what someone else needs in order to repeat the run.
func (s Bench) Setting() render.Section {
	set, in := s.Result.Setting, s.Result.Input
	facts := []render.Fact{
		{Name: "files", Text: strings.Join(in.Paths, ", ")},
		{Name: "messages", Text: fmt.Sprintf("%d measured of %d; %d skipped as bad", in.Messages, in.Total, in.Skipped)},
		{Name: "SHA-256", Text: set.SampleHash},
		{Name: "seed", Text: strconv.FormatUint(set.Seed, 10)},
		{Name: "rounds", Text: fmt.Sprintf("%d, each in a fresh process, with windows of at least %s", set.Rounds, text.Duration(float64(set.Window)))},
		{Name: "vector path", Text: set.VectorPath},
		{Name: "governor", Text: set.Governor},
		{Name: "pinning", Text: set.Pinning},
		{Name: "live heap", Text: machine.Size(set.LiveHeap).String()},
		{Name: "controls", Text: Controls(set)},
		{Name: "CPU quota", Text: quota(set)},
		{Name: "NUMA nodes", Text: strings.Join(set.Nodes, " and ")},
		{Name: "GOMAXPROCS", Text: strconv.Itoa(set.GOMAXPROCS)},
		{Name: "GOGC", Text: set.GOGC},
		{Name: "GOFLAGS", Text: set.GOFLAGS},
		{Name: "GOEXPERIMENT", Text: set.GOEXPERIMENT},
		{Name: "GODEBUG", Text: set.GODEBUG},
	}
	if set.GOMEMLIMIT != 0 {
		facts = append(facts, render.Fact{Name: "GOMEMLIMIT", Text: text.Size(float64(set.GOMEMLIMIT))})
	}
	if n := s.noise(); n != nil {
		facts = append(facts, render.Fact{Name: "noise", Text: NoiseText(n)})
	}
	g := render.NewTable(render.Names, "setting").With(render.Words, "value")
	for _, f := range facts {
		if f.Text != "" {
			g.Add(f.Name, f.Text)
		}
	}
	modules := render.NewTable(render.Words, "module", "version")
	for _, path := range slices.Sorted(maps.Keys(set.Modules)) {
		modules.Add(path, set.Modules[path])
	}
	return render.NewSection("Setting", append(g.Between(render.Paragraph(s.Machine())), modules.Between(nil)...)...)
}

// NoiseText says how much a codec differed between two timings of itself.
func NoiseText(n *result.Noise) string {
	if slices.Contains(codecs.Names(codecs.Getters()), n.Codec) && n.Encode == 0 {
		return fmt.Sprintf("%s against itself differed by %.1f%%", n.Codec, 100*n.Decode)
	}
	return fmt.Sprintf("%s against itself differed by %.1f%% encoding and %.1f%% decoding", n.Codec, 100*n.Encode, 100*n.Decode)
}

// ShortSetting is the setting of a run in a few lines, with its noise and warnings.
func ShortSetting(r *result.Run, warnings []string) render.Section {
	var blocks []render.Block
	if noise := result.MeasureNoise(r.Workloads); noise != nil {
		blocks = append(blocks, render.Note("Noise: "+NoiseText(noise)+"."))
	}
	s := r.Setting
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
		optional.WriteString("GOMEMLIMIT=" + text.Size(float64(s.GOMEMLIMIT)) + ", ")
	}
	blocks = append(blocks, render.Note(fmt.Sprintf("Setting: %s %s, %s, %sGOMAXPROCS=%d, GOGC=%s, %s live heap, governor %s, pinning %s, %d rounds, "+
		"seed %d, samples %.12s. Module versions are in --json.",
		s.Go, s.Platform, s.CPU, &optional, s.GOMAXPROCS, s.GOGC, machine.Size(s.LiveHeap), s.Governor, s.Pinning, s.Rounds,
		s.Seed, s.SampleHash)))
	return render.Section{Blocks: slices.Concat(blocks, controlNotes(s), Warnings(warnings))}
}

// Warnings has a block for each.
func Warnings(warnings []string) (blocks []render.Block) {
	for _, w := range warnings {
		blocks = append(blocks, render.Warning("Warning: "+w))
	}
	return blocks
}
