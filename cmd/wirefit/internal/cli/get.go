package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// getFlags are those that mean something in a race of getters, which has no verdict.
var getFlags = []string{
	"get", "type", "untyped", "whole", "skip-bad", "sample", "sample-mib", "map", "struct",
	"quick", "codecs", "seed", "window", "current", "json",
}

// runGet races the getters, beside the current codec's decoding of everything.
func (b *bench) runGet(ctx context.Context, flags *pflag.FlagSet, paths []string) error {
	paths, err := b.input.check(paths, b.env.Stdin)
	flags.Visit(func(f *pflag.Flag) {
		if !slices.Contains(getFlags, f.Name) && !slices.Contains(controlFlags, f.Name) {
			err = fmt.Errorf("--get does not go with --%s", f.Name)
		}
	})
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return errors.New(`--get needs samples: name a file, or "-" for standard input`)
	}
	q, err := query.Parse(b.get)
	if err != nil {
		return fmt.Errorf("--get: %w", err)
	}
	codecs, err := b.getters()
	if err != nil {
		return err
	}
	progress := report.NewProgress(b.env.Stderr, columns(b.env.Stderr))
	defer progress.Clear()
	in, err := b.input.read(ctx, paths, b.env.Stdin, b.seed)
	if err == nil {
		err = q.Ask(in.workload.Messages)
	}
	if err != nil {
		return badInput(err)
	}
	in.workload.Query, in.workload.DecodeOnly = q, true
	plan := b.plan(codecs, benchWindow)
	plan.Types, plan.Workloads = in.types, []lab.Workload{in.workload}
	result, err := b.measure(ctx, plan, progress)
	if err != nil {
		return err
	}
	progress.Clear()
	return show(b.env, b.output.json, result, report.Get{
		Result: result, Query: q, Current: codecs[len(codecs)-1].Name,
		Notes: in.Notes, Warnings: append(in.warnings, advise.Warnings(result)...),
	})
}

// getters returns those that are to race, and last the current codec.
func (b *bench) getters() ([]lab.Codec, error) {
	current, err := lab.Select(lab.Suite(lab.JSON), cmp.Or(b.current, lab.Baseline))
	if err != nil {
		return nil, fmt.Errorf("--current: %w", err)
	}
	getters := lab.Getters()
	if len(b.codecs) == 0 {
		return append(getters, current...), nil
	}
	var chosen []lab.Codec
	for _, name := range b.codecs {
		i := slices.IndexFunc(getters, func(g lab.Codec) bool { return name == g.Name || name+".Get" == g.Name || name == g.Package })
		if i < 0 {
			if _, err := lab.Select(lab.Codecs(), name); err != nil {
				return nil, fmt.Errorf("--codecs: %w", suggest.Unknown("codec", name, lab.Names(getters)))
			}
			return nil, fmt.Errorf("%s has no part in --get, whose codecs are %s", name, strings.Join(lab.Names(getters), ", "))
		}
		if !slices.Contains(chosen, getters[i]) {
			chosen = append(chosen, getters[i])
		}
	}
	return append(chosen, current...), nil
}
