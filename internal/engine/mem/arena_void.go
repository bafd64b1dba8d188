package mem

import (
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// A decoder reuses the slices, maps and pointers that it finds in its target. If the target
// was filled before the last Reset, that would write to memory that the arena will hand out
// again. So those references are first set to zero.

// A ReferenceFinder knows where the types of one codec hold references.
type ReferenceFinder struct {
	Hidden func(reflect.StructField) bool // true of a field that the codec never touches
	known  sync.Map                       // reflect.Type to *references
}

// references are the places in a value at which a codec may have stored a reference.
type references struct {
	finder *ReferenceFinder
	list   []reference
}

type reference struct {
	offset uintptr
	kind   reflect.Kind
	typ    *Type
	elem   *Type // of a pointer, slice, array or map
}

func (f *ReferenceFinder) of(t reflect.Type) *references {
	if known, ok := f.known.Load(t); ok {
		return known.(*references)
	}
	r := &references{finder: f}
	r.add(t, 0)
	f.known.Store(t, r)
	return r
}

func (r *references) add(t reflect.Type, offset uintptr) {
	switch kind := t.Kind(); kind {
	case reflect.Struct:
		for sf := range t.Fields() {
			if (sf.IsExported() || sf.Anonymous) && !r.finder.Hidden(sf) {
				r.add(sf.Type, offset+sf.Offset)
			}
		}
	case reflect.String, reflect.Interface:
		r.list = append(r.list, reference{offset, kind, TypeOf(t), nil})
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Array:
		if hasPointers(t) {
			r.list = append(r.list, reference{offset, kind, TypeOf(t), TypeOf(t.Elem())})
		}
	}
}

// Admit prepares the target of a call in an arena. It sets to zero each reference, in or
// behind the value of type t at p, to memory that the arena has taken back.
func (f *ReferenceFinder) Admit(a *Arena, t *Type, p Pointer) {
	if a.now.holds(t, p.p) {
		return
	}
	if a.outsideTarget = true; a.idle.size() > 0 {
		w := voidWalk{arena: a, finder: f}
		w.value(f.of(t.Reflect), p.p)
	}
}

type voidWalk struct {
	arena   *Arena
	finder  *ReferenceFinder
	seen    map[visit]struct{}
	dropped int
}

type visit struct {
	first unsafe.Pointer
	typ   *Type
	count int
}

func (w *voidWalk) value(r *references, base unsafe.Pointer) {
	for _, ref := range r.list {
		p := unsafe.Add(base, ref.offset)
		if ref.kind == reflect.Array {
			w.elements(ref.elem, p, ref.typ.Reflect.Len())
		} else if *(*unsafe.Pointer)(p) != nil && w.isVoid(ref, p) {
			ref.typ.Clear(bounded(p, ref.typ.Size))
			w.dropped++
		}
	}
}

// isVoid reports whether the reference at p is void, and if not, looks behind it.
func (w *voidWalk) isVoid(ref reference, p unsafe.Pointer) bool {
	idle, data := &w.arena.idle, *(*unsafe.Pointer)(p)
	switch ref.kind {
	case reflect.String:
		return idle.text.has(data)
	case reflect.Map:
		return w.isVoidMap(ref.typ, p)
	case reflect.Interface:
		held := ref.typ.Value(bounded(p, ref.typ.Size)).Elem().Type()
		t, word := TypeOf(held), unsafe.Add(p, WordSize)
		if kind := held.Kind(); kind == reflect.Pointer || kind == reflect.Map {
			return *(*unsafe.Pointer)(word) != nil && w.isVoid(w.finder.of(held).list[0], word)
		}
		return idle.has(t, *(*unsafe.Pointer)(word))
	case reflect.Pointer:
		return w.elements(ref.elem, data, 1)
	}
	return w.elements(ref.elem, data, (*Slice)(p).Cap)
}

// elements is isVoid for count values in a row.
func (w *voidWalk) elements(t *Type, first unsafe.Pointer, count int) (void bool) {
	if w.arena.idle.has(t, first) {
		return true
	}
	if t.hasPointers && !w.arena.now.holds(t, first) && w.firstVisit(visit{first, t, count}) {
		r := w.finder.of(t.Reflect)
		for i := range count {
			w.value(r, unsafe.Add(first, uintptr(i)*t.Size))
		}
	}
	return false
}

func (w *voidWalk) firstVisit(v visit) bool {
	if _, seen := w.seen[v]; seen {
		return false
	}
	if w.seen == nil {
		w.seen = map[visit]struct{}{}
	}
	w.seen[v] = struct{}{}
	return true
}

// isVoidMap empties a map of the user's own if an entry is void, since an entry whose key
// has changed cannot be deleted.
func (w *voidWalk) isVoidMap(t *Type, p unsafe.Pointer) bool {
	m, address := t.Value(bounded(p, t.Size)), *(*unsafe.Pointer)(p)
	if m.Len() == 0 {
		return w.arena.isIdleMap(address)
	}
	if !w.firstVisit(visit{address, t, 0}) {
		return false
	}
	key, elem := reflect.New(t.Reflect.Key()).Elem(), reflect.New(t.Reflect.Elem()).Elem()
	keys, elems, before := w.finder.of(key.Type()), w.finder.of(elem.Type()), w.dropped
	for entry := m.MapRange(); w.dropped == before && entry.Next(); {
		key.SetIterKey(entry)
		elem.SetIterValue(entry)
		w.value(keys, AddressOf(key).p)
		w.value(elems, AddressOf(elem).p)
	}
	if w.dropped > before {
		m.Clear()
	}
	return false
}

func (a *Arena) isIdleMap(m unsafe.Pointer) bool {
	if len(a.voidMaps) == 0 {
		if a.voidMaps == nil {
			a.voidMaps = map[Address]struct{}{}
		}
		for _, s := range a.idle.slabs {
			for i := 0; s != nil && i < len(s.maps); i++ {
				for _, m := range s.maps[i].maps {
					a.voidMaps[Address{m}] = struct{}{}
				}
			}
		}
	}
	_, ok := a.voidMaps[Address{m}]
	return ok
}

// has reports whether p points to a value of the type, or to text, anywhere in the region.
func (r *region) has(t *Type, p unsafe.Pointer) bool {
	if r.holds(t, p) || !t.hasPointers && r.text.has(p) {
		return true
	}
	return t.index < len(r.slabs) && r.slabs[t.index] != nil &&
		slices.ContainsFunc(r.slabs[t.index].full, func(chunk Slice) bool { return chunk.holds(t, p) })
}

func (t *textSlab) has(p unsafe.Pointer) bool {
	holds := func(chunk []byte) bool {
		return uintptr(p)-uintptr(unsafe.Pointer(unsafe.SliceData(chunk))) < uintptr(len(chunk))
	}
	return holds(t.chunk) || slices.ContainsFunc(t.full, holds)
}
