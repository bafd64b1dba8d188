package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text/suggest"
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
	registerJSON(cmd, &c.json)
	flags.StringSliceVar(&c.codecs, "codecs", nil, "compare only the codecs of these `names`, separated by commas")
	completeFlag(cmd, "codecs", completeList(lab.Names(lab.Codecs())))
	flags.Var(&c.failOver, "fail-over", "exit 1 if a status got worse, or a time or size grew by more than this `percent`")
	return cmd
}

func (c *comparer) run(ctx context.Context, paths []string) error {
	if len(paths) != 2 {
		return errors.New("name two studies, the old one and the new")
	}
	if err := checkStdin(paths...); err != nil {
		return err
	}
	for i, name := range c.codecs { // a study may also have codecs that this version lacks
		if known, err := lab.Select(lab.Codecs(), name); err == nil {
			c.codecs[i] = known[0].Name
		}
	}
	names := [2]string{records.DisplayName(paths[0]), records.DisplayName(paths[1])}
	var studies [2]*study.Study
	for i, path := range paths {
		var err error
		if studies[i], err = readSaved(ctx, c.env, path, study.Parse); err != nil {
			return err
		}
		for _, name := range c.codecs {
			if _, ok := studies[i].Codec(name); !ok {
				return badInput(fmt.Errorf("%s has no codec %q%s", names[i], name, suggest.Hint(name, codecNames(studies[i]))))
			}
		}
	}
	doc := report.Comparison{Old: names[0], New: names[1], Comparison: advise.Compare(studies[0], studies[1], c.codecs...)}
	if len(doc.Differences)+len(doc.Unchanged) == 0 {
		return badInput(fmt.Errorf("%s and %s have no codec in common", names[0], names[1]))
	}
	if c.failOver.set {
		doc.FailOver = &c.failOver.value
	}
	err := printDocument(c.env, c.json, doc)
	if failures := len(doc.Failures()); err == nil && failures > 0 {
		return failure(fmt.Errorf("changes over the limit of %v: %d", &c.failOver, failures))
	}
	return err
}

func codecNames(s *study.Study) (names []string) {
	for _, m := range s.Codecs {
		names = append(names, m.Name)
	}
	return names
}
