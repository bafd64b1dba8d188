package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/internal/tool/study"
)

func reportCommand(env Env) *cobra.Command {
	var advice adviceFlags
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "report FILE",
		Short: "Show a saved study again, or advise on it for other needs",
		Long: `Report reads what bench --save or bench --json wrote ("-" is standard input),
gives the verdict anew and renders it. It measures nothing.`,
		Example: "  wirefit report orders.study.json --use rpc --rate 50000\n  wirefit report orders.study.json --html orders.html",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) != 1 {
				return errors.New("name one study, as bench --save wrote it")
			}
			if err := cmp.Or(advice.check(), output.check(), output.checkInputs([]string{paths[0], advice.profile})); err != nil {
				return err
			}
			s, err := loadStudy(cmd.Context(), env, paths[0])
			if err != nil {
				return err
			}
			return present(env, s, &advice, &output)
		},
	}
	advice.register(cmd)
	output.register(cmd)
	return cmd
}

func loadStudy(ctx context.Context, env Env, path string) (*study.Study, error) {
	s, err := interruptible(ctx, func() (*study.Study, error) {
		if path == standardStream {
			return study.Read(ctx, env.Stdin, "standard input")
		}
		return study.Load(ctx, path)
	})
	if err != nil {
		return nil, badInput(err)
	}
	return s, nil
}
