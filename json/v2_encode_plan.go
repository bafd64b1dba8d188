//go:build go1.27 && goexperiment.jsonv2

package json

import (
	stdv2 "encoding/json/v2"
	"math"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A writing holds the encoding plans of one dialect of json/v2.
type writing struct {
	jsonrules.Dialect
	encodePlans
}

func newWriting(dialect jsonrules.Dialect) *writing {
	w := &writing{Dialect: dialect}
	w.style, w.dialect = styleOf(dialect.Flags), w.compile
	return w
}

func styleOf(flags jsonrules.Flags) *style {
	html, keepSeparators := "", !flags.Has(jsonrules.EscapeForJS)
	if flags.Has(jsonrules.EscapeForHTML) {
		html = "<>&"
	}
	s := &style{Flags: flags, text: simd.NewEscapes(simd.MustEscape+html, "\ufffd")}
	s.text.Strict, s.text.KeepSeparators = !flags.Has(jsonrules.AllowInvalidUTF8), keepSeparators
	if flags.Has(jsonrules.EscapeForHTML | jsonrules.EscapeForJS) {
		s.raw = simd.NewEscapes(html, "")
		s.raw.KeepSeparators = keepSeparators
	}
	return s
}

// compile is [encodePlans.fill] by the rules of json/v2.
func (w *writing) compile(plan *encodePlan, t reflect.Type) {
	switch kind := t.Kind(); {
	case w.Funcs.Matches(t), t == durationType && !w.Has(jsonrules.FormatDurationAsNano):
		plan.handOver()
	case t == timeType:
		plan.encode = encodeTime
	case t == valueType:
		plan.encode = encodeRaw
	case w.isNumber(t):
		if w.numberPlan(plan, t); w.Has(jsonrules.StringifyNumbers) {
			*plan = *stringified(plan)
		}
	case kind != reflect.Pointer && kind != reflect.Interface && encodesItself(t, true):
		w.methodPlan(plan, t)
	case kind == reflect.Struct:
		w.structPlan(plan, t)
	case kind == reflect.Map:
		w.mapPlan(plan, t)
	case kind == reflect.Slice || kind == reflect.Array:
		w.listPlan(plan, t)
	case kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.String || kind == reflect.Bool:
		if w.byKind(plan, t); plan.op == simd.StepAny && !w.hasPlainScalars() {
			plan.op = simd.StepNullable
		}
	default:
		plan.handOver()
	}
}

// isNumber reports whether t is written as a number, or as one in quotes, without user's code.
func (w *writing) isNumber(t reflect.Type) bool {
	switch {
	case w.Funcs.Matches(t):
		return false
	case t == durationType:
		return w.Has(jsonrules.FormatDurationAsNano)
	}
	return t == numberType || reflect.Int <= t.Kind() && t.Kind() <= reflect.Float64 && !encodesItself(t, true)
}

func (w *writing) numberPlan(plan *encodePlan, t reflect.Type) {
	if plan.encode = encodeNumber; t != numberType {
		w.byKind(plan, t)
	}
}

// hasPlainScalars reports whether the kernel may write what an empty interface commonly holds.
func (w *writing) hasPlainScalars() bool {
	return !w.Has(jsonrules.StringifyNumbers) && !w.Funcs.Matches(stringType.Reflect) &&
		!w.Funcs.Matches(reflect.TypeFor[float64]()) && !w.Funcs.Matches(reflect.TypeFor[bool]())
}

// stringified returns a plan that writes a number in quotes.
func stringified(number *encodePlan) *encodePlan {
	return &encodePlan{encode: encodeStringified, typ: number.typ, elem: new(*number), addressable: number.addressable}
}

func encodeStringified(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	if !isWritable(plan.typ.Reflect, p) {
		return e.inPlace(plan.typ.Pointer(p), n, stringifyNumbers)
	}
	e.Out.Reserve(n, 1+mem.Slack)
	n = plan.elem.encode(e, plan.elem, p, e.separate(n, '"'), level)
	return e.writeByte(n, '"')
}

// isWritable reports whether JSON can hold the number at p.
func isWritable(t reflect.Type, p mem.Pointer) bool {
	switch t.Kind() {
	case reflect.Float32:
		return math.Abs(float64(*mem.As[float32](p))) <= math.MaxFloat32
	case reflect.Float64:
		return math.Abs(*mem.As[float64](p)) <= math.MaxFloat64
	case reflect.String:
		return *mem.As[string](p) == "" || numtext.IsNumber(*mem.As[string](p))
	}
	return true
}

var stringifyNumbers = stdv2.StringifyNumbers(true)

// methodPlan calls a method with a pointer receiver even on a value that is not addressable.
func (w *writing) methodPlan(plan *encodePlan, t reflect.Type) {
	method := textMarshaler
	switch {
	case implements(t, true, marshalerTo):
		plan.handOver()
		return
	case implements(t, true, marshaler):
		plan.encode, method = encodeByMethod, marshaler
	case implements(t, true, textAppender):
		plan.encode, method = encodeText, textAppender
	default:
		plan.encode = encodeText
	}
	if plan.traits = callsMethods; !plan.addressable && !t.Implements(method) {
		plan.encode, plan.elem = encodeCopy, w.plan(t, true)
	}
}

// encodeCopy keeps a method from changing or keeping memory that is not the user's.
func encodeCopy(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	return plan.elem.encode(e, plan.elem, plan.typ.Clone(p), n, level)
}

func (w *writing) listPlan(plan *encodePlan, t reflect.Type) {
	isBytes := t.Elem() == reflect.TypeFor[byte]()
	switch {
	case t.Kind() == reflect.Array && isBytes && !w.Has(jsonrules.FormatByteArrayAsArray):
		plan.encode, plan.length = encodeByteArray, t.Len()
	case t.Kind() == reflect.Array:
		w.byKind(plan, t)
	case isBytes:
		plan.encode, plan.op, plan.ifNil = encodeBytesV2, simd.StepNullable, `""`
	default:
		plan.encode, plan.op, plan.ifNil, plan.elem = encodeSliceV2, simd.StepSlice, "[]", w.plan(t.Elem(), true)
	}
	if t.Kind() == reflect.Slice && w.Has(jsonrules.FormatNilSliceAsNull) {
		plan.ifNil = "null"
	}
}

func encodeByteArray(e *encoder, plan *encodePlan, p mem.Pointer, n, _ int) int {
	return jsonwire.PutBase64(&e.Out, n, mem.AsSlice[byte](p, plan.length))
}

func encodeBytesV2(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	if p.HoldsNil() {
		return e.write(n, plan.ifNil)
	}
	return encodeBytes(e, plan, p, n, level)
}

func encodeSliceV2(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	switch {
	case tooDeep(level+1) && mem.As[mem.Slice](p).Len == 0: // whether that fails depends on the layout
		return encodeInPlace(e, plan, p, n, level)
	case p.HoldsNil():
		return e.write(n, plan.ifNil)
	}
	return encodeSlice(e, plan, p, n, level)
}

// neverEmpty reports whether no value of t is written as null, "", {} or [].
func (w *writing) neverEmpty(t reflect.Type) bool {
	switch {
	case w.Funcs.Matches(t):
		return false
	case t == timeType || w.isNumber(t):
		return true
	case t.Kind() != reflect.Struct || encodesItself(t, true):
		return t.Kind() == reflect.Bool && !encodesItself(t, true)
	}
	s, ok := typesV2.StructOf(t)
	return ok && !w.Has(jsonrules.OmitZeroStructFields) && slices.ContainsFunc(s.Fields, func(f jsonrules.Field) bool {
		hops, _ := f.Route()
		return len(hops) == 0 && !f.OmitZero && (!f.OmitEmpty || !w.Has(jsonrules.OmitEmptyWithLegacySemantics) && w.isNumber(f.Go.Type))
	})
}
