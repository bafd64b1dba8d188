package records

import "io"

// A FrameReader streams the binary messages of one input. It holds one at a time, and waits
// for no byte beyond it.
type FrameReader struct {
	reading Reading
	spec    *framingSpec
	window  window
	frame   Frame
	done    bool
}

// NewFrameReader returns a FrameReader of in. If given leaves the format or the framing
// empty, call [FrameReader.Guess] before reading.
func NewFrameReader(in io.Reader, given Reading) *FrameReader {
	return &FrameReader{reading: given, window: window{in: in}}
}

// Next returns the next frame that holds a message, or io.EOF after the last. Damage gives a
// [*FrameError] and a frame that says where it is; unless the error is Skippable, no frame
// follows. A length past the limit is refused at once. A MessagePack message is exactly one
// well-formed value, while Protobuf is not checked.
func (r *FrameReader) Next() (*Frame, error) {
	for {
		f, damage := r.next(false)
		if damage == nil && f != nil && f.HasMessage() && f.HeaderSize > 0 && r.reading.Format == Msgpack {
			damage = checkValue(f)
		}
		switch {
		case r.Err() != nil && (f == nil || f.Cut || r.reading.OneMessage()):
			return nil, r.Err()
		case f == nil:
			return nil, io.EOF
		case damage != nil:
			return f, damage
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
	// An empty input is an empty message only where the input is one message by definition.
	if r.done || !r.window.need(1) && !r.reading.OneMessage() {
		return nil, nil
	}
	if r.spec == nil {
		r.spec = r.reading.Framing.spec()
	}
	r.window.salvage = salvage
	r.frame = Frame{Number: r.frame.Number + 1, Offset: r.window.offset}
	damage := r.spec.read(&r.window, r.reading.Format, &r.frame)
	r.done = damage != nil && !damage.Skippable || r.reading.OneMessage()
	return &r.frame, damage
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
