package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
)

func reportCommand(env Env) *cobra.Command {
	var o bench.ReportOptions
	var advice adviceFlags
	cmd := &cobra.Command{
		Use:   "report FILE",
		Short: "Show a saved result again, or advise on it for other needs",
		Long: `Report reads what bench, load or sweep wrote with --save or --json ("-" is
standard input) and shows it. For a result of bench it decides the verdict again.
It measures nothing.`,
		Example: "  wirefit report orders.bench.json --use rpc --rate 50000\n  wirefit report orders.bench.json --html orders.html",
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if len(paths) != 1 {
				return errors.New("name one result, as --save wrote it")
			}
			o.Path, o.AdviceFlag = paths[0], givenAdviceFlag(cmd.Flags())
			o.Advice, err = advice.advice()
			if err = cmp.Or(checkStdin(o.Path, o.Advice.ProfileFile), err); err != nil {
				return err
			}
			return benchExit(bench.Report(cmd.Context(), env.console(), o))
		},
	}
	advice.register(cmd)
	registerOutput(cmd, &o.Output)
	return cmd
}
