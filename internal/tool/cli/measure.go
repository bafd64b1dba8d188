package cli

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/internal/tool/lab"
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
	flags.StringSliceVar(&f.codecs, "codecs", nil, "measure only these `names`, separated by commas")
	flags.Uint64Var(&f.seed, "seed", 1, "seed of the messages chosen and of every order")
	flags.DurationVar(&f.window, "window", 0, "least length of one measurement")
	flags.Lookup("window").Hidden = true // for tests, which need no figures
	registerControls(cmd, &f.controls)
	cmd.Long += "\n\nCodecs:\n  " + strings.Join(lab.Names(codecs), "\n  ")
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

// A document is a report that is either text or JSON.
type document interface {
	WriteText(out io.Writer, colour bool) error
	WriteJSON(out io.Writer) error
}

// show prints the report on a result, and fails a run in which not one codec was timed.
// Short of that, codecs that did badly are part of the report.
func show(env Env, asJSON bool, result *lab.Result, doc document) (err error) {
	if asJSON {
		err = doc.WriteJSON(env.Stdout)
	} else {
		err = doc.WriteText(env.Stdout, wantsColour(env.Stdout))
	}
	if err != nil {
		return failure(err)
	}
	for _, w := range result.Workloads {
		if slices.ContainsFunc(w.Codecs, func(m lab.Measurement) bool { return m.Status.Timed() }) {
			return nil
		}
	}
	return failure(errors.New("no codec could be measured"))
}
