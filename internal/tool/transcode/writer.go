package transcode

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/wirefit/wirefit/internal/tool/jsonwalk"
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

func (w *writer) write(record []byte) error {
	before, after := w.out.AvailableBuffer(), ""
	switch {
	case w.isSingle() && w.records > 0:
		return errors.New("the single framing holds one message, and this is a second; several need the delimited one")
	case w.isSingle():
		w.single, record = bytes.Clone(record), nil
	case w.options.To == Proto:
		before = binary.AppendUvarint(before, uint64(len(record)))
	case w.options.To == Msgpack:
	case !w.options.Array:
		after = "\n"
	case w.records == 0:
		before = append(before, "[\n"...)
	default:
		before = append(before, ",\n"...)
	}
	if w.options.Terminal {
		record = jsonwalk.Visible(record)
	}
	w.records++
	_, _ = w.out.Write(before)
	_, _ = w.out.Write(record)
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
