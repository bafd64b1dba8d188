package mem

// maxPending bounds the bytes of entries that wait for their map. Keys may
// repeat, so that their number says little about the map's size.
const maxPending = 256 << 10

// Entries collects what is decoded for one map, so that a new map can be made
// at its size.
type Entries struct {
	arena       *Arena
	pairs       *Map
	target      Pointer
	keys, elems *List
	n           int
}

// Entries starts collecting entries for the map at p. The flags are passed to [Lists.List].
func (a *Allocator) Entries(m *Map, p Pointer, exposedKeys, exposedElems bool) Entries {
	lists := a.Lists()
	return Entries{arena: a.arena, pairs: m, target: p, keys: lists.List(m.Key, exposedKeys), elems: lists.List(m.Elem, exposedElems)}
}

// Add returns a new entry, which is zero, for the caller to fill before the next.
func (e *Entries) Add() (key, elem Pointer) {
	if e.n == e.pairs.pending {
		e.insert()
		e.keys.clear(e.n)
		e.elems.clear(e.n)
		e.n = 0
	}
	e.n++
	return e.keys.At(e.n - 1), e.elems.At(e.n - 1)
}

// Undo takes back the last entry.
func (e *Entries) Undo() {
	e.n--
	e.pairs.Key.Clear(e.keys.At(e.n))
	e.pairs.Elem.Clear(e.elems.At(e.n))
}

// Finish puts the entries into the map, in order. It makes the map if that is nil.
func (e *Entries) Finish() {
	e.insert()
	e.keys.Drop(e.n)
	e.elems.Drop(e.n)
}

func (e *Entries) insert() {
	if m := &e.keys.lists.meter; m.limit != 0 {
		e.keys.refund()
		e.elems.refund()
		m.chargeMap(e.pairs, e.target, e.n)
	}
	if e.target.HoldsNil() {
		e.pairs.makeIn(e.arena, e.target, e.n)
	}
	e.pairs.insert(e.target, e.keys, e.elems, e.n)
}
