// Package mem turns addresses into typed values and decides where decoded
// values live.
//
// It assumes three things of Go's memory, each pinned by a test: a slice is a
// pointer, a length and a capacity; an interface is a type word and a data
// word; and the data word is the value itself for pointer-shaped types and
// points to it for all others. Whatever holds pointers is allocated, copied and
// cleared through package reflect, so the collector sees all that it must.
package mem

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

// Load64 returns s[i:i+8] as a little-endian word. The caller checks the bounds.
func Load64(s string, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
}

// Load32 is like [Load64] for four bytes.
func Load32(s string, i int) uint32 {
	return binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
}

// String views b as a string. The bytes must not change while it is in use.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes views s as bytes, which may be written only if s came from [String].
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// A Slice is the header of a slice of any element type.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

var nothing [0]uint64

// EmptySlice returns a slice that is empty but not nil.
func EmptySlice() Slice { return Slice{Data: unsafe.Pointer(&nothing)} }

// A TypeID identifies a Go type: it is the type word of an interface holding one.
type TypeID unsafe.Pointer

// An Interface is the two words of an interface value. Type is a TypeID only
// if the interface has no methods; in any interface, nil means that it is nil.
type Interface struct {
	Type TypeID
	Data unsafe.Pointer
}

// Unpack returns the words of v.
func Unpack(v any) Interface { return *(*Interface)(unsafe.Pointer(&v)) }

// Pack is the inverse of [Unpack]. If Data points to the value, that value
// must never change once the result is shared.
func (i Interface) Pack() any { return *(*any)(unsafe.Pointer(&i)) }

// Dynamic returns the value in the interface at p, which has methods.
func Dynamic(p unsafe.Pointer) any { return *(*interface{ method() })(p) }

// PointsElsewhere reports whether held, the value in the interface at p, is a
// pointer that is neither nil nor p.
func PointsElsewhere(held any, p unsafe.Pointer) bool {
	v := reflect.ValueOf(held)
	return v.Kind() == reflect.Pointer && !v.IsNil() && v.UnsafePointer() != p
}

// Refresh stores p in a field of a pooled value, unless it is there from the
// last call. While the collector marks, each store of a pointer has a barrier.
func Refresh[T any](field **T, p *T) {
	if *field != p {
		*field = p
	}
}

// StringAt is unsafe.String without its checks, for n bytes at p.
func StringAt(p unsafe.Pointer, n int) string {
	return *(*string)(unsafe.Pointer(&struct {
		data unsafe.Pointer
		len  int
	}{p, n}))
}
