package msgpack

import (
	"fmt"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/conversion"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A Conversion lets a type be encoded as another. It is the same type in the packages
// json, msgpack and proto, so one list serves the Config of each.
type Conversion = conversion.Conversion

// Convert returns the Conversion by which a T is written as the C that to gives, and read
// as the T that from makes of a C. It overrides the methods of T and this package's own
// mapping of T. T must be a named type other than a pointer or an interface. The functions
// may be called concurrently, and may keep their argument.
//
// A nil is passed to the function from only if C can be nil. Otherwise it makes the T zero.
func Convert[T, C any](to func(T) (C, error), from func(C) (T, error)) Conversion {
	return conversion.New(to, from)
}

func (all extensions) refuseConversion(t reflect.Type) error {
	if x := all.ofType(t); x != nil {
		return fmt.Errorf("Config.Extensions has the same type at %d", x.number)
	}
	return nil
}

// isWhole reports whether a t is one value to the codec, whatever fields it has.
func (c *Codec) isWhole(t reflect.Type) bool { return hasMethods(t) || c.conversions.Has(t) }

func (ps *encodePlans) convertedPlan(plan *encodePlan, rule *conversion.Rule) {
	plan.encode, plan.op, plan.rule, plan.exposed = encodeConverted, opOther, rule, false
	plan.elem = ps.plan(rule.WireType.Reflect)
}

func encodeConverted(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	if e.Hops > fault.MaxHops { // a cycle of conversions and interfaces alone
		return e.fail(errTooDeep)
	}
	wireValue := plan.rule.Borrow(&e.Lists, plan.elem.exposed)
	if err := plan.rule.To(wireValue.P, p); err != nil {
		return e.ErrPath.Fail((*ConversionError)(err), &err.Path)
	}
	e.Hops++
	n = plan.elem.encode(e, plan.elem, wireValue.P, n, depthLeft)
	e.Hops--
	plan.rule.Return(wireValue)
	return n
}

func (ps *decodePlans) convertedPlan(plan *decodePlan, rule *conversion.Rule) {
	plan.decode, plan.op, plan.rule, plan.exposed = decodeConverted, opOther, rule, false
	plan.elem = ps.plan(rule.WireType.Reflect)
}

func decodeConverted(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if peek(d.src, i) == codeNil && !typeinfo.CanBeNil(plan.elem.typ.Reflect) {
		return d.unexpected(plan, p, i, depthLeft)
	}
	wireValue, suspended := plan.rule.Borrow(d.alloc.Lists(), plan.elem.exposed), d.alloc.Suspend()
	if i = plan.elem.decode(d, plan.elem, wireValue.P, i, depthLeft); i < 0 {
		return failed
	}
	d.alloc.Resume(suspended)
	if err := plan.rule.From(p, wireValue.P); err != nil {
		return d.errPath.Fail((*ConversionError)(err), &err.Path)
	}
	plan.rule.Return(wireValue)
	return i
}
