package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/convert"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
)

type convertFlags struct {
	env Env
	protoFlags
	framing, toFraming convert.Framing
	output             string
	options            convert.Options
}

func convertCommand(env Env) *cobra.Command {
	c := &convertFlags{env: env, output: standardStream}
	cmd := &cobra.Command{
		Use:   "convert [INPUT...]",
		Short: "Convert records among JSON, MessagePack and Protobuf",
		Long: `Convert one message or a stream of any length among json, msgpack and proto.
Without --from or --to, the endings of the files tell the format.

The input is files, folders or standard input, plain or compressed with gzip or
zstd. JSON comes out one record to a line, and MessagePack back to back. Protobuf
needs --proto, and comes out with a varint length before each message unless you
give --framing single. The framing of Protobuf input is detected and announced.

Key order and every digit are kept. What the target cannot hold stops the run
with exit code 1, unless --lossy accepts and counts it.`,
		Example: `  wirefit convert orders.ndjson -o orders.msgpack.zst
  wirefit convert --from msgpack --to json orders.msgpack.zst | head
  wirefit convert --from json --to proto --proto order.proto --message Order orders.ndjson -o orders.binpb
  wirefit convert --from proto --to json --proto order.proto --message Order --array orders.binpb
  wirefit convert --from json --to proto --proto order.proto --message Order --framing single < one.json > one.binpb`,
		RunE: func(cmd *cobra.Command, paths []string) error { return c.run(cmd.Context(), expandPatterns(paths)) },
	}
	flags := cmd.Flags()
	formats := oneOf("format", convert.JSON, convert.Proto, convert.Msgpack)
	framings := oneOf("framing", convert.Single, convert.Delimited)
	formats.flag(cmd, &c.options.From, "from", "`format` of the input: "+formats.String())
	formats.flag(cmd, &c.options.To, "to", "`format` of the output")
	flags.VarP((*outputPath)(&c.output), "output", "o", "replace this `file` on success; .gz and .zst are compressed")
	flags.BoolVar(&c.options.Lossy, "lossy", false, "go on past what the target cannot hold, and count it")
	flags.BoolVar(&c.options.SkipBad, "skip-bad", false, "leave out and count damaged records")
	flags.BoolVar(&c.options.Whole, "whole", false, "take a top-level JSON array as one record, not as many")
	flags.BoolVar(&c.options.Array, "array", false, "write JSON as one array of all the records")
	c.register(cmd)
	flags.BoolVar(&c.options.ProtoJSON, "protojson", false, "use Protobuf's canonical JSON, not the shape that the schema records")
	framings.flag(cmd, &c.framing, "framing", "Protobuf's `framing`: single for one bare message, or delimited")
	framings.flag(cmd, &c.toFraming, "to-framing", "`framing` of the output alone, from proto to proto")
	return cmd
}

// check completes the options.
func (c *convertFlags) check(paths []string) error {
	o := &c.options
	o.From, o.To = cmp.Or(o.From, convert.FormatOf(paths...)), cmp.Or(o.To, convert.FormatOf(c.output))
	o.FromFraming, o.ToFraming = c.framing, cmp.Or(c.toFraming, c.framing)
	has := func(f convert.Format) bool { return o.From == f || o.To == f }
	switch {
	case o.From == "" || o.To == "":
		return errors.New("give --from and --to, each json, proto or msgpack, unless the endings of the files tell them")
	case has(convert.Proto) && c.protoFile == "":
		return errors.New("the format proto needs a schema: give --proto FILE, which wirefit schema can write")
	case !has(convert.Proto) && (c.protoFile != "" || c.framing != ""):
		return errors.New("--proto and --framing need --from proto or --to proto; JSON and MessagePack take no schema")
	case c.toFraming != "" && o.To != convert.Proto:
		return errors.New("--to-framing needs --to proto")
	case o.ProtoJSON && (!has(convert.Proto) || !has(convert.JSON)):
		return errors.New("--protojson is for converting between json and proto")
	case o.Array && o.To != convert.JSON:
		return errors.New("--array needs --to json; --whole keeps an array of the input in one piece")
	case o.Whole && o.From != convert.JSON:
		return errors.New("--whole needs --from json; no other array is split")
	}
	return c.protoFlags.check()
}

func (c *convertFlags) run(ctx context.Context, paths []string) error {
	paths, err := orStdin(paths, c.env.Stdin)
	if err := cmp.Or(c.check(paths), err, checkStdin(append([]string{c.protoFile}, paths...)...)); err != nil {
		return err
	}
	progress := report.NewProgress(c.env.Stderr, columns(c.env.Stderr))
	defer progress.Clear()
	files, err := c.prepare(ctx, paths, progress)
	if err != nil {
		return badInput(err)
	}
	out, err := openSink(ctx, c.env.Stdout, c.output)
	if err != nil {
		return badInput(err)
	}
	defer out.discard()
	redirected := regularFile(standardStream, out.stream)
	for _, file := range files {
		if os.SameFile(redirected, regularFile(file, c.env.Stdin)) {
			return badInput(fmt.Errorf("standard output is the input %s; -o replaces a file safely", file))
		}
	}
	if _, c.options.Terminal = terminal(out.stream); c.options.Terminal && c.options.To != convert.JSON {
		return badInput(errors.New("binary output would garble the terminal; give -o FILE, or pipe it into wirefit inspect"))
	}
	// What a pipe leads to may well be writing to the same terminal.
	if total := totalSize(files, c.env.Stdin); !c.options.Terminal && (total >= 0 || out.isFile()) {
		c.options.Progress = throttled(progress, total)
	}
	job, err := convert.New(c.options)
	if err != nil {
		return badInput(err)
	}
	if _, err := interruptible(ctx, func() (*struct{}, error) { return nil, job.Run(ctx, files, out) }); err != nil {
		return convertError(err)
	}
	return failure(out.commit(ctx))
}

// prepare loads the schema, and returns the files to read.
func (c *convertFlags) prepare(ctx context.Context, paths []string, progress *report.Progress) (inputs []string, err error) {
	c.options.Stdin, c.options.Notice = c.env.Stdin, progress.Notice
	if c.protoFile != "" {
		if c.options.Schema, err = c.open(ctx, c.env.Stdin); err != nil {
			return nil, err
		}
	}
	inputs, notes, err := c.options.From.Expand(paths)
	for _, note := range notes {
		progress.Notice(note)
	}
	for _, file := range inputs {
		if c.output != standardStream && !slices.Contains(paths, file) && files.Same(c.output, file) {
			return nil, fmt.Errorf("-o %s would overwrite a file in a folder that is an input", c.output)
		}
	}
	if c.protoFile != "" && c.output != standardStream && files.Same(c.output, c.protoFile) {
		return nil, fmt.Errorf("-o %s would overwrite the schema", c.output)
	}
	return inputs, err
}

// convertError gives an error its exit code. A closed pipe is none: its reader has had enough.
func convertError(err error) error {
	if written, ok := errors.AsType[*convert.WriteError](err); ok {
		if isClosedPipe(written) {
			return nil
		}
		return failure(written)
	}
	if _, ok := errors.AsType[*loss.Error](err); ok {
		return failure(fmt.Errorf("%w; --lossy goes on and counts", err))
	}
	return badInput(err)
}

// throttled redraws the progress a few times a second, and never for a short run.
func throttled(progress *report.Progress, total int64) func(done int, read int64) {
	const interval = 200 * time.Millisecond
	last := time.Now()
	return func(done int, read int64) {
		if time.Since(last) >= interval {
			last = time.Now()
			progress.Bytes(records.Count(done, "record"), read, total)
		}
	}
}

// totalSize is negative if one of the files is a pipe.
func totalSize(files []string, stdin io.Reader) (total int64) {
	for _, file := range files {
		info := regularFile(file, stdin)
		if info == nil {
			return -1
		}
		total += info.Size()
	}
	return total
}

// regularFile describes the file at path, where "-" is stream, or is nil for anything else.
func regularFile(path string, stream any) (info os.FileInfo) {
	if path != standardStream {
		info, _ = os.Stat(path)
	} else if f, ok := stream.(*os.File); ok {
		info, _ = f.Stat()
	}
	if info == nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}
