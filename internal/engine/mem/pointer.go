package mem

import (
	"reflect"
	"unsafe"
)

// WordSize is the size of a pointer.
const WordSize = unsafe.Sizeof(uintptr(0))

// A Pointer is the address of a value whose type the caller knows from a plan. It
// is one word, and all its operations inline. Under checkbounds it also holds how
// many bytes of its object lie from that address on. The zero Pointer is nil.
type Pointer struct {
	size bound // first, since an empty field at the end would be padded
	p    unsafe.Pointer
}

// PointerTo returns p as a Pointer.
func PointerTo[T any](p *T) Pointer {
	if CheckBounds {
		return bounded(unsafe.Pointer(p), unsafe.Sizeof(*p))
	}
	return Pointer{p: unsafe.Pointer(p)}
}

// AddressOf returns the address of v, which must be addressable.
func AddressOf(v reflect.Value) Pointer {
	return Pointer{boundOf(v.Type().Size()), v.Addr().UnsafePointer()}
}

// StringData returns the address of the bytes of s, which must only be read.
func StringData(s string) Pointer {
	if CheckBounds {
		return bounded(unsafe.Pointer(unsafe.StringData(s)), uintptr(len(s)))
	}
	return Pointer{p: unsafe.Pointer(unsafe.StringData(s))}
}

// IsNil reports whether p is nil.
func (p Pointer) IsNil() bool { return p.p == nil }

// Add returns the address offset bytes after p, which must be within the same object.
func (p Pointer) Add(offset uintptr) Pointer {
	if CheckBounds {
		return p.rest(offset)
	}
	return Pointer{p: unsafe.Add(p.p, offset)}
}

// Index returns the address of element i of the array at p, whose elements have
// the given size. The array must have that element.
func (p Pointer) Index(i int, size uintptr) Pointer {
	if CheckBounds {
		return p.part(uintptr(i)*size, size)
	}
	return Pointer{p: unsafe.Add(p.p, uintptr(i)*size)}
}

// As returns p as a *T. The memory at p must be a T, or start with the same layout.
func As[T any](p Pointer) *T {
	if CheckBounds {
		p.check(unsafe.Sizeof(*(*T)(nil)))
	}
	return (*T)(p.p)
}

// AsSlice returns the array at p, which must have n elements of type T, as a slice.
func AsSlice[T any](p Pointer, n int) []T {
	if CheckBounds {
		p.check(uintptr(n) * unsafe.Sizeof(*(*T)(nil)))
	}
	return unsafe.Slice((*T)(p.p), n)
}

// StringAt returns the bytes at p, of which there must be n, as a string. They must
// not change while it is in use.
func StringAt(p Pointer, n int) string {
	if CheckBounds {
		p.check(uintptr(n))
	}
	return *(*string)(unsafe.Pointer(&struct { // unsafe.String would test its arguments
		data unsafe.Pointer
		len  int
	}{p.p, n}))
}

// Raw returns p for a kernel that will touch n bytes there, which p must have.
func (p Pointer) Raw(n int) *byte {
	if CheckBounds {
		p.check(uintptr(n))
	}
	return (*byte)(p.p)
}

// HoldsNil reports whether the value at p is nil. That value must be a pointer, a
// map, a slice or an interface.
func (p Pointer) HoldsNil() bool {
	if CheckBounds {
		p.check(WordSize)
	}
	return *(*unsafe.Pointer)(p.p) == nil
}

// Deref returns the pointer that is stored at p, which must be a *T for the given
// type T. It may be nil.
func (p Pointer) Deref(t *Type) Pointer {
	if CheckBounds {
		return bounded(*As[unsafe.Pointer](p), t.Size)
	}
	return Pointer{p: *(*unsafe.Pointer)(p.p)}
}

// SetPointer stores target at p, which must be the address of a pointer to target's
// type. If target is nil, p may also be the address of a map.
func (p Pointer) SetPointer(target Pointer) {
	if CheckBounds {
		p.check(WordSize)
	}
	*(*unsafe.Pointer)(p.p) = target.p
}

// An Address can only be compared. It keeps its object alive, so that no other takes its place.
type Address struct{ p unsafe.Pointer }

// Address returns p itself.
func (p Pointer) Address() Address { return Address{p.p} }

// HeldAddress returns what the value at p refers to. That value must be a pointer,
// a map or a slice.
func (p Pointer) HeldAddress() Address { return Address{*As[unsafe.Pointer](p)} }

// StoreIfChanged stores p in a field of a pooled value, unless it is there from the
// last call. While the collector marks, each store of a pointer has a barrier.
func StoreIfChanged[T any](field **T, p *T) {
	if *field != p {
		*field = p
	}
}
