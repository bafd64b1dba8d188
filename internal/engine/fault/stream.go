package fault

import (
	"cmp"
	"io"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// StreamEnd returns the error for a window that could not be filled: the
// reader's own, io.EOF between messages, or a SyntaxError within one.
func StreamEnd(format string, in *mem.Window) error {
	if in.Err != io.EOF || in.Unread == "" { //nolint:errorlint // a Reader returns it bare
		return in.Err
	}
	return &SyntaxError{Format: format, Offset: in.Offset + int64(len(in.Unread)), Err: io.ErrUnexpectedEOF}
}

// Drain reads all of a window's stream, which is one message. A MaxSize of zero
// means MaxStreamSize here.
func Drain(format string, in *mem.Window) error {
	in.MaxSize = cmp.Or(in.MaxSize, MaxStreamSize)
	err := in.Drain()
	if err == mem.ErrTooLarge { //nolint:errorlint // the window's own, not one that a reader wrapped
		return &LimitError{Format: format, Limit: "MaxSize", Max: in.MaxSize}
	}
	return err
}
