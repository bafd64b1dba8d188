package mem

import (
	"slices"
	"sync/atomic"
	"unsafe"
)

// Ownership says what memory decoded values share.
type Ownership uint8

// The kinds of Ownership. The codecs document them.
const (
	Shared Ownership = iota
	Separate
	Aliased
)

const (
	// blockSize bounds what the values of one call share. It leaves room for
	// the header that the runtime puts before a batch with pointers.
	blockSize = 4096
	batchSize = blockSize - 8

	// A longer string that does not fit in the open block gets its own memory,
	// so that little of a block is ever wasted.
	maxSharedString = blockSize / 8

	// maxListBytes bounds the spare lists that an Arena keeps between calls.
	maxListBytes = 8 << 20
)

// An Arena supplies the memory of one call at a time. Nothing that it hands
// out is ever used again or shared with another call. The zero Arena is ready
// for [Arena.Begin].
type Arena struct {
	block []byte
	used  int

	ownership Ownership
	density   *Density
	carved    int // string bytes in the closed blocks of this call
	calls     uint

	supplies  []*supply // by Type.index
	active    *supply   // those that this call has drawn on
	listBytes uintptr
}

// A Density remembers how much of the input for one type ends up in strings,
// so that a small message gets one block of about the right size: with the
// collector on, a wasted byte costs more than a copied one.
type Density struct{ per256 atomic.Int32 }

// Begin starts a call.
func (a *Arena) Begin(ownership Ownership, density *Density) {
	a.ownership, a.density = ownership, density
}

// End lets go of all that the call was given. Its input had the given length.
func (a *Arena) End(input int) {
	// Learning from few calls keeps the cores from fighting over the figure.
	if a.calls++; a.calls%16 == 1 && input > 0 && a.ownership == Shared {
		seen := int32(min(int64(a.carved+a.used)*256/int64(input), 256)) + 1
		if known := a.density.per256.Load(); known != 0 {
			seen = (3*known + seen + 2) / 4
		}
		a.density.per256.Store(seen)
	}
	a.block, a.used, a.carved = nil, 0, 0
	a.Release()
}

// Release is all of End that a call needs if it only borrowed lists.
func (a *Arena) Release() {
	for s := a.active; s != nil; s = s.nextActive {
		s.batch, s.taken = Slice{}, 0
	}
	a.active = nil
	if a.listBytes > maxListBytes {
		a.supplies, a.listBytes = nil, 0
	}
}

// String returns input[start:end] as a string that the caller may keep.
func (a *Arena) String(input string, start, end int) string {
	n := end - start
	if n <= 32 && n > 0 && start+32 <= len(input) && a.used+32 <= len(a.block) {
		// Two moves and no branch on the length. The next string overwrites the excess.
		to := unsafe.Add(unsafe.Pointer(unsafe.SliceData(a.block)), a.used)
		from := unsafe.Add(unsafe.Pointer(unsafe.StringData(input)), start)
		*(*[16]byte)(to) = *(*[16]byte)(from)
		*(*[16]byte)(unsafe.Add(to, 16)) = *(*[16]byte)(unsafe.Add(from, 16))
		a.used += n
		return unsafe.String((*byte)(to), n)
	}
	if a.ownership == Aliased && n > 0 {
		return input[start:end]
	}
	return String(a.Copy(input[start:end], len(input)-end))
}

// Copy returns a copy of s, never nil and without spare capacity. Rest is the
// length of the input still to be decoded.
func (a *Arena) Copy(s string, rest int) []byte {
	n := len(s)
	if n == 0 {
		return []byte{}
	}
	if n > len(a.block)-a.used {
		if n > maxSharedString || a.ownership != Shared {
			own := make([]byte, n)
			copy(own, s)
			return own
		}
		a.openBlock(n, rest)
	}
	b := a.block[a.used:][:n:n]
	a.used += n
	copy(b, s)
	return b
}

func (a *Arena) openBlock(n, rest int) {
	per256 := int(a.density.per256.Load())
	if per256 == 0 {
		per256 = 128
	}
	expected := min(rest, 256*blockSize) * per256 / 256
	a.carved += a.used
	a.block = slices.Grow([]byte(nil), min(n+expected+expected/8, blockSize))
	a.block, a.used = a.block[:cap(a.block)], 0
}

// New returns the address of a new zero value.
func (a *Arena) New(t *Type) unsafe.Pointer { return a.supply(t).take(1) }

// Borrow returns an empty list whose memory is zero. Keep or Drop returns it.
func (a *Arena) Borrow(t *Type) *List {
	s := a.supply(t)
	l := s.spare
	if l == nil {
		l = NewList(t, Slice{})
		l.owner = s
		a.listBytes += unsafe.Sizeof(*l)
	}
	s.spare = l.next
	return l
}

func (a *Arena) supply(t *Type) *supply {
	if t.index < len(a.supplies) && a.supplies[t.index] != nil {
		return a.supplies[t.index]
	}
	return a.newSupply(t)
}

func (a *Arena) newSupply(t *Type) *supply {
	if missing := t.index + 1 - len(a.supplies); missing > 0 {
		a.supplies = append(a.supplies, make([]*supply, missing)...)
	}
	s := &supply{arena: a, size: t.Size, window: NewList(t, Slice{})}
	if t.Size > 0 {
		s.perBatch = int(batchSize / t.Size)
	}
	a.supplies[t.index] = s
	return s
}

// A supply is what an Arena holds for one type.
type supply struct {
	batch    Slice // its first Len values are given out
	size     uintptr
	taken    int // values given out in this call
	perBatch int

	window     *List // shows reflect a slice of this type
	spare      *List
	arena      *Arena
	nextActive *supply
}

// take returns n > 0 new zero values in a row.
func (s *supply) take(n int) unsafe.Pointer {
	if s.taken == 0 {
		s.nextActive, s.arena.active = s.arena.active, s
	}
	s.taken += n
	if n > s.batch.Cap-s.batch.Len {
		if 2*n > s.perBatch || s.arena.ownership == Separate {
			return s.allocate(n).Data
		}
		// Batches grow with demand, so at most a third of them goes unused.
		s.batch = s.allocate(min(n+(s.taken-n)/2, s.perBatch))
	}
	p := unsafe.Add(s.batch.Data, uintptr(s.batch.Len)*s.size)
	s.batch.Len += n
	return p
}

// allocate returns room for at least n values. Unlike reflect.MakeSlice,
// growing a nil slice allocates no header.
func (s *supply) allocate(n int) Slice {
	w := s.window
	w.slice = Slice{}
	w.value.Grow(n)
	fresh := w.slice
	w.slice.Data = nil
	return fresh
}
