package convert

import (
	"bufio"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A WriteError is a failure of the output, not of the input.
type WriteError struct{ Err error }

func (e *WriteError) Error() string { return e.Err.Error() }
func (e *WriteError) Unwrap() error { return e.Err }

const outputBufferBytes = 128 << 10

// A recordWriter separates the records of the output. A record may come in pieces.
type recordWriter interface {
	Begin(size int) error
	Write(piece []byte) // End returns any error
	End() error
	// Close is not called after a failure, so that an array stays open and no reader takes
	// it for complete.
	Close() error
}

// A writer writes and counts converted records.
type writer struct {
	recordWriter
	out        *bufio.Writer // keeps its first error
	records    int
	scratch    []byte                   // for the conversion to reuse
	confluent  *records.ConfluentHeader // of the next record; nil if the output has none
	oneMessage bool                     // the recordWriter keeps the pieces that it is given
}

func newWriter(out io.Writer, o Options, terminal bool) *writer {
	w := &writer{out: bufio.NewWriterSize(out, outputBufferBytes), oneMessage: o.target().OneMessage()}
	if o.To == records.JSON {
		w.recordWriter = &jsonWriter{out: w.out, array: o.Array, terminal: terminal}
	} else {
		frames := records.NewFrameWriter(w.out, o.target())
		if w.recordWriter = frames; o.target().Framing.HasConfluent() {
			w.confluent = &frames.Confluent
		}
	}
	return w
}

// end writes the last piece of a record, which lies in scratch.
func (w *writer) end(piece []byte) error {
	w.Write(piece)
	if w.records++; w.oneMessage {
		w.scratch = nil
	}
	return w.End()
}

func (w *writer) flush() error {
	if err := w.out.Flush(); err != nil {
		return &WriteError{err}
	}
	return nil
}

// A jsonWriter writes one record to a line, or one array of them all.
type jsonWriter struct {
	out      *bufio.Writer
	array    bool
	terminal bool // escape whatever a terminal would obey or hide
	started  bool
}

func (w *jsonWriter) Begin(int) (err error) {
	switch {
	case w.array && w.started:
		_, err = w.out.WriteString(",\n")
	case w.array:
		_, err = w.out.WriteString("[\n")
	}
	w.started = true
	return err
}

func (w *jsonWriter) Write(piece []byte) {
	if w.terminal {
		piece = text.VisibleJSON(piece)
	}
	_, _ = w.out.Write(piece)
}

func (w *jsonWriter) End() error {
	after := "\n"
	if w.array {
		after = ""
	}
	_, err := w.out.WriteString(after)
	return err
}

func (w *jsonWriter) Close() (err error) {
	switch {
	case w.array && w.started:
		_, err = w.out.WriteString("\n]\n")
	case w.array:
		_, err = w.out.WriteString("[]\n")
	}
	return err
}
