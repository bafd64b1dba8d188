package proto

import (
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// message writes the fields of the message at p, which may nest depthLeft levels.
func (e *encoder) message(m *message, p mem.Pointer, n, depthLeft int) int {
	switch {
	case depthLeft <= 0:
		return e.fail(errTooDeep)
	case m.class <= collectionClass && depthLeft <= marshal.CycleDepthLeft:
		return e.descend(m, p, n, depthLeft-1)
	case m.class <= collectionClass:
		return e.fields(m.writers, p, n, depthLeft-1)
	case m.class == timeClass:
		return e.time(m, mem.As[time.Time](p), n, depthLeft-1)
	case m.class == durationClass:
		return e.duration(m, *mem.As[time.Duration](p), n, depthLeft-1)
	case m.class == numberClass:
		return e.number(m, p, n, depthLeft-1)
	case m.class == convertedClass:
		return e.convertedRoot(m, p, n, depthLeft)
	}
	return e.foreign(m, p, n)
}

// descend writes the fields of the message at p, unless that is already being written.
func (e *encoder) descend(m *message, p mem.Pointer, n, depthLeft int) int {
	v := marshal.Visit{Plan: mem.PointerTo(m).Address(), Data: p.Address()}
	if !e.Enter(v) {
		return e.fail(errCycle)
	}
	n = e.fields(m.writers, p, n, depthLeft)
	e.Leave(v)
	return n
}

// absent handles a nil message. That is written as empty, and so lacks any required field.
func (e *encoder) absent(m *message, n int) int {
	if !e.partial && m.descriptor != nil && m.descriptor.RequiredNumbers().Len() > 0 {
		e.missing(nil)
		return e.ErrPath.Field(string(m.descriptor.Fields().ByNumber(m.descriptor.RequiredNumbers().Get(0)).Name()))
	}
	return n
}

// shortString is the longest string whose length takes one byte.
const shortString = 127

// fields is the hot loop. Most fields take a few instructions, fewer than a
// call would, so the common ones are written in place. It makes space for all
// of those at once, and again after each of the others.
func (e *encoder) fields(writers []writer, base mem.Pointer, n, depthLeft int) int {
	space := mem.Slack + len(writers)*(mem.Slack+shortString)
	e.Out.ReserveFront(n, space)
	for i := 0; i < len(writers); i++ {
		w := &writers[i]
		if simd.HasFieldKernels && w.puts != nil {
			var done, part int
			n, done, part = e.runKernel(w.puts, base, n, depthLeft)
			if i += done; i == len(writers) {
				break
			}
			if w = &writers[i]; part > 0 {
				list := base.Add(w.offset)
				if w.presence == byPointer {
					list = list.Deref(w.pointee)
				}
				s := mem.As[mem.Slice](list)
				if n = e.list(w, s, s.Len-part/int(w.value.typ.Size), n, depthLeft); n < 0 {
					return e.ErrPath.Field(w.name)
				}
				e.Out.ReserveFront(n, space)
				continue
			}
			e.Out.ReserveFront(n, space)
		}
		p := base.Add(w.offset)
		if w.presence == byPointer {
			if p = p.Deref(w.pointee); p.IsNil() {
				continue
			}
		} else if w.presence != inPlace {
			if p, n = e.find(w, base, n); n < 0 {
				return e.ErrPath.Field(w.name)
			} else if p.IsNil() {
				e.Out.ReserveFront(n, space)
				continue
			}
		}

		var x uint64
		switch w.op {
		case opVarint64:
			x = *mem.As[uint64](p)
		case opInt32:
			x = uint64(*mem.As[int32](p))
		case opUint32:
			x = uint64(*mem.As[uint32](p))
		case opBool:
			x = uint64(*mem.As[uint8](p))
		case opZigzag64:
			x = protowire.EncodeZigZag(*mem.As[int64](p))
		case opZigzag32:
			x = protowire.EncodeZigZag(int64(*mem.As[int32](p)))
		case opFixed64: // by its bits, -0.0 is not zero
			if x = *mem.As[uint64](p); x != 0 || !w.skipZero {
				n = e.put(e.put(n, varintWord{x, 8}), w.tag)
			}
			continue
		case opFixed32:
			if x = uint64(*mem.As[uint32](p)); x != 0 || !w.skipZero {
				n = e.put(e.put(n, varintWord{x << 32, 4}), w.tag)
			}
			continue
		case opText:
			s := *mem.As[string](p)
			if x = uint64(len(s)); x-1 < shortString {
				// The header comes first, so that little is left to do after the call.
				n = e.put(n+len(s), w.tag.then(x))
				if !simd.CopyUTF8(e.Out.Last(n-w.tag.size-1).Raw(len(s)), s) && !e.measuring {
					e.fail(ErrInvalidUTF8)
					return e.ErrPath.Field(w.name)
				}
				continue
			}
			fallthrough
		case opString, opBytes: // a slice header starts like a string header
			s := *mem.As[string](p)
			if x = uint64(len(s)); x == 0 {
				break
			}
			if n = e.text(w, s, n); n < 0 {
				return e.ErrPath.Field(w.name)
			}
			e.Out.ReserveFront(n, space)
		case opMessage:
			start := n + e.Payloads.Size
			if w.message.class == structClass && depthLeft > marshal.CycleDepthLeft {
				n = e.fields(w.message.writers, p, n, depthLeft-1)
			} else {
				n = e.message(w.message, p, n, depthLeft)
			}
			if n < 0 {
				return e.ErrPath.Field(w.name)
			}
			x = uint64(n + e.Payloads.Size - start)
			e.Out.ReserveFront(n, space)
		case opExtensions:
			if n = e.extensions(w.message, base, n); n < 0 {
				return failed
			}
			e.Out.ReserveFront(n, space)
			continue
		case opList, opPacked, opUnknown:
			if mem.As[mem.Slice](p).Len == 0 {
				continue
			}
			fallthrough
		default:
			if n = e.composite(w, p, n, depthLeft); n < 0 {
				return e.ErrPath.Field(w.name)
			}
			e.Out.ReserveFront(n, space)
			continue
		}
		switch {
		case x >= 1<<56:
			n = e.put(e.longVarint(n, x), w.tag)
		case x >= 0x80:
			n = e.put(e.put(n, varintWordOf(x)), w.tag)
		case x != 0 || !w.skipZero:
			n = e.put(n, w.tag.then(x))
		}
	}
	return n
}

// text writes a string or bytes, without their header.
func (e *encoder) text(w *writer, s string, n int) int {
	valid := true
	switch {
	case w.op != opText || s == "":
		n = e.bytes(n, s)
	case len(s) >= mem.LongPayload:
		valid, n = simd.ValidUTF8(s), e.bytes(n, s)
	default:
		e.Out.ReserveFront(n, len(s))
		n += len(s)
		valid = simd.CopyUTF8(e.Out.Last(n).Raw(len(s)), s)
	}
	if !valid && !e.measuring {
		return e.fail(ErrInvalidUTF8)
	}
	return n
}
