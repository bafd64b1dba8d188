package records

import (
	"errors"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
)

// Single adds nothing to the messages. Protobuf does not mark where a message ends, so the
// whole input is one. MessagePack does, so the input is any number of values back to back.
const Single Framing = "single"

var singleSpec = framingSpec{
	name:   Single,
	help:   "one Protobuf message, or MessagePack values back to back",
	phrase: "without framing",
	unit:   "message",

	read: readSingle,
}

func readSingle(r *FrameReader, f *Frame) *FrameError {
	w := &r.window
	start, err := r.skipConfluentHeader(f)
	switch {
	case err != nil:
		return err
	case r.reading.Format == Msgpack:
		return readValue(w, f, start)
	case r.layers.confluent:
		return readUntilHeader(w, f, start)
	case w.need(MaxMessageBytes + 1):
		return f.tooLarge()
	}
	f.take(w, 0, len(w.bytes()))
	return nil
}

// readUntilHeader takes the fields from pos up to the next Confluent header. That starts with
// a zero byte, which no tag does.
func readUntilHeader(w *window, f *Frame, pos int) *FrameError {
	for w.need(pos+1) && w.bytes()[pos] != confluentMagic {
		size, err := fieldSize(w, pos)
		if err != nil {
			return takeDamagedFields(w, f, pos, err)
		}
		pos += size
	}
	f.take(w, 0, pos)
	return nil
}

var errFieldTooLarge = errors.New("the field ends past the limit")

// fieldSize returns the size of the Protobuf field at pos, in a message that starts the
// window. It reads more input as needed, and gives io.ErrUnexpectedEOF if there is none.
func fieldSize(w *window, pos int) (int, error) {
	for {
		_, _, size := protowire.ConsumeField(w.bytes()[pos:])
		switch err := protowire.ParseError(size); {
		case size >= 0 && pos+size <= MaxMessageBytes:
			return size, nil
		case size < 0 && !errors.Is(err, io.ErrUnexpectedEOF):
			return 0, err
		case len(w.bytes()) > MaxMessageBytes:
			return 0, errFieldTooLarge
		case !w.fill():
			return 0, err
		}
	}
}

// takeDamagedFields makes a frame of all that is in the window, since the error of fieldSize
// at pos hides where the message ends.
func takeDamagedFields(w *window, f *Frame, pos int, err error) *FrameError {
	if errors.Is(err, errFieldTooLarge) {
		return f.tooLarge()
	}
	f.take(w, 0, len(w.bytes()))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return f.cutOff("the input ends within the field at offset %d", f.Offset+int64(pos))
	}
	return f.damaged("no valid field starts at offset %d", f.Offset+int64(pos))
}
