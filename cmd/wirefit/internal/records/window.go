package records

import (
	"io"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
)

const (
	windowBytes = 128 << 10 // the usual size of a read
	// historyBytes is how much of the consumed input stays in a window, for a hex dump.
	historyBytes = 32
)

// A window holds the unconsumed part of a binary input. It grows with the bytes that
// arrive, never with a length that the input declares.
type window struct {
	in     io.Reader
	buf    []byte
	start  int   // the index in buf of the first unconsumed byte
	offset int64 // the position in the input of the same byte
	err    error // why no more can be read; io.EOF at a clean end

	// salvage makes a framing read on after a length past the limit, to return what is there.
	salvage bool
	stack   []uint64 // reused by each valueScanner
}

func (w *window) bytes() []byte { return w.buf[w.start:] }

// consume returns the next n bytes, which are valid until the next call of fill.
func (w *window) consume(n int) []byte {
	w.start, w.offset = w.start+n, w.offset+int64(n)
	return w.buf[w.start-n : w.start]
}

// fill reads once more, and reports whether anything arrived.
func (w *window) fill() bool {
	if w.err == nil && cap(w.buf)-len(w.buf) < windowBytes/2 {
		drop := max(0, w.start-historyBytes)
		w.buf, w.start = w.buf[:copy(w.buf, w.buf[drop:])], w.start-drop
		w.buf = slices.Grow(w.buf, max(windowBytes, len(w.buf)))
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

// failure returns the error that ended the input, unless that is its clean end.
func (w *window) failure() error {
	if w.err == io.EOF { //nolint:errorlint // a wrapped one is a decompressor's error
		return nil
	}
	return w.err
}

// Read consumes the bytes without regard to framing.
func (w *window) Read(p []byte) (int, error) {
	if !w.need(1) {
		return 0, w.err
	}
	return copy(p, w.consume(min(len(p), len(w.bytes())))), nil
}

// decodeUTF16 makes the window hold UTF-8 if the input starts with UTF-16's byte-order mark.
func (w *window) decodeUTF16() {
	if w.need(2) && hasUTF16Mark(w.bytes()) {
		raw := *w
		*w = window{in: files.UTF8(&raw)}
	}
}

// A peeker reads the bytes of a window without consuming them.
type peeker struct {
	window *window
	pos    int
}

func (p *peeker) Read(b []byte) (int, error) {
	if !p.window.need(p.pos + 1) {
		return 0, p.window.err
	}
	n := copy(b, p.window.bytes()[p.pos:])
	p.pos += n
	return n, nil
}
