package bench

import (
	"cmp"
	"context"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
)

// ReportOptions are those of wirefit report.
type ReportOptions struct {
	Path   string // of a saved result
	Advice Advice
	// AdviceFlag names a flag that was given for Advice, if any. Only a result of bench takes one.
	AdviceFlag string
	Output     Output
}

// Report shows a saved result. For one of bench, it decides the verdict again.
func Report(ctx context.Context, c Console, o ReportOptions) error {
	if err := cmp.Or(o.Advice.readProfile(ctx, c.Stdin), o.Output.check(), o.Output.checkInputs([]string{o.Path, o.Advice.ProfileFile})); err != nil {
		return err
	}
	file, err := openSaved(ctx, c, o.Path)
	switch {
	case err != nil:
		return err
	case file.Bench != nil:
		return showBench(c, file.Bench, o.Advice, o.Output)
	case o.AdviceFlag != "":
		return usagef("--%s is for the verdict on a result of bench, and this is a result of %s", o.AdviceFlag, file.Kind())
	}
	if err := o.Output.refuseBenchstat(file.Kind()); err != nil {
		return err
	}
	if file.Load != nil {
		return showLoad(c, file.Load, o.Output)
	}
	return showSweep(c, file.Sweep, o.Output)
}

func openSaved(ctx context.Context, c Console, path string, kinds ...string) (*result.File, error) {
	file := new(result.File)
	err := interrupt.Run(ctx, func() (err error) {
		*file, err = result.Open(ctx, path, c.Stdin, kinds...)
		return err
	})
	if err != nil {
		return nil, &InputError{err}
	}
	return file, nil
}
