package records

import (
	"fmt"
	"math"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Frame is one binary message with its framing. It is valid until the next is read.
type Frame struct {
	Number int   // from 1
	Offset int64 // in the input, after any decompression of the file

	Raw      []byte // the frame as the input has it; nil if damage hides where its message is
	Overhead int    // bytes of Raw that only the framing needs
	Length   uint64 // of the message, as far as the input declares it
	Message  []byte
	// MessageOffset is where Message starts in the input or, if Decoded, in the decoded frame.
	MessageOffset int64
	Confluent     *ConfluentHeader // nil in other framings

	Framed      bool   // the framing says where the message ends
	Cut         bool   // the input ends within the frame
	Trailers    bool   // Message is the text that ends a gRPC-Web or Connect stream
	Blank       bool   // the frame is a line of text with nothing on it
	Decoded     bool   // Message is no part of Raw, which is compressed or text
	Compressed  bool   // the frame is marked as compressed
	Compression string // the method by which Message was decompressed, if it was
	Unreadable  bool   // no message could be got from the frame, and Message is what stands for it
}

// Bounded reports whether the framing says where the message ends, and the input reaches that far.
func (f *Frame) Bounded() bool { return f.Framed && !f.Cut }

// HasMessage reports whether Message is all or part of a message.
func (f *Frame) HasMessage() bool { return f.Raw != nil && !f.Trailers && !f.Blank && !f.Unreadable }

// A FrameError is damage in a frame, or a frame past a limit.
type FrameError struct {
	Offset    int64
	Cause     string
	Cut       bool // more bytes at the end of the input could repair it
	Limit     bool
	Skippable bool // the next frame can still be found
}

func (e *FrameError) Error() string {
	if e.Cut {
		return e.Cause + "; the input looks cut off"
	}
	return e.Cause
}

var overLimit = fmt.Sprintf("larger than the limit of %d MiB", MaxMessageBytes>>20)

func (f *Frame) damaged(format string, args ...any) *FrameError {
	return &FrameError{Offset: f.Offset, Cause: fmt.Sprintf(format, args...)}
}

// unreadable is damage that leaves the next frame to be found.
func (f *Frame) unreadable(format string, args ...any) *FrameError {
	f.Unreadable = true
	return &FrameError{Offset: f.Offset, Cause: fmt.Sprintf(format, args...), Skippable: true}
}

func (f *Frame) cutOff(format string, args ...any) *FrameError {
	f.Cut = true
	return &FrameError{Offset: f.Offset, Cause: fmt.Sprintf(format, args...), Cut: true}
}

func (f *Frame) tooLarge() *FrameError {
	return &FrameError{Offset: f.Offset, Cause: "the message is " + overLimit, Limit: true}
}

// take consumes size bytes as the frame, of which the first are its header.
func (f *Frame) take(w *window, headerSize, size int) {
	f.Raw = w.consume(size)
	f.Message, f.MessageOffset = f.Raw[headerSize:], f.Offset+int64(headerSize)
	f.Overhead, f.Framed = headerSize, headerSize > 0
}

// readPayload completes a frame whose header, still in the window, declares a length.
func readPayload(w *window, f *Frame, headerSize int, length uint64) *FrameError {
	f.Length = length
	size := headerSize + int(min(length, MaxMessageBytes+1))
	switch {
	case length > MaxMessageBytes && !w.salvage:
		return &FrameError{Offset: f.Offset, Cause: "the length of the message is damaged, or " + overLimit, Limit: true}
	case !w.need(size):
		f.take(w, headerSize, len(w.bytes()))
		return f.cutOff("the message claims %s, and the input ends after %d", ByteCount(length), len(f.Message))
	case length > MaxMessageBytes:
		return f.tooLarge()
	}
	f.take(w, headerSize, size)
	return nil
}

// ByteCount returns a phrase such as "2,000 bytes".
func ByteCount[N int | int64 | uint64](n N) string {
	if uint64(n) > math.MaxInt32 { // a damaged length, which an int may not hold
		return fmt.Sprint(n, " bytes")
	}
	return text.Count(int(n), "byte")
}
