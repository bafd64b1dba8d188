package inspect

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/bytetext"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

func (o Options) isText() bool { return o.Hex || o.Base64 }

// expand replaces each folder with the files in it that may hold the bytes.
func (o Options) expand() (inputs, notes []string, err error) {
	switch {
	case o.isText():
		inputs, notes, err = files.Filter{Name: "text", Extensions: []string{".txt", ".hex", ".b64", ".base64"}}.Expand(o.Inputs)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; to give the text itself, pipe it in with echo", err)
		}
		return inputs, notes, err
	case o.Given.Format != "":
		return records.FilesOf(o.Given.Format).Expand(o.Inputs)
	}
	return records.FilesOf(records.Proto, records.Msgpack).Expand(o.Inputs)
}

// decode returns the bytes that in spells, which may be compressed too.
func (o Options) decode(ctx context.Context, in *files.Input, about *view.Options) (*files.Input, error) {
	text, err := bytetext.Read(in)
	var data []byte
	form := "base64"
	switch {
	case err != nil:
		return nil, err
	case o.Hex:
		data, form, err = bytetext.Hex(text)
	default:
		data, err = bytetext.Base64(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Name, err)
	}
	about.Note("Read as %s; offsets count the decoded bytes.", form)
	return files.Open(ctx, files.StandardStream, bytes.NewReader(data))
}

// describe notes how the input is read, or says why showing it would mislead.
func (o Options) describe(source *Source, in *files.Input, about *view.Options) error {
	head := source.Head
	switch {
	case len(head) == 0 && source.Err() != nil:
		return source.Err()
	case len(head) == 0 && o.Given.Format == "" && o.Schema == nil:
		return fmt.Errorf("%s is empty; if it is a Protobuf message with no field set, give --from proto", about.Input)
	case len(head) == 0:
	case in.Compression() != "":
		about.Note("Compressed with %s; offsets count the decompressed bytes.", in.Compression())
	case in.CompressionWarning() != "":
		about.Note("%s", in.CompressionWarning())
	}
	about.Guess = source.Guess
	if o.Given.Framing != "" { // the user has settled it
		about.Suspicion = ""
	}

	kind := bytetext.Resembles(head)
	if kind == "" {
		return nil
	}
	advice := "add --" + string(kind)
	switch {
	case kind == bytetext.JSONText:
		advice = "inspect reads Protobuf and MessagePack"
	case o.isText():
		advice = "it may have been encoded twice"
	}
	// A string in field 1 can make a whole message of text: its tag is a line break.
	byChance := head[0] == '\n' && source.Intact && source.Format == records.Proto
	if o.Given.Format == "" && !o.isText() && !byChance {
		return fmt.Errorf("%s looks like %s text; %s, or give --from to read the bytes as they are", about.Input, kind, advice)
	}
	about.Note("These bytes look like %s text; if they are, %s.", kind, advice)
	return nil
}
