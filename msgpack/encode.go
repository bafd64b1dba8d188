package msgpack

import (
	"errors"
	"sync"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Marshal is like the function [Marshal], by the codec's Config.
func (c *Codec) Marshal(v any) ([]byte, error) {
	e, n := c.encode(v, fault.MaxDepth)
	if n < 0 {
		return nil, e.trail.Err()
	}
	out := e.payloads.Join(&e.out, e.out.B[:n])
	e.free(n)
	return out, nil
}

// Append is like the function [Append], by the codec's Config.
func (c *Codec) Append(dst []byte, v any) ([]byte, error) {
	e, n := c.encode(v, fault.MaxDepth)
	if n < 0 {
		return dst, e.trail.Err()
	}
	dst = e.payloads.Append(dst, e.out.B[:n])
	e.free(n)
	return dst, nil
}

// An encoder is the state of one call. It writes to a buffer of its own, where
// it is free to store whole words past the end of a value.
type encoder struct {
	out      mem.Buffer
	payloads mem.Payloads
	codec    *Codec
	root     any // here, it has an address without being allocated
	hops     int // the pointers that lead to the current value

	present []bool    // for the fields of the wide structs that are being written
	arena   mem.Arena // lends lists for the entries of maps
	orders  keys.Stack
	scratch mem.Buffer
	trail   fault.Trail
	visits  fault.Visits
}

var encoderPool = sync.Pool{New: func() any { return new(encoder) }}

// An encodeFunc writes the value at p to e.out.B[n:], where there is slack,
// with room for so many more levels of nesting. It returns the new length, or failed.
type encodeFunc func(e *encoder, plan *encodePlan, p mem.Pointer, n, room int) int

// encode returns an encoder whose buffer starts with the n bytes of v, for free
// to take back. If n is negative the encoder holds an error and is not reused.
func (c *Codec) encode(v any, room int) (e *encoder, n int) {
	e = encoderPool.Get().(*encoder)
	mem.Refresh(&e.codec, c)
	e.root = v
	e.out.Reserve(0, mem.Slack)
	return e, e.dynamic(v, mem.As[mem.Interface](mem.PointerTo(&e.root)), 0, room)
}

func (e *encoder) free(n int) {
	e.root = nil
	e.payloads.Reset()
	e.out.Trim(n)
	e.scratch.Trim(n)
	e.arena.Release()
	e.orders.Reset()
	encoderPool.Put(e)
}

var errTooDeep = errors.New("it nests more than 10,000 deep, or forms a cycle")

func (e *encoder) fail(cause error) int {
	err := &UnsupportedValueError{Format: format, Err: cause}
	return e.trail.Fail(err, &err.Path)
}

func encodeUnsupported(e *encoder, plan *encodePlan, _ mem.Pointer, _, _ int) int {
	return e.refuse(plan, plan.refusal)
}

func (e *encoder) refuse(plan *encodePlan, reason string) int {
	err := &UnsupportedTypeError{Format: format, Type: plan.typ.Reflect, Reason: reason}
	return e.trail.Fail(err, &err.Field)
}

func encodePointer(e *encoder, plan *encodePlan, p mem.Pointer, n, room int) int {
	switch {
	case p.HoldsNil():
		return e.code(n, codeNil)
	case e.hops >= fault.CycleLevel:
		return e.descend(pointerTarget, plan, p, 0, n, room)
	}
	e.hops++
	n = plan.elem.encode(e, plan.elem, p.Deref(plan.elem.typ), n, room)
	e.hops--
	return n
}

// pointerTarget is the rest of encodePointer, for one of many in a row.
func pointerTarget(e *encoder, plan *encodePlan, p mem.Pointer, n, room int) int {
	if e.hops > 4*fault.MaxDepth { // pointers and interfaces alone take no room
		return e.fail(errTooDeep)
	}
	e.hops++
	n = plan.elem.encode(e, plan.elem, p.Deref(plan.elem.typ), n, room)
	e.hops--
	return n
}

var errCycle = errors.New("it forms a cycle")

// descend writes the contents of the pointer, map or slice at p, unless that is
// already being written. Only a slice has a length.
func (e *encoder) descend(contents encodeFunc, plan *encodePlan, p mem.Pointer, length, n, room int) int {
	v := fault.Visit{Plan: plan, Data: p.HeldAddress(), Len: length}
	if !e.visits.Enter(v) {
		return e.fail(errCycle)
	}
	n = contents(e, plan, p, n, room)
	e.visits.Leave(v)
	return n
}

func encodeAny(e *encoder, _ *encodePlan, p mem.Pointer, n, room int) int {
	return e.dynamic(*mem.As[any](p), mem.As[mem.Interface](p), n, room)
}

func encodeInterface(e *encoder, _ *encodePlan, p mem.Pointer, n, room int) int {
	return e.dynamic(mem.Dynamic(p), mem.As[mem.Interface](p), n, room)
}

// dynamic writes v, which is the value in the interface at holder.
func (e *encoder) dynamic(v any, holder *mem.Interface, n, room int) int {
	if v == nil {
		return e.code(n, codeNil)
	}
	plan := e.codec.encoders.roots.Load(mem.Unpack(v).Type)
	if plan == nil {
		plan = e.codec.encoders.compileRoot(v)
	}
	p := plan.typ.Within(holder)
	if plan.exposed { // a method must not write to what an interface holds
		p = plan.typ.Clone(p)
	}
	return plan.encode(e, plan, p, n, room)
}
