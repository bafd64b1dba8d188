package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

// registerMeasure adds the flags of the commands that time the given codecs.
func registerMeasure(cmd *cobra.Command, m *bench.Measure, list []codecs.Codec) {
	commonGroup.declare(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&m.Quick, "quick", false, "run 6 rounds instead of 10")
		flags.StringSliceVar(&m.Codecs, "codecs", nil, "measure only the codecs of these `names`, separated by commas")
		completeFlag(cmd, "codecs", completeList(codecs.Names(list)))
	})
	measureGroup.declare(cmd, func(flags *pflag.FlagSet) {
		registerSeed(flags, &m.Seed)
		flags.DurationVar(&m.Window, "window", 0, "minimum length of one measurement")
		flags.Lookup("window").Hidden = true // for tests, which need no figures
	})
	controlsGroup.declare(cmd, func(*pflag.FlagSet) { registerControls(cmd, m) })
	cmd.Long += "\n\nCodecs:\n  " + codecList(list)
}

func registerSeed(flags *pflag.FlagSet, seed *uint64) {
	flags.Uint64Var(seed, "seed", 1, "random seed for choosing messages and ordering runs")
}

// codecList has a line for each format.
func codecList(list []codecs.Codec) string {
	var lines []string
	for _, format := range append(codecs.SuiteFormats(), "other") {
		names := codecs.Names(slices.DeleteFunc(slices.Clone(list), func(c codecs.Codec) bool {
			return c.Format != format && (format != "other" || slices.Contains(codecs.SuiteFormats(), c.Format))
		}))
		for some := range slices.Chunk(names, 5) {
			lines, format = append(lines, fmt.Sprintf("%-9s %s", format, strings.Join(some, "  "))), ""
		}
	}
	return strings.Join(lines, "\n  ")
}

// registerFormats adds the flag of the commands that work on each format.
func registerFormats(cmd *cobra.Command, formats *[]string, verb string, all []string) {
	*formats = all
	oneOf("format", all...).listFlag(cmd, formats, "format", verb+" only these `formats`")
}
