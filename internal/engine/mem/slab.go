package mem

import (
	"math/bits"
	"reflect"
	"slices"
	"unsafe"
)

// minChunk is the size from which a slab starts.
const minChunk = 1 << 10

// A region is a part of an [Arena] that one Reset takes back.
type region struct {
	slabs    []*slab // by Type.index
	active   *slab   // the first of those that have been used since the last Reset
	text     textSlab
	replaced []chunk // since the last Reset, by larger ones

	held uintptr // bytes in the current chunks and the maps
}

// A chunk is a Go array of one type. Its length is what has been handed out.
type chunk struct {
	Slice
	typ *Type
}

func (c *chunk) holds(p unsafe.Pointer) bool {
	return uintptr(p)-uintptr(c.data) < uintptr(c.Cap)*c.typ.Size
}

func (c *chunk) used() uintptr { return uintptr(c.Len) * c.typ.Size }

// A slab holds the values of one type. So the collector sees all their pointers, and a stale
// pointer still finds a value of its type. What has not been handed out is zero.
type slab struct {
	chunk
	value reflect.Value // the chunk, as reflect sees it
	maps  []*mapStock   // of a map type, by the logarithm of their size

	isActive bool
	next     *slab
}

// A mapStock holds maps of one type and size. A map's memory is the runtime's own, so the
// map is emptied and used again.
type mapStock struct {
	pairs *Map
	size  int
	maps  []unsafe.Pointer
	used  int
	known int // how many of the maps Arena.mapPlaces has
}

// find returns the slab of a type, or nil.
func (r *region) find(t *Type) *slab {
	if t.index < len(r.slabs) {
		return r.slabs[t.index]
	}
	return nil
}

// activate returns the slab of a type, marked as in use.
func (r *region) activate(t *Type) *slab {
	s := r.find(t)
	if s == nil {
		r.slabs = append(r.slabs, make([]*slab, max(t.index+1-len(r.slabs), 0))...)
		s = &slab{chunk: chunk{typ: t}}
		s.value, r.slabs[t.index] = t.slice(&s.Slice), s
	}
	if !s.isActive {
		s.isActive, s.next, r.active = true, r.active, s
	}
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
	s := r.find(t)
	if s == nil || !s.isActive {
		s = r.activate(t)
	}
	if n > s.Cap-s.Len {
		capacity := max(n, 2*s.Cap, int(minChunk/t.Size))
		r.retire(&s.chunk)
		s.value.Grow(capacity)
		r.held += uintptr(s.Cap) * t.Size
	}
	p := unsafe.Add(s.data, s.used())
	s.Len += n
	return p
}

// retire empties a chunk that is too small. Its memory is never used again.
func (r *region) retire(c *chunk) {
	if c.Cap > 0 {
		r.replaced, r.held = append(r.replaced, *c), r.held-uintptr(c.Cap)*c.typ.Size
	}
	c.Slice = Slice{}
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
	s, class := r.activate(m.typ), bits.Len(uint(max(n, 1)-1)/smallMap)
	for len(s.maps) <= class {
		s.maps = append(s.maps, &mapStock{pairs: m, size: smallMap << len(s.maps)})
	}
	stock := s.maps[class]
	if stock.used == len(stock.maps) {
		stock.maps = append(stock.maps, m.make(stock.size))
		r.held += stock.cost()
	}
	stock.used++
	return stock.maps[stock.used-1]
}

// cost returns the bytes of one map.
func (stock *mapStock) cost() uintptr {
	return uintptr(MapCost(stock.pairs.Key.Size, stock.pairs.Elem.Size, stock.size, true))
}

// reset empties the maps. One that has outgrown the size is replaced, since emptying it
// would take longer each time.
func (stock *mapStock) reset() {
	for i := range stock.maps[:stock.used] {
		if stock.pairs.clear(PointerTo(&stock.maps[i])) > stock.size {
			stock.maps[i], stock.known = stock.pairs.make(stock.size), min(stock.known, i)
		}
	}
	stock.used = 0
}

func (r *region) emptyMaps() {
	for s := r.active; s != nil; s = s.next {
		for _, stock := range s.maps {
			stock.reset()
		}
	}
}

// chunks returns all that hold values or text.
func (r *region) chunks() []chunk {
	all := slices.Clone(r.replaced)
	for _, s := range r.slabs {
		if s != nil && s.Cap > 0 {
			all = append(all, s.chunk)
		}
	}
	if r.text.Cap > 0 {
		all = append(all, r.text.chunk)
	}
	return all
}

// inUse returns the bytes that have been handed out since the last Reset.
func (r *region) inUse() uintptr {
	used := uintptr(r.text.Len)
	for i := range r.replaced {
		used += r.replaced[i].used()
	}
	for s := r.active; s != nil; s = s.next {
		used += s.used()
		for _, stock := range s.maps {
			used += uintptr(stock.used) * stock.cost()
		}
	}
	return used
}

// reset takes back all that was handed out.
func (r *region) reset() {
	for s := r.active; s != nil; s = s.next {
		if s.typ.hasPointers {
			s.value.Clear()
		} else {
			clear(unsafe.Slice((*byte)(s.data), s.used()))
		}
		s.Len, s.isActive = 0, false
		for _, stock := range s.maps {
			stock.reset()
		}
	}
	if r.active = nil; r.replaced != nil {
		r.replaced = nil
	}
	r.text.Len, r.text.gap, r.text.gapEnd = 0, 0, 0
}

// A textSlab holds text and numbers, which any bytes are valid for. So it is never cleared.
type textSlab struct {
	chunk
	gap, gapEnd int // what the last block left unused, if that was not at its end
}

// textType is the type of a textSlab's bytes, and differs from that of a []byte's slab.
var textType = TypeFor[textByte]()

type textByte byte

const (
	// A call that fails does not give back the rest of its block. So a block is no larger
	// than the call's input, nor than maxArenaBlock unless one value needs that.
	maxArenaBlock = 64 << 10

	minGap = 256
)

// block returns the space for a call's text: at least need bytes, and up to want if those are
// free. If need is zero there may be none.
func (r *region) block(need, want int) (block unsafe.Pointer, size int) {
	t := &r.text
	want = max(need, min(want, maxArenaBlock)) + Slack
	if start := (t.gap + 7) &^ 7; t.gapEnd-start >= max(need, minGap) {
		size, t.gap = t.gapEnd-start, t.gapEnd
		return unsafe.Add(t.data, start), size
	}
	start := (t.Len + 7) &^ 7
	if t.Cap-start < max(need, 1) {
		if need == 0 {
			return nil, 0
		}
		bytes := make([]byte, max(need+need/8, 2*t.Cap, minChunk))
		r.retire(&t.chunk)
		*t, start = textSlab{chunk: chunk{Slice{unsafe.Pointer(&bytes[0]), 0, len(bytes)}, textType}}, 0
		r.held += uintptr(len(bytes))
	}
	size = min(want, t.Cap-start)
	t.Len = start + size
	return unsafe.Add(t.data, start), size
}

// free takes back the bytes of a block from front to back, unless its chunk has been replaced.
func (t *textSlab) free(block unsafe.Pointer, front, back int) {
	start := uintptr(block) - uintptr(t.data)
	switch {
	case start >= uintptr(t.Len):
	case int(start)+back == t.Len:
		t.Len = int(start) + front
	default:
		t.gap, t.gapEnd = int(start)+front, int(start)+back
	}
}
