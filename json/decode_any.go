package json

import (
	"errors"
	"reflect"
	"sync"

	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// anyPlans are for the types that JSON values take in an empty interface.
type anyPlans struct{ object, array, text, number *decodePlan }

var (
	inAny     anyPlans
	inAnyOnce sync.Once
)

func compileAnyPlans() {
	var ps decodePlans
	inAny = anyPlans{
		object: ps.plan(reflect.TypeFor[map[string]any]()),
		array:  ps.plan(reflect.TypeFor[[]any]()),
		text:   ps.plan(reflect.TypeFor[string]()),
		number: ps.plan(numberType),
	}
	if simd.HasJSONKernels() {
		inAny.object.usePairs()
	}
}

// decodeAny decodes into an empty interface.
func decodeAny(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	target := mem.As[mem.Interface](p)
	if target.Type != nil && mem.PointsElsewhere(*mem.As[any](p), p) {
		return d.follow(plan, p, *mem.As[any](p), i, depthLeft)
	}
	boxes := plan.boxes
	if !v2 || boxes == nil {
		inAnyOnce.Do(compileAnyPlans)
		boxes = &inAny
	}
	var boxed *decodePlan
	switch c := jsonwire.Peek(d.src, i); {
	case c == '"':
		boxed = boxes.text
	case c == '[' && jsonwire.Peek(d.src, i+1) == ']' && depthLeft > 0:
		*mem.As[any](p) = noElements
		return i + len("[]")
	case c == '[':
		boxed = boxes.array
	case c == '{': // a map is the interface's data word itself
		*target = mem.Interface{Type: boxes.object.typ.ID}
		return boxes.object.decode(d, boxes.object, target.DataWord(), i, depthLeft)
	case c == 't' && jsonwire.HasWord(d.src, i, "true"):
		*mem.As[any](p) = true
		return i + len("true")
	case c == 'f' && jsonwire.HasWord(d.src, i, "false"):
		*mem.As[any](p) = false
		return i + len("false")
	case c != '-' && c-'0' > 9:
		return d.unexpected(plan, p, i, depthLeft)
	case d.config.UseNumber:
		boxed = boxes.number
	default:
		f, end := numtext.ConsumeFloat64(d.src, i)
		if end < 0 {
			return d.typeError(plan, p, i, depthLeft)
		}
		*target = d.boxFloat(f)
		return end
	}
	box := d.alloc.New(boxed.typ)
	end := boxed.decode(d, boxed, box, i, depthLeft)
	*target = mem.Box(boxed.typ, box)
	return end
}

var (
	floatType = mem.TypeFor[float64]()

	noElements any = []any{} // which nobody can change, so all results share it
)

func (d *decoder) boxFloat(f float64) mem.Interface {
	box := d.alloc.TryAllocScalar(8)
	if box.IsNil() {
		box = d.alloc.New(floatType)
	}
	*mem.As[float64](box) = f
	return mem.Box(floatType, box)
}

// decodeInterface decodes into an interface with methods, which takes nothing
// but null unless it holds a pointer.
func decodeInterface(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if held := mem.Dynamic(p); mem.PointsElsewhere(held, p) {
		return d.follow(plan, p, held, i, depthLeft)
	}
	return d.unexpected(plan, p, i, depthLeft)
}

// An indirection records that the value at an offset is decoded through a pointer held by
// an interface, which the plan of the target cannot know.
type indirection struct {
	at   int
	plan *decodePlan
}

var errPointerCycle = errors.New("json: cannot unmarshal into a cycle of interfaces and pointers")

// follow decodes into what pointer, held by the interface at p, points to.
func (d *decoder) follow(plan *decodePlan, p mem.Pointer, pointer any, i, depthLeft int) int {
	root := d.plans.root(pointer)
	elem := root.plan.elem
	switch i = jsonwire.SkipSpace(d.src, i); {
	case jsonwire.Peek(d.src, i) == 'n':
		if elem.typ.Reflect.Kind() == reflect.Pointer {
			return d.unexpected(elem, mem.Target(pointer), i, depthLeft)
		}
		return d.unexpected(plan, p, i, depthLeft)
	case root.refusal != nil:
		if !d.check() {
			return failed
		}
		return d.record(root.refusal, true, i)
	case root.needsReference:
		end := d.skip(i, depthLeft)
		if end < 0 {
			return failed
		}
		if d.alloc.Limited() {
			d.alloc.Charge(estimate.JSONInto(reflect.ValueOf(pointer), d.src[i:end]))
		}
		return d.handOver(d.src[i:end], plan.typ, p, handover{origin: i, at: i, end: end})
	case len(d.indirections) > 2*fault.MaxDepth:
		return decodeEndless(d, plan, p, i, depthLeft)
	}
	d.indirections = append(d.indirections, indirection{i, elem})
	end := elem.decode(d, elem, mem.Target(pointer), i, depthLeft)
	d.indirections = d.indirections[:len(d.indirections)-1]
	return end
}
