package bench

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/build"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/suite"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/suite/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
)

// SuiteOptions are those of wirefit suite.
type SuiteOptions struct {
	Measure   Measure
	Formats   []string
	Workloads []string // none means all that are scored
	Extra     bool     // add the rows that enter no score
	Data      string   // the folder with Protobuf's payloads; empty means that of [suite.DataVariable]
	JSON      bool
}

// A part is what the suite does for one format.
type part struct {
	format  string
	plan    run.Plan // without its workloads
	rows    []string
	missing []string // rows that were wanted, and whose data is not available
	skipped string   // why the toolchain cannot run it
}

// Suite measures the standard workloads, and scores Wirefit's codecs.
func Suite(ctx context.Context, c Console, o SuiteOptions) error {
	standard := suite.Suite{Data: cmp.Or(o.Data, os.Getenv(suite.DataVariable))}
	parts, err := o.parts(standard)
	if err = cmp.Or(o.Measure.check(), err); err != nil {
		return err
	}
	for i := range parts {
		if parts[i].plan.Types, err = standard.Types(parts[i].format); err != nil {
			return &InputError{err}
		}
	}
	progress := c.newProgress()
	measured, err := withRunner(ctx, progress, func(r *run.Runner) (*result.Run, error) { return measureParts(ctx, r, progress, standard, parts) })
	if err != nil {
		return err
	}
	doc := view.Suite{Result: measured, Warnings: result.Warnings(measured)}
	for _, p := range parts {
		if p.skipped != "" {
			doc.Skipped = append(doc.Skipped, p.skipped)
		} else {
			doc.Scores = append(doc.Scores, p.scores(measured)...)
		}
	}
	return show(c, o.JSON, measured, doc)
}

// scores leaves out the score of one of Wirefit's codecs if only another was chosen.
func (p part) scores(res *result.Run) []advise.Score {
	scores := advise.Scores(p.format, res.Workloads)
	for i := range scores {
		scores[i].Missing = p.missing
	}
	chosen := slices.DeleteFunc(slices.Clone(scores), func(s advise.Score) bool {
		return !slices.ContainsFunc(p.plan.Codecs, func(c codecs.Codec) bool { return c.Name == s.Codec })
	})
	if len(chosen) == 0 {
		return scores[:1]
	}
	return chosen
}

// parts returns one for each format that the options leave a codec and a row.
func (o SuiteOptions) parts(standard suite.Suite) ([]part, error) {
	list, err := o.Measure.suiteCodecs(o.Formats)
	if err != nil {
		return nil, err
	}
	var parts []part
	var formats, rows []string
	for _, format := range codecs.SuiteFormats() {
		own := slices.DeleteFunc(slices.Clone(list), func(c codecs.Codec) bool { return c.Format != format })
		if len(own) == 0 {
			continue
		}
		p := o.part(standard, format, own)
		if len(o.Workloads) > 0 && len(p.missing) > 0 {
			return nil, usagef("workload %s needs --testdata or %s", p.missing[0], suite.DataVariable)
		}
		if formats, rows = append(formats, format), append(rows, p.rows...); len(p.rows) > 0 {
			parts = append(parts, p)
		}
	}
	for _, name := range o.Workloads {
		if !slices.Contains(rows, name) {
			return nil, &UsageError{suggest.Unknown("workload", name, suite.AllNames(formats...))}
		}
	}
	return parts, nil
}

func (o SuiteOptions) part(standard suite.Suite, format string, list []codecs.Codec) part {
	p := part{format: format, plan: o.Measure.plan(list, suiteWindow)}
	for _, row := range suite.Names(format) {
		switch {
		case len(o.Workloads) > 0 && !slices.Contains(o.Workloads, row):
		case slices.Contains(standard.Missing(format), row):
			p.missing = append(p.missing, row)
		default:
			p.rows = append(p.rows, row)
		}
	}
	for _, x := range suite.Extras(format) {
		if o.Extra || slices.Contains(o.Workloads, x.Name) {
			p.rows = append(p.rows, x.Name)
		}
	}
	return p
}

// measureParts marks the parts that it skips.
func measureParts(ctx context.Context, runner *run.Runner, observer build.Observer, standard suite.Suite, parts []part) (*result.Run, error) {
	var all *result.Run
	for i, p := range parts {
		if why := runner.GoEnv().WhyNoV2(); p.format == codecs.JSONv2 && why != "" {
			parts[i].skipped = "the format " + p.format + " " + why
			continue
		}
		for i, name := range p.rows {
			observer.Progress("generating "+name, i, len(p.rows))
			w, err := standard.Workload(p.format, name, runner.GoEnv().GOROOT, p.plan.Seed)
			if err != nil {
				return nil, err
			}
			p.plan.Workloads = append(p.plan.Workloads, w)
		}
		measured, err := runner.Run(ctx, p.plan)
		switch {
		case err != nil:
			return nil, err
		case all == nil:
			all = measured
		default:
			all.Add(measured)
		}
	}
	if all == nil {
		return nil, errors.New(parts[0].skipped)
	}
	return all, nil
}
