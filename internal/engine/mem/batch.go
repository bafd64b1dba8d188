package mem

import "unsafe"

// New returns the address of a new zero value.
func (a *Arena) New(t *Type) unsafe.Pointer { return a.supply(t).take(1) }

// Expect says that n calls of New for a type are about to come, so that one
// batch of the right size can serve them.
func (a *Arena) Expect(t *Type, n int) {
	if s := a.supply(t); s.batch.Len == s.batch.Cap {
		s.expected = n
	}
}

// Trust returns for how many values to make room, when the input claims that
// n > 0 will follow: n while the call's budget lasts, and then one. All that a
// call allocates ahead of the values themselves so stays in proportion to its input.
func (a *Arena) Trust(t *Type, n int) int {
	need := uint64(n) * uint64(t.Size)
	if need > a.budget {
		return 1
	}
	a.budget -= need
	return n
}

// Grow makes room in the slice at s for n > 0 more elements, which are zero.
// The first room is exact, and later room doubles.
func (a *Arena) Grow(t *Type, s *Slice, n int) {
	supply := a.supply(t)
	if s.Len == 0 {
		s.Data, s.Cap = supply.take(n), n
		return
	}
	w := supply.window
	w.slice = Slice{s.Data, s.Len, s.Len}
	w.value.Grow(max(n, s.Len))
	*s, w.slice = w.slice, Slice{}
}

// List is Borrow, unless the elements are exposed to methods of the user's,
// which may keep the address of their receiver.
func (a *Arena) List(t *Type, exposed bool) *List {
	if exposed {
		return NewList(t, Slice{})
	}
	return a.Borrow(t)
}

// Pointee returns what the pointer at p points to, after making it if need be.
func (a *Arena) Pointee(t *Type, p unsafe.Pointer) unsafe.Pointer {
	pointer := (*unsafe.Pointer)(p)
	if *pointer == nil {
		*pointer = a.New(t)
	}
	return *pointer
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
	expected int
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
		s.batch = s.allocate(min(max(n+(s.taken-n)/2, s.expected), s.perBatch))
		s.expected = max(s.expected-s.batch.Cap, 0)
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
