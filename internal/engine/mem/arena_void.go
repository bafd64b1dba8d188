package mem

import (
	"reflect"
	"slices"
	"unsafe"
)

// A decoder writes through the slices, maps and pointers that it finds in its target. If the
// target lies outside the arena and was filled before the last Reset, those lead to memory
// that is, or will be, another value's. So before a call each reference there is looked up:
//
//   - One to memory that the arena has taken back is void, and is set to zero.
//   - One to memory that a decoder has taken since may be void too, or the user may have
//     copied it from a live value. What it refers to is copied, which harms neither.
//   - Any other is the user's own, and stays.

// Admit prepares the target of a call in an arena, which is the value of type t at p.
func (f *ReferenceFinder) Admit(a *Arena, t *Type, p Pointer) {
	if s := a.targets.find(t); s != nil && s.holds(p.p) || p.p == a.lastTarget {
		return
	}
	if a.lastTarget = p.p; a.idle.held > 0 || len(a.abandoned) > 0 {
		w := voidWalk{arena: a, finder: f}
		w.value(f.of(t.Reflect), p.p)
	}
}

// An owner says whose memory a reference leads to.
type owner uint8

const (
	ownedByUser owner = iota
	ownedByNobody
	ownedByValue // one that was decoded since the last Reset
)

// ownerOf looks up the address of a value of type t, or of text.
func (a *Arena) ownerOf(t *Type, p unsafe.Pointer) owner {
	for _, r := range [...]*region{&a.idle, &a.now} {
		if s := r.find(t); s != nil && s.holds(p) {
			return s.ownerOf(p)
		}
		if !t.hasPointers && r.text.Cap > 0 && r.text.holds(p) {
			return r.text.ownerOf(p)
		}
	}
	if slices.ContainsFunc(a.now.replaced, func(c chunk) bool { return c.holds(p) }) {
		return ownedByValue
	}
	if slices.ContainsFunc(a.abandoned, func(s span) bool { return uintptr(p)-s.start < s.size && s.alive.Value() != nil }) {
		return ownedByNobody
	}
	return ownedByUser
}

func (c *chunk) ownerOf(p unsafe.Pointer) owner {
	if uintptr(p)-uintptr(c.data) < c.used() {
		return ownedByValue
	}
	return ownedByNobody
}

// A mapPlace says where an arena keeps a map, or kept one that it has replaced.
type mapPlace struct {
	stock *mapStock
	index int
}

func (a *Arena) ownerOfMap(t *Type, m unsafe.Pointer) owner {
	for _, s := range [...]*slab{a.idle.find(t), a.now.find(t)} {
		for i := 0; s != nil && i < len(s.maps); i++ {
			a.notePlaces(s.maps[i])
		}
	}
	switch place, ok := a.mapPlaces[uintptr(m)]; {
	case !ok || place.stock.maps[place.index] != m:
		return ownedByUser
	case place.index < place.stock.used:
		return ownedByValue
	}
	return ownedByNobody
}

func (a *Arena) notePlaces(stock *mapStock) {
	if a.mapPlaces == nil {
		a.mapPlaces = map[uintptr]mapPlace{}
	}
	for ; stock.known < len(stock.maps); stock.known++ {
		a.mapPlaces[uintptr(stock.maps[stock.known])] = mapPlace{stock, stock.known}
	}
}

type voidWalk struct {
	arena  *Arena
	finder *ReferenceFinder
	seen   map[visit]unsafe.Pointer // to the values, or to their copy
	zeroed int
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
			w.each(ref.elem, p, ref.typ.Reflect.Len())
		} else if *(*unsafe.Pointer)(p) != nil && w.isVoid(ref, p) {
			if ref.typ.Clear(bounded(p, ref.typ.Size)); ref.flagged {
				*(**string)(p) = new(string)
			}
			w.zeroed++
		}
	}
}

func (w *voidWalk) each(t *Type, first unsafe.Pointer, count int) {
	if t.hasPointers {
		r := w.finder.of(t.Reflect)
		for i := range count {
			w.value(r, unsafe.Add(first, uintptr(i)*t.Size))
		}
	}
}

// isVoid reports whether the reference at p is void, and if not, prepares what lies behind it.
func (w *voidWalk) isVoid(ref reference, p unsafe.Pointer) bool {
	word := (*unsafe.Pointer)(p)
	switch ref.kind {
	case reflect.String:
		return w.arena.ownerOf(textType, *word) == ownedByNobody
	case reflect.Map:
		return w.isVoidMap(ref.typ, word)
	case reflect.Interface:
		held, data := ref.typ.Value(bounded(p, ref.typ.Size)).Elem().Type(), &(*Interface)(p).data
		if kind := held.Kind(); kind == reflect.Pointer || kind == reflect.Map {
			return *data != nil && w.isVoid(w.finder.of(held).list[0], unsafe.Pointer(data))
		}
		return w.arena.ownerOf(TypeOf(held), *data) == ownedByNobody
	case reflect.Pointer:
		return w.isVoidArray(ref.elem, word, 1)
	}
	s := (*Slice)(p)
	if w.arena.ownerOf(ref.elem, s.data) == ownedByValue { // its capacity may reach into another array
		s.Cap = s.Len
	}
	return w.isVoidArray(ref.elem, word, s.Cap)
}

// isVoidArray is isVoid for a pointer to count values in a row.
func (w *voidWalk) isVoidArray(t *Type, first *unsafe.Pointer, count int) bool {
	owner, v := w.arena.ownerOf(t, *first), visit{*first, t, count}
	switch known, seen := w.seen[v]; {
	case owner == ownedByNobody:
		return true
	case seen && known != *first:
		*first = known
	case seen || owner == ownedByUser && !t.hasPointers:
	default:
		if owner == ownedByValue {
			from, to := &Slice{*first, count, count}, reflect.MakeSlice(reflect.SliceOf(t.Reflect), count, count)
			reflect.Copy(to, t.slice(from))
			*first = to.UnsafePointer()
		}
		w.note(v, *first)
		w.each(t, *first, count)
	}
	return false
}

func (w *voidWalk) note(v visit, at unsafe.Pointer) {
	if w.seen == nil {
		w.seen = map[visit]unsafe.Pointer{}
	}
	w.seen[v] = at
}

// isVoidMap takes from a map of the user's own the entries that are void. One whose key has
// changed cannot be deleted, so the map is emptied and gets the others back.
func (w *voidWalk) isVoidMap(t *Type, word *unsafe.Pointer) bool {
	m, owner, v := t.Value(bounded(unsafe.Pointer(word), t.Size)), w.arena.ownerOfMap(t, *word), visit{*word, t, 0}
	if _, seen := w.seen[v]; owner == ownedByNobody || owner == ownedByUser && (seen || m.Len() == 0) {
		return owner == ownedByNobody
	}
	w.note(v, *word)
	key, elem := reflect.New(t.Reflect.Key()).Elem(), reflect.New(t.Reflect.Elem()).Elem()
	keys, elems, valid := w.finder.of(key.Type()), w.finder.of(elem.Type()), reflect.MakeMap(t.Reflect)
	for entry := m.MapRange(); entry.Next(); {
		key.SetIterKey(entry)
		elem.SetIterValue(entry)
		before := w.zeroed
		if owner == ownedByUser {
			w.value(keys, AddressOf(key).p)
			w.value(elems, AddressOf(elem).p)
		}
		if w.zeroed == before {
			valid.SetMapIndex(key, elem)
		}
	}
	if owner == ownedByValue {
		m.Set(valid)
	} else if valid.Len() < m.Len() {
		m.Clear()
		for key, elem := range valid.Seq2() {
			m.SetMapIndex(key, elem)
		}
	}
	return false
}
