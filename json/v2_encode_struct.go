//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

func (w *writing) structPlan(plan *encodePlan, t reflect.Type) {
	s, ok := typesV2.StructOf(t)
	plan.encode, plan.op = encodeStruct, structOp
	for _, f := range s.Fields {
		out := w.field(plan, f)
		if ok = ok && out != nil; !ok {
			break
		}
		if plan.fields = append(plan.fields, out); out.retracts {
			plan.encode = encodeRetracting
		}
	}
	if !ok || s.Fallback != nil && !w.fallbackPlan(plan, s) {
		plan.handOver()
	}
}

// field returns nil if only the standard library can write the field, and so the struct.
func (w *writing) field(outer *encodePlan, f jsonrules.Field) *encodeField {
	t := f.Go.Type
	hops, _ := f.Route()
	addressable := outer.addressable || len(hops) > 0
	out := &encodeField{plan: w.plan(t, addressable), key: keys.NewEncoded(w.style.quote(f.Name) + ":")}
	if f.String {
		if out.plan = w.withStringTag(t, addressable, 0); out.plan == nil {
			return nil
		}
	}

	// Empty is the test of encoding/json, which for some types gives v2's answer without writing.
	empty, zero := f.OmitEmpty, f.OmitZero || w.Has(jsonrules.OmitZeroStructFields)
	if empty && !w.Has(jsonrules.OmitEmptyWithLegacySemantics) {
		empty, out.retracts = w.emptiness(t)
	}
	var isZero typeinfo.Test
	switch kind := t.Kind(); {
	case !zero:
	case typeinfo.HasIsZero(t) || typeinfo.Indirect(t) == timeType:
		if isZero = typeinfo.IsZero(t, addressable); typeinfo.HasIsZero(t) {
			outer.traits |= callsMethods
		}
	case kind <= reflect.Float64 || kind == reflect.String || kind == reflect.Pointer || kind == reflect.Interface:
		empty = true // which the kernel can test, and which means the same
	case !empty || kind != reflect.Slice && kind != reflect.Map:
		isZero = typeinfo.IsZero(t, addressable)
	}
	out.Source = f.Source(empty, isZero, true)
	out.chooseTest(t, isZero == nil && len(hops) == 0)
	if kind := t.Kind(); isZero != nil && !typeinfo.HasIsZero(t) && len(hops) == 0 && (kind == reflect.Slice || kind == reflect.Map) {
		out.omit, out.emptyOffset, out.needsTest = simd.OmitWord, out.Offset, false
	}
	out.needsTest = out.needsTest || out.retracts
	return out
}

// emptiness says how the option omitempty is decided: by the length or by nil, by what was
// written, by both, or not at all.
func (w *writing) emptiness(t reflect.Type) (byLength, byText bool) {
	switch kind := t.Kind(); {
	case w.neverEmpty(t):
		return false, false
	case w.Funcs.Matches(t):
		return false, true
	case kind == reflect.Pointer:
		return true, !w.neverEmpty(t.Elem())
	case kind == reflect.Interface:
		return true, true
	case typesV2.HasMethods(t):
		return false, true
	case kind == reflect.String || kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
		return true, false
	}
	return false, true
}

// withStringTag returns the plan for a field with the string option, or nil if that is an error
// or a method may ask for it. Pointers counts those that have led to t.
func (w *writing) withStringTag(t reflect.Type, addressable bool, pointers int) *encodePlan {
	plain := w.plan(t, addressable)
	switch {
	case w.isNumber(t) && w.Has(jsonrules.StringifyNumbers):
		return plain
	case w.isNumber(t):
		return stringified(plain)
	case w.Funcs.Matches(t) || t == timeType || t.Kind() == reflect.Interface:
		return nil
	case t.Kind() == reflect.Pointer && pointers == 0:
		if elem := w.withStringTag(t.Elem(), true, 1); elem != nil {
			return &encodePlan{encode: encodePointer, typ: plain.typ, elem: elem, op: simd.StepNullable}
		}
	case t.Kind() != reflect.Pointer && encodesItself(t, true) && !implements(t, true, marshalerTo):
		return plain
	}
	return nil
}

// encodeRetracting is encodeStruct for a struct with a field that may be taken back.
func encodeRetracting(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	if level++; tooDeep(level) {
		return e.nestsTooDeeply(n)
	}
	n = e.separate(n, '{')
	for _, f := range plan.fields {
		if f.IsEmpty(p) {
			continue
		}
		if n = e.field(f, p, n, level); e.isFull(n) {
			n = e.flush(n)
		}
		if n < 0 {
			return failed
		}
	}
	if e.Out.B[n-1] == ',' {
		n--
	}
	return e.writeByte(n, '}')
}

// fallbackPlan adds the members of the embedded map or raw value to the plan of a struct's
// fields. It reports false if the standard library is to compare their names.
func (w *writing) fallbackPlan(plan *encodePlan, s jsonrules.Struct) bool {
	if w.Has(jsonrules.MatchCaseInsensitiveNames) || slices.ContainsFunc(s.Fields, func(f jsonrules.Field) bool { return f.IgnoreCase }) {
		return false
	}
	f := &fallback{Source: s.Fallback.Source(false, nil, true), taken: map[string]bool{}}
	for _, field := range s.Fields {
		f.taken[field.Name] = true
	}
	t := typeinfo.Indirect(s.Fallback.Go.Type)
	f.typ, f.indirect = mem.TypeOf(t), t != s.Fallback.Go.Type
	fields := new(*plan)
	if fields.isMostlyInPlace() {
		return false
	}
	// The plan keeps no op, and lists the map only so that a walk finds it.
	*plan = encodePlan{encode: f.encode, typ: plan.typ, addressable: plan.addressable, elem: fields}
	if t != valueType {
		f.entries = &encodePlan{typ: f.typ, pairs: mem.MapOf(t), key: stringKey, unsorted: !w.Has(jsonrules.Deterministic), elem: w.plan(t.Elem(), false)}
		plan.fields = []*encodeField{{plan: f.entries}}
	}
	return true
}

// A fallback is the field that holds the members for which a struct has no other.
type fallback struct {
	typeinfo.Source
	typ      *mem.Type
	indirect bool            // the field is a pointer to that
	entries  *encodePlan     // nil for a raw value
	taken    map[string]bool // the names of the other fields
}

// encode hands the struct over, before any of it is written, unless all the names are plainly fine.
func (f *fallback) encode(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	held := f.Locate(p)
	if f.indirect && !held.IsNil() {
		held = held.Deref(f.typ)
	}
	if held.IsNil() || f.typ.Value(held).Len() == 0 {
		return plan.elem.encode(e, plan.elem, p, n, level)
	}
	var raw string
	if f.entries == nil {
		raw = f.rawMembers(e, held, level)
	}
	if f.entries == nil && raw == "" ||
		f.entries != nil && !e.allKeys(f.entries, held, func(name string) bool { return !f.taken[name] && simd.ValidUTF8(name) }) {
		return encodeInPlace(e, plan, p, n, level)
	}
	if n = plan.elem.encode(e, plan.elem, p, n, level); n < 0 || raw == "{}" {
		return n
	}
	separator := byte(',')
	if n -= len("}"); n > 0 && e.Out.B[n-1] == '{' {
		n, separator = n-1, '{'
	}
	if f.entries != nil {
		return e.entriesV2(f.entries, held, n, level, separator)
	}
	return e.writeRaw(e.separate(n, separator), raw[1:])
}

// rawMembers returns the object at p without its white space, or "" if it may be refused.
func (f *fallback) rawMembers(e *encoder, p mem.Pointer, level int) string {
	original := mem.String(*mem.As[[]byte](p))
	text, ok := e.checkRaw(original, level)
	if !ok || text[0] != '{' {
		return ""
	}
	for i := 1; i < len(text)-1; i++ {
		name, end := e.unquoter.Unquote(text, i)
		if f.taken[name] {
			return ""
		}
		i, _ = simd.SkipValue(text, end+len(":"), fault.MaxDepth)
	}
	if len(text) < len(original) { // it lies in Scratch, which the fields may use
		return strings.Clone(text)
	}
	return text
}
