package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/adopt"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

type adoptFlags struct {
	env     Env
	library string
	write   bool
}

func adoptCommand(env Env) *cobra.Command {
	a := &adoptFlags{env: env}
	cmd := &cobra.Command{
		Use:   "adopt [PACKAGES]",
		Short: "Change your imports of encoding/json, its v2 and protojson to Wirefit's",
		Long: `Adopt changes the imports in the packages, by default ./..., adds the library to
go.mod, and prints the change as a diff. It compiles the result, and leaves each
file that would not compile or would behave differently, with the reason.

It says what else go.mod has to raise. If that is the go line, it keeps the old
defaults of the standard library, and the old language in files that would notice.`,
		Example: `  wirefit adopt
  wirefit adopt -w ./internal/api/...
  wirefit adopt -w --library ../wirefit`,
		RunE: func(cmd *cobra.Command, patterns []string) error { return a.run(cmd.Context(), patterns) },
	}
	cmd.Flags().StringVar(&a.library, "library", "", "`version` of the library, or the folder of a clone (default: the one in go.mod, else this program's)")
	registerWrite(cmd, &a.write)
	return cmd
}

func (a *adoptFlags) run(ctx context.Context, patterns []string) error {
	result, err := adopt.Plan(ctx, adopt.Request{Dir: ".", Patterns: patterns, Library: a.library})
	if err != nil {
		return badInput(err)
	}
	amount := text.Count(result.Adopted, "file")
	summary := "Changed the imports of " + amount + "."
	switch {
	case result.Adopted == 0:
		summary = "Nothing to change."
	case a.write:
		err = result.Write(ctx)
	default:
		summary, err = "This changes the imports of "+amount+". Add -w to write it.", a.env.printDiff(result.Edits)
		if command := result.VendorCommand(); command != "" {
			summary += " If you apply the diff yourself, run " + command + " after it."
		}
	}
	if err != nil {
		return failure(err)
	}
	for _, left := range result.Left {
		a.env.sayAt(left.Path, left.Line, fmt.Sprintf("keeps %s: %s", left.Import, left.Reason))
	}
	for _, line := range append(result.Notes, summary) {
		a.env.say("%s", line)
	}
	return nil
}
