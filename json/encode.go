package json

import (
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Marshal is like the function [Marshal], with the codec's Config. It refuses a generated
// Protobuf message that it might not write whole, as the package's documentation describes.
func (c *Codec) Marshal(v any) ([]byte, error) {
	if err := c.messageCheckOf(v).writing; err != nil {
		return nil, err
	}
	return c.marshal(v)
}

func (c *Codec) marshal(v any) ([]byte, error) {
	if c.config.Shadow.sampled() {
		return c.shadowMarshal(c.encoders, v)
	}
	e, n := encode(c.encoders, v)
	return e.Result(n)
}

// Append is like the function [Append], with the codec's Config.
func (c *Codec) Append(dst []byte, v any) ([]byte, error) {
	if c.config.Shadow.sampled() {
		text, err := c.shadowMarshal(c.encoders, v)
		return append(dst, text...), err
	}
	root := c.encoders.Load(mem.Unpack(v).Type) // nil in the first call for a type
	if root != nil {
		if out := root.appendDirect(dst, v, c.encoders.style); out != nil {
			return out, nil
		}
	}
	e, n := encode(c.encoders, v)
	if root != nil {
		e.Review(&root.hint, n)
	}
	return e.Append(dst, n)
}

// An encoder is the state of one call.
type encoder struct {
	marshal.State
	plans *encodePlans
	style *style
	document
	encoderV2

	committed bool // a user's method may have run, so there is no starting over
	delegated bool // encoding/json would have written something else
	outlined  bool // the outline of the document is this call's
}

var encoderPool = marshal.NewPool[encoder]()

// An encodeFunc writes the value at p to e.Out.B[n:], where [mem.Slack] bytes are
// reserved. It returns the new length, or failed. Level is the nesting, counted as for
// [cycleLevel].
type encodeFunc func(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int

// encode returns an encoder whose buffer starts with the n bytes of v, or that holds
// an error if n is negative. The caller ends the call, as [marshal.State] describes.
func encode(plans *encodePlans, v any) (e *encoder, n int) {
	e = encoderPool.Get()
	mem.StoreIfChanged(&e.plans, plans)
	mem.StoreIfChanged(&e.style, plans.style)
	e.committed, e.delegated, e.outlined = false, false, false
	e.Out.Reserve(0, mem.Slack)
	if n = e.dynamic(v, e.Hold(v), 0, 0); n < 0 && e.ErrPath.Err() == nil {
		e.Hops = 0 // encoding/json is to start over
		n = e.encodeByStandard(v, 0)
	}
	e.dismissGuest()
	return e, n
}

// write appends s, and reserves the space for it.
func (e *encoder) write(n int, s string) int {
	e.Out.Reserve(n, len(s))
	return n + copy(e.Out.B[n:], s)
}

func (e *encoder) writeByte(n int, c byte) int {
	e.Out.Reserve(n, 1)
	e.Out.B[n] = c
	return n + 1
}

func (e *encoder) null(n int) int {
	*(*[4]byte)(e.Out.B[n:]) = [4]byte{'n', 'u', 'l', 'l'}
	return n + 4
}

func (e *encoder) fail(err error) int { return e.ErrPath.Fail(err, nil) }

// encodeError gets from encoding/json the error for a value that JSON cannot hold.
func encodeError(e *encoder, plan *encodePlan, p mem.Pointer, n, _ int) int {
	if e.style.Has(jsonrules.V2) {
		return e.substitute(plan.typ.Pointer(p), nil, n)
	}
	return e.encodeByStandard(plan.typ.Value(p).Interface(), n)
}

// nestsTooDeeply fails for a bracket at n.
func (e *encoder) nestsTooDeeply(n int) int {
	if e.style.Has(jsonrules.V2) {
		return e.substitute([1]int{}, nil, n)
	}
	return e.fail(depthError(n))
}

// encodeByStandard lets encoding/json write v.
func (e *encoder) encodeByStandard(v any, n int) int {
	text, err := referenceMarshal(v, e.style.html)
	if err != nil {
		return e.fail(err)
	}
	return e.write(n, mem.String(text))
}

func encodeAny(e *encoder, _ *encodePlan, p mem.Pointer, n, level int) int {
	return e.dynamic(*mem.As[any](p), mem.As[mem.Interface](p), n, level)
}

func encodeInterface(e *encoder, _ *encodePlan, p mem.Pointer, n, level int) int {
	return e.dynamic(mem.Dynamic(p), mem.As[mem.Interface](p), n, level)
}

// handOverLate leaves to encoding/json a value that an interface has hidden: the whole call if
// that can still start over, and else the value alone.
func (e *encoder) handOverLate(v any, n int) int {
	switch {
	case !e.committed:
		return failed // without an error
	case canEncodeInPlace():
		return e.inPlace(v, n)
	}
	return e.encodeByStandard(v, n)
}

// dynamic writes v, which is the value in the interface at holder.
func (e *encoder) dynamic(v any, holder *mem.Interface, n, level int) int {
	if v == nil {
		return e.null(n)
	}
	root := e.plans.Load(mem.Unpack(v).Type) // this inlines, and Root does not
	if root == nil {
		root = e.plans.Root(v, e.plans.compileRoot)
	}
	if root.traits&needsReference != 0 {
		return e.handOverLate(v, n)
	}
	if root.traits&callsMethods != 0 {
		if e.committed = true; e.isTrial() {
			return failed
		}
	}
	return root.plan.encode(e, root.plan, root.plan.typ.Within(holder), n, level)
}
