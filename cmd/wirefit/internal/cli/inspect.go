package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/convert"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/bytetext"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protoinput"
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
  wirefit inspect --sizes orders.msgpack.gz`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			paths, err := f.check(expandPatterns(paths), env.Stdin)
			if err != nil {
				return err
			}
			_, err = interruptible(cmd.Context(), func() (*struct{}, error) { return nil, f.run(cmd.Context(), env, paths) })
			return err
		},
	}
	flags := cmd.Flags()
	oneOf("format", inspect.Proto, inspect.MessagePack).flag(cmd, &f.given.Format, "from", "`format` of the input: proto or msgpack (default: guessed)")
	oneOf("framing", inspect.Single, inspect.Delimited, inspect.GRPC).flag(cmd, &f.given.Framing, "framing",
		"the `framing` of messages: single for none, delimited by varint lengths, or grpc (default: guessed)")
	flags.BoolVar(&f.hex, "hex", false, "the input is hex text, or a dump from xxd or hexdump -C")
	flags.BoolVar(&f.base64, "base64", false, "the input is base64 text")
	registerJSON(cmd, &f.view.JSON)
	flags.BoolVar(&f.view.Sizes, "sizes", false, "show which fields take the bytes, summed over all messages")
	flags.BoolVar(&f.view.Full, "full", false, "show long values whole, every other reading, and every path of --sizes")
	f.register(cmd)
	return cmd
}

// check returns the paths to read.
func (f *inspectFlags) check(paths []string, stdin io.Reader) (_ []string, err error) {
	if f.hex && f.base64 {
		return nil, errors.New("give only one of --hex and --base64")
	}
	if len(paths) == 0 && (f.hex || f.base64) { // text can be pasted into a terminal
		paths = []string{standardStream}
	}
	paths, err = orStdin(paths, stdin)
	return paths, cmp.Or(f.protoFlags.check(), err, checkStdin(append([]string{f.protoFile}, paths...)...))
}

// expand replaces each folder with the files in it that may hold the bytes.
func (f *inspectFlags) expand(paths []string) (files, notes []string, err error) {
	if f.hex || f.base64 {
		files, notes, err = records.Format{Name: "text", NoJSON: true, Extensions: []string{".txt", ".hex", ".b64", ".base64"}}.Expand(paths)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; to give the text itself, pipe it in with echo", err)
		}
		return files, notes, err
	}
	if f.given.Format != "" {
		return convert.Format(f.given.Format).Expand(paths)
	}
	extensions := slices.Compact(slices.Sorted(slices.Values(slices.Concat(protoinput.BinaryExtensions, convert.MsgpackExtensions))))
	return records.Format{Name: "Protobuf or MessagePack", NoJSON: true, Extensions: extensions}.Expand(paths)
}

func (f *inspectFlags) openSchema(ctx context.Context, stdin io.Reader) (*tree.Schema, error) {
	if f.protoFile == "" {
		return nil, nil
	}
	s, err := f.open(ctx, stdin)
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
func (f *inspectFlags) decode(ctx context.Context, in *records.Input) (*records.Input, error) {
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
	return records.Open(ctx, standardStream, bytes.NewReader(data))
}

// accept notes how the input is taken, or tells why showing it would mislead.
func (f *inspectFlags) accept(source *inspect.Source, in *records.Input) error {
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
