package keys

import (
	"math/bits"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Stack holds the order of each map that an encoder is within. The zero
// Stack is empty.
type Stack struct {
	members []member
	spare   []member // for distribute
	names   []string // for SortPairs
}

// A member is a key to be sorted by its rank. The rank of an integer is its value. The
// rank of a string is eight of its bytes: the first eight, in which most keys differ, or
// later ones among keys with a common prefix.
type member struct {
	rank  uint64
	index int
}

// An Order is one map's part of a Stack.
type Order int

// Push sorts the first n keys of a list, which are strings, integers or booleans.
func (s *Stack) Push(t *mem.Type, keys *mem.List, n int) Order {
	base := len(s.members)
	var names []string
	if t.Reflect.Kind() == reflect.String {
		names = mem.Elements[string](keys, n)
		for i, name := range names {
			s.members = append(s.members, member{prefix(name), i})
		}
	} else {
		for i := range n {
			s.members = append(s.members, member{rank(t.Value(keys.At(i))), i})
		}
	}
	s.sort(s.members[base:], names, 0)
	return Order(base)
}

// Index returns where in its list the key is that comes in place i.
func (s *Stack) Index(o Order, i int) int { return s.members[int(o)+i].index }

// Pop ends the use of an order.
func (s *Stack) Pop(o Order) { s.members = s.members[:o] }

// Reset empties the stack, and drops its memory if that is oversized.
func (s *Stack) Reset() {
	if s.members = s.members[:0]; cap(s.members) > 1<<16 {
		s.members, s.spare, s.names = nil, nil, nil
	}
}

func (m member) before(other member, names []string) bool {
	return m.rank < other.rank || m.rank == other.rank && names != nil && names[m.index] < names[other.index]
}

func rank(key reflect.Value) uint64 {
	switch {
	case key.CanInt():
		return uint64(key.Int()) + 1<<63
	case key.CanUint():
		return key.Uint()
	case key.Bool():
		return 1
	}
	return 0
}

func prefix(s string) uint64 {
	var word uint64
	switch n := len(s); {
	case n >= 8:
		word = mem.Load64(s, 0)
	case n >= 4:
		word = uint64(mem.Load32(s, 0)) | uint64(mem.Load32(s, n-4))<<(8*(n-4))
	case n > 0:
		word = uint64(s[0]) | uint64(s[n/2])<<(8*(n/2)) | uint64(s[n-1])<<(8*(n-1))
	}
	return bits.ReverseBytes64(word)
}
