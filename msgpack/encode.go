package msgpack

import (
	"errors"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Marshal is like the function [Marshal], with the codec's Config.
func (c *Codec) Marshal(v any) ([]byte, error) {
	d := c.directFor(v)
	switch d.hint.Space() {
	case marshal.Small:
		var buf [marshal.Small]byte
		if n := d.pack(buf[:], v); n >= 0 {
			return mem.Clone(buf[:n]), nil
		}
		d.hint.Failed(marshal.Small)
	case marshal.Medium:
		var buf [marshal.Medium]byte
		if n := d.pack(buf[:], v); n >= 0 {
			return mem.Clone(buf[:n]), nil
		}
		d.hint.Failed(marshal.Medium)
	}
	e, n := c.encode(v, fault.MaxDepth)
	e.Review(&d.hint, n)
	return e.Result(n)
}

// Append is like the function [Append], with the codec's Config.
func (c *Codec) Append(dst []byte, v any) ([]byte, error) {
	d := c.directFor(v)
	if d.hint.Space() > 0 {
		if out := d.append(dst, v, d.holdsBytes || c.config.Ownership == Aliased); out != nil {
			return out, nil
		}
	}
	e, n := c.encode(v, fault.MaxDepth)
	e.Review(&d.hint, n)
	return e.Append(dst, n)
}

// An encoder is the state of one call.
type encoder struct {
	marshal.State
	codec   *Codec
	present []bool // for the fields of the wide structs that are being written
}

var encoderPool = marshal.NewPool[encoder]()

// An encodeFunc writes the value at p, which may nest depthLeft more levels, to
// e.Out.B[n:], where [mem.Slack] bytes are reserved. It returns the new length, or failed.
type encodeFunc func(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int

// encode returns an encoder whose buffer starts with the n bytes of v, or that holds
// an error if n is negative. The caller ends the call, as [marshal.State] describes.
func (c *Codec) encode(v any, depthLeft int) (e *encoder, n int) {
	e = encoderPool.Get()
	mem.StoreIfChanged(&e.codec, c)
	e.Out.Reserve(0, mem.Slack)
	return e, e.dynamic(v, e.Hold(v), 0, depthLeft)
}

var errTooDeep = errors.New("it nests more than 10,000 deep, or forms a cycle")

func (e *encoder) fail(cause error) int {
	err := &UnsupportedValueError{Format: format, Err: cause}
	return e.ErrPath.Fail(err, &err.Path)
}

func encodeUnsupported(e *encoder, plan *encodePlan, _ mem.Pointer, _, _ int) int {
	return e.refuse(plan, plan.refusal)
}

func (e *encoder) refuse(plan *encodePlan, reason string) int {
	err := &UnsupportedTypeError{Format: format, Type: plan.typ.Reflect, Reason: reason}
	return e.ErrPath.Fail(err, &err.Field)
}

func encodePointer(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	switch {
	case p.HoldsNil():
		return e.code(n, codeNil)
	case e.Hops >= marshal.CycleLevel:
		return e.descend(pointerTarget, plan, p, 0, n, depthLeft)
	}
	e.Hops++
	n = plan.elem.encode(e, plan.elem, p.Deref(plan.elem.typ), n, depthLeft)
	e.Hops--
	return n
}

// pointerTarget is the rest of encodePointer, for one of many in a row.
func pointerTarget(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	if e.Hops > fault.MaxHops { // pointers and interfaces alone do not reduce depthLeft
		return e.fail(errTooDeep)
	}
	e.Hops++
	n = plan.elem.encode(e, plan.elem, p.Deref(plan.elem.typ), n, depthLeft)
	e.Hops--
	return n
}

var errCycle = errors.New("it forms a cycle")

// descend writes the contents of the pointer, map or slice at p, unless that is
// already being written. Only a slice has a length.
func (e *encoder) descend(contents encodeFunc, plan *encodePlan, p mem.Pointer, length, n, depthLeft int) int {
	v := marshal.Visit{Plan: mem.PointerTo(plan).Address(), Data: p.HeldAddress(), Len: length}
	if !e.Enter(v) {
		return e.fail(errCycle)
	}
	n = contents(e, plan, p, n, depthLeft)
	e.Leave(v)
	return n
}

func encodeAny(e *encoder, _ *encodePlan, p mem.Pointer, n, depthLeft int) int {
	return e.dynamic(*mem.As[any](p), mem.As[mem.Interface](p), n, depthLeft)
}

func encodeInterface(e *encoder, _ *encodePlan, p mem.Pointer, n, depthLeft int) int {
	return e.dynamic(mem.Dynamic(p), mem.As[mem.Interface](p), n, depthLeft)
}

// dynamic writes v, which is the value in the interface at holder.
func (e *encoder) dynamic(v any, holder *mem.Interface, n, depthLeft int) int {
	if v == nil {
		return e.code(n, codeNil)
	}
	plan := e.codec.encoders.Load(mem.Unpack(v).Type) // this inlines, and Root does not
	if plan == nil {
		plan = e.codec.encoders.Root(v, e.codec.encoders.root)
	}
	p := plan.typ.Within(holder)
	if plan.exposed { // a method must not write to what an interface holds
		p = plan.typ.Clone(p)
	}
	return plan.encode(e, plan, p, n, depthLeft)
}
