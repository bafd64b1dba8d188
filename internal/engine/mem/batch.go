package mem

import (
	"math"
	"reflect"
	"unsafe"
)

const (
	// batchSize leaves room for the header that the runtime puts before a batch.
	batchSize = blockSize - 8

	// maxSingles is how many values with pointers a call allocates before it
	// starts on batches, whose bookkeeping a small message would not repay.
	maxSingles = 6
)

// New returns the address of a new zero value.
func (a *Arena) New(t *Type) unsafe.Pointer { return a.Make(t, 1) }

// Make returns the address of n > 0 new zero values in a row.
func (a *Arena) Make(t *Type, n int) unsafe.Pointer {
	if !t.hasPointers {
		return a.plain(t, n)
	}
	if t == stringType && n == 1 && a.singles <= maxSingles && a.ownership != Separate {
		return a.stringBox()
	}
	switch a.singles++; {
	case a.singles > maxSingles:
		return a.supply(t).take(n)
	case t == stringType:
		return unsafe.Pointer(unsafe.SliceData(make([]string, n)))
	case t.inDataWord: // the collector sees in it just one pointer
		return unsafe.Pointer(unsafe.SliceData(make([]unsafe.Pointer, n)))
	case n == 1:
		return reflect.New(t.Reflect).UnsafePointer()
	}
	return a.allocate(t, n).Data
}

// stringBox makes the first few strings behind pointers or in interfaces, four at a time.
func (a *Arena) stringBox() unsafe.Pointer {
	if a.boxesLeft == 0 {
		a.boxes, a.boxesLeft = new([4]string), len(a.boxes)
		a.singles++
	}
	a.boxesLeft--
	return unsafe.Pointer(&a.boxes[a.boxesLeft])
}

var stringType = TypeFor[string]()

// Pointee returns what the pointer at p points to, after making it if need be.
// If that is exposed to methods of the user's it gets an allocation of its own,
// since they may set a finalizer on it.
func (a *Arena) Pointee(t *Type, p unsafe.Pointer, exposed bool) unsafe.Pointer {
	pointer := (*unsafe.Pointer)(p)
	switch {
	case *pointer != nil:
	case exposed:
		*pointer = reflect.New(t.Reflect).UnsafePointer()
	default:
		*pointer = a.New(t)
	}
	return *pointer
}

// Trust returns for how many values to make room, when the input claims that
// n > 0 will follow: n while the call's budget lasts, and then one. All that a
// call allocates ahead of the values themselves so stays in proportion to its input.
func (a *Arena) Trust(t *Type, n int) int {
	need := uint64(n) * uint64(t.Size)
	if need > min(a.budget, math.MaxInt/2) {
		return 1
	}
	a.budget -= need
	return n
}

// Grow makes room in the slice at s for n > 0 more elements, which are zero.
// The first room is exact, and later room doubles.
func (a *Arena) Grow(t *Type, s *Slice, n int) {
	if s.Len == 0 {
		s.Data, s.Cap = a.Make(t, n), n
		return
	}
	s.Cap = s.Len
	t.slice(s).Grow(max(n, s.Len))
}

// Populate points the elements of a slice of pointers, from its length towards
// its capacity, at new zero values, as far as one batch goes.
func (a *Arena) Populate(t *Type, s *Slice) {
	pointers := unsafe.Slice((*unsafe.Pointer)(s.Data), s.Cap)[s.Len:]
	if pointers = pointers[:min(len(pointers), t.perBatch)]; len(pointers) < 2 || a.ownership == Separate {
		return
	}
	first := a.Make(t, len(pointers))
	for i := range pointers {
		pointers[i] = unsafe.Add(first, uintptr(i)*t.Size)
	}
}

// plain returns n zero values without pointers.
func (a *Arena) plain(t *Type, n int) unsafe.Pointer {
	size := n * int(t.Size)
	if size == 0 {
		return EmptySlice().Data
	}
	switch padding := -a.used & (t.align - 1); {
	case padding+size <= a.size-a.used:
		a.used += padding
	case a.ownership == Aliased: // were a block open, strings would be copied to it
		return a.supply(t).take(n)
	case a.ownership == Shared && size <= maxShared:
		a.openBlock(size, -1)
	default:
		return unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
	}
	p := a.Carve(size)
	if size <= 8 && a.size-a.used >= 8 { // the last string may have left its excess here
		*(*[8]byte)(p) = [8]byte{}
	} else {
		clear(unsafe.Slice((*byte)(p), min(size, 32)))
	}
	return p
}

// List is Borrow, unless the elements are exposed to methods of the user's,
// which may keep the address of their receiver.
func (a *Arena) List(t *Type, exposed bool) *List {
	if exposed {
		return NewList(t, Slice{})
	}
	return a.Borrow(t)
}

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
	a.supplies[t.index] = &supply{arena: a, typ: t}
	return a.supplies[t.index]
}

func (a *Arena) releaseSupplies() {
	for s := a.active; s != nil; s = s.nextActive {
		s.batch, s.taken = Slice{}, 0
	}
	a.active = nil
	// Large lists go as large buffers do.
	idle := false
	if a.listAge++; a.listAge > maxIdle {
		idle = a.listBytes > smallBuffer && a.listUse < a.listBytes/32
		a.listUse, a.listAge = 0, 0
	}
	if idle || a.listBytes > MaxBuffer {
		a.supplies, a.listBytes = nil, 0
	}
}

// A supply is what an Arena holds for one type.
type supply struct {
	batch Slice // its first Len values are given out
	taken int   // values given out in this call
	typ   *Type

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
		if 2*n > s.typ.perBatch || s.arena.ownership == Separate {
			return s.arena.allocate(s.typ, n).Data
		}
		// Batches grow with demand, so at most a fifth of them goes unused.
		s.batch = s.arena.allocate(s.typ, min(n+(s.taken-n)/4, s.typ.perBatch))
	}
	p := unsafe.Add(s.batch.Data, uintptr(s.batch.Len)*s.typ.Size)
	s.batch.Len += n
	return p
}

// allocate returns room for at least n values. Unlike reflect.MakeSlice,
// growing a nil slice allocates no header.
func (a *Arena) allocate(t *Type, n int) Slice {
	a.window.Len, a.window.Cap = 0, 0
	t.slice(&a.window).Grow(n)
	fresh := a.window
	a.window.Data = nil
	warmNext(fresh.Data, fresh.Cap*int(t.Size))
	return fresh
}
