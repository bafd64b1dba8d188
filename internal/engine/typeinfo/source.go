package typeinfo

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Source tells an encoder where in a struct a field is, and whether to write it.
type Source struct {
	When      Condition
	EmptyWord uintptr
	Offset    uintptr

	omit Test
	hops []hop
}

// A hop is a [Hop] with the type that [mem.Pointer.Deref] takes.
type hop struct {
	offset uintptr
	target *mem.Type
}

// A Condition says when a field is written. An encoder tests the first two
// kinds in its loop, and calls [Source.Find] for the third.
type Condition uint8

// The conditions.
const (
	Always           Condition = iota
	UnlessWordIsZero           // the one at EmptyWord
	IfFound
)

// Source returns the Source of a field that is left out when it is empty, if omitEmpty
// says so, or when omitZero, which may be nil, reports true. ZeroFirst tests omitZero
// first, which decides whether an IsZero method is called on an empty value.
func (f *Field) Source(omitEmpty bool, omitZero Test, zeroFirst bool) Source {
	hops, offset := f.Route()
	s := Source{Offset: offset}
	for _, h := range hops {
		s.hops = append(s.hops, hop{h.Offset, mem.TypeOf(h.Struct)})
	}
	var empty Test
	if omitEmpty {
		empty = IsEmpty(f.Go.Type)
	}
	if s.omit = either(empty, omitZero); zeroFirst {
		s.omit = either(omitZero, empty)
	}
	if word, ok := emptyWord(f.Go.Type); ok && omitEmpty && omitZero == nil && len(s.hops) == 0 {
		s.When, s.EmptyWord = UnlessWordIsZero, s.Offset+word
	} else if s.omit != nil || len(s.hops) > 0 {
		s.When = IfFound
	}
	return s
}

// Locate returns the address of the field in the struct at p, or nil if it lies
// behind an embedded pointer that is nil.
func (s *Source) Locate(p mem.Pointer) mem.Pointer {
	for _, hop := range s.hops {
		if p = p.Add(hop.offset).Deref(hop.target); p.IsNil() {
			return p
		}
	}
	return p.Add(s.Offset)
}

// Find is Locate, and also returns nil if the field is left out.
func (s *Source) Find(p mem.Pointer) mem.Pointer {
	if p = s.Locate(p); !p.IsNil() && s.omit != nil && s.omit(p) {
		return mem.Pointer{}
	}
	return p
}

// IsEmpty reports whether the field of the struct at p is left out by [UnlessWordIsZero].
func (s *Source) IsEmpty(p mem.Pointer) bool {
	return s.When == UnlessWordIsZero && *mem.As[uintptr](p.Add(s.EmptyWord)) == 0
}

// emptyWord returns the offset of a word that is zero just when a value of the
// type is empty, if there is one.
func emptyWord(t reflect.Type) (offset uintptr, ok bool) {
	switch t.Kind() {
	case reflect.String, reflect.Slice:
		return mem.LenOffset, true
	case reflect.Pointer, reflect.Interface:
		return 0, true
	}
	return 0, IsInteger(t) && t.Size() == mem.WordSize
}

// either returns a test that tries a and then b. Each may be nil, for never.
func either(a, b Test) Test {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return func(p mem.Pointer) bool { return a(p) || b(p) }
}
