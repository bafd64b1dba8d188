package guard

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"time"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

var (
	timeType   = reflect.TypeFor[time.Time]()
	rawType    = reflect.TypeFor[json.RawMessage]()
	numberType = reflect.TypeFor[json.Number]()

	errNotFinite = errors.New("JSON has no NaN and no infinity")
	errNotUTF8   = errors.New("a string is not UTF-8")
	errNotJSON   = errors.New("a RawMessage is not JSON, or nests too deeply")
	errNotNumber = errors.New("a Number is not a number")
	errYear      = errors.New("JSON has no year outside 0 to 9999")
)

// isTimeOrNull is true of the types whose conversions change their spelling, and hide nothing.
func isTimeOrNull(t reflect.Type) bool { return t.PkgPath() == "time" || t.PkgPath() == "database/sql" }

// representable returns a check that JSON can represent a value of a scalar or a standard
// type. It returns nil if JSON can represent all values of t, or if t is neither.
func (g *Guard) representable(t reflect.Type) check {
	var ok func(v reflect.Value) bool
	var failure error
	switch {
	case t == timeType:
		ok, failure = func(v reflect.Value) bool { return uint(v.Addr().Interface().(*time.Time).Year()) <= 9999 }, errYear
	case t == rawType:
		ok, failure = func(v reflect.Value) bool { return v.IsNil() || isJSON(mem.String(v.Bytes()), g.MaxDepth) }, errNotJSON
	case t == numberType:
		ok, failure = func(v reflect.Value) bool { return v.Len() == 0 || numtext.IsNumber(v.String()) }, errNotNumber
	case t.Kind() == reflect.String:
		ok, failure = func(v reflect.Value) bool { return simd.ValidUTF8(v.String()) }, errNotUTF8
	case t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64:
		ok, failure = func(v reflect.Value) bool { return isFinite(v.Float()) }, errNotFinite
	default:
		return nil
	}
	return func(v reflect.Value, _ *call) error {
		if !ok(v) {
			return failure
		}
		return nil
	}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func isJSON(text string, maxDepth int) bool {
	end, _ := simd.SkipValue(text, 0, maxDepth)
	return end >= 0 && simd.SkipSpace(text, end) == len(text)
}
