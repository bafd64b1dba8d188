package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

func benchCommand(env Env) *cobra.Command {
	var o bench.Options
	var input inputFlags
	var advice adviceFlags
	var get string
	cmd := &cobra.Command{
		Use:   "bench [INPUT...]",
		Short: "Measure every codec on your own data, and recommend one",
		Long: `Bench checks that each codec gives your messages back intact, times it, and says
what to use. It reads files, folders and standard input ("-"), plain or
compressed, with one message or many. Their Go type is inferred, unless --type or
--proto gives it, or the input is the folder of a capture.`,
		Example: `  wirefit bench orders.ndjson
  wirefit bench --type ./shop.Order --use queue --cpu-share 60% --html report.html logs/
  wirefit bench --proto order.proto --message shop.Order orders.bin
  wirefit bench --gc off --cpus 2,3 --pprof profiles orders.ndjson
  wirefit bench --get '$.items[0].price' orders.ndjson`,
		RunE: func(cmd *cobra.Command, args []string) error {
			var inputErr, adviceErr error
			o.Input, inputErr = input.input(args, env.Stdin)
			o.Advice, adviceErr = advice.advice()
			if cmd.Flags().Changed("get") {
				if err := cmp.Or(checkGetFlags(cmd.Flags()), inputErr, checkGetInput(o.Input)); err != nil {
					return err
				}
				return benchExit(bench.Get(cmd.Context(), env.console(), o, get))
			}
			for _, other := range []string{"type", "untyped", "json", "save", "html", "markdown", "csv", "benchstat", "keep", "pprof"} {
				if o.TypesOnly && cmd.Flags().Changed(other) {
					return fmt.Errorf("--types does not go with --%s", other)
				}
			}
			if err := cmp.Or(inputErr, checkStdin(append([]string{o.Input.Proto.Path, o.Advice.ProfileFile}, o.Input.Paths...)...), adviceErr); err != nil {
				return err
			}
			return benchExit(bench.Run(cmd.Context(), env.console(), o))
		},
	}
	input.register(cmd)
	inputGroup.declare(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.TypesOnly, "types", false, "print the inferred Go types, and measure nothing")
	})
	commonGroup.declare(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&o.Current, "current", "",
			"the `codec` that you use today (default "+codecs.Baseline+", or what a capture, a generated type or binary samples show)")
		completeFlag(cmd, "current", cobra.FixedCompletions(codecs.Names(codecs.All()), cobra.ShellCompDirectiveNoFileComp))
	})
	measureGroup.declare(cmd, func(flags *pflag.FlagSet) {
		flags.BoolVar(&o.All, "all", false, "add the secondary rows, such as MessagePack as arrays")
		flags.BoolVar(&o.Reuse, "reuse", false, "add rows that reuse buffers, arenas or values, and zero-copy ones")
		flags.BoolVar(&o.Stream, "stream", false, "add rows with one Encoder and one Decoder for all messages")
		flags.BoolVar(&o.Parallel, "parallel", false, "add rows that use all cores")
		flags.StringVar(&get, "get", "", "compare the libraries that read one `path`, such as $.items[0].price, without decoding")
	})
	advice.register(cmd)
	registerMeasure(cmd, &o.Measure, codecs.All())
	registerOutput(cmd, &o.Output)
	outputGroup.declare(cmd, func(flags *pflag.FlagSet) {
		flags.StringVar(&o.Keep, "keep", "", "write a harness that runs by itself to this new `folder`")
	})
	return cmd
}
