package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/convert"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

type convertFlags struct {
	env Env
	protoFlags
	framing records.Framing
	options convert.Options
}

func convertCommand(env Env) *cobra.Command {
	c := &convertFlags{env: env, options: convert.Options{Output: standardStream}}
	cmd := &cobra.Command{
		Use:   "convert [INPUT...]",
		Short: "Convert records among JSON, MessagePack and Protobuf",
		Long: `Convert one message or a stream of any length among json, msgpack and proto.
Without --from or --to, the endings of the files tell the format.

The input is files, folders or standard input, plain or compressed with gzip, zstd
or snappy. JSON comes out one record to a line, and MessagePack back to back.
Protobuf needs --proto or --type, and comes out with a varint length before each
message unless you give another --framing. The framing of binary input is guessed
and announced. If it is in doubt, the run stops and names the flag to give.

With --type, each record is decoded into your Go type and encoded again, so a UUID
or a decimal gets the bytes that your service would write. Without it, key order
and every digit are kept.

What the target cannot hold stops the run with exit code 1, unless --accept names
its kind or --lossy accepts every kind. What is accepted is counted.`,
		Example: `  wirefit convert orders.ndjson -o orders.msgpack.zst
  wirefit convert --from msgpack --to json orders.msgpack.zst | head
  wirefit convert --type ./shop.Order orders.ndjson -o orders.binpb
  wirefit convert --from json --to proto --proto order.proto --message Order orders.ndjson -o orders.binpb
  wirefit convert --from proto --to json --proto order.proto --message Order --array orders.binpb
  wirefit convert --from json --to proto --proto order.proto --message Order --framing single < one.json > one.binpb
  kcat -C -t orders -e -f '%R%s' | wirefit convert --from proto --to json --proto order.proto --framing be32+confluent
  wirefit convert --proto order.proto --to proto --framing confluent --schema-id 7 one.json -o record.bin`,
		RunE: func(cmd *cobra.Command, paths []string) error { return c.run(cmd.Context(), expandPatterns(paths)) },
	}
	flags := cmd.Flags()
	formats := oneOf("format", records.JSON, records.Proto, records.Msgpack)
	formats.flag(cmd, &c.options.From, "from", "`format` of the input: "+formats.String())
	formats.flag(cmd, &c.options.To, "to", "`format` of the output")
	flags.VarP((*outputPath)(&c.options.Output), "output", "o", "replace this `file` on success; .gz, .zst and .sz are compressed")
	flags.BoolVar(&c.options.Lossy, "lossy", false, "go on past what the target cannot hold, and count it")
	lossKinds.listFlag(cmd, &c.options.Accept, "accept", "the same for these `kinds` of loss alone: "+lossKinds.String())
	flags.BoolVar(&c.options.SkipBad, "skip-bad", false, "leave out and count damaged records")
	flags.BoolVar(&c.options.Whole, "whole", false, "take a top-level JSON array as one record, not as many")
	flags.BoolVar(&c.options.Array, "array", false, "write JSON as one array of all the records")
	flags.StringVar(&c.options.GoType, "type", "", "convert through your own Go `type`, such as ./pkg.Order")
	c.register(cmd)
	flags.BoolVar(&c.options.ProtoJSON, "protojson", false, "use Protobuf's canonical JSON, not the shape that the schema records")
	framingFlag(cmd, &c.framing, "framing", "`framing` of Protobuf, or of MessagePack if neither side is Protobuf: "+records.FramingHelp())
	framingFlag(cmd, &c.options.FromFraming, "from-framing", "`framing` of the input alone")
	framingFlag(cmd, &c.options.ToFraming, "to-framing", "`framing` of the output alone")
	flags.Uint32Var(&c.options.SchemaID, "schema-id", 0, "the registry's `id` to write in Confluent's header (default: that of the input)")
	return cmd
}

// check completes the options.
func (c *convertFlags) check(paths []string) error {
	o := &c.options
	o.From, o.To = cmp.Or(o.From, records.FormatOf(paths...)), cmp.Or(o.To, records.FormatOf(o.Output))
	has := func(f records.Format) bool { return o.From == f || o.To == f }
	switch {
	case o.From == "" || o.To == "":
		return errors.New("give --from and --to, each json, proto or msgpack, unless the endings of the files tell them")
	case o.Lossy && o.Accept != nil:
		return errors.New("give --accept or --lossy, which accepts every kind, not both")
	case o.GoType != "" && (c.protoFile != "" || o.ProtoJSON):
		return errors.New("--type decides the schema and the JSON, so --proto and --protojson do not apply")
	case has(records.Proto) && c.protoFile == "" && o.GoType == "":
		return errors.New("the format proto needs a schema: give --proto FILE, which wirefit schema can write, or your Go --type")
	case !has(records.Proto) && c.protoFile != "":
		return errors.New("--proto needs --from proto or --to proto; JSON and MessagePack take no schema")
	case c.framing != "" && o.From == records.JSON && o.To == records.JSON:
		return errors.New("--framing is for proto and msgpack")
	case o.FromFraming != "" && o.From == records.JSON:
		return errors.New("--from-framing needs --from proto or --from msgpack")
	case o.ToFraming != "" && o.To == records.JSON:
		return errors.New("--to-framing needs --to proto or --to msgpack")
	case o.ProtoJSON && (!has(records.Proto) || !has(records.JSON)):
		return errors.New("--protojson is for converting between json and proto")
	case o.Array && o.To != records.JSON:
		return errors.New("--array needs --to json; --whole keeps an array of the input in one piece")
	case o.Whole && o.From != records.JSON:
		return errors.New("--whole needs --from json; no other array is split")
	}
	framed := records.Msgpack
	if has(records.Proto) {
		framed = records.Proto
	}
	if o.From == framed {
		o.FromFraming = cmp.Or(o.FromFraming, c.framing)
	}
	if o.To == framed {
		o.ToFraming = cmp.Or(o.ToFraming, c.framing)
	}
	switch confluent := o.ToFraming != "" && o.ToFraming.HasConfluent(); {
	case o.SchemaID != 0 && !confluent:
		return errors.New("--schema-id is for output with Confluent's header, as by --to-framing confluent")
	case o.SchemaID > math.MaxInt32:
		return errors.New("--schema-id must be from 1 to 2,147,483,647")
	case o.SchemaID == 0 && confluent && o.From != o.To:
		return errors.New("give --schema-id, the registry's id to write in Confluent's header")
	}
	return c.protoFlags.check()
}

func (c *convertFlags) run(ctx context.Context, paths []string) error {
	paths, err := orStdin(paths, c.env.Stdin)
	if err := cmp.Or(c.check(paths), err, checkStdin(append([]string{c.protoFile}, paths...)...)); err != nil {
		return err
	}
	progress := render.NewProgress(c.env.Stderr, columns(c.env.Stderr))
	defer progress.Clear()
	o := c.options
	o.Inputs, o.Stdin, o.Stdout, o.Notice = paths, c.env.Stdin, c.env.Stdout, progress.Notice
	o.Progress = func(done int, read, total int64) { progress.Bytes(text.Count(done, "record"), read, total) }
	o.IsTerminal = func(stream io.Writer) bool {
		_, ok := terminal(stream)
		return ok
	}
	if o.SchemaPath = c.protoFile; c.protoFile != "" {
		if o.Schema, err = c.source(c.env.Stdin).OpenUndecided(ctx, c.message); err != nil {
			return badInput(err)
		}
	}
	return convertError(convert.Run(ctx, o))
}

// convertError gives an error its exit code. A closed pipe is no error: its reader has had enough.
func convertError(err error) error {
	if err == nil || isClosedPipe(err) {
		return nil
	}
	if written, ok := errors.AsType[*convert.WriteError](err); ok {
		return failure(written)
	}
	if lost, ok := errors.AsType[*loss.Error](err); ok {
		return failure(fmt.Errorf("%w; --lossy goes on and counts, as does --accept %s", err, lost.Kind))
	}
	return badInput(err)
}
