// Package stream is what the codecs' Encoders and Decoders share: a window on the
// input, the limit on a message, and errors that end a stream. A codec adds only
// how its messages are delimited.
package stream

import (
	"cmp"
	"io"

	"github.com/wirefit/wirefit/ownership"
)

// MaxSize returns the limit on one message from a stream, given that of a Config.
func MaxSize(configured int) int { return cmp.Or(configured, 4<<20) }

// Ownership returns the mode in which to decode from a [Window], whose memory is used again.
func Ownership(configured ownership.Mode) ownership.Mode {
	if configured == ownership.Aliased {
		return ownership.Shared
	}
	return configured
}

// A Writer writes messages, and keeps the error of a write that fails.
type Writer struct {
	To  io.Writer
	Err error // once this is set, an Encoder returns it and encodes nothing more
}

// Write writes one message in one call.
func (w *Writer) Write(message []byte) error {
	_, w.Err = w.To.Write(message)
	return w.Err
}

// A Reader reads one delimited message at a time.
type Reader struct {
	Window
	failure error
}

// Next passes the next message and its offset in the stream to decode. Frame must fill
// the window until it holds that message, and return where in Unread that is. An error
// of frame ends the stream, and every later call returns it. One of decode does not.
func (r *Reader) Next(frame func() (start, end int, err error), decode func(message string, offset int64) error) error {
	if r.failure != nil {
		return r.failure
	}
	start, end, err := frame()
	if err != nil {
		r.failure = err
		return err
	}
	message, offset := r.Unread[start:end], r.Offset+int64(start)
	r.Consume(end)
	err = decode(message, offset)
	r.Release()
	return err
}

// FillError returns the error for a Fill that failed: the reader's own, io.EOF between
// messages, or the codec's syntax error within one.
func (r *Reader) FillError(syntaxError func(offset int64, cause error) error) error {
	if r.Err != io.EOF || r.Unread == "" { //nolint:errorlint // a Reader returns it unwrapped
		return r.Err
	}
	return syntaxError(r.Offset+int64(len(r.Unread)), io.ErrUnexpectedEOF)
}

// ReadAll passes all that r holds to decode, as one message. Past [MaxSize] it stops and
// returns the codec's size error. Decode reports whether user code has seen the
// message's memory, which is then not used again.
func ReadAll(r io.Reader, maxSize int, sizeError func(limit int) error, decode func(message string) (exposed bool, err error)) (err error) {
	in := Window{Reader: r, MaxSize: MaxSize(maxSize)}
	for more := true; more; {
		more = in.Fill()
	}
	switch {
	case len(in.Unread) > in.MaxSize:
		err = sizeError(in.MaxSize)
	case in.Err != io.EOF: //nolint:errorlint // a Reader returns it unwrapped
		err = in.Err
	default:
		in.owned, err = decode(in.Unread)
	}
	in.Consume(len(in.Unread))
	in.Release()
	return err
}
