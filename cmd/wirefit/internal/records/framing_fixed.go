package records

import (
	"encoding/binary"
	"math"
)

// These put its length in four bytes before each message.
const (
	BigEndian    Framing = "be32" // as Java's writeInt and kcat's %R do
	LittleEndian Framing = "le32"
)

var (
	bigEndianSpec    = fixedLengthSpec(BigEndian, "big-endian", binary.BigEndian)
	littleEndianSpec = fixedLengthSpec(LittleEndian, "little-endian", binary.LittleEndian)
)

const (
	fixedLengthSize = 4
	nullLength      = math.MaxUint32 // -1, which kcat writes for a null value
)

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

func fixedLengthSpec(name Framing, orderName string, order byteOrder) framingSpec {
	return framingSpec{
		name:   name,
		help:   "a four-byte " + orderName + " length",
		phrase: "with a four-byte " + orderName + " length before each message",
		unit:   "message",

		read: func(r *FrameReader, f *Frame) *FrameError {
			w := &r.window
			if !w.need(fixedLengthSize) {
				return f.cutOff("the input ends within the length of a message")
			}
			length := order.Uint32(w.bytes())
			if length == nullLength {
				f.take(w, fixedLengthSize, fixedLengthSize)
				return f.unreadable("the length is -1, as that of a tombstone is, so the record has no message")
			}
			return readPayload(w, f, fixedLengthSize, uint64(length))
		},
		appendHeader: func(dst []byte, size int) []byte { return order.AppendUint32(dst, uint32(size)) },

		cost:  2,
		score: scoreFixedLength,
		rare:  true,
	}
}

func scoreFixedLength(f *Frame) float64 {
	switch {
	case f.Length == 0:
		return -3
	case f.Length > MaxMessageBytes, f.Length >= 1<<24 && len(f.Message) == 0: // any four bytes may read as this
		return 0
	case f.Cut && f.Length >= 1<<16: // fewer than two of its bytes are zero
		return 4
	}
	return 12
}
