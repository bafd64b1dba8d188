package json

import (
	"reflect"
	"slices"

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
	if len(entries) == 0 || mayCycle(level+stepLevels) || e.isLargeStream(len(entries)) {
		return plan.loop(e, plan, p, n, level)
	}
	list, count := e.Lists.Borrow(pair), 0
	for key, value := range entries {
		*mem.As[keys.Pair[V]](list.At(count)) = keys.Pair[V]{Key: key, Value: value}
		count++
	}
	if plan.checksKeys && slices.ContainsFunc(mem.Elements[keys.Pair[V]](list, count), func(p keys.Pair[V]) bool { return !simd.ValidUTF8(p.Key) }) {
		list.Drop(count)
		return plan.loop(e, plan, p, n, level)
	}
	first := count // of the pairs in their order
	if plan.unsorted {
		first = 0
	}
	for room := count; room < first+count; room += list.Room(room) {
		list.At(room)
	}
	pairs := mem.Elements[keys.Pair[V]](list, first+count)
	if first > 0 {
		keys.SortPairs(&e.Orders, pairs[first:], pairs[:count])
	}

	var cursor simd.Cursor
	cursor.Start(plan.entry, list.At(first), count, pair.Size)
	e.Out.B[n] = '{'
	if n = e.runSteps(&cursor, n+1, level+1); n < 0 {
		return failed
	}
	clear(pairs)
	list.Used(len(pairs))
	e.Out.B[n-1] = '}' // over the last comma
	return n
}
