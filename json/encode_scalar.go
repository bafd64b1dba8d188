package json

import (
	"cmp"
	"reflect"
	"time"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// space returns the slack at n as the place for a number or a time.
func (e *encoder) space(n int) *numtext.Space { return mem.As[numtext.Space](e.Out.At(n)) }

func encodeBool(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	return jsonwire.PutBool(&e.Out, n, p)
}

// intEncoder and uintEncoder return closures: a generic function that is used as a
// value is called through a wrapper. If they were inlined, nothing within the closures
// would be.
//
//go:noinline
func intEncoder[T typeinfo.Signed]() encodeFunc {
	return func(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
		return n + numtext.PutInt(e.space(n), int64(*mem.As[T](p)))
	}
}

//go:noinline
func uintEncoder[T typeinfo.Unsigned]() encodeFunc {
	return func(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
		return n + numtext.PutUint(e.space(n), uint64(*mem.As[T](p)))
	}
}

func encodeFloat64(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	if size := numtext.PutFloat64(e.space(n), *mem.As[float64](p)); size > 0 {
		return n + size
	}
	return encodeError(e, plan, p, n, level)
}

func encodeFloat32(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	if size := numtext.PutFloat32(e.space(n), *mem.As[float32](p)); size > 0 {
		return n + size
	}
	return encodeError(e, plan, p, n, level)
}

func encodeNumber(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	if text := cmp.Or(*mem.As[string](p), "0"); numtext.IsNumber(text) {
		return e.write(n, text)
	}
	return encodeError(e, plan, p, n, level)
}

func encodeTime(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	out := e.space(n)
	text, err := mem.As[time.Time](p).AppendText(out[1:1])
	if err != nil {
		return encodeError(e, plan, p, n, level)
	}
	out[0], out[1+len(text)] = '"', '"'
	return n + len(text) + 2
}

// encodeQuoted writes a scalar field with the string option.
func encodeQuoted(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	end := plan.elem.encode(e, plan.elem, p, n+1, level)
	if end < 0 {
		// Some errors quote the value, quotes and all.
		_, err := referenceMarshal(quotedHolder(plan.typ.Reflect).Value(p).Interface(), e.style.html)
		return e.fail(err)
	}
	if t := plan.typ.Reflect; t.Kind() == reflect.String && t != numberType {
		once := string(e.Out.B[n+1 : end])
		return jsonwire.PutString(&e.Out, n, once, plainStyle.text)
	}
	e.Out.B[n] = '"'
	return e.writeByte(end, '"')
}

// integerText returns the digits of the integer of type t at p.
func integerText(dst *numtext.Space, t *mem.Type, p mem.Pointer) []byte {
	if v := t.Value(p); v.CanInt() {
		return dst[:numtext.PutInt(dst, v.Int())]
	}
	return dst[:numtext.PutUint(dst, t.Value(p).Uint())]
}
