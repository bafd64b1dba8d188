package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/suite"
)

func suiteCommand(env Env) *cobra.Command {
	var o bench.SuiteOptions
	cmd := &cobra.Command{
		Use:   "suite [WORKLOAD...]",
		Short: "Score Wirefit's codecs on the standard workloads",
		Long: `Suite measures the standard workloads, or only those named, and scores Wirefit
against the fastest peer of each, in every format. Beside those scores it gives
the recycled ones: for decoding in an arena, and for Append.

The format jsonv2 is JSON with the API and the defaults of encoding/json/v2, and
needs Go 1.27. Two formats take generated messages only: protojson is Protobuf's
JSON, and opaque is binary Protobuf on code with the opaque API.

Workloads:` + workloadList() + "\n\nUnscored, by name or with --extra:" + extraList(),
		Example:           "  wirefit suite --format json --quick\n  wirefit suite --format proto,msgpack order log\n  wirefit suite --format protojson,opaque\n  wirefit suite --no-simd --live-heap 256MiB order",
		ValidArgsFunction: completeArgs(suite.AllNames(codecs.SuiteFormats()...)),
		RunE: func(cmd *cobra.Command, names []string) error {
			o.Workloads = names
			return benchExit(bench.Suite(cmd.Context(), env.console(), o))
		},
	}
	commonGroup.declare(cmd, func(*pflag.FlagSet) {
		registerFormats(cmd, &o.Formats, "score", codecs.SuiteFormats())
		registerJSON(cmd, &o.JSON)
	})
	measureGroup.declare(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.Extra, "extra", false, "add the rows that enter no score")
		flags.StringVar(&o.Data, "testdata", "", "read Protobuf's payloads from this `folder` (default $"+suite.DataVariable+")")
	})
	registerMeasure(cmd, &o.Measure, codecs.Suite(codecs.SuiteFormats()...))
	cmd.Flags().Lookup("quick").Usage += ", without the codecs that cannot win"
	return cmd
}

func workloadList() string {
	var list strings.Builder
	for _, name := range suite.Names(codecs.SuiteFormats()...) {
		list.WriteString("\n  " + name)
		formats := slices.DeleteFunc(codecs.SuiteFormats(), func(f string) bool { return !slices.Contains(suite.Names(f), name) })
		if slices.Contains(formats, codecs.MessagePack) {
			continue // every format has it
		}
		list.WriteString(" (" + strings.Join(formats, ", ") + " only)")
	}
	return list.String()
}

func extraList() string {
	var list strings.Builder
	for _, x := range suite.Extras(codecs.SuiteFormats()...) {
		fmt.Fprintf(&list, "\n  %-15s %s (%s)", x.Name, x.About, strings.Join(x.Formats, ", "))
	}
	return list.String()
}
