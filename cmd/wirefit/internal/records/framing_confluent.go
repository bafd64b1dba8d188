package records

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Confluent puts the header of Confluent's schema registry before each message. By itself it
// has nothing else between them; after a plus sign it lies within another framing.
const Confluent Framing = "confluent"

const confluentHelp = "confluent (a schema registry's header; also within another, as in newline+confluent)"

// A ConfluentHeader names the schema of a message. It is a zero byte, the id in four
// big-endian bytes and, for Protobuf, the count of the indexes and each of them as zigzag varints.
type ConfluentHeader struct {
	SchemaID uint32
	// Indexes lead from the top of the .proto file to the message's type, by the order of
	// declaration. MessagePack has none.
	Indexes []int
}

const (
	confluentMagic = 0
	confluentFixed = 5  // bytes before the indexes
	maxIndexes     = 32 // protoc nests no deeper
)

func (h *ConfluentHeader) append(dst []byte, format Format) []byte {
	dst = binary.BigEndian.AppendUint32(append(dst, confluentMagic), h.SchemaID)
	switch {
	case format != Proto:
		return dst
	case len(h.Indexes) == 1 && h.Indexes[0] == 0: // the first message is written as no indexes
		return append(dst, 0)
	}
	dst = binary.AppendVarint(dst, int64(len(h.Indexes)))
	for _, index := range h.Indexes {
		dst = binary.AppendVarint(dst, int64(index))
	}
	return dst
}

var errIndexes = errors.New("the message indexes in Confluent's header are not valid; the schema may be Avro or JSON, which have none")

// parse sets h from the start of b, and returns its size. If b ends first, the error is
// io.ErrUnexpectedEOF.
func (h *ConfluentHeader) parse(b []byte, format Format) (size int, err error) {
	switch {
	case len(b) > 0 && b[0] != confluentMagic:
		return 0, fmt.Errorf("the header of Confluent starts with 0x00, and not with 0x%02x", b[0])
	case len(b) < confluentFixed:
		return 0, io.ErrUnexpectedEOF
	}
	h.SchemaID, h.Indexes, size = binary.BigEndian.Uint32(b[1:]), h.Indexes[:0], confluentFixed
	if format != Proto {
		return size, nil
	}
	next := func(limit int64) int {
		v, n := binary.Varint(b[size:])
		switch {
		case n == 0:
			err = io.ErrUnexpectedEOF
		case n < 0 || v < 0 || v > limit:
			err = errIndexes
		default:
			size += n
		}
		return int(v)
	}
	const maxIndex = 1 << 20
	count := next(maxIndexes)
	for i := 0; i < count && err == nil; i++ {
		h.Indexes = append(h.Indexes, next(maxIndex))
	}
	if count == 0 {
		h.Indexes = append(h.Indexes, 0)
	}
	return size, err
}

// peek parses the header at pos in the window, and reads more input as needed.
func (h *ConfluentHeader) peek(w *window, pos int, format Format) (size int, err error) {
	for {
		if size, err = h.parse(w.bytes()[pos:], format); !errors.Is(err, io.ErrUnexpectedEOF) || !w.fill() {
			return size, err
		}
	}
}

// skipConfluentHeader returns where the message that starts the window has its first field or
// value, for a framing that finds the end by reading those.
func (r *FrameReader) skipConfluentHeader(f *Frame) (pos int, _ *FrameError) {
	if !r.layers.confluent {
		return 0, nil
	}
	switch size, err := r.header.peek(&r.window, 0, r.reading.Format); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return 0, f.cutOff("the input ends within Confluent's header")
	case err != nil:
		return 0, f.damaged("%v", err)
	default:
		return size, nil
	}
}

// splitConfluentHeader moves the header from the start of the frame's message to its Confluent.
func (r *FrameReader) splitConfluentHeader(f *Frame) *FrameError {
	size, err := r.header.parse(f.Message, r.reading.Format)
	switch {
	case err == nil:
		f.Confluent, f.Message = &r.header, f.Message[size:]
		f.Overhead, f.MessageOffset = f.Overhead+size, f.MessageOffset+int64(size)
		return nil
	case len(f.Message) == 0:
		return f.unreadable("the record is empty, as a tombstone is, and so has no message")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return f.unreadable("the record ends within Confluent's header")
	}
	return f.unreadable("%v", err)
}

// score is how much the header speaks for the framing. Registries count their ids from 1,
// or from 100,001, and few types are nested.
func (h *ConfluentHeader) score() float64 {
	if h.SchemaID == 0 || h.SchemaID >= 1<<24 {
		return -8
	}
	score := 14.0
	for _, index := range h.Indexes {
		score += 6 - float64(min(index, 16))
	}
	return score - 8*float64(max(len(h.Indexes)-1, 0))
}
