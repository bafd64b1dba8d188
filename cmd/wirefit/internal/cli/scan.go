package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cpuprofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/scan"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/scan/view"
)

func scanCommand(env Env) *cobra.Command {
	o := scan.Options{Dir: "."}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "scan [PACKAGES]",
		Short: "List what your module serializes, and with which codec",
		Long: `Scan lists each serialization call in the packages, by default ./..., with its codec and
its Go type. It follows the type through wrappers, generics and the helpers of Gin and
Echo, and says where it cannot. It ends with the bench command to run next.

With a CPU profile of the service, the calls that cost the most come first.`,
		Example: `  wirefit scan
  wirefit scan ./internal/... --profile cpu.pprof`,
		RunE: func(cmd *cobra.Command, patterns []string) (err error) {
			if o.Patterns = patterns; o.ProfileFile != "" {
				if o.Profile, err = readProfile(cmd.Context(), env, o.ProfileFile); err != nil {
					return badInput(err)
				}
			}
			report, err := scan.Run(cmd.Context(), o)
			if err != nil {
				return badInput(err)
			}
			return printDocument(env, asJSON, view.Scan{Report: report})
		},
	}
	cmd.Flags().StringVar(&o.ProfileFile, "profile", "", "rank the calls by their CPU in this profile `file`")
	registerJSON(cmd, &asJSON)
	return cmd
}

func readProfile(ctx context.Context, env Env, path string) (*cpuprofile.Profile, error) {
	file, err := files.Open(ctx, path, env.Stdin)
	if err != nil {
		return nil, fmt.Errorf("--profile: %w", err)
	}
	defer file.Close()
	profile, err := cpuprofile.Read(file)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", file.Name, err)
	}
	return profile, nil
}
