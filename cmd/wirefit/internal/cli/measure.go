package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

const (
	fullRounds  = 10
	quickRounds = 6
	patience    = time.Minute
)

// measureFlags are the flags of every command that measures.
type measureFlags struct {
	quick  bool
	codecs []string
	seed   uint64
	window time.Duration

	controls lab.Controls
}

func (f *measureFlags) register(cmd *cobra.Command, codecs []lab.Codec) {
	flags := cmd.Flags()
	flags.BoolVar(&f.quick, "quick", false, "run 6 rounds instead of 10")
	flags.StringSliceVar(&f.codecs, "codecs", nil, "measure only the codecs of these `names`, separated by commas")
	completeFlag(cmd, "codecs", completeList(lab.Names(codecs)))
	flags.Uint64Var(&f.seed, "seed", 1, "seed of the messages chosen and of every order")
	flags.DurationVar(&f.window, "window", 0, "least length of one measurement")
	flags.Lookup("window").Hidden = true // for tests, which need no figures
	registerControls(cmd, &f.controls)
	cmd.Long += "\n\nCodecs:\n  " + codecList(codecs)
}

// codecList has a line for each format.
func codecList(codecs []lab.Codec) string {
	var lines []string
	for _, format := range append(lab.Formats(), "other") {
		names := lab.Names(slices.DeleteFunc(slices.Clone(codecs), func(c lab.Codec) bool {
			return c.Format != format && (format != "other" || slices.Contains(lab.Formats(), c.Format))
		}))
		for some := range slices.Chunk(names, 5) {
			lines, format = append(lines, fmt.Sprintf("%-8s %s", format, strings.Join(some, "  "))), ""
		}
	}
	return strings.Join(lines, "\n  ")
}

// registerFormats adds the flag of the commands that work on each format.
func registerFormats(cmd *cobra.Command, formats *[]string, verb string) {
	*formats = lab.Formats()
	oneOf("format", lab.Formats()...).listFlag(cmd, formats, "format", verb+" only these `formats`")
}

// plan returns a Plan that lacks its types and workloads.
func (f *measureFlags) plan(codecs []lab.Codec, window time.Duration) lab.Plan {
	plan := lab.Plan{Codecs: codecs, Rounds: fullRounds, Window: cmp.Or(f.window, window), Seed: f.seed, Patience: patience}
	plan.Controls = f.controls
	if f.quick {
		plan.Rounds = quickRounds
	}
	return plan
}

// show prints the report on a result, and fails a run in which not one codec was timed.
// Short of that, codecs that did badly are part of the report.
func show(env Env, asJSON bool, result *lab.Result, doc document) error {
	if err := printDocument(env, asJSON, doc); err != nil {
		return err
	}
	for _, w := range result.Workloads {
		if slices.ContainsFunc(w.Codecs, func(m lab.Measurement) bool { return m.Status.Timed() }) {
			return nil
		}
	}
	return failure(errors.New("no codec could be measured"))
}
