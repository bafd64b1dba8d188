package mem

import (
	"reflect"
	"unsafe"
)

// A Map moves entries between the maps of one type and a pair of lists.
type Map struct {
	Key, Elem *Type

	// Extract copies the entries of the map at p to the lists and counts them.
	Extract func(p Pointer, keys, elems *List) int

	// OfStrings says that the underlying type is map[string]string.
	OfStrings bool

	typ   *Type
	make  func(n int) unsafe.Pointer
	clear func(p Pointer) (entries int)

	// insert adds the first n entries of the lists to the map at p, in order.
	insert  func(p Pointer, keys, elems *List, n int)
	pending int // how many entries may wait for that
}

// MapOf returns the Map for the map type t.
func MapOf(t reflect.Type) *Map {
	m := &Map{Key: TypeOf(t.Key()), Elem: TypeOf(t.Elem()), typ: TypeOf(t)}
	m.pending = 1 + maxPending/int(1+m.Key.Size+m.Elem.Size)
	// The most common maps avoid reflect, which takes twice as long.
	m.OfStrings = specialize[string](m)
	_ = m.OfStrings || specialize[any](m) || specialize[[]string](m) ||
		specialize[int](m) || specialize[int64](m) || specialize[float64](m) || specialize[bool](m)
	if m.insert == nil {
		m.generalize(m.typ)
	}
	return m
}

// specialize sets the functions of m if its underlying type is map[string]V.
func specialize[V any](m *Map) bool {
	if m.Key.Reflect != reflect.TypeFor[string]() || m.Elem.Reflect != reflect.TypeFor[V]() {
		return false
	}
	m.make = func(n int) unsafe.Pointer { return Unpack(make(map[string]V, n)).data }
	m.clear = func(p Pointer) int {
		target := *As[map[string]V](p)
		entries := len(target)
		clear(target)
		return entries
	}
	m.insert = func(p Pointer, keys, elems *List, n int) {
		target, values := *As[map[string]V](p), Elements[V](elems, n)
		for i, key := range Elements[string](keys, n) {
			target[key] = values[i]
		}
	}
	m.Extract = func(p Pointer, keys, elems *List) (n int) {
		for key, value := range *As[map[string]V](p) {
			*As[string](keys.At(n)), *As[V](elems.At(n)) = key, value
			n++
		}
		return n
	}
	return true
}

func (m *Map) generalize(t *Type) {
	m.make = func(n int) unsafe.Pointer { return reflect.MakeMapWithSize(t.Reflect, n).UnsafePointer() }
	m.clear = func(p Pointer) int {
		target := t.Value(p)
		entries := target.Len()
		target.Clear()
		return entries
	}
	m.insert = func(p Pointer, keys, elems *List, n int) {
		target := t.Value(p)
		for i := range n {
			target.SetMapIndex(m.Key.Value(keys.At(i)), m.Elem.Value(elems.At(i)))
		}
	}
	m.Extract = func(p Pointer, keys, elems *List) (n int) {
		var entry reflect.MapIter
		for entry.Reset(t.Value(p)); entry.Next(); n++ {
			m.Key.Value(keys.At(n)).SetIterKey(&entry)
			m.Elem.Value(elems.At(n)).SetIterValue(&entry)
		}
		return n
	}
}

// makeIn sets the map at p to a new one with room for n entries. The arena may be nil.
func (m *Map) makeIn(arena *Arena, p Pointer, n int) {
	if arena != nil {
		*As[unsafe.Pointer](p) = arena.now.newMap(m, n)
	} else {
		*As[unsafe.Pointer](p) = m.make(n)
	}
}

// MapLen returns the length of the map of type t at p.
func MapLen(t *Type, p Pointer) int {
	if p.HoldsNil() {
		return 0
	}
	return t.Value(p).Len()
}
