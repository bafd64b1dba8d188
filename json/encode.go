package json

import (
	"sync"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Marshal is like the function [Marshal], by the codec's Config.
func (c *Codec) Marshal(v any) ([]byte, error) {
	if c.config.Shadow.picks() {
		return c.shadowMarshal(c.encoders, v)
	}
	e, n := encode(c.encoders, v)
	if n < 0 {
		return nil, e.err
	}
	out := e.out.Detach(e.out.B[:n])
	e.free(n)
	return out, nil
}

// Append is like the function [Append], by the codec's Config.
func (c *Codec) Append(dst []byte, v any) ([]byte, error) {
	if c.config.Shadow.picks() {
		text, err := c.shadowMarshal(c.encoders, v)
		return append(dst, text...), err
	}
	e, n := encode(c.encoders, v)
	if n < 0 {
		return dst, e.err
	}
	dst = append(dst, e.out.B[:n]...)
	e.free(n)
	return dst, nil
}

// An encoder is the state of one call. It writes to a buffer of its own, where
// it is free to store whole words and vectors past the end of the text.
type encoder struct {
	out   mem.Buffer
	plans *encodePlans
	style *style
	root  any // here, it has an address without being allocated
	err   error

	committed bool // a user's method may have run, so there is no starting over
	delegated bool // encoding/json would have written something else

	arena  mem.Arena // lends lists for the entries of maps
	orders keys.Stack
	text   mem.Buffer // for what is written in two steps

	visiting fault.Visits
	hops     int
}

var encoderPool = sync.Pool{New: func() any { return new(encoder) }}

// An encodeFunc writes the value at p to e.out.B[n:], where there is slack. It
// returns the new length, or failed. Level counts what [encoder.descend] counts.
type encodeFunc func(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int

// encode returns an encoder whose buffer starts with the n bytes of v, for free
// to take back. If n is negative the encoder holds an error and is not reused.
func encode(plans *encodePlans, v any) (e *encoder, n int) {
	e = encoderPool.Get().(*encoder)
	mem.Refresh(&e.plans, plans)
	mem.Refresh(&e.style, plans.style)
	e.root = v
	e.out.Reserve(0, mem.Slack)
	if n = encodeAny(e, nil, mem.PointerTo(&e.root), 0, 0); n < 0 && e.err == nil {
		e.hops = 0 // the referee is to start over
		n = e.refer(v, 0)
	}
	return e, n
}

func (e *encoder) free(n int) {
	if e.root, e.committed, e.delegated = nil, false, false; e.visiting != nil {
		e.visiting = nil
	}
	e.out.Trim(n)
	e.text.Trim(n)
	e.arena.Release()
	e.orders.Reset()
	encoderPool.Put(e)
}

// write appends s, for which there need be no room yet.
func (e *encoder) write(n int, s string) int {
	e.out.Reserve(n, len(s))
	return n + copy(e.out.B[n:], s)
}

func (e *encoder) writeByte(n int, c byte) int {
	e.out.Reserve(n, 1)
	e.out.B[n] = c
	return n + 1
}

func (e *encoder) null(n int) int {
	*(*[4]byte)(e.out.B[n:]) = [4]byte{'n', 'u', 'l', 'l'}
	return n + 4
}

func (e *encoder) fail(err error) int {
	e.err = err
	return failed
}

// encodeError has the referee word the error for a value that JSON cannot hold.
func encodeError(e *encoder, plan *encodePlan, p mem.Pointer, n, _ int) int {
	return e.refer(plan.typ.Value(p).Interface(), n)
}

// refer lets the referee write v.
func (e *encoder) refer(v any, n int) int {
	text, err := refereeMarshal(v, e.style.html)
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

// dynamic writes v, which is the value in the interface at holder.
func (e *encoder) dynamic(v any, holder *mem.Interface, n, level int) int {
	if v == nil {
		return e.null(n)
	}
	root := e.plans.roots.Load(mem.Unpack(v).Type)
	if root == nil {
		root = e.plans.compileRoot(v)
	}
	if root.traits&needsReferee != 0 {
		if !e.committed {
			return failed // without an error
		}
		return e.refer(v, n)
	}
	e.committed = e.committed || root.traits&callsMethods != 0
	return root.plan.encode(e, root.plan, root.plan.typ.Within(holder), n, level)
}
