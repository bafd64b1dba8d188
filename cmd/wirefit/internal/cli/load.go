package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
)

const (
	fullSlice  = 500 * time.Millisecond
	quickSlice = 200 * time.Millisecond
	// aloneWindow is the suite's. It times the codecs by themselves.
	aloneWindow = 30 * time.Millisecond
)

type loader struct {
	env     Env
	input   inputFlags
	measure measureFlags
	output  outputFlags
	plan    load.Plan
}

func loadCommand(env Env) *cobra.Command {
	l := &loader{env: env}
	cmd := &cobra.Command{
		Use:   "load [INPUT...]",
		Short: "Measure how much of a codec's gain survives in a service",
		Long: `Load sends your messages through real servers on loopback, with the usual codec
and with Wirefit's, and checks every response. It reports throughput, latency
from the scheduled time, CPU per request and bytes on the wire, and raises the
rate until P99 bends. It reads the same inputs as bench, and takes about two
minutes once its programs are built.

With --via kafka or redis it uses a server of yours, at --addr and nowhere else.
It makes a topic or keys under a unique name, and removes them, also on Ctrl-C.
It loads that server as hard as one core can, and writes up to 2.2 GiB to Kafka.`,
		Example: `  wirefit load orders.ndjson
  wirefit load --quick --via http --html load.html orders.ndjson
  wirefit load --via grpc --rate 5000 --proto order.proto --message shop.Order orders.bin
  wirefit load --via kafka --addr localhost:9092 orders.ndjson
  wirefit load --via redis --addr redis://localhost:6379/2 orders.ndjson`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if cmd.Flags().Changed("rate") && l.plan.Rate == 0 {
				return errors.New("--rate must be at least 1; leave it out to raise the rate in steps")
			}
			return l.run(cmd.Context(), expandPatterns(paths))
		},
	}
	flags := cmd.Flags()
	l.plan.Via = []string{load.HTTP, load.GRPC}
	transports := oneOf("transport", load.Transports()...)
	transports.listFlag(cmd, &l.plan.Via, "via", "use these `transports`, of "+transports.String())
	flags.StringVar(&l.plan.Addr, "addr", "", "the `address` of Kafka (HOST:PORT, with commas for a cluster) or of Redis (HOST:PORT, or a redis:// or rediss:// URL)")
	flags.Float64Var(&l.plan.Rate, "rate", 0, "send `n` messages a second, instead of raising the rate in steps")
	flags.BoolVar(&l.measure.quick, "quick", false, "run fewer and shorter rounds, in well under a minute")
	flags.Uint64Var(&l.measure.seed, "seed", 1, "seed of the messages chosen and of every order")
	flags.DurationVar(&l.plan.Slice, "slice", 0, "length of one row's turn")
	flags.Lookup("slice").Hidden = true // for tests, which need no figures
	l.input.register(cmd)
	l.output.register(cmd)
	flags.Lookup("save").Usage = "keep the result in this `file`, for report; it quotes changed values"
	flags.Lookup("benchstat").Hidden = true // and refused
	return cmd
}

func (l *loader) run(ctx context.Context, paths []string) error {
	paths, err := l.input.check(paths, l.env.Stdin)
	if err != nil {
		return err
	}
	inputs := append([]string{l.input.protoFile}, paths...)
	if err := cmp.Or(l.settle(), l.output.refuseBenchstat("load"), l.output.checkInputs(inputs), l.output.check()); err != nil {
		return err
	}
	if err := l.plan.Greet(ctx); err != nil {
		return failure(err)
	}
	progress := report.NewProgress(l.env.Stderr, columns(l.env.Stderr))
	defer progress.Clear()
	progress.Progress("reading", 0, 1)
	in, err := l.input.read(ctx, paths, l.env.Stdin, l.measure.seed)
	if err != nil {
		return badInput(err)
	}
	l.plan.Lab.Types, l.plan.Lab.Workloads = in.types, []lab.Workload{in.workload}
	result, err := inLab(ctx, l.env, progress, func(place *lab.Lab) (*load.Result, error) {
		return load.Run(ctx, place, progress, in.Input, l.plan)
	})
	if err != nil {
		return err
	}
	result.Alone.Warnings = slices.Concat(in.warnings, result.Alone.Warnings)
	progress.Clear()
	err = presentLoad(l.env, result, &l.output)
	return cmp.Or(failures(result.Broker.Failures()), err)
}

// settle completes the plan but for its input, and checks it.
func (l *loader) settle() error {
	p, slice := &l.plan, fullSlice
	if p.Quick = l.measure.quick; p.Quick {
		slice = quickSlice
	}
	if p.Slice = cmp.Or(p.Slice, slice); p.Slice < time.Millisecond || p.Slice > 10*time.Second {
		return errors.New("--slice must be from 1ms to 10s")
	}
	p.Lab = l.measure.plan(nil, min(aloneWindow, p.Slice/5))
	return p.Check()
}

// reportLoad shows a saved result, unless the flags of report ask for advice.
func reportLoad(env Env, given *pflag.FlagSet, result *load.Result, output *outputFlags) error {
	if err := cmp.Or(refuseAdvice(given, "load"), output.refuseBenchstat("load")); err != nil {
		return err
	}
	return presentLoad(env, result, output)
}

// presentLoad writes every output that it can. The flags have passed their checks.
func presentLoad(env Env, result *load.Result, output *outputFlags) error {
	doc := report.Load{Result: result, Full: output.full, ShowValues: output.showValues}
	problems := writeOutputs(env, output.outputs(), doc.WriteText, map[string]renderer{
		saveFlag: doc.WriteJSON, jsonFlag: doc.WriteJSON, htmlFlag: doc.WriteHTML, markdownFlag: doc.WriteMarkdown, csvFlag: doc.WriteCSV,
	})
	if rows := result.Subjects(); !slices.ContainsFunc(rows, func(s load.Subject) bool { return s.Status.Timed() }) {
		problems = append(problems, fmt.Sprintf("no row could be measured; %s %s: %s", rows[0].Label(), rows[0].Status, rows[0].Reason))
	}
	return failures(problems)
}
