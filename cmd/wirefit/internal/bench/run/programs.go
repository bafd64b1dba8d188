package run

import (
	"context"
	"fmt"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

// build gives each of the plan's codecs a program, or the reason why it has none.
// Reference implementations are built whether or not they are to be timed.
func (s *session) build(ctx context.Context) error {
	var programs []*build.Program
	add := func(entry codecs.Entry) int {
		i := slices.IndexFunc(programs, func(p *build.Program) bool { return p.Codec == entry.Codec })
		if i < 0 {
			i, programs = len(programs), append(programs, s.builder.NewProgram(entry))
		}
		return i
	}
	for _, c := range s.Codecs {
		add(codecs.EntryOf(c))
	}
	measured, references := len(programs), map[string]int{}
	formats := append(s.formats(), codecs.JSON)
	if s.Types.FromWire {
		formats = append(formats, codecs.Protobuf)
	}
	for _, format := range formats {
		references[format] = add(s.Types.Reference(format))
	}
	recyclers := map[*build.Program]*build.Program{}
	for _, p := range programs[:measured] {
		if e := s.recycler(p.Entry); e != nil {
			i := add(*e)
			recyclers[p] = programs[i]
		}
	}
	wantsLimits := slices.ContainsFunc(s.Workloads, func(w Workload) bool { return w.Limits })
	if wantsLimits {
		add(codecs.Copier(s.formats()[0]))
	}
	if err := s.builder.Build(ctx, programs); err != nil {
		return err
	}
	if std := programs[references[codecs.JSON]]; std.Path == "" {
		return fmt.Errorf("the harness for %s: %s", codecs.Baseline, std.Reason)
	}

	s.references = map[string]*variant{}
	for format, i := range references {
		s.references[format] = s.newVariant(programs[i])
	}
	if wantsLimits {
		s.copier = s.newCopier(programs[len(programs)-1])
	}
	for _, p := range programs[:measured] {
		v := s.newVariant(p)
		if s.variants = append(s.variants, v); v.Path != "" {
			s.variants = append(s.variants, s.inModes(v, recyclers[p])...)
		}
	}
	return nil
}

// keep exports the module to the plan's folder, with a benchmark for each row that is to be timed.
func (s *session) keep(context.Context) error {
	if s.Keep == "" {
		return nil
	}
	var benchmarks []build.Benchmark
	for _, v := range s.variants {
		for _, workload := range v.liveRows() {
			benchmarks = append(benchmarks, build.Benchmark{Program: v.Program, Name: v.Label(), Row: s.timedRow(v, workload)})
		}
	}
	return s.builder.Export(s.Keep, benchmarks)
}
