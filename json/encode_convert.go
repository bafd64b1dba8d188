package json

import (
	"reflect"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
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

// openSteps returns the path to the value that was to follow what has been written.
func openSteps(written string) (steps []step) {
	d := decoder{src: written}
	for i := 0; i < len(written); {
		end := jsonwire.AfterByteOrString(written, i)
		switch last := len(steps) - 1; written[i] {
		case '{', '[':
			steps = append(steps, step{keyed: written[i] == '{'})
		case '}', ']':
			steps = steps[:last]
		case ',':
			steps[last].index++
		case '"':
			if jsonwire.Peek(written, end) == ':' {
				name, _ := d.text.Unquote(d.src, i)
				steps[last].name = strings.Clone(name)
			}
		}
		i = end
	}
	return steps
}
