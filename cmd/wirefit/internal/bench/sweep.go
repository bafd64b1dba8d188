package bench

import (
	"cmp"
	"context"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/sweep"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/sweep/view"
)

// SweepOptions are those of wirefit sweep.
type SweepOptions struct {
	Measure    Measure
	Output     Output
	Formats    []string
	Dimensions []string // none means all
}

// Sweep measures the codecs along dimensions of a message's shape. If ctx ends, it still
// reports what it had measured.
func Sweep(ctx context.Context, c Console, o SweepOptions) error {
	plan, err := o.plan()
	if err = cmp.Or(o.Measure.check(), err, o.Output.refuseBenchstat("sweep"), o.Output.check()); err != nil {
		return err
	}
	progress := c.newProgress()
	measured, err := withRunner(ctx, progress, func(r *run.Runner) (*result.Sweep, error) { return sweep.Run(ctx, r, progress, plan) })
	if measured == nil {
		return err
	}
	problems := showSweep(c, measured, o.Output)
	if err != nil && problems != nil { // only err is returned, and an interrupted run prints no error
		progress.Notice(problems.Error())
	}
	return cmp.Or(err, problems)
}

func (o SweepOptions) plan() (sweep.Options, error) {
	list, err := o.Measure.suiteCodecs(o.Formats)
	if err != nil {
		return sweep.Options{}, err
	}
	if o.Measure.Quick && len(o.Measure.Codecs) == 0 {
		list = slices.DeleteFunc(list, func(c codecs.Codec) bool { return !slices.Contains(codecs.Filter{}.Codecs(), c) })
	}
	dimensions, err := sweep.Select(o.Dimensions, o.Measure.Quick)
	if err != nil {
		return sweep.Options{}, &UsageError{err}
	}
	return sweep.Options{Plan: o.Measure.plan(list, suiteWindow), Dimensions: dimensions}, nil
}

// showSweep writes every output that it can.
func showSweep(c Console, measured *result.Sweep, output Output) error {
	file, doc := result.File{Sweep: measured}, view.Sweep{Result: measured, Full: output.Full}
	problems := append(output.save(file), output.write(c, doc.WriteText, map[string]renderer{
		saveFlag: file.Write, jsonFlag: file.Write, htmlFlag: doc.WriteHTML, markdownFlag: doc.WriteMarkdown, csvFlag: doc.WriteCSV,
	})...)
	if !measured.Timed() {
		problems = append(problems, errNothingTimed)
	}
	return joinErrors(problems)
}
