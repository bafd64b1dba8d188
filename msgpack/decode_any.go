package msgpack

import (
	"errors"
	"math"
	"reflect"
	"sync"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// anyPlans are for the types that values take in an empty interface.
type anyPlans struct {
	byFamily    [mapFamily + 1]*decodePlan
	big, time   *decodePlan
	value, keys *decodePlan // any, as a value and as a key
}

var (
	inAny     anyPlans
	inAnyOnce sync.Once
)

func compileAnyPlans() {
	ps := decodePlans{codec: new(Codec)}
	plan := func(sample any) *decodePlan { return ps.plan(reflect.TypeOf(sample)) }
	inAny = anyPlans{
		byFamily: [...]*decodePlan{
			uintFamily: plan(int64(0)), intFamily: plan(int64(0)), float32Family: plan(float32(0)), float64Family: plan(0.0),
			strFamily: plan(""), binFamily: plan([]byte{}), extFamily: plan(Ext{}),
			arrayFamily: plan([]any{}), mapFamily: plan(map[string]any{}),
		},
		big: plan(uint64(0)), time: plan(time.Time{}),
		value: ps.plan(reflect.TypeFor[any]()), keys: ps.keyPlan(reflect.TypeFor[any]()),
	}
}

// internedString is the extension by which vmihailenco refers to an earlier string.
const internedString = -128

var errInterned = errors.New("it is one of vmihailenco/msgpack's interned strings, which are not supported")

// decodeAny decodes into an empty interface.
func decodeAny(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	target := mem.As[mem.Interface](p)
	if target.Type != nil && mem.PointsElsewhere(*mem.As[any](p), p) {
		return d.through(plan, p, *mem.As[any](p), i, depthLeft)
	}
	inAnyOnce.Do(compileAnyPlans)
	f, number, next := consumeHeader(d.src, i)
	boxed := inAny.byFamily[f]
	switch {
	case f == boolFamily:
		*mem.As[any](p) = number == 1
		return next
	case boxed == nil:
		return d.unexpected(plan, p, i, depthLeft)
	case f == mapFamily:
		return d.anyMap(plan, p, i, depthLeft)
	case f == uintFamily && number > math.MaxInt64:
		boxed = inAny.big
	case f == extFamily:
		number, from, end := d.extension(i)
		if x := d.codec.extensions.numbered(number); x != nil && end >= 0 {
			return d.anyExtension(x, p, i, depthLeft)
		}
		if end >= 0 && number == internedString {
			return d.typeError(plan.typ, i, depthLeft, errInterned)
		}
		if end >= 0 && number == timestamp {
			boxed = inAny.time
		} else if _, isTime := timeOfExtension(number, d.src[from:max(from, end)]); isTime && number == msgpTime {
			boxed = inAny.time
		}
	}
	box := d.alloc.New(boxed.typ)
	end := boxed.decode(d, boxed, box, i, depthLeft)
	*target = mem.Box(boxed.typ, box)
	return end
}

func (d *decoder) anyExtension(x *extension, p mem.Pointer, i, depthLeft int) int {
	value := d.alloc.New(x.typ.ExposedIf(true))
	end := decodeExtension(d, &decodePlan{typ: x.typ, extension: x}, value, i, depthLeft)
	if *mem.As[any](p) = x.typ.Pointer(value); !x.asPointer {
		*mem.As[any](p) = x.typ.Value(value).Interface()
	}
	return end
}

// anyMap decodes a map[string]any, unless it meets a key of another kind.
func (d *decoder) anyMap(plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	count, next := d.open(mapFamily, i, depthLeft)
	if next < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	object, target := inAny.byFamily[mapFamily], mem.As[mem.Interface](p)
	*target = mem.Interface{Type: object.typ.ID} // a map is the interface's data word itself
	entries, n := d.alloc.Entries(object.pairs, target.DataWord(), false, false), 0
	for ; n < count; n++ {
		from, end := d.text(next)
		if end < 0 {
			break
		}
		key, elem := entries.Add()
		*mem.As[string](key) = d.alloc.String(d.src, from, end)
		if next = decodeAny(d, inAny.value, elem, end, depthLeft-1); next < 0 {
			return d.errPath.Key(*mem.As[string](key))
		}
	}
	entries.Finish()
	if n < count {
		return d.mixedMap(mem.As[any](p), count-n, next, depthLeft-1)
	}
	return next
}

// mixedMap turns the map in target into a map[any]any, and adds more entries.
func (d *decoder) mixedMap(target *any, more, i, depthLeft int) int {
	d.alloc.Charge(mem.MapCost(2*mem.WordSize, 2*mem.WordSize, len((*target).(map[string]any))+more, true))
	mixed := map[any]any{}
	for key, value := range (*target).(map[string]any) {
		mixed[key] = value
	}
	*target = mixed
	entry := new([2]any)
	for ; more > 0; more-- {
		*entry = [2]any{}
		if i = decodeInterfaceKey(d, inAny.keys, mem.PointerTo(&entry[0]), i, depthLeft); i < 0 {
			return failed
		}
		if i = decodeAny(d, inAny.value, mem.PointerTo(&entry[1]), i, depthLeft); i < 0 {
			return d.errPath.Key(entry[0])
		}
		mixed[entry[0]] = entry[1]
	}
	return i
}

// decodeInterface decodes into an interface with methods, which takes nothing
// but nil unless it holds a pointer.
func decodeInterface(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if held := mem.Dynamic(p); mem.PointsElsewhere(held, p) {
		return d.through(plan, p, held, i, depthLeft)
	}
	return d.unexpected(plan, p, i, depthLeft)
}

// through decodes into what pointer, held by the interface at p, points to.
func (d *decoder) through(plan *decodePlan, p mem.Pointer, pointer any, i, depthLeft int) int {
	if peek(d.src, i) == codeNil {
		return d.unexpected(plan, p, i, depthLeft)
	}
	return d.follow(d.codec.decoders.root(pointer).plan, mem.Target(pointer), i, depthLeft)
}
