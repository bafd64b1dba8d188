package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/internal/tool/inspect"
	"github.com/wirefit/wirefit/internal/tool/inspect/bytetext"
	"github.com/wirefit/wirefit/internal/tool/inspect/tree"
	"github.com/wirefit/wirefit/internal/tool/inspect/view"
	"github.com/wirefit/wirefit/internal/tool/sample"
)

type inspectFlags struct {
	protoFlags
	given       inspect.Reading
	hex, base64 bool
	view        view.Options
}

func inspectCommand(env Env) *cobra.Command {
	var f inspectFlags
	cmd := &cobra.Command{
		Use:   "inspect [INPUT]",
		Short: "Show what Protobuf or MessagePack bytes hold",
		Long: `Inspect shows a file, or standard input, as a tree of offsets, fields and values.
It needs no schema. It guesses the format and the framing, and says where the
bytes can be read in more than one way.

On damaged bytes it shows all that it could read, then the place and the cause,
and exits 1.`,
		Example: `  wirefit inspect order.bin
  wirefit inspect order.bin --proto order.proto --message shop.Order
  echo '08 96 01' | wirefit inspect --hex
  wirefit inspect --base64 --framing grpc response.txt
  wirefit inspect --sizes orders.msgpack.gz`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := cmp.Or(f.protoFlags.check(), f.check(paths, env.Stdin)); err != nil {
				return err
			}
			_, err := interruptible(cmd.Context(), func() (*struct{}, error) {
				return nil, f.run(cmd.Context(), env, append(paths, standardStream)[0])
			})
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.given.Format), "from", "", "the `format`, proto or msgpack (default: guessed)")
	flags.StringVar((*string)(&f.given.Framing), "framing", "", "`how` messages are parted: single (not at all), delimited (by varint lengths) or grpc (default: guessed)")
	flags.BoolVar(&f.hex, "hex", false, "the input is hex text, or a dump from xxd or hexdump -C")
	flags.BoolVar(&f.base64, "base64", false, "the input is base64 text")
	flags.BoolVar(&f.view.JSON, "json", false, "write JSON, for scripts")
	flags.BoolVar(&f.view.Sizes, "sizes", false, "show which fields take the bytes, summed over all messages")
	flags.BoolVar(&f.view.Full, "full", false, "show long values whole, every other reading, and every path of --sizes")
	f.register(cmd)
	return cmd
}

func (f *inspectFlags) check(paths []string, stdin io.Reader) error {
	_, typed := terminal(stdin)
	switch {
	case len(paths) > 1:
		return errors.New("name one input; to give hex or base64 on the command line, pipe it in with echo")
	case len(paths) == 0 && typed && !f.hex && !f.base64: // text can be pasted
		return errors.New("name a file, or pipe the bytes in")
	case f.hex && f.base64:
		return errors.New("give only one of --hex and --base64")
	case !slices.Contains([]inspect.Format{"", inspect.Proto, inspect.MessagePack}, f.given.Format):
		return fmt.Errorf("--from: inspect reads proto and msgpack, and not %q", f.given.Format)
	case !slices.Contains([]inspect.Framing{"", inspect.Single, inspect.Delimited, inspect.GRPC}, f.given.Framing):
		return fmt.Errorf("--framing: unknown framing %q; the framings are single, delimited and grpc", f.given.Framing)
	}
	return nil
}

func (f *inspectFlags) run(ctx context.Context, env Env, path string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	schema, err := f.schema()
	if err != nil {
		return badInput(err)
	}
	in, err := sample.Open(ctx, path, env.Stdin)
	if err != nil {
		return badInput(err)
	}
	defer in.Close()
	f.view.Input = in.Name
	data := in
	if f.hex || f.base64 {
		if data, err = f.decode(ctx, in); err != nil {
			return badInput(err)
		}
		defer data.Close()
	}
	source := inspect.Open(data, f.given, schema)
	if err := f.accept(source, data); err != nil {
		return badInput(err)
	}

	f.view.Colour = wantsColour(env.Stdout)
	v := view.New(stopWriter{env.Stdout, stop}, f.view)
	if in.Size < 0 { // a pipe may keep us waiting
		in.BeforeRead = func(int64) error { return v.Flush() }
	}
	summary := source.Walk(ctx, v, f.view.Sizes)
	switch err := v.Finish(summary); {
	case errors.Is(err, syscall.EPIPE): // the reader has seen enough
		return nil
	case err != nil:
		return failure(err)
	}
	return damageError(in.Name, summary)
}

func (f *inspectFlags) schema() (*tree.Schema, error) {
	if f.protoFile == "" {
		return nil, nil
	}
	s, err := f.open()
	if err != nil {
		return nil, err
	}
	f.view.Message = string(s.Message.FullName())
	return &tree.Schema{Message: s.Message, Types: s.Types}, nil
}

func (f *inspectFlags) note(format string, args ...any) {
	f.view.Notes = append(f.view.Notes, fmt.Sprintf(format, args...))
}

// decode returns the bytes that in spells, which may be compressed in their turn.
func (f *inspectFlags) decode(ctx context.Context, in *sample.Input) (*sample.Input, error) {
	text, err := bytetext.Read(in)
	var data []byte
	form := "base64"
	switch {
	case err != nil:
		return nil, err
	case f.hex:
		data, form, err = bytetext.Hex(text)
	default:
		data, err = bytetext.Base64(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	f.note("Read as %s; offsets count the decoded bytes.", form)
	return sample.Open(ctx, standardStream, bytes.NewReader(data))
}

// accept notes how the input is taken, or tells why showing it would mislead.
func (f *inspectFlags) accept(source *inspect.Source, in *sample.Input) error {
	head := source.Head()
	switch {
	case len(head) == 0 && source.Err() != nil:
		return source.Err()
	case len(head) == 0 && f.given.Format == "" && f.protoFile == "":
		return fmt.Errorf("%s is empty, as is a Protobuf message with nothing set; --from proto takes it so", f.view.Input)
	case len(head) == 0:
		source.Rivals = nil
	case in.Compression() != "":
		f.note("Compressed with %s; offsets count the decompressed bytes.", in.Compression())
	case in.FalseStart() != "":
		f.note("It starts as %s data does, but cannot be decompressed, so it is read as it is.", in.FalseStart())
	}
	f.view.Guess, f.view.Guessed = source.Guess, f.given.Format == "" || f.given.Framing == ""

	look := bytetext.Resembles(head)
	if look == "" {
		return nil
	}
	advice := "add --" + string(look)
	switch {
	case look == bytetext.LooksJSON:
		advice = "inspect reads Protobuf and MessagePack"
	case f.hex || f.base64:
		advice = "it may have been encoded twice"
	}
	// A string in field 1 can make a whole message of text: its tag is a line break.
	byChance := head[0] == '\n' && source.Whole && source.Format == inspect.Proto
	if f.given.Format == "" && !f.hex && !f.base64 && !byChance {
		return fmt.Errorf("%s looks like %s text; %s, or give --from to read the bytes as they are", f.view.Input, look, advice)
	}
	f.note("These bytes look like %s text; if they are, %s.", look, advice)
	return nil
}

func damageError(name string, s inspect.Summary) error {
	if s.Damaged == 0 {
		return nil
	}
	d := s.Damage[0]
	place := fmt.Sprintf("offset %d", d.Offset)
	if d.Decompressed {
		place += fmt.Sprintf(" of decompressed message %d", d.Record)
	}
	err := fmt.Errorf("%s, %s: %s", name, place, d.Cause)
	if d.Limit {
		return badInput(err)
	}
	return failure(err)
}

// A stopWriter calls stop when a write fails, since nothing more can be shown.
type stopWriter struct {
	io.Writer
	stop func()
}

func (w stopWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if err != nil {
		w.stop()
	}
	return n, err
}
