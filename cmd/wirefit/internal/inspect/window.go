package inspect

import (
	"io"
	"slices"
)

const (
	readSize = 64 << 10
	rowSize  = 16 // of a hex dump
	behind   = 2 * rowSize
)

// A window is the part of an input that is being read, and a little of what came before.
// It grows with the bytes that arrive, whatever is asked for.
type window struct {
	in    io.Reader
	err   error // why no more can be read
	buf   []byte
	start int64 // the offset of buf
	pos   int
}

func (w *window) rest() []byte  { return w.buf[w.pos:] }
func (w *window) offset() int64 { return w.start + int64(w.pos) }

// need reads until rest has n bytes, and reports whether it has.
func (w *window) need(n int) bool {
	for len(w.rest()) < n && w.err == nil {
		if len(w.buf) == cap(w.buf) {
			done := max(0, w.pos-behind)
			w.buf = w.buf[:copy(w.buf, w.buf[done:])]
			w.buf = slices.Grow(w.buf, max(readSize, min(len(w.buf), n-len(w.buf))))
			w.start, w.pos = w.start+int64(done), w.pos-done
		}
		var got int
		got, w.err = w.in.Read(w.buf[len(w.buf):cap(w.buf)])
		w.buf = w.buf[:len(w.buf)+got]
	}
	return len(w.rest()) >= n
}

func (w *window) failure() error {
	if w.err == io.EOF { //nolint:errorlint // a wrapped one is a decompressor's complaint
		return nil
	}
	return w.err
}

// around returns the row of a hex dump that holds offset, and one to each side, as far as
// data, which begins at start, has them.
func around(data []byte, start, offset int64) (rows []byte, from int64) {
	row := offset - offset%rowSize
	end := start + int64(len(data))
	from = min(max(start, row-rowSize), end)
	return slices.Clone(data[from-start : max(from, min(end, row+2*rowSize))-start]), from
}
