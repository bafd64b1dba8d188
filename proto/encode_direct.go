package proto

import (
	"reflect"
	"slices"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// planDirect decides whether values of the root can be written without an encoder, as
// package marshal describes.
func (r *root) planDirect(omitUnknown bool) {
	r.handedOver = r.message.class == foreignClass && r.pointer && !r.indirect && !omitUnknown
	// The kernel cannot write numbers that are not packed, but such a list is often empty.
	stops := func(w writer) bool { return w.puts == nil && (w.op != opList || !w.value.packable()) }
	if !simd.HasFieldKernels || r.indirect || r.message.class > watchingClass || slices.ContainsFunc(r.message.writers, stops) {
		return
	}
	r.hint.Allow()
	r.message.walk(map[*message]bool{}, func(m *message) {
		keepsUnknown := m.unknown != nil && m.descriptor == nil
		r.holdsBytes = r.holdsBytes || keepsUnknown || slices.ContainsFunc(m.fields, func(f *field) bool {
			return f.value.typ.Reflect.Kind() == reflect.Slice
		})
	})
}

// putDirect writes v at the end of buf, and returns where it starts, or failed.
func (r *root) putDirect(buf []byte, v any) int {
	p := mem.Target(v)
	if !r.pointer {
		holder := mem.Unpack(v)
		p = r.message.typ.Within(&holder)
	}
	if p.IsNil() {
		return failed
	}
	puts := r.message.puts
	start, done, _, _ := simd.PutFields(&buf[0], len(buf), p.Raw(0), &puts[0], simd.MaxLevels)
	if done < len(puts)-1 {
		return failed
	}
	return start
}

// appendDirect is Append without an encoder. It returns nil if that does not work.
// MayOverlap says that a part of v could lie in the spare capacity of dst, as when a message
// is wrapped in its own buffer.
func (r *root) appendDirect(dst []byte, v any, mayOverlap bool) []byte {
	if spare := dst[len(dst):cap(dst)]; len(spare) >= marshal.MinSpare && !mayOverlap {
		spare = spare[:min(len(spare), marshal.Medium)]
		if start := r.putDirect(spare, v); start >= 0 {
			return dst[:len(dst)+copy(spare, spare[start:])]
		}
	}
	var buf [marshal.Medium]byte
	if start := r.putDirect(buf[:], v); start >= 0 {
		return marshal.Extend(dst, buf[start:])
	}
	r.hint.Failed(marshal.Medium)
	return nil
}

// marshalForeign is [encoder.foreign] for a whole result, which then needs no buffer. It takes
// an encoder only to make an error.
func (c *Codec) marshalForeign(m *message, p mem.Pointer) (data []byte, err error) {
	fail := (*encoder).fail
	if m.selfCoded {
		data, err = m.typ.Pointer(p).(selfCoder).Marshal()
	} else if foreign := m.foreign(p); foreign == nil {
		err = errNoDescriptor
	} else if err = c.checkRequired(foreign); err != nil {
		fail = (*encoder).missing
	} else if data, err = (protobuf.MarshalOptions{AllowPartial: true, Deterministic: c.config.Deterministic}).Marshal(foreign); err != nil {
		err = referenceCause(err)
	}
	if err != nil {
		e := c.newEncoder()
		return e.Result(fail(e, err))
	}
	if _, current := m.typ.Pointer(p).(protobuf.Message); !current || data == nil {
		data = mem.Clone(data) // a Marshal method may return memory that it uses again
	}
	return data, nil
}

func (c *Codec) checkRequired(m protobuf.Message) error {
	if c.config.AllowPartial {
		return nil
	}
	return protobuf.CheckInitialized(m)
}
