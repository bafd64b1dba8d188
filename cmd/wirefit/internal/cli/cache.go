package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cache"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cache/view"
)

func cacheCommand(env Env) *cobra.Command {
	var asJSON, full bool
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "Show or clear the programs that Wirefit has built",
		Long: `Cache shows where the measuring programs are kept, and how much space they take.

Every run removes what killed runs left, programs unused for a week, and the least
recently used of those past 1 GiB. ` + cache.LimitVariable + ` sets another limit,
such as 300MiB, and ` + cache.FolderVariable + ` another place.`,
		Example: "  wirefit cache\n  wirefit cache --full\n  wirefit cache clear",
		Args:    noArguments,
		RunE: func(*cobra.Command, []string) error {
			c, err := cache.Locate()
			if err != nil {
				return failure(err)
			}
			contents, err := c.Contents()
			if err != nil {
				return failure(err)
			}
			return printDocument(env, asJSON, view.Cache{Folder: c.Dir, Limit: c.Limit, Contents: contents, Full: full})
		},
	}
	registerJSON(cmd, &asJSON)
	cmd.Flags().BoolVar(&full, "full", false, "list every program")
	cmd.AddCommand(&cobra.Command{
		Use:   "clear",
		Short: "Remove all programs, and what killed runs left",
		Long: `Clear removes all programs from the cache, and what killed runs left. It does not
disturb a run that is under way, and spares files that are not Wirefit's.`,
		Example:           "  wirefit cache clear",
		SuggestFor:        []string{"clean", "delete", "purge", "rm"},
		Args:              noArguments,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			c, err := cache.Locate()
			if err != nil {
				return failure(err)
			}
			removed, err := c.Clear()
			return failure(cmp.Or(err, view.WriteCleared(env.Stdout, c.Dir, removed)))
		},
	})
	return cmd
}
