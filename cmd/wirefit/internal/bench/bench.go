// Package bench does the work of the commands that measure codecs or show what was measured:
// [Run], [Get], [Load], [Suite], [Sweep], [Report] and [Compare]. Each checks its options, reads
// the input, calls the packages below this one, and writes the reports.
//
// An error is a [*UsageError], an [*InputError], or else a failure of the run.
package bench

import (
	"cmp"
	"context"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/run"
)

// Options are those of wirefit bench.
type Options struct {
	Input   Input
	Measure Measure
	Advice  Advice
	Output  Output

	Current                 string // the codec in use today; empty means the usual one for the samples
	All                     bool   // add the secondary rows
	Reuse, Stream, Parallel bool   // add rows in these modes
	Keep                    string // a new folder to export the harness to
	TypesOnly               bool   // print the inferred types, and measure nothing
}

// Run measures the codecs on the user's input, and recommends one.
func Run(ctx context.Context, c Console, o Options) error {
	if err := cmp.Or(o.Measure.check(), o.checkCodecs()); err != nil {
		return err
	}
	inputs := append(o.Input.files(), o.Advice.ProfileFile)
	if err := cmp.Or(o.Advice.readProfile(ctx, c.Stdin), o.Output.checkInputs(inputs), o.Output.check(), checkNewFolder("--keep", o.Keep)); err != nil {
		return err
	}
	progress := c.newProgress()
	defer progress.Clear()
	progress.Progress("reading", 0, 1)
	o.Input.currentFormat, o.Input.typesOnly = codecNamed(o.Current).Format, o.TypesOnly
	in, err := o.Input.read(ctx, c.Stdin, o.Measure.Seed)
	if err != nil {
		return err
	}
	if o.TypesOnly {
		progress.Clear()
		return report.WriteTypes(c.Stdout, c.Stderr, in.inferred, in.Notes)
	}
	plan, err := o.plan(in)
	if err != nil {
		return err
	}
	if o.Input.Proto.Path != "" && !in.binary && !in.Generated && o.Current == "" {
		in.Notes = append(in.Notes, "If your service reads these samples with protojson, add --current protojson.")
	}
	measured, err := measureInput(ctx, progress, plan, in)
	if err != nil {
		return err
	}
	return showBench(c, newBench(in, plan.Current, measured), o.Advice, o.Output)
}

// checkCodecs refuses a wrong name before any input is read. Which codecs take a Go type is
// known only once that is loaded.
func (o Options) checkCodecs() error {
	_, _, err := o.codecs(codecs.Filter{Generated: o.Input.Proto.Path != ""}, codecs.Baseline)
	if err != nil && o.Input.Proto.Path == "" {
		if _, _, gogoErr := o.codecs(codecs.Filter{Generated: true, Gogo: true}, codecs.Baseline); gogoErr == nil {
			return nil
		}
	}
	return err
}

// codecs returns those to measure, and which of them is in use today.
func (o Options) codecs(filter codecs.Filter, usual string) (list []codecs.Codec, current codecs.Codec, err error) {
	filter.Secondary, filter.Untyped = o.All, o.Input.Untyped
	list = filter.Codecs()
	filter.Secondary = true // those can always be named
	if len(o.Measure.Codecs) > 0 {
		if list, err = selectCodecs("--codecs", filter.Codecs(), o.Measure.Codecs...); err != nil {
			return nil, current, err
		}
	}
	named, err := selectCodecs("--current", filter.Codecs(), cmp.Or(o.Current, usual))
	if err != nil {
		return nil, current, err
	}
	current = named[0]
	if current.Format == codecs.ProtoJSON && len(o.Measure.Codecs) == 0 { // Wirefit's is otherwise secondary without a schema
		named = codecs.Suite(codecs.ProtoJSON)
	}
	usesV2 := codecs.InUse(current).Defaults
	if usesV2 && len(o.Measure.Codecs) == 0 {
		named = codecs.WithV2Rules()
	}
	for _, c := range named {
		if !slices.Contains(list, c) {
			list = append(list, c)
		}
	}
	if usesV2 {
		for i, c := range list {
			list[i] = codecs.InUse(c)
		}
	}
	return list, current, nil
}

func (o Options) plan(in *dataset) (run.Plan, error) {
	list, current, err := o.codecs(in.types.Filter(), in.usual)
	plan := o.Measure.plan(list, benchWindow)
	plan.Current, plan.Secondary, plan.Keep = current.Name, o.All, o.Keep
	if o.Reuse {
		plan.Modes = append(plan.Modes, result.Reuse, result.Recycle, result.ZeroCopy)
	}
	if o.Stream {
		plan.Modes = append(plan.Modes, result.Stream)
	}
	if o.Parallel {
		plan.Modes = append(plan.Modes, result.Parallel)
	}
	return plan, err
}

func newBench(in *dataset, current string, measured *result.Run) *result.Bench {
	b := result.NewBench(in.Input, current, measured)
	if in.inferred != nil {
		for _, loss := range in.inferred.Losses {
			b.TypeLimits = append(b.TypeLimits, result.TypeLimit(loss))
		}
	}
	b.Warnings = slices.Concat(in.warnings, result.Warnings(measured))
	return b
}

// showBench gives the verdict on a result, and writes every output that it can.
func showBench(c Console, b *result.Bench, advice Advice, output Output) error {
	file := result.File{Bench: b}
	problems := output.save(file)
	doc := report.Bench{Result: b, Verdict: advice.decide(b), Full: output.Full, ShowValues: output.ShowValues}
	shareable := doc
	if !doc.ShowValues {
		redacted := b.Redacted()
		shareable.Result, shareable.Verdict = redacted, advice.decide(redacted)
	}
	problems = append(problems, output.write(c, doc.WriteText, map[string]renderer{
		saveFlag: file.Write, htmlFlag: shareable.WriteHTML, markdownFlag: shareable.WriteMarkdown,
		csvFlag: doc.WriteCSV, benchstatFlag: doc.WriteBenchstat, jsonFlag: doc.WriteJSON,
	})...)
	if !b.Timed() {
		problems = append(problems, errNothingTimed)
	}
	return joinErrors(problems)
}
