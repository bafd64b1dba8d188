package probe

import (
	"encoding/json"
	"math"
	"reflect"
	"time"
)

// An Edge is a kind of edge-case value. The string is its name in reports.
type Edge string

// The kinds of edge-case value.
const (
	Chinese       Edge = "Chinese"
	Emoji         Edge = "emoji"
	LoneSurrogate Edge = "lone surrogate"
	InvalidUTF8   Edge = "invalid UTF-8"
	ControlHTML   Edge = "control and HTML characters"
	BigInteger    Edge = "integer past 2^53"
	NegativeZero  Edge = "-0"
	NotFinite     Edge = "NaN and infinity"
	NilEmpty      Edge = "nil against empty"
	UnsetZero     Edge = "unset against zero"
	TimeZone      Edge = "time zone"
	Nanoseconds   Edge = "nanoseconds"
)

// Edges returns all edges, in the order in which to show them.
func Edges() []Edge {
	return []Edge{
		Chinese, Emoji, LoneSurrogate, InvalidUTF8, ControlHTML, BigInteger,
		NegativeZero, NotFinite, NilEmpty, UnsetZero, TimeZone, Nanoseconds,
	}
}

// surrogateBytes is U+D800 encoded in the manner of UTF-8, which forbids surrogates.
const surrogateBytes = "\xed\xa0\x80"

// stringEdges has the value of each string edge, and the escaped form in which other
// programs write it in JSON.
var stringEdges = map[Edge]struct{ value, rawJSON string }{
	Chinese:       {"中文𠮷", `\u4e2d\u6587\ud842\udfb7`},
	Emoji:         {"😀", `\ud83d\ude00`},
	LoneSurrogate: {"a" + surrogateBytes + "b", `a\ud800b`},
	InvalidUTF8:   {"a\xffb", "a\xffb"},
	ControlHTML:   {"\x00\x1b\b\n\"\\</&>\u2028", `\u0000\u001B\b\n\"\\<\/&>\u2028`},
}

var (
	timeType   = reflect.TypeFor[time.Time]()
	numberType = reflect.TypeFor[json.Number]()
	rawType    = reflect.TypeFor[json.RawMessage]()
)

// An edgeCase is one value of an edge.
type edgeCase struct {
	value   reflect.Value
	rawJSON string // if set, the contents of a JSON string to decode as well
}

// cases returns the values of the edge that a field of type t can hold.
func (e Edge) cases(t reflect.Type) []edgeCase {
	if text, ok := stringEdges[e]; ok && (isAny(t) || t.Kind() == reflect.String && t != numberType) {
		return []edgeCase{{reflect.ValueOf(text.value), text.rawJSON}}
	}
	var cases []edgeCase
	for _, v := range e.values(t) {
		value := reflect.ValueOf(v)
		if v == nil {
			value = reflect.Zero(t)
		}
		cases = append(cases, edgeCase{value: value})
	}
	return cases
}

func (e Edge) values(t reflect.Type) []any {
	const past53 = 1<<53 + 1
	anyValue, zero := isAny(t), reflect.Zero(t)
	switch {
	case e == BigInteger && t == numberType:
		return []any{json.Number("9007199254740993")}
	case e == BigInteger && (anyValue || zero.CanInt() && t.Bits() == 64):
		return []any{int64(past53), int64(math.MaxInt64), int64(math.MinInt64)}
	case e == BigInteger && zero.CanUint() && t.Bits() == 64:
		return []any{uint64(past53), uint64(math.MaxUint64)}
	case e == NegativeZero && t == numberType:
		return []any{json.Number("-0")}
	case e == NegativeZero && (anyValue || zero.CanFloat()):
		return []any{math.Copysign(0, -1)}
	case e == NotFinite && (anyValue || zero.CanFloat()):
		return []any{math.NaN(), math.Inf(1), math.Inf(-1)}
	case e == NilEmpty && anyValue:
		return []any{[]any{}, map[string]any{}}
	case e == NilEmpty && (t.Kind() == reflect.Slice || t.Kind() == reflect.Map):
		return []any{empty(t).Interface(), nil}
	case e == UnsetZero && anyValue:
		return []any{0.0, "", false, nil}
	case e == UnsetZero && t.Kind() == reflect.Pointer && formatValue(empty(t.Elem()), false) != null:
		return []any{empty(t.Elem()).Addr().Interface(), nil}
	case e == TimeZone && t == timeType:
		// Two zones, because a codec that decodes to local time could match one by chance.
		return []any{baseTime().In(time.FixedZone("", 8*3600)), baseTime().In(time.FixedZone("", -(3*3600 + 1800)))}
	case e == Nanoseconds && t == timeType:
		return []any{baseTime().Add(123456789)}
	}
	return nil
}

// control returns a typical value of the same kind as the edge's values for t. If it fails
// too, the edge is not the cause.
func (e Edge) control(t reflect.Type) reflect.Value {
	if isAny(t) {
		t = e.cases(t)[0].value.Type()
	}
	return typical(t, 3)
}

func baseTime() time.Time { return time.Date(2024, 3, 10, 6, 30, 15, 0, time.UTC) }

// isAny reports whether t is an empty interface.
func isAny(t reflect.Type) bool { return t.Kind() == reflect.Interface && t.NumMethod() == 0 }

// empty returns an addressable zero value, in which a slice or a map is not nil.
func empty(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	switch t.Kind() {
	case reflect.Slice:
		v.Set(reflect.MakeSlice(t, 0, 0))
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
	}
	return v
}

// typical returns an addressable value that is neither zero nor an edge case. It is filled
// to the given depth, and has no nil pointer in a slice or a map.
func typical(t reflect.Type, depth int) reflect.Value {
	v := empty(t)
	switch kind := t.Kind(); {
	case t == timeType:
		v.Set(reflect.ValueOf(baseTime()))
	case t == numberType, t == rawType:
		v.Set(reflect.ValueOf("1").Convert(t))
	case kind == reflect.String, isAny(t):
		v.Set(reflect.ValueOf("text").Convert(t))
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt(), v.CanUint(), v.CanFloat():
		v.Set(reflect.ValueOf(1).Convert(t))
	case depth < 0:
	case kind == reflect.Pointer:
		v.Set(typical(t.Elem(), depth-1).Addr())
	case depth == 0:
	case kind == reflect.Slice:
		v.Set(reflect.Append(v, typical(t.Elem(), depth-1)))
	case kind == reflect.Map:
		v.SetMapIndex(typical(t.Key(), 0), typical(t.Elem(), depth-1))
	case kind == reflect.Struct:
		for _, f := range fieldsOf(t) {
			if field := v.Field(f.index); field.CanSet() {
				field.Set(typical(f.typ, 0))
			}
		}
	}
	return v
}
