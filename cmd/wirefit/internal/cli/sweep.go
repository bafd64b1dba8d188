package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/sweep"
)

func sweepCommand(env Env) *cobra.Command {
	var o bench.SweepOptions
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
		RunE: func(cmd *cobra.Command, names []string) error {
			o.Dimensions = names
			return benchExit(bench.Sweep(cmd.Context(), env.console(), o))
		},
	}
	commonGroup.declare(cmd, func(*pflag.FlagSet) { registerFormats(cmd, &o.Formats, "measure", codecs.Formats()) })
	registerMeasure(cmd, &o.Measure, codecs.Suite(codecs.Formats()...))
	registerOutput(cmd, &o.Output)
	flags := cmd.Flags()
	flags.Lookup("quick").Usage += ", on fewer points and with one row for each library"
	flags.Lookup("full").Usage = "add every codec's time at every point, and the setting"
	flags.Lookup("save").Usage = "save the result in this `file`, for report"
	flags.Lookup("show-values").Hidden = true // the messages are generated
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
