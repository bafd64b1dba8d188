package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load"
)

func loadCommand(env Env) *cobra.Command {
	o := bench.LoadOptions{Via: []string{codecs.HTTP, codecs.GRPC}}
	var input inputFlags
	cmd := &cobra.Command{
		Use:   "load [INPUT...]",
		Short: "Measure how much of a codec's gain survives in a service",
		Long: `Load sends your messages through real servers on loopback, with the usual codec
and with Wirefit's, and checks every response. It reports throughput, latency
from the scheduled time, CPU per request and bytes on the wire, and raises the
rate until P99 bends. It reads the same inputs as bench, and takes about two
minutes once its programs are built.

With --via connect it sends Protobuf's JSON through connect-go, with the stock
codec and with wirefit/protojson.

With --via kafka or redis it uses a server of yours, at --addr and nowhere else.
It makes a topic or keys under a unique name, and removes them, also on Ctrl-C.
It loads that server as hard as one core can, and writes up to 2.2 GiB to Kafka,
which must be of version 2.4 or later. A password may be in the URL, or in
WIREFIT_KAFKA_PASSWORD or WIREFIT_REDIS_PASSWORD, where ps does not show it.`,
		Example: `  wirefit load orders.ndjson
  wirefit load --quick --via http --html load.html orders.ndjson
  wirefit load --via grpc --rate 5000 --proto order.proto --message shop.Order orders.bin
  wirefit load --via connect --proto order.proto --message shop.Order orders.ndjson
  wirefit load --via kafka --addr localhost:9092 orders.ndjson
  wirefit load --via kafka --addr kafka+ssl://me@k1:9093 --sasl scram-sha-512 orders.ndjson
  wirefit load --via redis --addr redis://localhost:6379/2 orders.ndjson`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("rate") && o.Rate == 0 {
				return errors.New("--rate must be at least 1; leave it out to raise the rate in steps")
			}
			if o.Input, err = input.input(args, env.Stdin); err != nil {
				return err
			}
			return benchExit(bench.Load(cmd.Context(), env.console(), o))
		},
	}
	commonGroup.declare(cmd, func(flags *pflag.FlagSet) {
		transports := oneOf("transport", load.Transports()...)
		transports.listFlag(cmd, &o.Via, "via", "use these `transports`, of "+transports.String())
		flags.StringVar(&o.Addr, "addr", "", "the `address` of Kafka (HOST:PORT, with commas for a cluster, or a kafka:// or kafka+ssl:// URL) "+
			"or of Redis (HOST:PORT, or a redis:// or rediss:// URL)")
		mechanisms := oneOf("mechanism", load.Mechanisms()...)
		mechanisms.flag(cmd, &o.SASL, "sasl", "log in to Kafka with this `mechanism`, of "+mechanisms.String())
		flags.StringVar(&o.CAFile, "tls-ca", "", "trust the certificates in this PEM `file`, in place of the system's")
		flags.Float64Var(&o.Rate, "rate", 0, "send `n` messages a second, instead of raising the rate in steps")
		flags.BoolVar(&o.Quick, "quick", false, "run fewer and shorter rounds, in well under a minute")
	})
	input.register(cmd)
	measureGroup.declare(cmd, func(flags *pflag.FlagSet) {
		registerSeed(flags, &o.Seed)
		flags.DurationVar(&o.Slice, "slice", 0, "length of one row's turn")
		flags.Lookup("slice").Hidden = true // for tests, which need no figures
	})
	registerOutput(cmd, &o.Output)
	cmd.Flags().Lookup("save").Usage = "save the result in this `file`, for report; it quotes changed values"
	cmd.Flags().Lookup("benchstat").Hidden = true // and refused
	return cmd
}
