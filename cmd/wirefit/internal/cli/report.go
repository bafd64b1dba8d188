package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/sweep"
)

func reportCommand(env Env) *cobra.Command {
	var advice adviceFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "report FILE",
		Short: "Show a saved study again, or advise on it for other needs",
		Long: `Report reads what bench, load or sweep wrote with --save or --json ("-" is
standard input) and renders it, for a study of bench with the verdict given anew.
It measures nothing.`,
		Example: "  wirefit report orders.study.json --use rpc --rate 50000\n  wirefit report orders.study.json --html orders.html",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) != 1 {
				return errors.New("name one study, as bench --save wrote it")
			}
			if err := checkStdin(paths[0], advice.profile); err != nil {
				return err
			}
			if err := cmp.Or(advice.check(cmd.Context(), env.Stdin), output.check(), output.checkInputs([]string{paths[0], advice.profile})); err != nil {
				return err
			}
			s, err := readSaved(cmd.Context(), env, paths[0], parseSaved)
			if err != nil {
				return err
			}
			if s.load != nil {
				return reportLoad(env, cmd.Flags(), s.load, &output)
			}
			if s.sweep != nil {
				return reportSweep(env, cmd.Flags(), s.sweep, &output)
			}
			return present(env, s.study, &advice, &output)
		},
	}
	advice.register(cmd)
	output.register(cmd)
	return cmd
}

// refuseAdvice is for the result of a command that gives no verdict.
func refuseAdvice(given *pflag.FlagSet, command string) (err error) {
	var advice cobra.Command
	new(adviceFlags).register(&advice)
	given.Visit(func(flag *pflag.Flag) {
		if advice.Flags().Lookup(flag.Name) != nil {
			err = fmt.Errorf("--%s steers the verdict on a study of bench, and this is a result of %s", flag.Name, command)
		}
	})
	return err
}

func (f *outputFlags) refuseBenchstat(command string) error {
	if f.benchstat != "" {
		return fmt.Errorf("--benchstat is for a study of bench; for the figures of %s use --csv", command)
	}
	return nil
}

// saved is one of the three.
type saved struct {
	study *study.Study
	load  *load.Result
	sweep *sweep.Result
}

func parseSaved(data []byte) (s *saved, err error) {
	switch s = new(saved); {
	case load.IsSaved(data):
		s.load, err = load.Parse(data)
	case sweep.IsSaved(data):
		s.sweep, err = sweep.Parse(data)
	default:
		s.study, err = study.Parse(data)
	}
	return s, err
}

func readSaved[T any](ctx context.Context, env Env, path string, parse func([]byte) (*T, error)) (*T, error) {
	s, err := interruptible(ctx, func() (*T, error) { return study.Load(ctx, path, env.Stdin, parse) })
	if err != nil {
		return nil, badInput(err)
	}
	return s, nil
}
