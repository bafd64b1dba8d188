package msgpack

import (
	"slices"

	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A direct says how to write the argument of a call without an encoder, as package marshal
// describes. That must be a struct or a pointer to one.
type direct struct {
	hint       marshal.Hint
	packs      []simd.Pack // of the struct
	byValue    *mem.Type   // the struct, unless the argument is a pointer
	holdsBytes bool
}

var neverDirect direct

// directFor does not compile a type, so the first call for each takes an encoder.
func (c *Codec) directFor(v any) *direct {
	if !simd.HasFieldKernels {
		return &neverDirect
	}
	if plan := c.encoders.Load(mem.Unpack(v).Type); plan != nil && plan.direct != nil {
		return plan.direct
	}
	return &neverDirect
}

func (plan *encodePlan) planDirect() {
	target, d := plan, &direct{byValue: plan.typ}
	if plan.pack == simd.PackPointer {
		target, d.byValue = plan.elem, nil
	}
	if target.pack == simd.PackStruct {
		d.packs, d.holdsBytes = target.packs, target.holdsBytes(map[*encodePlan]bool{})
		d.hint.Allow()
		plan.direct = d
	}
}

// holdsBytes reports whether a value that the kernel can write may refer to a caller's bytes.
func (plan *encodePlan) holdsBytes(seen map[*encodePlan]bool) bool {
	if plan == nil || seen[plan] {
		return false
	}
	seen[plan] = true
	return plan.pack == simd.PackBytes || plan.pack == simd.PackPointer && plan.elem.pack == simd.PackUint8 ||
		plan.elem.holdsBytes(seen) || slices.ContainsFunc(plan.fields, func(f *encodeField) bool { return f.plan.holdsBytes(seen) })
}

// pack writes v at the start of buf, and returns its size, or failed.
func (d *direct) pack(buf []byte, v any) int {
	p := mem.Target(v)
	if d.byValue != nil {
		holder := mem.Unpack(v)
		p = d.byValue.Within(&holder)
	}
	if p.IsNil() {
		return failed
	}
	first, header := &d.packs[1], &d.packs[0]
	*(*[4]byte)(buf) = [4]byte(header.Key[:])
	n, done, _, _ := simd.PackFields(&buf[0], len(buf), int(header.KeySize), 0, p.Raw(0), first, simd.MaxLevels)
	if done < len(d.packs)-2 {
		return failed
	}
	return n
}

// append is Append without an encoder. It returns nil if that does not work. MayOverlap
// says that a part of v could lie in the spare capacity of dst, as when a message is wrapped
// in its own buffer.
func (d *direct) append(dst []byte, v any, mayOverlap bool) []byte {
	if spare := dst[len(dst):cap(dst)]; len(spare) >= marshal.MinSpare && !mayOverlap {
		if n := d.pack(spare, v); n >= 0 {
			return dst[:len(dst)+n]
		}
	}
	var buf [marshal.Medium]byte
	if n := d.pack(buf[:], v); n >= 0 {
		return marshal.Extend(dst, buf[:n])
	}
	d.hint.Failed(marshal.Medium)
	return nil
}
