//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

func (w *writing) mapPlan(plan *encodePlan, t reflect.Type) {
	if plan.key = w.keyKind(t.Key()); plan.key == otherKey {
		plan.handOver()
		return
	}
	plan.encode, plan.op, plan.pairs, plan.ifNil = encodeMapV2, simd.StepNullable, mem.MapOf(t), "{}"
	if w.Has(jsonrules.FormatNilMapAsNull) {
		plan.ifNil = "null"
	}
	if plan.key == textKey {
		plan.traits, plan.distinct = callsMethods, !w.Has(jsonrules.AllowDuplicateNames)
	}
	plan.unsorted = !w.Has(jsonrules.Deterministic) && !plan.distinct // sorting finds the duplicates
	plan.checksKeys = plan.key == stringKey && w.Has(jsonrules.AllowInvalidUTF8) && !w.Has(jsonrules.AllowDuplicateNames) ||
		plan.key == stringKey && w.Has(jsonrules.Deterministic) && typesV2.HasMethods(t.Key())
	plan.elem = w.plan(t.Elem(), false)
}

func (w *writing) keyKind(t reflect.Type) keyKind {
	byPointerOnly := func(method reflect.Type) bool { return implements(t, true, method) && !t.Implements(method) }
	switch {
	case w.Funcs.Matches(t) || t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface,
		implements(t, true, marshalerTo) || implements(t, true, marshaler) || byPointerOnly(textAppender) || byPointerOnly(textMarshaler):
		return otherKey
	case encodesAsText(t, false):
		return textKey
	case t.Kind() == reflect.String:
		return stringKey
	case typeinfo.IsInteger(t) && w.isNumber(t):
		return integerKey
	}
	return otherKey
}

func encodeMapV2(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	switch {
	case tooDeep(level+1) && mem.MapLen(plan.typ, p) == 0, // whether that fails depends on the layout
		plan.checksKeys && !e.allKeys(plan, p, simd.ValidUTF8):
		return encodeInPlace(e, plan, p, n, level)
	case p.HoldsNil():
		return e.write(n, plan.ifNil)
	case mayCycle(level):
		return e.descend(mapEntries, plan, p, n, level)
	}
	return e.entriesV2(plan, p, n, level, '{')
}

// allKeys tests the keys of a map, which are strings.
func (e *encoder) allKeys(plan *encodePlan, p mem.Pointer, test func(string) bool) bool {
	slot := e.Lists.Borrow(plan.pairs.Key)
	defer slot.Drop(1)
	key := slot.At(0)
	for entry, value := plan.typ.Value(p).MapRange(), plan.pairs.Key.Value(key); entry.Next(); {
		if value.SetIterKey(entry); !test(*mem.As[string](key)) {
			return false
		}
	}
	return true
}

// entriesV2 is [encoder.entries], except that it streams a large map one entry at a time if it can.
func (e *encoder) entriesV2(plan *encodePlan, p mem.Pointer, n, level int, separator byte) int {
	if !e.streams || !plan.unsorted || plan.key == textKey || !e.isLargeStream(mem.MapLen(plan.typ, p)) {
		return e.entries(plan, p, n, level, separator)
	}
	key, elem := plan.pairs.Key.New(), plan.pairs.Elem.New()
	for entry := plan.typ.Value(p).MapRange(); entry.Next(); separator = ',' {
		plan.pairs.Key.Value(key).SetIterKey(entry)
		plan.pairs.Elem.Value(elem).SetIterValue(entry)
		e.Out.Reserve(n, 2+mem.Slack)
		if n = e.separate(n, separator); plan.key == integerKey {
			n = e.separate(n, '"')
			n = e.writeByte(n+len(integerText(e.space(n), plan.pairs.Key, key)), '"')
		} else if n = encodeString(e, nil, key, n, level); n < 0 {
			return failed
		}
		e.Out.Reserve(n, 1+mem.Slack)
		if n = plan.elem.encode(e, plan.elem, elem, e.separate(n, ':'), level+1); e.isFull(n) {
			n = e.flush(n)
		}
		if n < 0 {
			return failed
		}
	}
	return e.writeByte(n, '}')
}
