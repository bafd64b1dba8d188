package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/internal/tool/advise"
	"github.com/wirefit/wirefit/internal/tool/report"
	"github.com/wirefit/wirefit/internal/tool/study"
)

type comparer struct {
	env      Env
	json     bool
	codecs   []string
	failOver fraction
}

func compareCommand(env Env) *cobra.Command {
	c := &comparer{env: env}
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show what changed between two saved studies",
		Long: `Compare lists the statuses, times, sizes and allocations that changed beyond the
noise, and warns if the machines, settings or samples differ.`,
		Example: "  wirefit compare main.json branch.json\n  wirefit compare --codecs sonic --fail-over 10% main.json branch.json",
		RunE:    func(cmd *cobra.Command, paths []string) error { return c.run(cmd.Context(), paths) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.json, "json", false, "print one JSON document instead of the text")
	flags.StringSliceVar(&c.codecs, "codecs", nil, "compare only these `names`, separated by commas")
	flags.Var(&c.failOver, "fail-over", "exit 1 if a status got worse, or a time or size grew by more than this `percent`")
	return cmd
}

func (c *comparer) run(ctx context.Context, paths []string) error {
	if len(paths) != 2 || paths[0] == standardStream && paths[1] == standardStream {
		return errors.New("name two studies, the old one and the new")
	}
	var studies [2]*study.Study
	for i, path := range paths {
		var err error
		if studies[i], err = loadStudy(ctx, c.env, path); err != nil {
			return err
		}
		for _, name := range c.codecs {
			if _, ok := studies[i].Codec(name); !ok {
				return badInput(fmt.Errorf("%s has no codec %q", path, name))
			}
		}
	}
	doc := report.Comparison{Old: paths[0], New: paths[1], Comparison: advise.Compare(studies[0], studies[1], c.codecs...)}
	if len(doc.Differences)+len(doc.Unchanged) == 0 {
		return badInput(fmt.Errorf("%s and %s have no codec in common", paths[0], paths[1]))
	}
	if c.failOver.set {
		doc.FailOver = &c.failOver.value
	}
	var err error
	if c.json {
		err = doc.WriteJSON(c.env.Stdout)
	} else {
		err = doc.WriteText(c.env.Stdout, wantsColour(c.env.Stdout))
	}
	if failures := len(doc.Failures()); err == nil && failures > 0 {
		err = fmt.Errorf("changes over the limit of %v: %d", &c.failOver, failures)
	}
	if err != nil {
		return failure(err)
	}
	return nil
}
