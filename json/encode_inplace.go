package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/simd"
)

// handOver makes the standard library write the values of a plan, in their place in the document.
func (plan *encodePlan) handOver() {
	*plan = encodePlan{encode: encodeInPlace, typ: plan.typ, addressable: plan.addressable, inPlace: true, traits: callsMethods}
}

// scalarsPerHandOver is how many scalars the standard library writes in the time that it takes
// to bring it to a place in the document.
const scalarsPerHandOver = 10

// isMostlyInPlace reports whether one hand-over of a whole value is faster than those of its
// parts: if it holds only such parts, or is a struct with just a few scalars beside them.
func (plan *encodePlan) isMostlyInPlace() bool {
	if plan.elem != nil {
		return plan.elem.inPlace && plan.rule == nil
	}
	handedOver, scalars := 0, 0
	for _, f := range plan.fields {
		switch t := f.plan.typ.Reflect; {
		case f.plan.inPlace:
			handedOver++
		case t.Kind() <= reflect.Float64 || f.plan.op == simd.StepString || t == timeType:
			scalars++
		default:
			return false
		}
	}
	return handedOver > 0 && scalars <= handedOver*scalarsPerHandOver
}
