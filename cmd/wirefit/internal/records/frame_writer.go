package records

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/snappy"
)

// A FrameWriter writes binary messages in a framing. A message may come in pieces: call
// Begin, then Write for each piece, then End.
//
// Where the output is [Reading.OneMessage], the writer keeps the pieces, without copying
// them, until Close has confirmed that there is no second message. A snappy block is
// written by Close too.
type FrameWriter struct {
	// Confluent is the header of the next message, in a framing that has one.
	Confluent ConfluentHeader

	as       Reading
	layers   layers
	out      *bufio.Writer // keeps its first error
	frames   *bufio.Writer // out, or the way into block
	block    bytes.Buffer
	encoder  io.WriteCloser // of the current message, in a text framing
	header   []byte
	messages int
	held     [][]byte
}

// NewFrameWriter returns a FrameWriter to out, which the caller flushes.
func NewFrameWriter(out *bufio.Writer, as Reading) *FrameWriter {
	w := &FrameWriter{as: as, layers: as.Framing.layers(), out: out, frames: out}
	if w.layers.snappy {
		w.frames = bufio.NewWriter(&w.block)
	}
	return w
}

// Begin starts a message of the given size.
func (w *FrameWriter) Begin(size int) (err error) {
	if w.messages++; w.as.OneMessage() && w.messages > 1 {
		return fmt.Errorf("the %s framing holds one message, and this is a second; several need the delimited one", w.as.Framing)
	}
	if w.header = w.header[:0]; w.layers.confluent {
		w.header = w.Confluent.append(w.header, w.as.Format)
	}
	switch size += len(w.header); {
	case w.layers.snappy && w.block.Len()+size > MaxMessageBytes:
		return errBlockTooLarge
	case w.layers.appendHeader != nil:
		_, err = w.frames.Write(w.layers.appendHeader(w.frames.AvailableBuffer(), size))
	case w.layers.encoder != nil:
		if w.encoder = w.layers.encoder(w.frames); size == 0 {
			_, err = w.frames.WriteString(emptyLine)
		}
	}
	w.Write(w.header)
	return err
}

var errBlockTooLarge = errors.New("the snappy block would be " + overLimit + "; a file named .sz gets snappy's stream format")

// Write adds a piece to the message. End returns any error.
func (w *FrameWriter) Write(piece []byte) {
	switch {
	case w.as.OneMessage():
		w.held = append(w.held, piece)
	case w.encoder != nil:
		_, _ = w.encoder.Write(piece)
	default:
		_, _ = w.frames.Write(piece)
	}
}

// End completes the message.
func (w *FrameWriter) End() (err error) {
	if w.encoder != nil {
		err = w.encoder.Close()
	}
	_, footerErr := w.frames.WriteString(w.layers.footer)
	return cmp.Or(err, footerErr)
}

// Close completes the output.
func (w *FrameWriter) Close() (err error) {
	if w.as.OneMessage() && w.messages == 0 {
		return fmt.Errorf("the %s framing holds one message, and the input has none", w.as.Framing)
	}
	for _, piece := range w.held {
		_, err = w.frames.Write(piece)
	}
	if !w.layers.snappy {
		return err
	}
	if _ = w.frames.Flush(); w.block.Len() > MaxMessageBytes { // a Buffer does not fail
		return errBlockTooLarge
	}
	_, err = w.out.Write(snappy.Encode(nil, w.block.Bytes()))
	return err
}
