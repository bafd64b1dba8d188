package mem

import (
	"reflect"
	"strconv"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Type gives access to values of one Go type by their address. Every address
// given to its methods must be that of such a value.
type Type struct {
	Reflect reflect.Type
	Size    uintptr
	ID      TypeID

	pointerID      TypeID
	slicePointerID TypeID // of *[]T
	align          int
	shape          reflect.Kind // its own, or that of the only field of a struct
	hasPointers    bool
	inDataWord     bool // an interface holds the value itself, not its address
	exposed        bool // see [Type.ExposedIf]
	asExposed      *Type
	index          int // of this type's state in a Lists or an Arena
}

var (
	types     sync.Map // reflect.Type to *Type
	typeCount atomic.Int32
)

// TypeOf returns the one Type for t.
func TypeOf(t reflect.Type) *Type {
	if known, ok := types.Load(t); ok {
		return known.(*Type)
	}
	zero := Unpack(reflect.Zero(t).Interface())
	// On 32-bit systems, sync/atomic relies on an allocated value starting at a
	// multiple of eight, though its type asks only for four.
	align := t.Align()
	if WordSize == 4 && t.Size() >= 8 {
		align = 8
	}
	typ := &Type{
		Reflect:        t,
		Size:           t.Size(),
		ID:             zero.Type,
		pointerID:      Unpack(reflect.Zero(reflect.PointerTo(t)).Interface()).Type,
		slicePointerID: Unpack(reflect.Zero(reflect.PointerTo(reflect.SliceOf(t))).Interface()).Type,
		align:          align,
		shape:          shapeOf(t),
		hasPointers:    hasPointers(t),
		inDataWord:     zero.data == nil && t.Kind() != reflect.Interface,
		index:          int(typeCount.Add(1)),
	}
	typ.asExposed = new(*typ)
	typ.asExposed.exposed, typ.asExposed.asExposed = true, typ.asExposed
	known, _ := types.LoadOrStore(t, typ)
	return known.(*Type)
}

// TypeFor returns the one Type for T.
func TypeFor[T any]() *Type { return TypeOf(reflect.TypeFor[T]()) }

// ExposedIf returns t or, if exposed is set, a copy that says that a user's method may learn
// an address within a value. The method may keep that, so such a value never lies in an arena.
func (t *Type) ExposedIf(exposed bool) *Type {
	if !exposed {
		return t
	}
	return t.asExposed
}

func shapeOf(t reflect.Type) reflect.Kind {
	if t.Kind() == reflect.Struct && t.NumField() == 1 {
		return shapeOf(t.Field(0).Type)
	}
	return t.Kind()
}

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && hasPointers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if hasPointers(f.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}

// Pointer returns p as a *T in an interface, on which its methods can be called.
func (t *Type) Pointer(p Pointer) any {
	if CheckBounds {
		p.check(t.Size)
	}
	return Interface{t.pointerID, p.p}.Pack()
}

// Value returns the settable value at p.
func (t *Type) Value(p Pointer) reflect.Value { return reflect.ValueOf(t.Pointer(p)).Elem() }

// slice returns the settable []T at s.
func (t *Type) slice(s *Slice) reflect.Value {
	return reflect.ValueOf(Interface{t.slicePointerID, unsafe.Pointer(s)}.Pack()).Elem()
}

// Within returns the address of the value that i holds, whose type must be t. The
// value must not be written through it.
func (t *Type) Within(i *Interface) Pointer {
	p := i.data
	if t.inDataWord {
		p = unsafe.Pointer(&i.data)
	}
	if CheckBounds {
		return bounded(p, t.Size)
	}
	return Pointer{p: p}
}

// New returns the address of a new zero value, outside any [Allocator].
func (t *Type) New() Pointer { return Pointer{boundOf(t.Size), reflect.New(t.Reflect).UnsafePointer()} }

// Clone returns the address of a new copy of the value at p.
func (t *Type) Clone(p Pointer) Pointer {
	clone := t.New()
	t.Value(clone).Set(t.Value(p))
	return clone
}

// ParseInteger sets the integer at p from decimal text, if that fits.
func (t *Type) ParseInteger(p Pointer, text string) bool {
	v := t.Value(p)
	if v.CanInt() {
		n, err := strconv.ParseInt(text, 10, t.Reflect.Bits())
		if err == nil {
			v.SetInt(n)
		}
		return err == nil
	}
	n, err := strconv.ParseUint(text, 10, t.Reflect.Bits())
	if err == nil {
		v.SetUint(n)
	}
	return err == nil
}

// Clear sets the value at p to zero.
func (t *Type) Clear(p Pointer) { t.Value(p).SetZero() }

// IsClear reports whether every byte of the value at p is zero, padding included.
func (t *Type) IsClear(p Pointer) bool { return t.IsClearAt(p, 0) }

// IsClearAt is IsClear for the value at an offset from p. Inlined into a call's
// entry, its loop would run on spilled registers.
//
//go:noinline
func (t *Type) IsClearAt(p Pointer, offset uintptr) bool {
	s := StringAt(p.Add(offset), int(t.Size))
	var seen uint64
	i := 0
	for ; i+32 <= len(s); i += 32 {
		seen |= Load64(s, i) | Load64(s, i+8) | Load64(s, i+16) | Load64(s, i+24)
	}
	for ; i+8 <= len(s); i += 8 {
		seen |= Load64(s, i)
	}
	for ; i < len(s); i++ {
		seen |= uint64(s[i])
	}
	return seen == 0
}
