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
	target := mem.As[any](p)
	if *target != nil && mem.PointsElsewhere(*target, p) {
		return d.through(plan, p, *target, i, depthLeft)
	}
	inAnyOnce.Do(compileAnyPlans)
	v, end := d.anyValue(plan.typ, i, depthLeft)
	if end >= 0 {
		*target = v
	}
	return end
}

// anyValue returns the value at i for an empty interface of type t.
func (d *decoder) anyValue(t *mem.Type, i, depthLeft int) (v any, end int) {
	f, number, next := consumeHeader(d.src, i)
	boxed := inAny.byFamily[f]
	switch {
	case f == strFamily && next >= 0 && number <= uint64(len(d.src)-next):
		box := d.alloc.New(stringType)
		*mem.As[string](box) = d.alloc.String(d.src, next, next+int(number))
		return mem.Box(stringType, box).Pack(), next + int(number)
	case f == uintFamily && next >= 0 && number <= math.MaxUint8: // the runtime has these boxes ready
		return int64(number), next
	case f == uintFamily && number > math.MaxInt64:
		boxed = inAny.big
	case next >= 0 && (f == float64Family || f == intFamily || f == uintFamily):
		box := d.alloc.New(boxed.typ)
		*mem.As[uint64](box) = number
		return mem.Box(boxed.typ, box).Pack(), next
	case f == nilFamily:
		return nil, next
	case f == boolFamily:
		return number == 1, next
	case boxed == nil:
		return nil, d.typeError(t, i, depthLeft, nil)
	case f == mapFamily:
		return d.anyMap(t, i, depthLeft)
	case f == extFamily:
		number, from, end := d.extension(i)
		if x := d.codec.extensions.numbered(number); x != nil && end >= 0 {
			return d.anyExtension(x, i, depthLeft)
		}
		if end >= 0 && number == internedString {
			return nil, d.typeError(t, i, depthLeft, errInterned)
		}
		if end >= 0 && number == timestamp {
			boxed = inAny.time
		} else if _, isTime := timeOfExtension(number, d.src[from:max(from, end)]); isTime && number == msgpTime {
			boxed = inAny.time
		}
	}
	box := d.alloc.New(boxed.typ)
	end = boxed.decode(d, boxed, box, i, depthLeft)
	return mem.Box(boxed.typ, box).Pack(), end
}

func (d *decoder) anyExtension(x *extension, i, depthLeft int) (v any, end int) {
	value := d.alloc.New(x.typ.ExposedIf(true))
	end = decodeExtension(d, &decodePlan{typ: x.typ, extension: x}, value, i, depthLeft)
	if x.asPointer {
		return x.typ.Pointer(value), end
	}
	return x.typ.Value(value).Interface(), end
}

// anyMap decodes a map[string]any, unless it meets a key of another kind.
func (d *decoder) anyMap(t *mem.Type, i, depthLeft int) (v any, end int) {
	count, next := d.open(mapFamily, i, depthLeft)
	if next < 0 {
		return nil, d.typeError(t, i, depthLeft, nil)
	}
	var entries map[string]any
	pairs := inAny.byFamily[mapFamily].pairs
	for ; count > 0; count-- {
		key, end := d.stringValue(next)
		if end < 0 {
			break
		}
		if v, next = d.anyValue(inAny.value.typ, end, depthLeft-1); next < 0 {
			return nil, d.errPath.Key(key)
		}
		if entries == nil { // only now, so that headers alone take no memory
			d.alloc.MakeMap(pairs, mem.PointerTo(&entries), count)
		}
		entries[key] = v
	}
	if count > 0 {
		return d.mixedMap(entries, count, next, depthLeft-1)
	}
	d.alloc.MakeMap(pairs, mem.PointerTo(&entries), 0)
	return entries, next
}

// mixedMap returns a map[any]any of the entries so far, and of more.
func (d *decoder) mixedMap(entries map[string]any, more, i, depthLeft int) (v any, end int) {
	d.alloc.Charge(mem.MapCost(2*mem.WordSize, 2*mem.WordSize, len(entries)+more, true))
	mixed := map[any]any{}
	for key, value := range entries {
		mixed[key] = value
	}
	for key := new(any); more > 0; more-- {
		*key = nil
		if i = decodeInterfaceKey(d, inAny.keys, mem.PointerTo(key), i, depthLeft); i < 0 {
			return nil, failed
		}
		if v, i = d.anyValue(inAny.value.typ, i, depthLeft); i < 0 {
			return nil, d.errPath.Key(*key)
		}
		mixed[*key] = v
	}
	return mixed, i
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
