package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
)

const benchWindow = 90 * time.Millisecond

type bench struct {
	env Env
	measureFlags
	input  inputFlags
	advice adviceFlags
	output outputFlags

	current                 string
	all                     bool
	reuse, stream, parallel bool
	keep, get               string
	typesOnly               bool
}

func benchCommand(env Env) *cobra.Command {
	b := &bench{env: env}
	cmd := &cobra.Command{
		Use:   "bench [INPUT...]",
		Short: "Measure every codec on your own data, and recommend one",
		Long: `Bench checks that each codec gives your messages back intact, times it, and says
what to use. It reads files, folders and standard input ("-"), plain or as .gz
or .zst, with one message or many. Their Go type is inferred, unless --type or
--proto gives it.`,
		Example: `  wirefit bench orders.ndjson
  wirefit bench --type ./shop.Order --use queue --cpu-share 60% --html report.html logs/
  wirefit bench --proto order.proto --message shop.Order orders.bin
  wirefit bench --gc off --cpus 2,3 --pprof profiles orders.ndjson
  wirefit bench --get '$.items[0].price' orders.ndjson`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if paths = expandPatterns(paths); cmd.Flags().Changed("get") {
				return b.runGet(cmd.Context(), cmd.Flags(), paths)
			}
			for _, other := range []string{"type", "untyped", "json", "save", "html", "markdown", "csv", "benchstat", "keep", "pprof"} {
				if b.typesOnly && cmd.Flags().Changed(other) {
					return fmt.Errorf("--types does not go with --%s", other)
				}
			}
			return b.run(cmd.Context(), paths)
		},
	}
	flags := cmd.Flags()
	b.input.register(cmd)
	flags.BoolVar(&b.typesOnly, "types", false, "print the inferred Go types, and measure nothing")
	flags.StringVar(&b.get, "get", "", "race the libraries that read one `path`, such as $.items[0].price, without decoding")
	b.register(cmd, lab.Codecs())
	flags.StringVar(&b.current, "current", "", "the `codec` that you use today (default "+lab.Baseline+")")
	completeFlag(cmd, "current", cobra.FixedCompletions(lab.Names(lab.Codecs()), cobra.ShellCompDirectiveNoFileComp))
	flags.BoolVar(&b.all, "all", false, "add the secondary rows, such as MessagePack as arrays")
	flags.BoolVar(&b.reuse, "reuse", false, "add rows that reuse the output buffer, and zero-copy ones")
	flags.BoolVar(&b.stream, "stream", false, "add rows with one Encoder and one Decoder for all messages")
	flags.BoolVar(&b.parallel, "parallel", false, "add rows that use all cores")
	b.advice.register(cmd)
	b.output.register(cmd)
	flags.StringVar(&b.keep, "keep", "", "leave a harness that runs by itself in this new `folder`")
	return cmd
}

func (b *bench) run(ctx context.Context, paths []string) error {
	paths, err := b.input.check(paths, b.env.Stdin)
	if err != nil {
		return err
	}
	if _, _, err := b.field(lab.Baseline); err != nil {
		return err
	}
	inputs := append([]string{b.input.protoFile, b.advice.profile}, paths...)
	if err := checkStdin(inputs...); err != nil {
		return err
	}
	if err := cmp.Or(b.advice.check(ctx, b.env.Stdin), b.output.checkInputs(inputs), b.output.check(), checkNewFolder("--keep", b.keep)); err != nil {
		return err
	}
	progress := report.NewProgress(b.env.Stderr, columns(b.env.Stderr))
	defer progress.Clear()
	progress.Progress("reading", 0, 1)
	in, err := b.input.read(ctx, paths, b.env.Stdin, b.seed)
	if err != nil {
		return badInput(err)
	}
	if b.typesOnly {
		progress.Clear()
		return failure(report.WriteTypes(b.env.Stdout, b.env.Stderr, in.types.Files[typesFile], in.inferred, in.Notes))
	}
	plan, err := b.planFor(in)
	if err != nil {
		return err
	}
	result, err := b.measure(ctx, plan, progress)
	if err != nil {
		return err
	}
	progress.Clear()
	return present(b.env, newStudy(in, plan.Current, result), &b.advice, &b.output)
}

// field returns the codecs to measure, and which of them is in use today.
func (b *bench) field(usual string) (codecs []lab.Codec, current lab.Codec, err error) {
	field := lab.Field{Secondary: b.all, Untyped: b.input.untyped, Generated: b.input.protoFile != ""}
	codecs = field.Codecs()
	field.Secondary = true
	if len(b.codecs) > 0 {
		if codecs, err = lab.Select(field.Codecs(), b.codecs...); err != nil {
			return nil, current, fmt.Errorf("--codecs: %w", err)
		}
	}
	named, err := lab.Select(field.Codecs(), cmp.Or(b.current, usual))
	if err != nil {
		return nil, current, fmt.Errorf("--current: %w", err)
	}
	if current = named[0]; !slices.Contains(codecs, current) {
		codecs = append(codecs, current)
	}
	return codecs, current, nil
}

func (b *bench) planFor(in *input) (lab.Plan, error) {
	usual := lab.Baseline
	if in.binary {
		usual = lab.ProtobufGo
	}
	codecs, current, err := b.field(usual)
	plan := b.plan(codecs, benchWindow)
	plan.Types, plan.Workloads = in.types, []lab.Workload{in.workload}
	plan.Current, plan.Secondary, plan.Keep = current.Name, b.all, b.keep
	if b.reuse {
		plan.Modes = append(plan.Modes, lab.Reuse, lab.ZeroCopy)
	}
	if b.stream {
		plan.Modes = append(plan.Modes, lab.Stream)
	}
	if b.parallel {
		plan.Modes = append(plan.Modes, lab.Parallel)
	}
	return plan, err
}

func (b *bench) measure(ctx context.Context, plan lab.Plan, progress *report.Progress) (*lab.Result, error) {
	return inLab(ctx, b.env, progress, func(l *lab.Lab) (*lab.Result, error) { return l.Run(ctx, plan) })
}

// inLab does work on the user's input in a Lab, and gives an error its exit code.
func inLab[T any](ctx context.Context, env Env, progress *report.Progress, work func(*lab.Lab) (*T, error)) (*T, error) {
	l, err := lab.Open(ctx, progress)
	if err != nil {
		return nil, failure(err)
	}
	defer l.Close()
	result, err := work(l)
	if _, misfit := errors.AsType[*lab.MisfitError](err); misfit {
		return nil, badInput(err)
	} else if err != nil {
		return nil, failure(err)
	}
	return result, nil
}

func newStudy(in *input, current string, result *lab.Result) *study.Study {
	s := study.New(in.Input, current, result)
	if in.inferred != nil {
		for _, loss := range in.inferred.Losses {
			s.TypeLimits = append(s.TypeLimits, study.Limit(loss))
		}
	}
	s.Warnings = slices.Concat(in.warnings, s.Warnings, advise.Warnings(result))
	return s
}
