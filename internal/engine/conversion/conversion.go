// Package conversion lets a Go type be encoded as another, its wire type. A codec looks a
// type up while it compiles a plan, and so never during a call.
package conversion

import (
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Conversion is the pair of functions between a type and its wire type.
type Conversion struct{ rule *Rule }

// New returns the Conversion that writes a T as a C. [NewSet] checks it.
func New[T, C any](to func(T) (C, error), from func(C) (T, error)) Conversion {
	return Conversion{&Rule{
		Type: mem.TypeFor[T](), WireType: mem.TypeFor[C](),
		to: byAddress(to), from: byAddress(from),
		clear: func(p mem.Pointer) { clear(mem.AsSlice[C](p, 1)) }, // padding and all
	}}
}

// A step sets the value at dst from that at src, or leaves it as it is and fails.
type step func(dst, src mem.Pointer) error

// byAddress passes f a copy, so that f never sees an address in the codec's memory.
func byAddress[A, B any](f func(A) (B, error)) step {
	if f == nil {
		return nil
	}
	return func(dst, src mem.Pointer) error {
		result, err := f(*mem.As[A](src))
		if err == nil {
			*mem.As[B](dst) = result
		}
		return err
	}
}

// A Rule is a Conversion as one codec applies it.
type Rule struct {
	Type, WireType *mem.Type

	format   string
	to, from step
	clear    func(wireValue mem.Pointer)
}

// NewRule returns a rule of a codec's own, for the keys of maps: see [Set.ForKeys].
func NewRule(format string, t, wireType *mem.Type, to, from func(dst, src mem.Pointer) error) *Rule {
	return &Rule{Type: t, WireType: wireType, format: format, to: to, from: from, clear: wireType.Clear}
}

// To sets the wire value from the value.
func (r *Rule) To(wireValue, value mem.Pointer) *fault.ConversionError {
	if err := r.to(wireValue, value); err != nil {
		return r.failure(r.Type, r.WireType, err)
	}
	return nil
}

// From sets the value from the wire value.
func (r *Rule) From(value, wireValue mem.Pointer) *fault.ConversionError {
	if err := r.from(value, wireValue); err != nil {
		return r.failure(r.WireType, r.Type, err)
	}
	return nil
}

func (r *Rule) failure(from, to *mem.Type, cause error) *fault.ConversionError {
	return &fault.ConversionError{Format: r.format, From: from.Reflect, To: to.Reflect, Err: cause}
}

// A Slot holds one wire value while it is written or read.
type Slot struct {
	P    mem.Pointer
	list *mem.List
}

// Borrow returns a zero wire value in pooled memory, for Return to take back. A value that
// is exposed to the user's methods gets memory of its own.
func (r *Rule) Borrow(lists *mem.Lists, exposed bool) Slot {
	if exposed {
		return Slot{P: r.WireType.New()}
	}
	list := lists.Borrow(r.WireType)
	return Slot{list.At(0), list}
}

// Return ends the use of a slot.
func (r *Rule) Return(s Slot) {
	if s.list != nil {
		r.clear(s.P)
		s.list.Return()
	}
}
