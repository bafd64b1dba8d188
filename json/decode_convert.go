package json

import (
	"errors"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func (ps *decodePlans) convertedPlan(plan *decodePlan, rule *conversion.Rule) {
	carrier := rule.Carrier.Reflect
	plan.decode, plan.rule, plan.elem, plan.exposed = decodeConverted, rule, ps.plan(carrier), false
	plan.takesNull = plan.elem.nullable || hasUserMethod(carrier) && implements(carrier, true, unmarshaler)
}

// mayConvert is true of a converted type, and of an interface, which may point to one.
func (ps *decodePlans) mayConvert(plan *decodePlan) bool {
	return plan.rule != nil || plan.delegated || ps.conversions != nil && plan.typ.Reflect.Kind() == reflect.Interface
}

// runsMethod is hasUserMethod, unless a conversion goes before the method.
func (ps *decodePlans) runsMethod(t reflect.Type) bool {
	return (hasUserMethod(t) || delegates(ps.delegate, t)) && !ps.conversions.Has(t)
}

func decodeConverted(d *decoder, plan *decodePlan, p mem.Pointer, i, room int) int {
	if i = skipSpace(d.src, i); peek(d.src, i) == 'n' && !plan.takesNull {
		return d.unexpected(plan, p, i, room)
	}
	if !d.check() { // a Decoder may start over, and a function must not run twice
		return failed
	}
	// Decoding goes on after most errors, so only this shows that the carrier had none.
	earlier, aside := d.err, d.aside
	d.err, d.aside = nil, aside || earlier != nil
	carrier := plan.rule.Borrow(&d.arena, plan.elem.exposed)
	end := plan.elem.decode(d, plan.elem, carrier.P, i, room)
	if end >= 0 && d.err == nil {
		if err := plan.rule.From(p, carrier.P); err != nil {
			end = d.record(conversionPath(err, d.stepsTo(i)), true, end)
		}
	}
	plan.rule.Return(carrier)
	if d.aside = aside; earlier != nil && !d.stopped {
		d.err = earlier
	}
	return end
}

// decodeConvertedBytes decodes a slice whose elements are converted bytes. The
// referee would take a string for it, as base64, so it is asked about another slice.
func decodeConvertedBytes(d *decoder, plan *decodePlan, p mem.Pointer, i, room int) int {
	if peek(d.src, i) != '"' {
		return decodeSlice(d, plan, p, i, room)
	}
	first := d.err == nil
	end := d.misfit(&decodePlan{typ: mem.TypeFor[[]any]()}, mem.PointerTo(new([]any)), i, room)
	if misfit, ok := errors.AsType[*UnmarshalTypeError](d.err); ok && first {
		misfit.Type = plan.typ.Reflect
	}
	return end
}
