package records

import (
	"bufio"
	"errors"
)

// A FrameWriter writes binary messages in a framing. A message may come in pieces: call
// Begin, then Write for each piece, then End.
//
// Where the output is [Reading.OneMessage], the writer keeps the pieces, without copying
// them, until Close has confirmed that there is no second message.
type FrameWriter struct {
	out        *bufio.Writer // keeps its first error
	spec       *framingSpec
	oneMessage bool
	messages   int
	held       [][]byte
}

// NewFrameWriter returns a FrameWriter to out, which the caller flushes.
func NewFrameWriter(out *bufio.Writer, as Reading) *FrameWriter {
	return &FrameWriter{out: out, spec: as.Framing.spec(), oneMessage: as.OneMessage()}
}

// Begin starts a message of the given size.
func (w *FrameWriter) Begin(size int) (err error) {
	if w.messages++; w.oneMessage && w.messages > 1 {
		return errors.New("the single framing holds one message, and this is a second; several need the delimited one")
	}
	if w.spec.appendHeader != nil {
		_, err = w.out.Write(w.spec.appendHeader(w.out.AvailableBuffer(), size))
	}
	return err
}

// Write adds a piece to the message. End returns any error.
func (w *FrameWriter) Write(piece []byte) {
	if w.oneMessage {
		w.held = append(w.held, piece)
	} else {
		_, _ = w.out.Write(piece)
	}
}

// End completes the message.
func (w *FrameWriter) End() error {
	_, err := w.out.WriteString(w.spec.footer)
	return err
}

// Close completes the output.
func (w *FrameWriter) Close() (err error) {
	if w.oneMessage && w.messages == 0 {
		return errors.New("the single framing holds one message, and the input has none")
	}
	for _, piece := range w.held {
		_, err = w.out.Write(piece)
	}
	return err
}
