package inspect

import (
	"cmp"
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
		inputs, notes, err = records.TextFiles.Expand(o.Inputs)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; to give the text itself, pipe it in with echo", err)
		}
		return inputs, notes, err
	case o.Given.Format != "":
		return o.Given.Framing.Files(o.Given.Format).Expand(o.Inputs)
	}
	return o.Given.Framing.Files(records.Proto, records.Msgpack).Expand(o.Inputs)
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
	if source.Framing.IsSnappy() {
		about.Note("Offsets count the bytes of the decompressed block.")
	}
	about.Guess = source.Guess
	if about.Suspicion = cmp.Or(source.Reencoded, source.Foreign, source.Suspicion); o.Given.Framing != "" { // the user has settled it
		about.Suspicion = source.Reencoded
	}
	about.ByHeader = o.Schema != nil && source.Format == records.Proto && source.Framing.HasConfluent()
	if o.Schema != nil && o.Schema.Undecided != nil && !about.ByHeader {
		return o.Schema.Undecided
	}
	if source.Framing.IsText() && (o.Given.Framing != "" || source.Fits() && !source.Wrapped) {
		about.Note("Offsets within a message count its decoded bytes.")
		return nil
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
	if o.Given == (records.Reading{}) && !o.isText() && !byChance {
		return fmt.Errorf("%s looks like %s text; %s, or give --framing single to read the bytes as they are", about.Input, kind, advice)
	}
	about.Note("These bytes look like %s text; if they are, %s.", kind, advice)
	return nil
}
