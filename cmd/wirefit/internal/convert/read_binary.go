package convert

import (
	"errors"
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// A splitter returns the next record of a window, or io.EOF after the last.
type splitter func() ([]byte, error)

func (j *Job) readBinary(in *records.Input) error {
	w := &window{in: in}
	w.need(1)
	if format := in.FalseStart(); format != "" {
		j.options.Notice(fmt.Sprintf("%s starts like %s but does not decompress, so it is read as it is.", in.Name, format))
	}
	start := j.msgpackSplitter
	if j.options.From == Proto {
		start = j.protoSplitter
	}
	next, err := start(w, in)
	if err != nil {
		return w.cause(fmt.Errorf("%s: %w", in.Name, err))
	}
	for at := (place{file: in.Name, number: 1}); ; at.number++ {
		at.offset = w.offset
		record, err := next()
		switch {
		case errors.Is(err, io.EOF):
			return w.cause(nil)
		case errors.Is(err, io.ErrUnexpectedEOF) && w.cause(nil) == nil && j.options.SkipBad:
			// No later record can be told from the rest of this one.
			j.skip(1, fmt.Errorf("%w, and left out the last %s", at.explain(err), records.Count(len(w.bytes()), "byte")))
			return nil
		case err != nil:
			return w.cause(at.explain(err))
		}
		if err := j.put(record, at); err != nil {
			return err
		}
	}
}

var errTooLarge = fmt.Errorf("past the limit of %d MiB for one record", records.MaxMessageBytes>>20)

// A cutOff is a record that the input ends in.
type cutOff string

func (c cutOff) Error() string { return string(c) + "; the input looks cut off" }
func (c cutOff) Unwrap() error { return io.ErrUnexpectedEOF }
