package records

import (
	"encoding/binary"
	"slices"
)

// Delimited puts its length as a varint before each message, as Go's protodelim and Java's
// writeDelimitedTo do.
const Delimited Framing = "delimited"

var delimitedSpec = framingSpec{
	name:   Delimited,
	help:   "a varint length before each message",
	phrase: "with a varint length before each message",
	unit:   "message",

	read:         readDelimited,
	appendHeader: func(dst []byte, size int) []byte { return binary.AppendUvarint(dst, uint64(size)) },

	cost:  2,
	score: scoreDelimited,
}

func readDelimited(r *FrameReader, f *Frame) *FrameError {
	w := &r.window
	length, n := binary.Uvarint(w.bytes())
	for n == 0 && w.fill() {
		length, n = binary.Uvarint(w.bytes())
	}
	switch {
	case n == 0:
		f.Length, _ = binary.Uvarint(append(slices.Clone(w.bytes()), 0)) // at least this
		return f.cutOff("the input ends within the length of a message")
	case n < 0:
		return f.damaged("the length of the message runs past 64 bits")
	}
	return readPayload(w, f, n, length)
}

func scoreDelimited(f *Frame) float64 {
	switch {
	case f.Cut:
		return 0
	case f.Length == 0: // any zero byte reads as this
		return -3
	}
	return 2
}
