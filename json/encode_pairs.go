package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// The kernel writes a map[string]string or a map[string]any as a sorted list of pairs.

var anyPairType = mem.TypeFor[keys.Pair[any]]()

// usePairs changes the plan of a map over to the kernel, if that writes its type.
func (plan *encodePlan) usePairs() {
	if plan.loop != nil || plan.pairs.Key != stringType {
		return
	}
	switch elem := plan.elem; {
	case elem.op == simd.StepString && plan.pairs.OfStrings:
		plan.encode, plan.loop = encodeTextPairs, plan.encode
	case elem.op == simd.StepAny && elem.typ.Reflect == anyType:
		plan.encode, plan.loop = encodeAnyPairs, plan.encode
	default:
		return
	}
	var steps program
	steps.value(&encodePlan{encode: encodeString, op: simd.StepString}, "", simd.EncodeStep{Then: simd.ThenColon}, 0)
	steps.value(plan.elem, "", simd.EncodeStep{Offset: 2 * mem.WordSize, Then: simd.ThenEnd}, 0)
	plan.entry = &steps[0]
}

// anyScalars are the values in an empty interface that the kernel writes.
var anyScalars = &simd.ScalarTypes{
	Text:   stringType.ID,
	Number: mem.TypeOf(reflect.TypeFor[float64]()).ID,
	Truth:  mem.TypeOf(reflect.TypeFor[bool]()).ID,
}

func encodeTextPairs(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	return encodePairs[string](e, plan, textPairType, p, n, level)
}

func encodeAnyPairs(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	return encodePairs[any](e, plan, anyPairType, p, n, level)
}

func encodePairs[V any](e *encoder, plan *encodePlan, pair *mem.Type, p mem.Pointer, n, level int) int {
	entries := *mem.As[map[string]V](p)
	if len(entries) == 0 || mayCycle(level+stepLevels) {
		return plan.loop(e, plan, p, n, level)
	}
	list, count := e.Lists.Borrow(pair), 0
	for key, value := range entries {
		*mem.As[keys.Pair[V]](list.At(count)) = keys.Pair[V]{Key: key, Value: value}
		count++
	}
	for room := count; room < 2*count; room += list.Room(room) {
		list.At(room) // for the sorted ones
	}
	pairs := mem.Elements[keys.Pair[V]](list, 2*count)
	keys.SortPairs(&e.Orders, pairs[count:], pairs[:count])

	var cursor simd.Cursor
	cursor.Start(plan.entry, list.At(count), count, pair.Size)
	e.Out.B[n] = '{'
	if n = e.runSteps(&cursor, n+1, level+1); n < 0 {
		return failed
	}
	clear(pairs)
	list.Used(len(pairs))
	e.Out.B[n-1] = '}' // over the last comma
	return n
}
