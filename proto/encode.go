package proto

import (
	"encoding/binary"
	"errors"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Marshal is like the function [Marshal], with the codec's Config.
func (c *Codec) Marshal(v any) ([]byte, error) {
	r := c.rootOf(v)
	switch r.hint.Space() {
	case marshal.Small:
		var buf [marshal.Small]byte
		if start := r.putDirect(buf[:], v); start >= 0 {
			return mem.Clone(buf[start:]), nil
		}
		r.hint.Failed(marshal.Small)
	case marshal.Medium:
		var buf [marshal.Medium]byte
		if start := r.putDirect(buf[:], v); start >= 0 {
			return mem.Clone(buf[start:]), nil
		}
		r.hint.Failed(marshal.Medium)
	}
	if r.handedOver && !mem.Target(v).IsNil() {
		return c.marshalForeign(r.message, mem.Target(v))
	}
	e := c.newEncoder()
	n := e.root(r, v)
	e.Review(&r.hint, n)
	return e.Result(n)
}

// Append is like the function [Append], with the codec's Config.
func (c *Codec) Append(dst []byte, v any) ([]byte, error) {
	r := c.rootOf(v)
	if r.hint.Space() > 0 {
		if out := r.appendDirect(dst, v, r.holdsBytes || c.config.Ownership == Aliased); out != nil {
			return out, nil
		}
	}
	e := c.newEncoder()
	n := e.root(r, v)
	e.Review(&r.hint, n)
	return e.Append(dst, n)
}

var nilRoot root

// rootOf returns the plan for v, which may be nil.
func (c *Codec) rootOf(v any) *root {
	if v == nil {
		return &nilRoot
	}
	if r := c.plans.roots.Load(mem.Unpack(v).Type); r != nil { // this inlines, and Root does not
		return r
	}
	return c.plans.root(v)
}

// Size is like the function [Size], with the codec's Config.
func (c *Codec) Size(v any) int {
	size, _ := c.measure(v, true)
	return size
}

// measure returns the size of v, or an error that is not about UTF-8.
func (c *Codec) measure(v any, partial bool) (int, error) {
	e := c.newEncoder()
	e.measuring, e.partial, e.sorted = true, partial, false
	n := e.run(c, v)
	if n < 0 {
		return 0, e.ErrPath.Err()
	}
	size := n + e.Payloads.Size
	e.Release(n)
	return size, nil
}

const failed = fault.Failed

// An encoder is the state of one call. It writes from the end of its buffer
// towards the start, so that each length is known by the time it is due. Its
// methods take and return n, the number of bytes written, or return failed.
type encoder struct {
	marshal.State

	sorted    bool
	partial   bool
	measuring bool // only the size and the required fields matter
	onlyKnown bool

	timeProxy   secondsAndNanos // the message for a time or a duration
	numberProxy mem.Interface   // the message for a json.Number
}

var encoderPool = marshal.NewPool[encoder]()

// newEncoder starts a call. The caller ends it, as [marshal.State] describes.
func (c *Codec) newEncoder() *encoder {
	e := encoderPool.Get()
	e.sorted, e.partial, e.measuring = c.config.Deterministic, c.config.AllowPartial, false
	e.onlyKnown, e.Backward = c.plans.omitUnknown, true
	return e
}

// run writes the argument of a call.
func (e *encoder) run(c *Codec, v any) int { return e.root(c.rootOf(v), v) }

func (e *encoder) root(r *root, v any) int {
	if v == nil {
		return 0
	}
	if r.err != nil {
		return e.ErrPath.Fail(r.err, nil)
	}
	p := mem.Target(v)
	if !r.pointer {
		if p = r.message.typ.Within(e.Hold(v)); r.mustCopy {
			p = r.message.typ.Clone(p)
		}
	} else if r.indirect && !p.IsNil() {
		p = p.Deref(r.message.typ)
	}
	if p.IsNil() {
		return e.absent(r.message, 0)
	}
	return e.message(r.message, p, 0, fault.MaxDepth)
}

// put writes a varintWord, and may overwrite the bytes before it, up to eight in all.
func (e *encoder) put(n int, t varintWord) int {
	binary.LittleEndian.PutUint64(mem.As[[8]byte](e.Out.Last(n + 8))[:], t.word)
	return n + t.size
}

func (e *encoder) varint(n int, x uint64) int {
	if x < 0x80 {
		*mem.As[byte](e.Out.Last(n + 1)) = byte(x)
		return n + 1
	}
	return e.longVarint(n, x)
}

func (e *encoder) longVarint(n int, x uint64) int {
	if x >= 1<<56 {
		return e.put(e.put(n, varintWordOf(x>>56)), varintWord{spreadBits(x) | continuations, 8})
	}
	return e.put(n, varintWordOf(x))
}

// bytes writes s, which must not change before the call ends, and leaves slack.
func (e *encoder) bytes(n int, s string) int {
	if len(s) < mem.LongPayload {
		return e.copy(n, s)
	}
	e.Payloads.Add(n, s)
	return n
}

func (e *encoder) copy(n int, s string) int {
	e.Out.ReserveFront(n, len(s)+mem.Slack)
	n += len(s)
	copy(e.Out.B[len(e.Out.B)-n:], s)
	return n
}

// header writes the tag and length of all since n and the payloads added up to start.
func (e *encoder) header(n, start int, tag varintWord) int {
	e.Out.ReserveFront(n, mem.Slack)
	return e.put(e.varint(n, uint64(n+e.Payloads.Size-start)), tag)
}

var (
	errTooDeep = errors.New("messages nest more than 10,000 deep, or form a cycle")
	errCycle   = errors.New("messages form a cycle")
)

func (e *encoder) fail(cause error) int {
	err := &UnsupportedValueError{Format: format, Err: cause}
	return e.ErrPath.Fail(err, &err.Path)
}

func (e *encoder) missing(cause error) int {
	err := &RequiredError{Err: cause}
	return e.ErrPath.Fail(err, &err.Path)
}
