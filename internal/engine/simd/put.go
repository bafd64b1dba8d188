package simd

import "github.com/wirefit/wirefit/internal/engine/mem"

// A Put tells [PutFields] how to write one field of a struct as Protobuf.
type Put struct {
	Tag     uint64 // as a varint in the high bytes
	TagSize uint64
	Offset  uintptr
	Op      PutOp
	Pointer bool // the value is behind one, and left out if that is nil
	Zero    bool // a zero value is written too
}

// A PutOp is the Go type and the encoding of a field.
type PutOp uint8

// The kinds of field. Strings must be UTF-8 for PutFields to take them.
const (
	PutString PutOp = iota
	PutVarint64
	PutInt32
	PutFixed64
	PutBool
	PutUint32
	PutPacked64 // a slice of 64-bit integers as packed varints
	PutStrings  // a slice
	PutNothing  // left out if the word at the offset is zero, and else written by the caller
	PutNever    // always written by the caller
)

// PutSpace is what [PutFields] needs before it starts on a field or an element.
const PutSpace = 128 + mem.Slack
