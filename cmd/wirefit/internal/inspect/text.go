package inspect

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/bytetext"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// textFraming returns the framing of the lines that Hex or Base64 asks for.
func (o Options) textFraming() records.Framing {
	if o.Hex {
		return records.Hex
	}
	return records.Base64
}

// openText reads text that has a message on each line, or else spells one run of bytes. It
// returns what to read, and the framing if the lines settle it.
func (o Options) openText(ctx context.Context, in *files.Input, about *view.Options) (*files.Input, records.Framing, error) {
	text := bufio.NewReaderSize(files.UTF8(in), records.HeadBytes+1)
	head, err := text.Peek(records.HeadBytes + 1)
	complete := errors.Is(err, io.EOF)
	if err != nil && !complete {
		return nil, "", files.ReadError(in.Name, err)
	}
	var data io.Reader = text
	framing, several := o.Given.Framing, bytes.ContainsRune(bytes.TrimSpace(head), '\n')
	if framing == "" && several {
		framing = o.guessLines(head)
	}
	if framing == "" || !framing.IsText() {
		var form string
		if data, form, err = o.join(text, string(head), complete); err != nil {
			return nil, "", fmt.Errorf("%s: %w", in.Name, err)
		}
		about.Note("Read as %s; offsets count the decoded bytes.", form)
		if several && framing == "" && (o.Base64 || bytetext.IsPlainHex(string(head))) {
			about.Note("The lines were joined; --framing %s takes each as a message.", o.textFraming())
		}
	}
	decoded, err := files.Open(ctx, files.StandardStream, data) // the bytes may be compressed too
	return decoded, framing, err
}

// guessLines returns the framing of a text whose lines are messages, and else nothing.
func (o Options) guessLines(head []byte) records.Framing {
	g := Open(bytes.NewReader(head), o.Given, o.Schema).Guess
	if g.Framing.IsText() && g.Framing.Separator() == o.textFraming() && g.Fits() && !g.Doubtful && !g.Wrapped {
		return g.Framing
	}
	return ""
}

// join returns the bytes that all lines of a text spell together. Only a dump or a literal
// is held in memory, or a short text, whose mistakes then come before any output.
func (o Options) join(text io.Reader, head string, complete bool) (_ io.Reader, form string, err error) {
	switch {
	case !complete && o.Base64:
		return bytetext.NewBase64Reader(text), "base64", nil
	case !complete && bytetext.IsPlainHex(head):
		return bytetext.NewHexReader(text), "hex text", nil
	}
	all, err := bytetext.Read(text)
	var data []byte
	switch {
	case err != nil:
	case o.Hex:
		data, form, err = bytetext.Hex(all)
	default:
		form = "base64"
		data, err = bytetext.Base64(all)
	}
	return bytes.NewReader(data), form, err
}
