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
func (r *session) build(ctx context.Context) error {
	var programs []*build.Program
	add := func(e codecs.Entry) int {
		i := slices.IndexFunc(programs, func(p *build.Program) bool { return p.Codec == e.Codec })
		if i < 0 {
			i, programs = len(programs), append(programs, r.builder.NewProgram(e))
		}
		return i
	}
	for _, c := range r.Codecs {
		add(codecs.EntryOf(c))
	}
	measured, references := len(programs), map[string]int{}
	for _, format := range append(r.formats(), codecs.JSON) {
		references[format] = add(codecs.Reference(format))
	}
	wantsLimits := slices.ContainsFunc(r.Workloads, func(w Workload) bool { return w.Limits })
	if wantsLimits {
		add(codecs.Copier(r.formats()[0]))
	}
	if err := r.builder.Build(ctx, programs); err != nil {
		return err
	}
	if std := programs[references[codecs.JSON]]; std.Path == "" {
		return fmt.Errorf("the harness for %s: %s", codecs.Baseline, std.Reason)
	}

	r.references = map[string]*variant{}
	for format, i := range references {
		r.references[format] = r.newVariant(programs[i])
	}
	if wantsLimits {
		r.copier = r.newCopier(programs[len(programs)-1])
	}
	for _, p := range programs[:measured] {
		e := r.newVariant(p)
		if r.variants = append(r.variants, e); e.Path != "" {
			for _, mode := range r.modes(e) {
				r.variants = append(r.variants, e.in(mode))
			}
		}
	}
	return nil
}

// keep exports the module to the plan's folder, with a benchmark for each row that is to be timed.
func (r *session) keep(context.Context) error {
	if r.Keep == "" {
		return nil
	}
	var benchmarks []build.Benchmark
	for _, e := range r.variants {
		for _, workload := range e.liveRows() {
			benchmarks = append(benchmarks, build.Benchmark{Program: e.Program, Name: e.Label(), Row: r.timedRow(e, workload)})
		}
	}
	return r.builder.Export(r.Keep, benchmarks)
}
