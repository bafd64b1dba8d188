package stream

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

const (
	minRead = 1 << 10

	// A reader that fills the buffer gets a larger one, up to this size.
	maxReadAhead = 64 << 10
)

// ErrTooLarge is the error of a [Window] that has reached its MaxSize.
var ErrTooLarge = errors.New("value too large")

// A Window is the part of a stream that has been read and not yet consumed. While that is
// empty, its buffer is returned to a pool, so a decoder that is made for one message
// allocates none.
type Window struct {
	Reader  io.Reader
	MaxSize int // Fill fails once Unread is longer; zero for no limit

	Unread string // valid until the next Fill or Release
	Offset int64  // of Unread in the stream
	Err    error  // why Fill failed; it tries again once this is cleared

	buffer *[]byte // its length is where Unread ends
	owned  bool
}

var windowBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Consume drops the first n bytes of Unread.
func (w *Window) Consume(n int) {
	w.Unread = w.Unread[n:]
	w.Offset += int64(n)
}

// Fill makes Unread longer, or reports false and leaves the cause in Err. A
// read that brings both data and an error counts as success, with Err set.
func (w *Window) Fill() bool {
	if w.Err == nil && w.MaxSize > 0 && len(w.Unread) > w.MaxSize {
		w.Err = ErrTooLarge
	}
	for w.Err == nil {
		b := w.spare()
		var n int
		n, w.Err = w.Reader.Read(b[len(b):cap(b)])
		b = b[:len(b)+n]
		*w.buffer, w.Unread = b, mem.String(b[len(b)-n-len(w.Unread):])
		if n > 0 {
			return true
		}
	}
	return false
}

// spare returns a buffer that ends with Unread and has capacity after it.
func (w *Window) spare() []byte {
	if w.buffer == nil {
		w.buffer = windowBuffers.Get().(*[]byte)
		*w.buffer = append((*w.buffer)[:0], w.Unread...)
	}
	b, need := *w.buffer, 2*len(w.Unread)+minRead
	switch {
	case cap(b) > mem.MaxBuffer && need < cap(b)/4: // shrink after a huge value
		b = make([]byte, 0, need)
	case len(b) == cap(b) && cap(b) < maxReadAhead:
		b = make([]byte, 0, max(need, 4*cap(b)))
	case w.Unread != "" && cap(b)-len(b) >= minRead/2:
		return b
	case need > cap(b):
		b = make([]byte, 0, need)
	}
	return append(b[:0], w.Unread...)
}

// Own keeps the buffer out of the pool permanently, because user code has seen it.
func (w *Window) Own() { w.owned = true }

// Buffered returns a reader of Unread.
func (w *Window) Buffered() io.Reader {
	w.Own()
	return bytes.NewReader(mem.Bytes(w.Unread))
}

// Release returns the buffer to the pool if it holds at most a line ending, and shrinks
// one that grew for a huge value.
func (w *Window) Release() {
	if w.buffer == nil {
		return
	}
	if size := cap(*w.buffer); size > mem.MaxBuffer && len(w.Unread) < size/8 {
		*w.buffer = mem.Clone(mem.Bytes(w.Unread))
		w.Unread = mem.String(*w.buffer)
	}
	if w.owned {
		return
	}
	for _, rest := range [...]string{"", "\n", "\r\n"} {
		if w.Unread == rest {
			if cap(*w.buffer) <= 2*maxReadAhead {
				windowBuffers.Put(w.buffer)
				w.Unread, w.buffer = rest, nil
			}
			return
		}
	}
}
