package bench

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// Get measures the libraries that read the value at one path, beside the current codec's
// decoding of the whole message. It gives no verdict.
func Get(ctx context.Context, c Console, o Options, path string) error {
	if err := o.Measure.check(); err != nil {
		return err
	}
	q, err := query.Parse(path)
	if err != nil {
		return usagef("--get: %w", err)
	}
	current, err := selectCodecs("--current", codecs.Suite(codecs.JSON), cmp.Or(o.Current, codecs.Baseline))
	if err != nil {
		return err
	}
	getters, err := selectGetters(o.Measure.Codecs)
	if err != nil {
		return err
	}
	in, err := o.Input.read(ctx, c.Stdin, o.Measure.Seed)
	if err != nil {
		return err
	}
	if err := q.Ask(in.workload.Messages); err != nil {
		return &InputError{err}
	}
	in.workload.Query, in.workload.DecodeOnly = q, true
	measured, err := measureInput(ctx, c.newProgress(), o.Measure.plan(append(getters, current...), benchWindow), in)
	if err != nil {
		return err
	}
	return show(c, o.Output.JSON, measured, report.Get{
		Result: measured, Query: q, Current: current[0].Name,
		Notes: in.Notes, Warnings: append(in.warnings, result.Warnings(measured)...),
	})
}

// selectGetters returns the named getters, or all for no name.
func selectGetters(names []string) ([]codecs.Codec, error) {
	getters := codecs.Getters()
	if len(names) == 0 {
		return getters, nil
	}
	var chosen []codecs.Codec
	for _, name := range names {
		i := slices.IndexFunc(getters, func(g codecs.Codec) bool { return name == g.Name || name+".Get" == g.Name || name == g.Package })
		if i < 0 {
			if _, err := codecs.Select(codecs.All(), name); err != nil {
				return nil, usagef("--codecs: %w", suggest.Unknown("codec", name, codecs.Names(getters)))
			}
			return nil, usagef("%s is not available with --get, whose codecs are %s", name, strings.Join(codecs.Names(getters), ", "))
		}
		if !slices.Contains(chosen, getters[i]) {
			chosen = append(chosen, getters[i])
		}
	}
	return chosen, nil
}
