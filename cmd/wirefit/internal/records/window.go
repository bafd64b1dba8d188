package convert

import (
	"errors"
	"io"
	"slices"
)

const readBytes = 128 << 10

// A window holds the unconsumed part of a binary input. It grows with what has
// come, never with what a length claims.
type window struct {
	in     io.Reader
	buf    []byte
	start  int   // in buf, of what is unconsumed
	offset int64 // in the input, of the same
	err    error // why no more can be read; io.EOF at a clean end
}

func (w *window) bytes() []byte { return w.buf[w.start:] }

// consume returns the next n bytes, which are valid until the next call of fill.
func (w *window) consume(n int) []byte {
	w.start, w.offset = w.start+n, w.offset+int64(n)
	return w.buf[w.start-n : w.start]
}

// fill reads once more, and reports whether anything came.
func (w *window) fill() bool {
	if cap(w.buf)-len(w.buf) < readBytes/2 {
		w.buf, w.start = w.buf[:copy(w.buf, w.bytes())], 0
		w.buf = slices.Grow(w.buf, max(readBytes, len(w.buf)))
	}
	for w.err == nil {
		var n int
		n, w.err = w.in.Read(w.buf[len(w.buf):cap(w.buf)])
		if w.buf = w.buf[:len(w.buf)+n]; n > 0 {
			return true
		}
	}
	return false
}

// need reads until there are n bytes, and reports whether there are.
func (w *window) need(n int) bool {
	for len(w.bytes()) < n {
		if !w.fill() {
			return false
		}
	}
	return true
}

// cause returns what stopped the reading or, if that was nothing or the end of the input, err.
func (w *window) cause(err error) error {
	if w.err == nil || errors.Is(w.err, io.EOF) {
		return err
	}
	return w.err
}
