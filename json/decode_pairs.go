package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// The kernel reads a map[string]string or a map[string]any as a list of pairs.

// maxPairs bounds the pairs that wait for their map. Keys may repeat, so that their number
// says little about the map's size.
const maxPairs = 4096

// A looseValue is a value for an empty interface, before the kernel's scalars are boxed.
type looseValue struct {
	first  byte // of its text; zero if it is in boxed
	truth  bool
	number float64
	text   string
	boxed  any
}

var (
	anyType = reflect.TypeFor[any]()

	textPairType  = mem.TypeFor[keys.Pair[string]]()
	loosePairType = mem.TypeFor[keys.Pair[looseValue]]()
)

// usePairs changes the plan of a map over to the kernel, if that reads its type.
func (plan *decodePlan) usePairs() {
	if plan.entries != nil || plan.pairs.Key != stringType {
		return
	}
	const offset = 2 * mem.WordSize // of a pair's value
	key, value := new(kernelMember), new(kernelMember)
	key.plan = &decodePlan{decode: decodeKey}
	switch elem := plan.elem; {
	case elem.kind == reflect.String && plan.pairs.OfStrings:
		value.describe(elem, offset, 0)
		plan.entries = &decodePlan{typ: textPairType, member: key}
	case elem.kind == reflect.Interface && elem.typ.Reflect == anyType:
		value.describeLoose(elem, offset)
		plan.entries = &decodePlan{typ: loosePairType, member: key}
	default:
		return
	}
	key.Pair(&value.Member)
	plan.decode = decodePairs
}

// describeLoose sets m for a looseValue, given the plan of an empty interface.
func (m *kernelMember) describeLoose(boxed *decodePlan, offset uintptr) {
	plan := &decodePlan{decode: decodeLoose, elem: boxed}
	part := func(op simd.MemberOp, name string) *simd.Member {
		field, _ := reflect.TypeFor[looseValue]().FieldByName(name)
		scalar := &kernelMember{plan: plan, planOffset: offset}
		scalar.Op, scalar.Offset = op, offset+field.Offset
		return &scalar.Member
	}
	m.plan, m.planOffset, m.Op, m.Offset = plan, offset, simd.ReadAny, offset
	m.OnNull = simd.NullIsIgnored
	m.Scalars = &simd.Scalars{Text: part(simd.ReadString, "text"), Truth: part(simd.ReadBool, "truth"), Number: part(simd.ReadFloat64, "number")}
}

func decodeKey(d *decoder, _ *decodePlan, p mem.Pointer, i, _ int) int {
	if i = jsonwire.SkipSpace(d.src, i); jsonwire.Peek(d.src, i) != '"' {
		return failed
	}
	return decodeString(d, nil, p, i, 0)
}

func decodeLoose(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	value := mem.As[looseValue](p)
	value.first = 0
	return decodeAny(d, plan.elem, mem.PointerTo(&value.boxed), i, depthLeft)
}

// decodePairs is decodeMap by the kernel.
func decodePairs(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s, pair := d.src, plan.entries
	if jsonwire.Peek(s, i) != '{' || depthLeft == 0 || d.config.UseNumber || d.alloc.Limited() {
		return decodeMap(d, plan, p, i, depthLeft)
	}
	list, n := d.alloc.Lists().Borrow(pair.typ), 0
	i = jsonwire.SkipSpace(s, i+1)
	for more := jsonwire.Peek(s, i) != '}'; more; {
		if n >= maxPairs {
			if !d.insert(plan, p, list, n) {
				list.Used(n)
				return failed
			}
			n = 0
		}
		next := list.At(n)
		end, started := d.runKernel(pair, next, min(list.Room(n), maxPairs-n), i, depthLeft-1)
		n, i = n+started, jsonwire.SkipSpace(s, end)
		if more = jsonwire.Peek(s, i) == ','; more {
			i++
		}
	}
	if !d.insert(plan, p, list, n) {
		i = failed
	}
	list.Used(n)
	return jsonwire.Expect('}', s, i)
}

// insert moves the first n pairs of the list to the map at p, which it makes if that is nil.
// It reports false if a key repeats and must not.
func (d *decoder) insert(plan *decodePlan, p mem.Pointer, list *mem.List, n int) bool {
	d.alloc.MakeMapFor(plan.pairs, p, n)
	if plan.pairs.OfStrings {
		target, pairs := *mem.As[map[string]string](p), mem.Elements[keys.Pair[string]](list, n)
		want := len(target) + n
		for i := range pairs {
			target[pairs[i].Key] = pairs[i].Value
		}
		clear(pairs)
		return !v2 || !plan.uniqueKeys || len(target) == want
	}
	target, pairs := *mem.As[map[string]any](p), mem.Elements[keys.Pair[looseValue]](list, n)
	want := len(target) + n
	for i := range pairs {
		target[pairs[i].Key] = d.box(&pairs[i].Value)
	}
	clear(pairs)
	return !v2 || !plan.uniqueKeys || len(target) == want
}

func (d *decoder) box(value *looseValue) any {
	switch value.first {
	case 0, 'n':
		return value.boxed
	case 't', 'f':
		return value.truth
	case '"':
		if !d.alloc.InArena() {
			return value.text
		}
		box := d.alloc.New(stringType)
		*mem.As[string](box) = value.text
		return mem.Box(stringType, box).Pack()
	}
	return d.boxFloat(value.number).Pack()
}
