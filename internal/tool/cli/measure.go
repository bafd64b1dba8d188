package cli

import (
	"errors"
	"io"
	"os"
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
	json   bool
	codecs []string
	seed   uint64
}

func (f *measureFlags) register(cmd *cobra.Command, formats ...string) {
	flags := cmd.Flags()
	flags.BoolVar(&f.quick, "quick", false, "run 6 rounds instead of 10")
	flags.BoolVar(&f.json, "json", false, "print one JSON document instead of tables")
	flags.StringSliceVar(&f.codecs, "codecs", nil, "measure only these `names`, separated by commas")
	flags.Uint64Var(&f.seed, "seed", 1, "seed of the messages chosen and of every order")
	cmd.Long += "\n\nCodecs:\n  " + strings.Join(lab.Names(formats...), "\n  ")
}

// plan returns a Plan that lacks only its types and workloads.
func (f *measureFlags) plan(format string, codecs []lab.Codec, window time.Duration) lab.Plan {
	plan := lab.Plan{Format: format, Codecs: codecs, Rounds: fullRounds, Window: window, Seed: f.seed, Patience: patience}
	if f.quick {
		plan.Rounds = quickRounds
	}
	return plan
}

type document interface {
	WriteText(out io.Writer, colour bool) error
	WriteJSON(out io.Writer) error
}

// print writes the report of a result. Codecs that did badly are part of a report
// and no failure, unless not one was timed.
func (f *measureFlags) print(out io.Writer, doc document, result *lab.Result) error {
	var err error
	if f.json {
		err = doc.WriteJSON(out)
	} else {
		err = doc.WriteText(out, columns(out) > 0 && os.Getenv("NO_COLOR") == "")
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
