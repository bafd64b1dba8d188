package convert

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// A WriteError is a failure of the output, not of the input.
type WriteError struct{ Err error }

func (e *WriteError) Error() string { return e.Err.Error() }
func (e *WriteError) Unwrap() error { return e.Err }

// A writer frames converted records.
type writer struct {
	out     *bufio.Writer // keeps its first error
	options Options
	records int
	scratch []byte // for the conversion to reuse
	single  []byte // the one message, held back until it is known to be the only one
}

func newWriter(out io.Writer, o Options) *writer {
	return &writer{out: bufio.NewWriterSize(out, readBytes), options: o}
}

func (w *writer) isSingle() bool { return w.options.To == Proto && w.options.ToFraming == Single }

// begin starts a record. Its size counts only for Protobuf, which comes in one piece.
func (w *writer) begin(size int) error {
	before := w.out.AvailableBuffer()
	switch {
	case w.isSingle() && w.records > 0:
		return errors.New("the single framing holds one message, and this is a second; several need the delimited one")
	case w.options.To == Proto && !w.isSingle():
		before = binary.AppendUvarint(before, uint64(size))
	case !w.options.Array:
	case w.records == 0:
		before = append(before, "[\n"...)
	default:
		before = append(before, ",\n"...)
	}
	w.records++
	_, err := w.out.Write(before)
	return err
}

// write writes a piece of the record. Its error shows in end.
func (w *writer) write(piece []byte) {
	if w.options.Terminal {
		piece = jsonwalk.Visible(piece)
	}
	_, _ = w.out.Write(piece)
}

// end writes the last piece, which lies in scratch.
func (w *writer) end(piece []byte) error {
	if w.isSingle() {
		w.single, w.scratch = piece, nil
		return nil
	}
	w.write(piece)
	after := ""
	if w.options.To == JSON && !w.options.Array {
		after = "\n"
	}
	_, err := w.out.WriteString(after)
	return err
}

// finish ends the output. After a failure it is not called, so that an array stays
// open and no reader takes it for whole.
func (w *writer) finish() (err error) {
	switch {
	case w.isSingle() && w.records == 0:
		return errors.New("the single framing holds one message, and the input has none")
	case w.isSingle():
		_, err = w.out.Write(w.single)
	case w.options.Array && w.records == 0:
		_, err = w.out.WriteString("[]\n")
	case w.options.Array:
		_, err = w.out.WriteString("\n]\n")
	}
	return err
}

func (w *writer) flush() error {
	if err := w.out.Flush(); err != nil {
		return &WriteError{err}
	}
	return nil
}
