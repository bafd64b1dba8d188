package msgpack

import (
	"errors"

	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeRaw(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if peek(d.src, i) == codeNil {
		return d.unexpected(plan, p, i, depthLeft)
	}
	end := d.skip(i, depthLeft)
	if end >= 0 {
		*mem.As[[]byte](p) = d.alloc.Bytes(d.src, i, end)
	}
	return end
}

func decodeByMethod(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	from, end := d.text(i)
	if plan.method.family == neverUsed && peek(d.src, i) != codeNil {
		if from, end = i, d.skip(i, depthLeft); end < 0 {
			return failed
		}
		if estimate.Worthwhile(len(d.src), d.codec.config.MaxMemory) {
			d.charge(estimate.Slot{Shape: estimate.OfType(plan.typ.Reflect)}, i)
		}
	}
	if end < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	within := p
	for _, hop := range plan.hops {
		within = d.alloc.Pointee(mem.TypeOf(hop.Struct).ExposedIf(true), within.Add(hop.Offset))
	}
	if plan.forText != nil && forms[d.src[i]].family == strFamily {
		return d.call(plan.forText, plan, p, i, from, end, depthLeft)
	}
	if from == end && plan.method.family == binFamily && plan.emptyIsNull() {
		plan.typ.Clear(p)
		return end
	}
	return d.call(plan.method, plan, p, i, from, end, depthLeft)
}

func decodeExtension(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	number, from, end := d.extension(i)
	if end < 0 || number != plan.extension.number {
		return d.unexpected(plan, p, i, depthLeft)
	}
	return d.call(plan.extension.unmarshal, plan, p, i, from, end, depthLeft)
}

// call passes src[from:end], part of the value at i, to a method. The bytes follow the
// Ownership, as a decoded []byte does, since methods written for vmihailenco may keep
// them.
func (d *decoder) call(m *method, plan *decodePlan, p mem.Pointer, i, from, end, depthLeft int) int {
	if err := m.unmarshal(plan.typ.Pointer(p), d.alloc.Argument(d.src, from, end)); err != nil {
		return d.typeError(plan.typ, i, depthLeft, &methodError{m.name, err})
	}
	return end
}

func decodeError(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	from, end := d.text(i)
	if end < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	d.alloc.Charge(uint64(stringType.Size))
	*mem.As[error](p) = errors.New(mem.String(d.alloc.Argument(d.src, from, end))) // errors tend to be kept
	return end
}
