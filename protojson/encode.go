package protojson

import (
	"errors"

	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
)

const failed = fault.Failed

// An encoder is the state of one call. Its methods write to Out after the first n bytes, and
// return the new length, or failed. Those that write a value may use [mem.Slack] bytes
// without reserving them.
//
// It writes no white space, and records no error but that for a cycle. Protobuf-go finds
// and words the others.
type encoder struct {
	marshal.State
	options    MarshalOptions
	types      lookups
	keyStyle   uint8 // the index into field.keys
	emitsUnset bool
	level      int  // the messages that are open
	partial    bool // a required field may be missing
}

var encoderPool = marshal.NewPool[encoder]()

// marshal returns nil with an error, unless that is for a missing required field.
func (o *MarshalOptions) marshal(dst []byte, m proto.Message) (out []byte, err error) {
	indent := o.indent()
	if m == nil || indent != "" && !validIndent(indent) {
		return o.withoutMessage(dst)
	}
	e := encoderPool.Get()
	e.options, e.types.resolver, e.partial = *o, o.Resolver, false
	if e.keyStyle, e.emitsUnset = 0, o.EmitUnpopulated || o.EmitDefaultValues; o.UseProtoNames {
		e.keyStyle = 1
	}
	e.Out.Reserve(0, mem.Slack)
	var n int
	if plan := planOf(m); plan.form == foreignForm {
		n = e.byReference(m, 0)
	} else {
		n = e.message(plan, mem.Target(m), 0)
	}
	if n < 0 {
		return nil, e.explain(m)
	}
	if e.partial && !o.AllowPartial {
		err = proto.CheckInitialized(m)
	}
	if o.Resolver != nil {
		e.options.Resolver, e.types = nil, lookups{}
	}
	switch {
	case indent != "":
		out = jsonwire.AppendIndented(dst, mem.String(e.Out.B[:n]), "", indent)
		e.Release(n)
	case dst == nil:
		out, _ = e.Result(n)
	default:
		out, _ = e.Append(dst, n)
	}
	return out, err
}

// message writes the message at p, which may be nil.
func (e *encoder) message(m *message, p mem.Pointer, n int) int {
	switch {
	case m.form == foreignForm || !p.IsNil() && m.layout.HasExtensions(p):
		return e.byReference(m.at(p), n)
	case p.IsNil():
		p = m.zero
	}
	var visit marshal.Visit
	if e.level++; e.level > marshal.CycleLevel {
		if visit = (marshal.Visit{Plan: mem.PointerTo(m).Address(), Data: p.Address()}); !e.Enter(visit) {
			err := &UnsupportedValueError{Format: format, Err: errCycle}
			return e.ErrPath.Fail(err, &err.Path)
		}
	}
	if m.form <= emptyForm {
		n = e.object(m, p, n)
	} else {
		n = e.wellKnown(m, p, n)
	}
	if e.level--; e.level >= marshal.CycleLevel {
		e.Leave(visit)
	}
	return n
}

var errCycle = errors.New("messages form a cycle")

// write reserves the space for s itself.
func (e *encoder) write(n int, s string) int {
	e.Out.Reserve(n, len(s))
	return n + copy(e.Out.B[n:], s)
}

// prepared writes a key or a name, and leaves slack after it.
func (e *encoder) prepared(n int, text *keys.Encoded) int {
	e.Out.Reserve(n, len(text.Text)+mem.Slack)
	if text.PutHead(e.Out.At(n)); len(text.Text) > keys.HeadSize {
		copy(e.Out.B[n:], text.Text)
	}
	return n + len(text.Text)
}

// put writes a byte where there is room for it.
func (e *encoder) put(n int, c byte) int {
	*mem.As[byte](e.Out.At(n)) = c
	return n + 1
}

// space returns the slack at n as the place for a number or a time.
func (e *encoder) space(n int) *numtext.Space { return mem.As[numtext.Space](e.Out.At(n)) }

// enclose makes an object or an array of the members from start to n, each of which has
// a comma before it.
func (e *encoder) enclose(start, n int, opening, closing byte) int {
	e.Out.Reserve(n, 2)
	return e.put(max(n, e.put(start, opening)), closing)
}
