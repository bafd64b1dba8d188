package records

import (
	"errors"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/msgwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// readValue takes the bytes before start and the MessagePack value there as the frame, and
// waits for no byte beyond it.
func readValue(w *window, f *Frame, start int) *FrameError {
	end, err := scanValue(w, f, start)
	if err == nil || !err.Limit {
		f.take(w, 0, end)
	}
	return err
}

// scanValue returns where the value at start ends in the window, or the bytes at fault do.
func scanValue(w *window, f *Frame, start int) (end int, err *FrameError) {
	s := valueScanner{window: w, frame: f, pos: start, due: 1, open: w.stack[:0]}
	for s.due > 0 && err == nil {
		if s.skipScalars(); s.due > 0 {
			err = s.skipHead()
		}
	}
	if w.stack = s.open; s.pos > MaxMessageBytes {
		err = f.tooLarge()
	}
	return s.pos, err
}

// checkValue returns an error unless the frame's message is exactly one MessagePack value
// within the limits.
func checkValue(f *Frame) *FrameError {
	w := window{buf: f.Message, offset: f.MessageOffset, err: io.EOF}
	err := readValue(&w, new(Frame), 0)
	switch {
	case err != nil && err.Cut:
		err = f.damaged("the message ends before its MessagePack value does")
	case err == nil && len(w.bytes()) > 0:
		err = f.damaged("the message has %s after its MessagePack value", text.Count(len(w.bytes()), "byte"))
	case err == nil:
		return nil
	}
	err.Skippable = true
	return err
}

// A valueScanner finds where a MessagePack value ends.
type valueScanner struct {
	*window
	frame *Frame
	pos   int      // in the window's bytes
	due   uint64   // values that must still come
	open  []uint64 // for each open container, how many values are due after it
}

// scalarSizes has the size of each value that holds no other and whose first byte gives it.
var scalarSizes = func() (sizes [256]uint8) {
	for code := range sizes {
		h, err := msgwalk.ReadHead([]byte{byte(code), 0, 0, 0, 0, 0, 0, 0, 0})
		if err == nil && (h.Kind < msgwalk.Str || h.Kind < msgwalk.Array && h.N > 0) {
			sizes[code] = h.Size + uint8(h.PayloadSize())
		}
	}
	return sizes
}()

// skipScalars is a fast path for short values that are in the window, which most values are.
func (s *valueScanner) skipScalars() {
	b, pos, due := s.bytes(), s.pos, s.due
	for ; due > 0 && pos < len(b); due-- {
		end := pos + int(scalarSizes[b[pos]])
		if end == pos || end > len(b) {
			break
		}
		pos = end
	}
	s.pos, s.due = pos, due
}

// skipHead moves past any head and its payload, and reads more input as needed.
func (s *valueScanner) skipHead() *FrameError {
	h, err := msgwalk.ReadHead(s.bytes()[s.pos:])
	for err != nil {
		if !errors.Is(err, io.ErrUnexpectedEOF) || !s.fill() {
			return s.damage()
		}
		h, err = msgwalk.ReadHead(s.bytes()[s.pos:])
	}
	for len(s.open) > 0 && s.open[len(s.open)-1] >= s.due { // those that have ended
		s.open = s.open[:len(s.open)-1]
	}
	if s.due--; h.Kind >= msgwalk.Array {
		if len(s.open) <= MaxDepth {
			s.open = append(s.open, s.due)
		}
		s.due += h.Values()
	}
	end := uint64(s.pos) + uint64(h.Size) + h.PayloadSize()
	s.frame.Length = end + s.due // each value takes at least a byte
	switch {
	case !s.salvage && s.frame.Length > MaxMessageBytes:
		return s.pastLimit(h, "has a damaged length, or is "+overLimit)
	case !s.salvage && len(s.open) > MaxDepth:
		return s.pastLimit(h, "nests deeper than the limit of "+text.Count(MaxDepth, "level"))
	case !s.need(int(min(end, MaxMessageBytes+1))):
		return s.damage()
	}
	if s.pos = int(min(end, MaxMessageBytes+1)); s.pos > MaxMessageBytes {
		return s.frame.tooLarge()
	}
	return nil
}

func (s *valueScanner) pastLimit(h msgwalk.Head, problem string) *FrameError {
	at := s.offset + int64(s.pos)
	return &FrameError{Offset: at, Cause: fmt.Sprintf("the %s at offset %d %s", h.Format(), at, problem), Limit: true}
}

// damage explains why no value starts at the position, and moves past the bytes at fault.
func (s *valueScanner) damage() *FrameError {
	at := s.offset + int64(s.pos)
	_, _, err := msgwalk.Read(s.bytes()[s.pos:])
	if s.frame.Cut = errors.Is(err, io.ErrUnexpectedEOF); s.frame.Cut {
		s.pos = len(s.bytes())
	} else {
		s.pos++
	}
	return &FrameError{Offset: at, Cause: fmt.Sprintf("at offset %d, %v", at, err), Cut: s.frame.Cut}
}
