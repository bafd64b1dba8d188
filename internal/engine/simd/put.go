package simd

// A Put tells [PutFields] how to write one field of a struct as Protobuf. The Puts of a
// struct lie in a row, last field first, and end with [PutEnd].
type Put struct {
	Tag     uint64 // as a varint in the high bytes
	TagSize uint64
	Offset  uintptr
	Flag    uintptr // the offset of what PutFlagged, PutRequired or PutOptional tests
	Stride  uintptr // for PutMessages and PutBytes, the size of an element, which is not zero
	Nested  *Put    // for PutMessage and PutMessages, the first of that struct
	Cost    uint64  // and how many it has

	Op       PutOp
	Then     PutOp // that of the value, after PutPointer, PutFlagged or PutRequired
	Zero     bool  // a zero value is written too
	Indirect bool  // the elements of PutMessages are pointers, or the value of PutRequired is one
	Mask     int32 // the bits at Flag that PutOptional and PutRequired test, extended by the sign
}

// AllBits is the Mask for a pointer or a length.
const AllBits = -1

// A PutOp is the Go type and the encoding of a field.
type PutOp uint8

// The kinds of field, in the order in which the kernel tests for them.
const (
	PutString PutOp = iota // it must be UTF-8
	PutVarint64
	PutEnd
	PutInt32
	PutFixed64
	PutBool
	PutMessage
	PutMessages
	PutStrings
	PutBytes   // a string or a slice, as it lies in memory
	PutTime    // only if [KnowsTime]
	PutFlagged // left out unless the bool at Flag is set
	PutUint32
	PutPacked64 // a slice of 64-bit integers as packed varints
	PutPacked32 // likewise of int32
	PutFixed32
	PutPointer // left to the caller if it is nil
	PutBytesList
	PutZigzag64
	PutZigzag32
	PutRequired // left to the caller unless the byte at Flag has a bit of Mask
	PutNever    // always written by the caller

	// PutOptional is added to an op. The field is then left out unless the word at Flag has a bit of Mask.
	PutOptional PutOp = 0x80
)

// PutSpace is what [PutFields] needs before it starts on a field or an element.
const PutSpace = 80
