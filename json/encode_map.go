package json

import (
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

func encodeKeyKind(t reflect.Type) keyKind {
	switch {
	case t.Kind() == reflect.String && v2 && (encodesItself(t, true) || decodesItself(t)):
		return repairedKey
	case t.Kind() == reflect.String:
		return stringKey
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface:
		return otherKey
	case encodesAsText(t, false):
		return textKey
	case typeinfo.IsInteger(t):
		return integerKey
	}
	return otherKey
}

func encodeMap(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	switch {
	case p.HoldsNil():
		return e.null(n)
	case mayCycle(level):
		return e.descend(mapEntries, plan, p, n, level)
	}
	return e.entries(plan, p, n, level, '{')
}

func mapEntries(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	return e.entries(plan, p, n, level, '{')
}

// entries writes the members of a map, the first after a separator, and a closing brace.
func (e *encoder) entries(plan *encodePlan, p mem.Pointer, n, level int, separator byte) int {
	keys, elems := e.Lists.Borrow(plan.pairs.Key), e.Lists.Borrow(plan.pairs.Elem)
	count := plan.pairs.Extract(p, keys, elems)
	if level++; count > 0 && tooDeep(level) {
		return e.nestsTooDeeply(n)
	}
	names := keys
	if plan.key != stringKey {
		if names = e.keyNames(plan, keys, count, n); names == nil {
			return failed
		}
		keys.Drop(count)
	}

	sorted := count
	if plan.unsorted {
		sorted = 0
	}
	order := e.Orders.Push(stringType, names, sorted)
	for i := range count {
		index := i
		if i < sorted {
			index = e.Orders.Index(order, i)
		}
		e.Out.Reserve(n, 1+mem.Slack)
		n, separator = e.separate(n, separator), ','
		if plan.distinct && i > 0 && *mem.As[string](names.At(index)) == *mem.As[string](names.At(e.Orders.Index(order, i-1))) {
			return e.refuseName(plan, names.At(index), n)
		}
		if n = encodeString(e, nil, names.At(index), n, level); n < 0 {
			return failed
		}
		e.Out.Reserve(n, 1+mem.Slack)
		e.Out.B[n] = ':'
		if n = plan.elem.encode(e, plan.elem, elems.At(index), n+1, level); n < 0 {
			return failed
		}
		if e.isFull(n) {
			if n = e.flush(n); n < 0 {
				return failed
			}
		}
	}
	e.Orders.Pop(order)
	names.Drop(count)
	elems.Drop(count)
	return e.endWith(n, separator, '}')
}

var stringType = mem.TypeFor[string]()

// refuseName fails for the name at p, which the member before it has too.
func (e *encoder) refuseName(plan *encodePlan, p mem.Pointer, n int) int {
	if e.style.Has(jsonrules.Deterministic) { // encoding/json/v2 too has then left the method
		return e.refuseString(p, n)
	}
	return e.substitute(&textStub{outcome{text: mem.Bytes(*mem.As[string](p))}}, plan.pairs.Key, n)
}

// keyNames returns the text of keys that are not strings, or nil on an error. The map is to
// start at n.
func (e *encoder) keyNames(plan *encodePlan, keys *mem.List, count, n int) *mem.List {
	t, names := plan.pairs.Key, e.Lists.Borrow(stringType)
	var all strings.Builder // growing it leaves earlier strings as they are
	for i := range count {
		start := all.Len()
		var text []byte
		switch key := keys.At(i); plan.key {
		case integerKey:
			e.Scratch.Reserve(0, mem.Slack)
			text = integerText((*numtext.Space)(e.Scratch.B), t, key)
		case repairedKey:
			text = mem.Bytes(*mem.As[string](key))
		default:
			var stub any
			if text, stub = e.marshalText(t, key, false); stub != nil {
				e.keyFailed(plan, key, stub, n)
				return nil
			}
		}
		switch {
		case !v2 || utf8.Valid(text):
			all.Write(text)
		case e.style.text.Strict:
			e.keyFailed(plan, keys.At(i), &textStub{outcome{text: text}}, n)
			return nil
		default:
			all.WriteString(replaceInvalid(string(text))) // sorted as it will read
		}
		*mem.As[string](names.At(i)) = all.String()[start:]
	}
	return names
}

func (e *encoder) keyFailed(plan *encodePlan, key mem.Pointer, stub any, n int) {
	switch t := plan.pairs.Key; {
	case e.style.Has(jsonrules.V2):
		e.substitute(stub, t, e.writeByte(n, '{'))
	case !v2:
		e.fail(fmt.Errorf("json: encoding error for type %q: %q", plan.typ.Reflect.String(), stub.(*textStub).err.Error()))
	case t.Reflect == timeType:
		e.encodeByStandard(t.Value(key).Interface(), 0)
	default:
		e.methodFailed(stub, t, 0)
	}
}
