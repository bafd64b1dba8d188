package proto

import (
	"encoding/binary"
	"errors"
	"sync"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Marshal is like the function [Marshal], by the codec's Config.
func (c *Codec) Marshal(v any) ([]byte, error) {
	e := c.newEncoder()
	n, err := e.run(c, v)
	if err != nil {
		return nil, err
	}
	out := e.payloads.Join(&e.out, e.result(n))
	e.free(n)
	return out, nil
}

// Append is like the function [Append], by the codec's Config.
func (c *Codec) Append(dst []byte, v any) ([]byte, error) {
	e := c.newEncoder()
	n, err := e.run(c, v)
	if err != nil {
		return dst, err
	}
	dst = e.payloads.Append(dst, e.result(n))
	e.free(n)
	return dst, nil
}

// Size is like the function [Size], by the codec's Config.
func (c *Codec) Size(v any) int {
	size, _ := c.measure(v, true)
	return size
}

// measure returns the size of v, or an error that is not about UTF-8.
func (c *Codec) measure(v any, partial bool) (int, error) {
	e := c.newEncoder()
	e.measuring, e.partial, e.sorted = true, partial, false
	n, err := e.run(c, v)
	if err != nil {
		return 0, err
	}
	size := n + e.payloads.Size
	e.free(n)
	return size, nil
}

const failed = fault.Failed

// An encoder is the state of one call. It writes from the end of its buffer
// towards the start, so that each length is known by the time it is due. Its
// methods take and return n, the number of bytes written, or return failed.
type encoder struct {
	out      mem.Buffer
	payloads mem.Payloads

	sorted    bool
	partial   bool
	measuring bool // only the size and the required fields matter
	onlyKnown bool

	root    mem.Interface // here, it has an address without being allocated
	span    span
	open    mem.Interface
	arena   mem.Arena // lends lists for the entries of maps
	orders  keys.Stack
	scratch mem.Buffer
	trail   fault.Trail
	visits  fault.Visits
}

var encoderPool = sync.Pool{New: func() any { return new(encoder) }}

// newEncoder returns an encoder for free to take back, unless it fails.
func (c *Codec) newEncoder() *encoder {
	e := encoderPool.Get().(*encoder)
	e.sorted, e.partial, e.measuring = c.config.Deterministic, c.config.AllowPartial, false
	e.onlyKnown = c.plans.omitUnknown
	return e
}

func (e *encoder) run(c *Codec, v any) (n int, err error) {
	if v == nil {
		return 0, nil
	}
	r := c.plans.root(v)
	if r.err != nil {
		return 0, r.err
	}
	p := mem.Target(v)
	if !r.pointer {
		e.root = mem.Unpack(v)
		if p = r.message.typ.Within(&e.root); r.mustCopy {
			p = r.message.typ.Clone(p)
		}
	} else if r.indirect && !p.IsNil() {
		p = p.Deref(r.message.typ)
	}
	if p.IsNil() {
		n = e.absent(r.message, 0)
	} else {
		n = e.message(r.message, p, 0, fault.MaxDepth)
	}
	if n < 0 {
		return 0, e.trail.Err()
	}
	return n, nil
}

func (e *encoder) free(n int) {
	if e.root.Type != nil {
		e.root = mem.Interface{}
	}
	e.payloads.Reset()
	e.out.Trim(n)
	e.scratch.Trim(n)
	e.arena.Release()
	e.orders.Reset()
	encoderPool.Put(e)
}

func (e *encoder) written(n int) []byte { return e.out.B[len(e.out.B)-n:] }

// result ends the writing, and returns what the payloads belong in.
func (e *encoder) result(n int) []byte {
	if e.payloads.Size > 0 {
		e.payloads.Flip(n)
	}
	return e.written(n)
}

// put writes a tail, and may overwrite the bytes before it, up to eight in all.
func (e *encoder) put(n int, t tail) int {
	binary.LittleEndian.PutUint64(mem.As[[8]byte](e.out.Last(n + 8))[:], t.word)
	return n + t.size
}

func (e *encoder) varint(n int, x uint64) int {
	if x < 0x80 {
		*mem.As[byte](e.out.Last(n + 1)) = byte(x)
		return n + 1
	}
	return e.longVarint(n, x)
}

func (e *encoder) longVarint(n int, x uint64) int {
	if x >= 1<<56 {
		return e.put(e.put(n, tailOf(x>>56)), tail{loosen(x) | continuations, 8})
	}
	return e.put(n, tailOf(x))
}

// bytes writes s, which must not change before the call ends, and leaves slack.
func (e *encoder) bytes(n int, s string) int {
	if len(s) < mem.LongPayload {
		return e.copy(n, s)
	}
	e.payloads.Add(n, s)
	return n
}

func (e *encoder) copy(n int, s string) int {
	e.out.ReserveFront(n, len(s)+mem.Slack)
	n += len(s)
	copy(e.written(n), s)
	return n
}

// header writes the tag and length of all since n and the payloads added up to start.
func (e *encoder) header(n, start int, tag tail) int {
	e.out.ReserveFront(n, mem.Slack)
	return e.put(e.varint(n, uint64(n+e.payloads.Size-start)), tag)
}

var (
	errTooDeep = errors.New("messages nest more than 10,000 deep, or form a cycle")
	errCycle   = errors.New("messages form a cycle")
)

func (e *encoder) fail(cause error) int {
	err := &UnsupportedValueError{Format: format, Err: cause}
	return e.trail.Fail(err, &err.Path)
}

func (e *encoder) missing(cause error) int {
	err := &RequiredError{Err: cause}
	return e.trail.Fail(err, &err.Path)
}
