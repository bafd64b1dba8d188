package json

import (
	"errors"
	"reflect"
	"sync"

	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
)

// naturalPlans are for the types that JSON values take in an empty interface.
type naturalPlans struct{ object, array, text, number, float *decodePlan }

var (
	natural     naturalPlans
	naturalOnce sync.Once
)

func compileNaturalPlans() {
	var ps decodePlans
	natural = naturalPlans{
		object: ps.plan(reflect.TypeFor[map[string]any]()),
		array:  ps.plan(reflect.TypeFor[[]any]()),
		text:   ps.plan(reflect.TypeFor[string]()),
		number: ps.plan(numberType),
		float:  ps.plan(reflect.TypeFor[float64]()),
	}
}

// decodeAny decodes into an empty interface.
func decodeAny(d *decoder, plan *decodePlan, p mem.Pointer, i, room int) int {
	target := mem.As[mem.Interface](p)
	if target.Type != nil && mem.PointsElsewhere(*mem.As[any](p), p) {
		return d.follow(plan, p, *mem.As[any](p), i, room)
	}
	naturalOnce.Do(compileNaturalPlans)
	var boxed *decodePlan
	switch c := peek(d.src, i); {
	case c == '"':
		boxed = natural.text
	case c == '[':
		boxed = natural.array
	case c == '{': // a map is the interface's data word itself
		*target = mem.Interface{Type: natural.object.typ.ID}
		return decodeMap(d, natural.object, target.DataWord(), i, room)
	case c == 't' && hasWord(d.src, i, "true"):
		*mem.As[any](p) = true
		return i + len("true")
	case c == 'f' && hasWord(d.src, i, "false"):
		*mem.As[any](p) = false
		return i + len("false")
	case c != '-' && c-'0' > 9:
		return d.unexpected(plan, p, i, room)
	case d.config.UseNumber:
		boxed = natural.number
	default:
		f, end := numtext.ConsumeFloat64(d.src, i)
		if end < 0 {
			return d.misfit(plan, p, i, room)
		}
		box := d.arena.New(natural.float.typ)
		*mem.As[float64](box) = f
		*target = mem.Box(natural.float.typ, box)
		return end
	}
	box := d.arena.New(boxed.typ)
	end := boxed.decode(d, boxed, box, i, room)
	*target = mem.Box(boxed.typ, box)
	return end
}

// decodeInterface decodes into an interface with methods, which takes nothing
// but null unless it holds a pointer.
func decodeInterface(d *decoder, plan *decodePlan, p mem.Pointer, i, room int) int {
	if held := mem.Dynamic(p); mem.PointsElsewhere(held, p) {
		return d.follow(plan, p, held, i, room)
	}
	return d.unexpected(plan, p, i, room)
}

// A detour notes that the value at an offset is decoded through a pointer that
// an interface held, which the plan of the target cannot tell.
type detour struct {
	at   int
	plan *decodePlan
}

var errPointerCycle = errors.New("json: cannot unmarshal into a cycle of interfaces and pointers")

// follow decodes into what pointer, held by the interface at p, points to.
func (d *decoder) follow(plan *decodePlan, p mem.Pointer, pointer any, i, room int) int {
	root := d.plans.root(pointer)
	elem := root.plan.elem
	switch i = skipSpace(d.src, i); {
	case peek(d.src, i) == 'n':
		if elem.typ.Reflect.Kind() == reflect.Pointer {
			return d.unexpected(elem, mem.Target(pointer), i, room)
		}
		return d.unexpected(plan, p, i, room)
	case root.refusal != nil:
		if !d.check() {
			return failed
		}
		return d.record(root.refusal, true, i)
	case root.byReferee:
		end := d.skip(i, room)
		if end < 0 {
			return failed
		}
		if d.arena.Limited() {
			d.arena.Charge(estimate.JSON(estimate.OfType(elem.typ.Reflect), d.src[i:end]))
		}
		return d.handOver(d.src[i:end], plan.typ, p, handover{origin: i, at: i, end: end})
	case len(d.detours) > 2*fault.MaxDepth:
		return decodeEndless(d, plan, p, i, room)
	}
	d.detours = append(d.detours, detour{i, elem})
	end := elem.decode(d, elem, mem.Target(pointer), i, room)
	d.detours = d.detours[:len(d.detours)-1]
	return end
}
