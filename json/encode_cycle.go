package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Like encoding/json, the encoder looks for cycles only deep within a value. Its error
// names the type at which a cycle is found, so the two must count alike: v1 counts
// pointers, slices and maps, and v2 all brackets.
const cycleLevel = 1000

func mayCycle(level int) bool { return level >= cycleLevel }

// tooDeep reports whether encoding/json refuses to open a bracket at this level.
func tooDeep(level int) bool { return v2 && level > fault.MaxDepth }

func encodePointer(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	switch {
	case p.HoldsNil():
		return e.null(n)
	case mayCycle(level):
		return e.descend(pointerTarget, plan, p, n, level)
	default:
		return plan.elem.encode(e, plan.elem, p.Deref(plan.elem.typ), n, level+1-bracketLevel)
	}
}

func pointerTarget(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	return plan.elem.encode(e, plan.elem, p.Deref(plan.elem.typ), n, level+1-bracketLevel)
}

// encodeHop writes a pointer to a pointer or to an interface. These can form a
// cycle without brackets, on which encoding/json v2 would exhaust the stack.
func encodeHop(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	if e.Hops > 2*fault.MaxDepth && !p.HoldsNil() {
		return e.descend(pointerTarget, plan, p, n, level)
	}
	e.Hops++
	n = encodePointer(e, plan, p, n, level)
	e.Hops--
	return n
}

// descend writes the contents of the pointer, slice or map at p, unless that is
// already being written.
func (e *encoder) descend(contents encodeFunc, plan *encodePlan, p mem.Pointer, n, level int) int {
	value := plan.typ.Value(p)
	v := marshal.Visit{Plan: mem.PointerTo(plan.typ).Address(), Data: p.HeldAddress()}
	if value.Kind() == reflect.Slice {
		v.Len = value.Len()
	}
	if !e.Enter(v) {
		if e.style.Has(jsonrules.V2) {
			return e.substitute(&jsonStub{outcome{err: errCycleV2()}}, plan.typ, n)
		}
		err := &UnsupportedValueError{Str: "encountered a cycle via " + value.Type().String()}
		if !v2 {
			err.Value = reflect.ValueOf(value.Interface())
		}
		return e.fail(err)
	}
	n = contents(e, plan, p, n, level)
	e.Leave(v)
	return n
}
