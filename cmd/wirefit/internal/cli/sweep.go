package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/sweep"
)

type sweeper struct {
	env Env
	measureFlags
	output  outputFlags
	formats []string
}

func sweepCommand(env Env) *cobra.Command {
	s := &sweeper{env: env}
	cmd := &cobra.Command{
		Use:   "sweep [DIMENSION...]",
		Short: "Show how each codec's speed follows the shape of a message",
		Long: `Sweep generates messages that differ in one property at a time, along all
dimensions or only those named. It checks and times every codec on them, and
shows the fastest in each range, where the lead changes, and any cliff in the
cost of a byte. After Ctrl-C it reports what it had measured.

Dimensions:` + dimensionList(),
		Example: `  wirefit sweep --quick depth
  wirefit sweep --quick --format json --html sweep.html size escaped
  wirefit sweep --codecs sonic,goccy,wirefit/json --save sweep.json`,
		ValidArgsFunction: completeArgs(sweep.Names()),
		RunE:              func(cmd *cobra.Command, names []string) error { return s.run(cmd.Context(), names) },
	}
	s.register(cmd, lab.Suite(lab.Formats()...))
	s.output.register(cmd)
	flags := cmd.Flags()
	registerFormats(cmd, &s.formats, "measure")
	flags.Lookup("quick").Usage += ", on fewer points and with one row for each library"
	flags.Lookup("full").Usage = "add every codec's time at every point, and the setting"
	flags.Lookup("save").Usage = "keep the result in this `file`, for report"
	flags.Lookup("show-values").Hidden = true // no value is the user's
	flags.Lookup("benchstat").Hidden = true   // and refused
	return cmd
}

func dimensionList() string {
	var list strings.Builder
	all, _ := sweep.Select(nil, false) // only a name can be wrong
	for _, d := range all {
		fmt.Fprintf(&list, "\n  %-14s %s, %s to %s", d.Name, d.About, d.Points[0].Label, d.Points[len(d.Points)-1].Label)
	}
	return list.String()
}

func (s *sweeper) run(ctx context.Context, names []string) error {
	plan, err := s.settle(names)
	if err = cmp.Or(err, s.output.refuseBenchstat("sweep"), s.output.check()); err != nil {
		return err
	}
	progress := report.NewProgress(s.env.Stderr, columns(s.env.Stderr))
	defer progress.Clear()
	place, err := lab.Open(ctx, progress)
	if err != nil {
		return failure(err)
	}
	result, err := sweep.Run(ctx, place, progress, plan)
	place.Close()
	progress.Clear()
	if result == nil {
		return failure(err)
	}
	problems := presentSweep(s.env, result, &s.output)
	if err == nil {
		return problems
	}
	if problems != nil { // which the exit of an interrupted run would not mention
		progress.Notice(problems.Error())
	}
	return failure(err)
}

// settle returns the plan that the command line asks for.
func (s *sweeper) settle(names []string) (sweep.Plan, error) {
	codecs, err := s.selectCodecs(s.formats)
	if err != nil {
		return sweep.Plan{}, err
	}
	if s.quick && len(s.codecs) == 0 {
		codecs = slices.DeleteFunc(codecs, func(c lab.Codec) bool { return !slices.Contains(lab.Field{}.Codecs(), c) })
	}
	dimensions, err := sweep.Select(names, s.quick)
	return sweep.Plan{Lab: s.plan(codecs, suiteWindow), Dimensions: dimensions}, err
}

// reportSweep shows a saved sweep, unless the flags of report ask for advice.
func reportSweep(env Env, given *pflag.FlagSet, result *sweep.Result, output *outputFlags) error {
	if err := cmp.Or(refuseAdvice(given, "sweep"), output.refuseBenchstat("sweep")); err != nil {
		return err
	}
	return presentSweep(env, result, output)
}

// presentSweep writes every output that it can. The flags have passed their checks.
func presentSweep(env Env, result *sweep.Result, output *outputFlags) error {
	doc := report.Sweep{Result: result, Full: output.full}
	problems := writeOutputs(env, output.outputs(), doc.WriteText, map[string]renderer{
		saveFlag: doc.WriteJSON, jsonFlag: doc.WriteJSON, htmlFlag: doc.WriteHTML, markdownFlag: doc.WriteMarkdown, csvFlag: doc.WriteCSV,
	})
	if !result.Timed() {
		problems = append(problems, "no codec could be measured")
	}
	return failures(problems)
}
