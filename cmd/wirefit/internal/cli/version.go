package cli

import (
	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/release"
)

func versionCommand(env Env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Show the version, and how this program was built",
		Long: `Version shows the version and commit of Wirefit, the Go that built it, the platform,
and the vector path that its codecs take on this CPU: avx512, avx2, neon, or go for none.`,
		Example:           "  wirefit version",
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			return printDocument(env, asJSON, release.ThisBuild())
		},
	}
	registerJSON(cmd, &asJSON)
	return cmd
}
