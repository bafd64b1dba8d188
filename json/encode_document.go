package json

import (
	"io"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A document is what becomes of the compact text that the plans write, in the calls of json/v2
// that add white space to it or stream it. Between calls all but the outline is zero.
type document struct {
	outline jsonwire.Outline // it catches up with the text only when that is needed

	spaced bool
	layout jsonwire.Layout
	final  []byte // the text up to outline.End with that layout, from sent on

	streams bool
	writer  io.Writer // nil in a trial
	flushed int       // bytes that have left the front of Out; only differences count
	kept    int       // bytes that the last flush left there
	sent    int64     // bytes that the writer has taken
}

const (
	// streamPiece is how much text waits for the writer. A buffer with that and another run
	// of the kernel stays in the processor's second cache.
	streamPiece = 24 << 10

	// maxTrial is the most that is written in the hope that the call will not start over.
	maxTrial = 1 << 20

	// largeMap is the number of entries beyond which a stream does not copy them all at once.
	largeMap = 4096
)

// isFull reports whether the loops are to call flush.
func (e *encoder) isFull(n int) bool { return n >= streamPiece && e.streams }

// isTrial reports whether the call starts over in the standard library if it fails.
func (e *encoder) isTrial() bool { return e.streams && e.writer == nil }

func (e *encoder) isLargeStream(entries int) bool { return entries > largeMap && e.streams }

// settle brings the outline up to the last complete value in the first n bytes, and returns
// the offset in the output at which that ends.
func (e *encoder) settle(n int) (offset int64) {
	if !e.outlined {
		e.outline.Reset()
		e.outlined = true
	}
	text, start := mem.String(e.Out.B[:n]), e.outline.End
	if e.outline.Advance(text); !e.spaced {
		return e.sent + int64(e.outline.End)
	}
	e.final = e.layout.Append(e.final, text[start:e.outline.End])
	return e.sent + int64(len(e.final))
}

// flush gives the writer all up to the last complete value, and returns the length of the rest.
func (e *encoder) flush(n int) int {
	if e.isTrial() {
		if n > maxTrial {
			return failed
		}
		return n
	}
	if n < 2*e.kept { // deep in a value, little may be complete
		return n
	}
	offset := e.settle(n)
	end := e.outline.End
	piece := e.Out.B[:end]
	if e.spaced {
		piece, e.final = e.final, e.final[:0]
	}
	if e.kept = n - end; end == 0 {
		return n
	}
	if _, err := e.writer.Write(piece); err != nil {
		return e.fail(writeError(err))
	}
	e.outline.Drop(mem.String(e.Out.B[:n]))
	e.sent, e.flushed = offset, e.flushed+end
	return copy(e.Out.B, e.Out.B[end:n])
}
