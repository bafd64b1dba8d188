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

	used    uintptr // bytes handed out from the arrays that were replaced
	held    uintptr // bytes in the current arrays and the maps
	hasFull bool
}

// A slab holds the values of one type. They lie in a Go array of that type, so the
// collector sees all their pointers, and a stale pointer still finds a value of its type.
// An array that is full is replaced by a larger one, and never used again.
type slab struct {
	chunk Slice // its length is what has been handed out, and the rest is zero
	typ   *Type
	value reflect.Value // chunk, as reflect sees it
	full  []Slice       // replaced since the last Reset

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
	s.full, r.hasFull, s.chunk = append(s.full, old), true, Slice{}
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
	used := r.used + uintptr(r.text.used)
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
			for i := range s.full {
				s.typ.slice(&s.full[i]).Clear()
			}
		} else {
			clear(unsafe.Slice((*byte)(s.chunk.data), uintptr(s.chunk.Len)*s.typ.Size))
		}
		s.chunk.Len, s.isActive = 0, false
		for class := range s.maps {
			s.maps[class].reset(smallMap << class)
		}
	}
	r.active, r.used, r.text.used = nil, 0, 0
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

// forgetFull lets go of the arrays that were replaced.
func (r *region) forgetFull() {
	if r.hasFull {
		for _, s := range r.slabs {
			if s != nil {
				s.full = nil
			}
		}
		r.text.full, r.hasFull = nil, false
	}
}

// A textSlab holds text and numbers, which any bytes are valid for. So it is never cleared.
type textSlab struct {
	chunk []byte
	used  int
	full  [][]byte
}

// block returns the space for a call's text: at least need bytes, and up to want if those are
// free. If need is zero there may be none. A call that fails does not give the rest back, so
// want must be in proportion to its input.
func (r *region) block(need, want int) (block unsafe.Pointer, size int) {
	t := &r.text
	start := (t.used + 7) &^ 7
	if len(t.chunk)-start < max(need, 1) {
		if need == 0 {
			return nil, 0
		}
		r.used += uintptr(t.used)
		t.full, r.hasFull = append(t.full, t.chunk), true
		t.chunk, start = make([]byte, max(need+need/8, 2*len(t.chunk), minChunk)), 0
	}
	size = min(max(need, want)+Slack, len(t.chunk)-start)
	t.used = start + size
	return unsafe.Pointer(&t.chunk[start]), size
}

// shrink frees all but the first n bytes of a block, if that is the last one.
func (t *textSlab) shrink(block unsafe.Pointer, size, n int) {
	if uintptr(block)+uintptr(size) == uintptr(unsafe.Pointer(unsafe.SliceData(t.chunk)))+uintptr(t.used) {
		t.used -= size - n
	}
}
