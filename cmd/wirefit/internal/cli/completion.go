package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func completionCommand(env Env) *cobra.Command {
	shells := oneOf("shell", "bash", "zsh", "fish", "powershell")
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print a script that lets your shell complete commands, flags and names",
		Long: `Completion prints a script for bash, zsh, fish or powershell. With it, Tab completes
commands, flags, codecs, workloads and the values of flags. Put the line for your
shell into its start-up file. Bash needs its package bash-completion.`,
		Example: `  source <(wirefit completion bash)
  source <(wirefit completion zsh)
  wirefit completion fish | source
  wirefit completion powershell | Out-String | Invoke-Expression`,
		ValidArgsFunction: completeArgs(shells.texts()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one shell: " + shells.String())
			}
			shell, err := shells.parse(args[0])
			switch root := cmd.Root(); shell {
			case "bash":
				err = root.GenBashCompletionV2(env.Stdout, true)
			case "zsh":
				err = root.GenZshCompletion(env.Stdout)
			case "fish":
				err = root.GenFishCompletion(env.Stdout, true)
			case "powershell":
				err = root.GenPowerShellCompletionWithDesc(env.Stdout)
			default:
				return err
			}
			return failure(err)
		},
	}
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // only a flag that was not declared fails
	}
}

// completeArgs offers the names that the command line lacks.
func completeArgs(names []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, given []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		for _, name := range names {
			if strings.HasPrefix(name, typed) && !slices.Contains(given, name) {
				offers = append(offers, name)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeList completes the last of a list of names with commas between.
func completeList(names []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		last := strings.LastIndexByte(typed, ',') + 1
		offers, directive := completeArgs(names)(cmd, strings.Split(typed[:last], ","), typed[last:])
		for i := range offers {
			offers[i] = typed[:last] + offers[i]
		}
		return offers, directive
	}
}

// completeTheRest has the shell offer files or folders only for flags whose help names one.
func completeTheRest(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		_, done := cmd.GetFlagCompletionFunc(flag.Name)
		switch operand, _ := pflag.UnquoteUsage(flag); {
		case done, operand == "", operand == "file":
		case operand == "folder":
			completeFlag(cmd, flag.Name, cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))
		default:
			completeFlag(cmd, flag.Name, cobra.NoFileCompletions)
		}
	})
}
