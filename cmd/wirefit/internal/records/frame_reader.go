package records

import (
	"cmp"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/files"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A FrameReader streams the binary messages of one input. It holds one at a time. It waits for
// no byte beyond it, unless only what follows shows where a Protobuf message ends.
type FrameReader struct {
	// Type helps to find where Protobuf messages end. It may be nil.
	Type *protocheck.Type
	// Named is the format that the name of the input suggests, which a guess prefers. It may be empty.
	Named Format

	reading  Reading
	layers   layers // set by the first read
	window   window
	headOnly bool // the window ends before the input does
	frame    Frame
	done     bool
	blanks   int

	// guessFlag sets the framing. It is empty unless a checked guess has chosen that.
	guessFlag string
	// Whether the first MessagePack value was a small integer, and any a string or a container.
	startsSmall, sawNonScalar bool
	sawBlank                  bool // a line of Protobuf as text had nothing on it

	// These are reused for each frame.
	header   ConfluentHeader
	decoded  []byte
	splitter splitter
}

// NewFrameReader returns a FrameReader of in. If given leaves the format or the framing
// empty, call [FrameReader.Guess] before reading.
func NewFrameReader(in io.Reader, given Reading) *FrameReader {
	return &FrameReader{reading: given, window: window{in: in}}
}

// newHeadReader returns a FrameReader of the start of an input, which is all of it if complete.
func newHeadReader(head []byte, complete bool, r Reading, typ *protocheck.Type) *FrameReader {
	return &FrameReader{Type: typ, reading: r, layers: r.Framing.layers(), window: window{buf: head, err: io.EOF}, headOnly: !complete}
}

// Next returns the next frame that holds a message, or io.EOF after the last. Damage gives a
// [*FrameError] and a frame that says where it is; unless the error is Skippable, no frame
// follows. A length past the limit is refused at once. A MessagePack message is exactly one
// well-formed value, while Protobuf is not checked.
func (r *FrameReader) Next() (*Frame, error) {
	for {
		f, damage := r.next(false)
		if damage == nil && f != nil && f.HasMessage() && f.Framed && r.reading.Format == Msgpack {
			damage = checkValue(f)
		}
		if damage == nil && f != nil && r.guessFlag != "" {
			damage = r.checkGuess(f)
			r.done = r.done || damage != nil
		}
		switch {
		case r.Err() != nil && (f == nil || f.Cut || r.looksAhead()):
			return nil, r.Err()
		case f == nil:
			return nil, io.EOF
		case damage != nil:
			return f, damage
		case f.Blank:
			r.blanks++
		case !f.Trailers:
			return f, nil
		}
	}
}

// Salvage is Next for a caller that shows damaged input. It returns every frame, trailers
// included, with as much of it as the input has, and nil after the last. A read error ends
// the input like its real end; see [FrameReader.Err].
func (r *FrameReader) Salvage() (*Frame, *FrameError) { return r.next(true) }

func (r *FrameReader) next(salvage bool) (*Frame, *FrameError) {
	if r.layers.framingSpec == nil && !r.done {
		r.start()
	}
	// An empty input is an empty message only where the input is one message by definition.
	if r.done || !r.window.need(1) && !r.reading.OneMessage() {
		return nil, nil
	}
	r.window.salvage = salvage
	r.frame = Frame{Number: r.frame.Number + 1, Offset: r.window.offset}
	damage := r.layers.read(r, &r.frame)
	if r.layers.confluent && r.frame.HasMessage() {
		damage = cmp.Or(damage, r.splitConfluentHeader(&r.frame))
	}
	r.done = damage != nil && !damage.Skippable || r.reading.OneMessage()
	return &r.frame, damage
}

// looksAhead reports whether the end of a message is found by what follows it, or by the lack of that.
func (r *FrameReader) looksAhead() bool {
	return r.reading.Format == Proto && (r.layers.name == Single || r.layers.name == Newline)
}

// start prepares the window for the framing.
func (r *FrameReader) start() {
	switch r.layers = r.reading.Framing.layers(); {
	case r.layers.snappy && r.window.need(1):
		block, err := peekBlock(&r.window)
		if in, ok := r.window.in.(*files.Input); ok && err != nil {
			err = files.ReadError(in.Name, err)
		}
		r.window, r.done = window{buf: block, err: cmp.Or(err, io.EOF)}, err != nil
	case r.layers.encoder != nil:
		r.window.decodeUTF16()
	}
}

// BlankLinesNote returns a sentence for the user if Next has left out blank lines that may have
// been empty messages. Else it is empty.
func (r *FrameReader) BlankLinesNote(input string) string {
	if r.blanks == 0 || r.reading.Format != Proto {
		return ""
	}
	return fmt.Sprintf("Left out %s of %s; an empty message is written as %s.", text.Count(r.blanks, "blank line"), text.FileName(input), emptyLine)
}

// Wait blocks until the input has a byte to read, or has ended, and reports whether it has one.
func (r *FrameReader) Wait() bool { return r.window.need(1) }

// Err returns the error that ended the input early, if any has.
func (r *FrameReader) Err() error { return r.window.failure() }

// Offset returns how many bytes of the input have been consumed.
func (r *FrameReader) Offset() int64 { return r.window.offset }

// Buffered returns the bytes that are in memory, and their offset in the input. They include
// the latest frame and a few bytes before it.
func (r *FrameReader) Buffered() (data []byte, offset int64) {
	return r.window.buf, r.window.offset - int64(r.window.start)
}

// Rest consumes and returns the bytes in memory that belong to no frame.
func (r *FrameReader) Rest() []byte {
	return r.window.consume(len(r.window.bytes()))
}
