package simd

// A Pack tells [PackFields] how to write one field of a struct as MessagePack. The Packs
// of a struct lie in a row. Before them is one that has the struct's header as its key,
// and after them a [PackEnd].
type Pack struct {
	Key     [32]byte
	Nested  *Pack // where the op or Then is PackStruct, the one with its header
	Offset  uint32
	EmptyAt uint32 // the offset of EmptySize bytes that are zero if the field is left out
	Stride  uint32 // the size of an element, which is not zero

	KeySize   uint8
	EmptySize uint8 // 1, 4 or 8; zero if the field is always written
	Op        PackOp
	Then      PackOp // that of a pointer's target, or of an element
	Indirect  bool   // the elements are pointers to structs
}

// A PackOp is the Go type of a field.
type PackOp uint8

// The kinds of field, in the order in which the kernel tests for them.
const (
	PackString PackOp = iota
	PackInt64
	PackInt32
	PackFloat64
	PackBool
	PackStruct
	PackList    // a slice whose elements are [PackOp.Listable]
	PackPointer // to anything but a slice or a pointer
	PackBytes
	PackTime // only if [KnowsTime]
	PackUint64
	PackUint32
	PackFloat32
	PackInt16
	PackUint16
	PackInt8
	PackUint8
	PackElements // PackList without its header
	PackEnd
	PackNever // written by the caller, unless it is left out
)

// Listable reports whether [PackList] takes elements of this kind.
func (op PackOp) Listable() bool {
	return op == PackString || op == PackBytes || op == PackInt64 || op == PackInt32 || op == PackFloat64 || op == PackStruct
}

// PackSpace is what [PackFields] needs before it starts on a field or an element.
const PackSpace = 80
