package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

func compareCommand(env Env) *cobra.Command {
	var o bench.CompareOptions
	var failOver fraction
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show what changed between two saved results of bench",
		Long: `Compare lists the statuses, times, sizes and allocations that changed beyond the
noise, and warns if the machines, settings or samples differ.`,
		Example: "  wirefit compare main.json branch.json\n  wirefit compare --codecs sonic --fail-over 10% main.json branch.json",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) != 2 {
				return errors.New("name two saved results, the old one and the new")
			}
			if err := checkStdin(paths...); err != nil {
				return err
			}
			if o.Old, o.New = paths[0], paths[1]; failOver.set {
				o.FailOver = &failOver.value
			}
			return benchExit(bench.Compare(cmd.Context(), env.console(), o))
		},
	}
	flags := cmd.Flags()
	registerJSON(cmd, &o.JSON)
	flags.StringSliceVar(&o.Codecs, "codecs", nil, "compare only the codecs of these `names`, separated by commas")
	completeFlag(cmd, "codecs", completeList(codecs.Names(codecs.All())))
	flags.Var(&failOver, "fail-over", "exit 1 if a status got worse, or a time or size grew by more than this `percent`")
	return cmd
}
