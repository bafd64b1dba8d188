package simd

import "github.com/wirefit/wirefit/internal/engine/mem"

// A Pack tells [PackFields] how to write one field of a struct as MessagePack.
type Pack struct {
	Key       [32]byte
	KeySize   uint64
	Offset    uintptr
	EmptyWord uintptr // with OmitEmpty, the offset of a word that is zero if the field is left out
	OmitEmpty bool
	Op        PackOp
}

// A PackOp is the Go type of a field.
type PackOp uint8

// The kinds of field.
const (
	PackString PackOp = iota
	PackInt64
	PackInt32
	PackFloat64
	PackBool
	PackStrings // a slice
	PackNever   // written by the caller, unless it is left out
)

// PackSpace is what [PackFields] needs before it starts on a field or an element.
const PackSpace = 256 + mem.Slack
