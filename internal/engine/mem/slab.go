package mem

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// minChunk is the size from which a slab starts.
const minChunk = 1 << 10

// A region is the memory of an [Arena] that one Reset takes back.
type region struct {
	slabs  []*slab // by Type.index
	active *slab   // the first of those that have been used since the last Reset
	text   textSlab

	used, held uintptr // bytes, without those of text
}

// A slab holds the values of one type. They lie in a Go array of that type, so the
// collector sees all their pointers, and a stale pointer still finds a value of its type.
// An array that is full is left to the collector, and replaced by a larger one.
type slab struct {
	chunk Slice // its length is what has been handed out, and the rest is zero
	typ   *Type
	value reflect.Value // chunk, as reflect sees it
	full  []Slice       // kept only to be poisoned

	maps []mapStock // of a map type, by the logarithm of their size

	isActive bool
	next     *slab
}

// A mapStock holds maps of one type and size. A map's memory is the runtime's own, so the
// map is emptied and used again.
type mapStock struct {
	pairs *Map
	maps  []unsafe.Pointer
	used  int
}

// slab returns the slab of a type, marked as in use.
func (r *region) slab(t *Type) *slab {
	if t.index < len(r.slabs) {
		if s := r.slabs[t.index]; s != nil && s.isActive {
			return s
		}
	}
	return r.activate(t)
}

func (r *region) activate(t *Type) *slab {
	if missing := t.index + 1 - len(r.slabs); missing > 0 {
		r.slabs = append(r.slabs, make([]*slab, missing)...)
	}
	s := r.slabs[t.index]
	if s == nil {
		s = &slab{typ: t}
		s.value, r.slabs[t.index] = t.slice(&s.chunk), s
	}
	s.isActive, s.next, r.active = true, r.active, s
	return s
}

// array returns the address of n > 0 zero values in a row.
func (r *region) array(t *Type, n int) unsafe.Pointer {
	if t.Size == 0 {
		return EmptySlice().data
	}
	if WordSize == 4 {
		n += n & 1 // see Type.align
	}
	s := r.slab(t)
	if n > s.chunk.Cap-s.chunk.Len {
		r.replace(s, n)
	}
	p := unsafe.Add(s.chunk.data, uintptr(s.chunk.Len)*t.Size)
	s.chunk.Len += n
	return p
}

// replace gives a slab a new array for at least n values.
func (r *region) replace(s *slab, n int) {
	old, size := s.chunk, s.typ.Size
	if Poisons {
		s.full = append(s.full, old)
	}
	s.chunk = Slice{}
	s.value.Grow(max(n, 2*old.Cap, int(minChunk/size)))
	r.used += uintptr(old.Len) * size
	r.held += uintptr(s.chunk.Cap-old.Cap) * size
}

// grow moves the elements of the slice at s to where n more fit after them.
func (r *region) grow(t *Type, s *Slice, n int) {
	grown := &Slice{r.array(t, s.Len+n), s.Len, s.Len + n}
	reflect.Copy(t.slice(grown), t.slice(s))
	*s = *grown
}

// A map of up to smallMap entries takes the same memory however few it has.
const smallMap = 8

// newMap returns an empty map with room for n entries.
func (r *region) newMap(m *Map, n int) unsafe.Pointer {
	s, class := r.slab(m.typ), bits.Len(uint(max(n, 1)-1)/smallMap)
	for len(s.maps) <= class {
		s.maps = append(s.maps, mapStock{pairs: m})
	}
	stock := &s.maps[class]
	if stock.used == len(stock.maps) {
		stock.maps = append(stock.maps, m.make(smallMap<<class))
		r.held += m.cost(class)
	}
	stock.used++
	return stock.maps[stock.used-1]
}

func (m *Map) cost(class int) uintptr {
	return uintptr(MapCost(m.Key.Size, m.Elem.Size, smallMap<<class, true))
}

// inUse returns the bytes that have been handed out since the last Reset.
func (r *region) inUse() uintptr {
	used := r.used + uintptr(r.text.used())
	for s := r.active; s != nil; s = s.next {
		used += uintptr(s.chunk.Len) * s.typ.Size
		for class, stock := range s.maps {
			used += uintptr(stock.used) * stock.pairs.cost(class)
		}
	}
	return used
}

func (r *region) size() uintptr { return r.held + uintptr(len(r.text.chunk)) }

// reset takes back all that was handed out.
func (r *region) reset() {
	for s := r.active; s != nil; s = s.next {
		if s.typ.hasPointers {
			s.value.Clear()
		} else {
			clear(unsafe.Slice((*byte)(s.chunk.data), uintptr(s.chunk.Len)*s.typ.Size))
		}
		s.chunk.Len, s.isActive = 0, false
		for class := range s.maps {
			s.maps[class].reset(smallMap << class)
		}
	}
	r.active, r.used = nil, 0
	r.text.reset()
}

// reset empties the maps. One that has outgrown the size is replaced, since emptying it
// would take longer each time.
func (stock *mapStock) reset(size int) {
	for i := range stock.maps[:stock.used] {
		if stock.pairs.clear(PointerTo(&stock.maps[i])) > size {
			stock.maps[i] = stock.pairs.make(size)
		}
	}
	stock.used = 0
}

// A textSlab holds text and numbers, which any bytes are valid for. So it is never cleared.
// It lends all its free space as one block, and takes back what stays unused.
type textSlab struct {
	chunk    []byte
	from, to int      // the free space
	lent     int      // where the block starts that is out on loan
	retired  int      // bytes in the chunks before this one
	full     [][]byte // kept only to be poisoned
}

// lend returns a block of at least n bytes. If n is zero there may be none.
func (t *textSlab) lend(n int) (block unsafe.Pointer, size int) {
	start := (t.from + 7) &^ 7
	if t.to-start < max(n, 1) {
		if n == 0 {
			return nil, 0
		}
		if Poisons {
			t.full = append(t.full, t.chunk)
		}
		t.retired += len(t.chunk)
		t.chunk = make([]byte, max(n+n/8, 2*len(t.chunk), minChunk))
		start, t.to = 0, len(t.chunk)
	}
	t.lent, t.from = start, t.to
	return unsafe.Pointer(&t.chunk[start]), t.to - start
}

// takeBack frees a block from front to back. If a user's method has meanwhile decoded
// in the same arena, the block is in an older chunk, and stays as it is.
func (t *textSlab) takeBack(block unsafe.Pointer, front, back int) {
	if t.from == t.to && t.lent < len(t.chunk) && block == unsafe.Pointer(&t.chunk[t.lent]) {
		t.from, t.to = t.lent+front, t.lent+back
	}
}

func (t *textSlab) used() int { return t.retired + len(t.chunk) - (t.to - t.from) }

func (t *textSlab) reset() { t.from, t.to, t.retired = 0, len(t.chunk), 0 }
