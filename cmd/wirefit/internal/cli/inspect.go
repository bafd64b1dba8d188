package cli

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/interrupt"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

type inspectFlags struct {
	protoFlags
	options inspect.Options
}

func inspectCommand(env Env) *cobra.Command {
	var f inspectFlags
	cmd := &cobra.Command{
		Use:   "inspect [INPUT...]",
		Short: "Show what Protobuf or MessagePack bytes hold",
		Long: `Inspect shows files, folders or standard input as a tree of offsets, fields and
values. It needs no schema. It guesses the format and the framing, and says where
the bytes can be read in more than one way.

On damaged bytes it shows all that it could read, then the place and the cause,
and exits 1.`,
		Example: `  wirefit inspect order.bin
  wirefit inspect order.bin --proto order.proto --message shop.Order
  echo '08 96 01' | wirefit inspect --hex
  wirefit inspect --base64 --framing grpc response.txt
  kcat -C -t orders -e -f '%R%s' | wirefit inspect --framing be32+confluent
  wirefit inspect --sizes orders.msgpack.gz`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			paths, err := f.check(expandPatterns(paths), env.Stdin)
			if err != nil {
				return err
			}
			return interrupt.Run(cmd.Context(), func() error { return f.run(cmd.Context(), env, paths) })
		},
	}
	flags := cmd.Flags()
	oneOf("format", records.Proto, records.Msgpack).flag(cmd, &f.options.Given.Format, "from", "`format` of the input: proto or msgpack (default: guessed)")
	registerFraming(cmd, &f.options.Given.Framing)
	flags.BoolVar(&f.options.Hex, "hex", false, "the input is hex text, or a dump as xxd, hexdump, od or Wireshark prints it")
	flags.BoolVar(&f.options.Base64, "base64", false, "the input is base64 text")
	registerJSON(cmd, &f.options.Style.JSON)
	flags.BoolVar(&f.options.Style.Sizes, "sizes", false, "show which fields take the bytes, summed over all messages")
	flags.BoolVar(&f.options.Style.Full, "full", false, "show long values whole, every other reading, and every path of --sizes")
	f.register(cmd)
	return cmd
}

// check returns the paths to read.
func (f *inspectFlags) check(paths []string, stdin io.Reader) (_ []string, err error) {
	if f.options.Hex && f.options.Base64 {
		return nil, errors.New("give only one of --hex and --base64")
	}
	if given := f.options.Given.Framing; given != "" && given.IsText() {
		if is := given.Separator(); f.options.Hex && is != records.Hex || f.options.Base64 && is != records.Base64 {
			return nil, errors.New("--framing " + string(given) + " names another text than --hex or --base64 does")
		}
	}
	if len(paths) == 0 && (f.options.Hex || f.options.Base64) { // text can be pasted into a terminal
		paths = []string{standardStream}
	}
	paths, err = orStdin(paths, stdin)
	return paths, cmp.Or(f.protoFlags.check(), err, checkStdin(append([]string{f.protoFile}, paths...)...))
}

func (f *inspectFlags) run(ctx context.Context, env Env, paths []string) error {
	o := f.options
	o.Inputs, o.Stdin, o.Stdout = paths, env.Stdin, env.Stdout
	o.Notice, o.Style.Colour = render.NewProgress(env.Stderr, 0).Notice, wantsColour(env.Stdout)
	if f.protoFile != "" {
		schema, err := f.source(env.Stdin).OpenUndecided(ctx, f.message)
		if err != nil {
			return badInput(err)
		}
		o.Schema = &schema.Type
	}
	return inspectError(inspect.Run(ctx, o))
}

// inspectError gives an error its exit code. A closed pipe is no error: its reader has had enough.
func inspectError(err error) error {
	if err == nil || isClosedPipe(err) {
		return nil
	}
	_, unwritten := errors.AsType[*inspect.WriteError](err)
	if damage, ok := errors.AsType[*inspect.DamageError](err); unwritten || ok && !damage.Limit {
		return failure(err)
	}
	return badInput(err)
}
