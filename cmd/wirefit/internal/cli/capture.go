package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/capture"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/capture/view"
)

func captureCommand(env Env) *cobra.Command {
	var o capture.Options
	var mebibytes int64
	cmd := &cobra.Command{
		Use:   "capture -o DIR -- COMMAND",
		Short: "Record the JSON messages of your module while a command runs",
		Long: `Capture runs a command that builds and runs your module, and records the JSON that the
module's own code encodes and decodes. It keeps a random sample of each Go type in a
file of its own, for bench. Your source files are not changed.

Stop a server with Ctrl-C or SIGTERM. The exit code is the command's.`,
		Example: `  wirefit capture -o samples -- go test ./...
  wirefit capture -o samples -- go run ./cmd/server
  wirefit capture -o samples -- make integration`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return errors.New("name the command to record after --, such as go test")
			case o.Folder == "" || o.Folder[0] == '-':
				return errors.New("name a folder for the messages with -o")
			case o.Messages < 1 || mebibytes < 1 || mebibytes > 64:
				return errors.New("--sample must be at least 1, and --sample-mib from 1 to 64")
			}
			_, onTerminal := terminal(env.Stdin)
			o.Command = capture.Command{Args: args, Stdin: env.Stdin, Stdout: env.Stdout, Stderr: env.Stderr, OnTerminal: onTerminal}
			o.Bytes = mebibytes << 20
			c, err := capture.Prepare(cmd.Context(), o)
			if err != nil {
				return badInput(err)
			}
			defer c.Close()
			view.WriteStart(env.Stderr, c.Calls())
			report, err := c.Run(cmd.Context())
			if err != nil {
				return failure(err)
			}
			_ = view.Write(env.Stderr, report, wantsColour(env.Stderr)) // the messages are saved all the same
			return commandExit(report.ExitCode)
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // what follows the command's name is its own
	flags.StringVarP(&o.Folder, "output", "o", "", "write the messages to this `folder`: a new one, or that of an earlier capture")
	flags.IntVar(&o.Messages, "sample", records.DefaultMaxMessages, "keep at most `n` messages of a type")
	flags.Int64Var(&mebibytes, "sample-mib", 16, "keep at most `n` MiB of a type")
	return cmd
}
