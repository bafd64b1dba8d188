package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// convertedPlan treats the wire value as addressable, so that the methods that write it
// match those that read it.
func (ps *encodePlans) convertedPlan(plan *encodePlan, rule *conversion.Rule) {
	plan.encode, plan.rule, plan.elem = encodeConverted, rule, ps.plan(rule.WireType.Reflect, true)
	plan.traits = callsMethods | mayConvert
	plan.exposed = typeinfo.Holds(rule.WireType.Reflect, func(t reflect.Type) bool {
		if t == timeType || t == numberType || t == rawType || t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
			return false
		}
		return encodesItself(t, true) || typeinfo.HasIsZero(t)
	})
}

func encodeConverted(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	// Each wire value is new, so its addresses never reveal a cycle.
	if e.Hops > fault.MaxHops {
		return e.fail(&UnsupportedValueError{Str: "encountered a cycle via " + plan.typ.Reflect.String()})
	}
	wireValue := plan.rule.Borrow(&e.Lists, plan.exposed)
	if err := plan.rule.To(wireValue.P, p); err != nil {
		return e.fail(conversionPath(err, openSteps(mem.String(e.Out.B[:n]))))
	}
	e.Hops++
	n = plan.elem.encode(e, plan.elem, wireValue.P, n, level)
	e.Hops--
	plan.rule.Return(wireValue)
	return n
}

// refusalPlan returns the plan for a type that cannot be written at all.
func refusalPlan(t *mem.Type, err error) *encodePlan {
	return &encodePlan{typ: t, encode: func(e *encoder, _ *encodePlan, _ mem.Pointer, _, _ int) int { return e.fail(err) }}
}

// openSteps returns the path to the value that was to follow what has been written. An
// array or object that is still open starts with a comma; see [encoder.enclose].
func openSteps(written string) (steps []step) {
	var member step
	for i := 0; i < len(written); { // at the comma before a member
		i++
		end, _ := simd.SkipValue(written, i, fault.MaxDepth)
		if member.keyed = end > 0 && peek(written, end) == ':'; member.keyed {
			member.name, _ = (&decoder{src: written}).unquote(i)
			i = end + 1
			end, _ = simd.SkipValue(written, i, fault.MaxDepth)
		}
		switch {
		case i == len(written) || written[i] == ',':
			steps, member = append(steps, member), step{}
		case end < 0: // a sibling is too deep to skip
			return steps
		default:
			i, member.index = end, member.index+1
		}
	}
	return steps
}
