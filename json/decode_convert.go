package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func (ps *decodePlans) convertedPlan(plan *decodePlan, rule *conversion.Rule) {
	wireType := rule.WireType.Reflect
	plan.decode, plan.rule, plan.elem, plan.exposed = decodeConverted, rule, ps.plan(wireType), false
	plan.takesNull = plan.elem.nullable || hasUserMethod(wireType) && implements(wireType, true, unmarshaler)
}

// mayConvert is true of a converted type, and of an interface, which may point to one.
func (ps *decodePlans) mayConvert(plan *decodePlan) bool {
	return plan.rule != nil || plan.delegated || ps.conversions != nil && plan.typ.Reflect.Kind() == reflect.Interface
}

// runsMethod is hasUserMethod, unless a conversion overrides the method.
func (ps *decodePlans) runsMethod(t reflect.Type) bool {
	return (hasUserMethod(t) || delegates(ps.delegate, t)) && !ps.conversions.Has(t)
}

func decodeConverted(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if i = jsonwire.SkipSpace(d.src, i); jsonwire.Peek(d.src, i) == 'n' && !plan.takesNull {
		return d.unexpected(plan, p, i, depthLeft)
	}
	if !d.check() { // a Decoder may start over, and a function must not run twice
		return failed
	}
	// Decoding goes on after most errors, so only this shows that the wire value had none.
	earlier, errSetAside := d.err, d.errSetAside
	d.err, d.errSetAside = nil, errSetAside || earlier != nil
	wireValue, suspended := plan.rule.Borrow(d.alloc.Lists(), plan.elem.exposed), d.alloc.Suspend()
	end := plan.elem.decode(d, plan.elem, wireValue.P, i, depthLeft)
	if d.alloc.Resume(suspended); end >= 0 && d.err == nil {
		if err := plan.rule.From(p, wireValue.P); err != nil {
			end = d.record(conversionPath(err, d.stepsTo(i)), true, end)
		}
	}
	plan.rule.Return(wireValue)
	if d.errSetAside = errSetAside; earlier != nil && !d.stopped {
		d.err = earlier
	}
	return end
}

// decodeConvertedBytes decodes a slice whose elements are converted bytes. encoding/json
// would accept a string for it, as base64, so the error for a string is taken from another
// slice type.
func decodeConvertedBytes(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) != '"' {
		return decodeSlice(d, plan, p, i, depthLeft)
	}
	return d.typeError(&decodePlan{typ: plan.typ, standIn: mem.TypeFor[[]any]()}, mem.PointerTo(new([]any)), i, depthLeft)
}
