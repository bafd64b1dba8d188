package mem

import "unsafe"

// A Slice is the header of a slice of any element type.
type Slice struct {
	data     unsafe.Pointer
	Len, Cap int
}

// LenOffset is the offset of the length in a slice or a string.
const LenOffset = unsafe.Offsetof(Slice{}.Len)

var nothing [0]uint64

// EmptySlice returns a slice that is empty but not nil.
func EmptySlice() Slice { return Slice{data: unsafe.Pointer(&nothing)} }

// SliceOver returns a slice of elements of type t in the memory of b. They must have
// no pointers, and b must be aligned for them.
func SliceOver(t *Type, b []byte) Slice {
	n := len(b) / int(t.Size)
	return Slice{unsafe.Pointer(unsafe.SliceData(b)), n, n}
}

// SliceAt returns the slice of the n elements from first on.
func SliceAt(first Pointer, n int) Slice { return Slice{first.p, n, n} }

// IsNil reports whether the slice is nil.
func (s *Slice) IsNil() bool { return s.data == nil }

// Elems returns the address of the Len elements, whose type must be t.
func (s *Slice) Elems(t *Type) Pointer {
	if CheckBounds {
		checkRange(0, uintptr(s.Len), uintptr(s.Cap))
		return bounded(s.data, uintptr(s.Len)*t.Size)
	}
	return Pointer{p: s.data}
}

// Spare returns the address of the elements from Len up to Cap, whose type must be t.
// There must be at least one.
func (s *Slice) Spare(t *Type) Pointer {
	if CheckBounds {
		checkRange(uintptr(s.Len), 1, uintptr(s.Cap))
		return bounded(s.data, uintptr(s.Cap)*t.Size).rest(uintptr(s.Len) * t.Size)
	}
	return Pointer{p: unsafe.Add(s.data, uintptr(s.Len)*t.Size)}
}
