package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/release"
)

func init() { cobra.EnableCommandSorting = false } // the help lists them in the order of use

func rootCommand(env Env) *cobra.Command {
	root := &cobra.Command{
		Use: "wirefit",
		Long: `Wirefit finds out what your Go service should serialize with. It measures the codecs
for JSON, MessagePack and Protobuf on your own messages, shows which ones change
them, recommends one, and helps with the migration.`,
		Example: `  wirefit bench orders.ndjson
  wirefit schema orders.ndjson --name Order -o order.proto
  wirefit convert --from json --to proto --proto order.proto orders.ndjson -o orders.binpb`,
		Version:           release.Version(),
		Args:              noArguments,
		RunE:              func(cmd *cobra.Command, _ []string) error { return failure(cmd.Help()) },
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID, cmd.Flags().SortFlags = title, false
			root.AddCommand(cmd)
			completeTheRest(cmd)
		}
	}
	help := helpCommand()
	group("Start from your Go module:", scanCommand(env), captureCommand(env))
	group("Choose a codec:", benchCommand(env), loadCommand(env), reportCommand(env), compareCommand(env))
	group("Migrate to another format:", schemaCommand(env), convertCommand(env), inspectCommand(env), compatCommand(env))
	group("Change your module:", tagCommand(env), adoptCommand(env))
	group("Compare the codecs on standard data:", suiteCommand(env), sweepCommand(env))
	group("Wirefit itself:", cacheCommand(env), completionCommand(env), versionCommand(env), help)
	root.SetHelpCommand(help)
	root.SetFlagErrorFunc(explainFlag)
	root.SetVersionTemplate("wirefit {{.Version}}\n")
	root.SetUsageTemplate(strings.NewReplacer(
		".LocalFlags.FlagUsages ", ".LocalFlags.FlagUsagesWrapped 100 ",
		"{{if .Runnable}}", "{{if and .Runnable .HasParent}}", // by itself, wirefit only helps
		"[command]", "COMMAND",
	).Replace(root.UsageTemplate()))
	root.SetIn(env.Stdin)
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	return root
}

// helpCommand differs from cobra's own in that a mistyped name is an error.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Explain a command",
		Example: "  wirefit help bench",
		ValidArgsFunction: func(help *cobra.Command, names []string, typed string) ([]string, cobra.ShellCompDirective) {
			cmd, _, _ := help.Root().Find(names) // only a command without Args can fail
			return completeArgs(commandNames(cmd))(help, nil, typed)
		},
		RunE: func(help *cobra.Command, names []string) error {
			cmd, rest, err := help.Root().Find(names)
			if err == nil && cmd.HasSubCommands() {
				err = noArguments(cmd, rest)
			}
			if err != nil {
				return err
			}
			cmd.InitDefaultHelpFlag()
			cmd.InitDefaultVersionFlag()
			return failure(cmd.Help())
		},
	}
}
