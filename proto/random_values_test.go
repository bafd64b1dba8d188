package proto_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
)

var plainValues = enginetest.Values{
	Dynamic: enginetest.TypesOf(false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0),
		uint64(0), float32(0), float64(0), json.Number(""), []byte{}, []any{}, []any{}, map[string]any{}, map[string]any{}),
	Custom: map[reflect.Type]func(enginetest.Rand) any{
		reflect.TypeFor[string]():                  func(r enginetest.Rand) any { return mostlyUTF8(r) },
		reflect.TypeFor[zooName]():                 func(r enginetest.Rand) any { return zooName(mostlyUTF8(r)) },
		reflect.TypeFor[time.Time]():               randomTime,
		reflect.TypeFor[json.Number]():             randomNumber,
		reflect.TypeFor[*structpb.Value]():         generatedLike(&structpb.Value{}),
		reflect.TypeFor[*wrapperspb.StringValue](): generatedLike(&wrapperspb.StringValue{}),
		reflect.TypeFor[*wrapperspb.BytesValue]():  generatedLike(&wrapperspb.BytesValue{}),
		reflect.TypeFor[*wrapperspb.Int64Value]():  generatedLike(&wrapperspb.Int64Value{}),
	},
}

func mostlyUTF8(r enginetest.Rand) string {
	if r.Chance(3) {
		return r.Text()
	}
	return strings.ToValidUTF8(r.Text(), "é")
}

func randomTime(r enginetest.Rand) any {
	first, last := time.Time{}, time.Date(9999, time.December, 31, 23, 59, 59, 999_999_999, time.UTC)
	edges := []time.Time{time.Unix(0, 0), time.Unix(0, 1), time.Unix(-1, 1), first.In(time.FixedZone("", 3600)), last}
	switch {
	case r.Chance(1):
		return enginetest.Pick(r, first.Add(-1), last.Add(1))
	case r.Chance(20):
		return enginetest.Pick(r, edges...)
	}
	return r.Time()
}

func randomNumber(r enginetest.Rand) any {
	return enginetest.Pick[json.Number](r, "0", "-0", "7", "1.50", "1e400", "18446744073709551616", "0.1000000000000000000000001")
}

func generatedLike(m pb.Message) func(enginetest.Rand) any {
	return func(r enginetest.Rand) any { return prototest.RandomMessage(typeOf(m), r.Uint64()) }
}

// randomValue returns a pointer to a value of t that can usually be written.
func randomValue(r enginetest.Rand, t reflect.Type) reflect.Value {
	p, careless := plainValues.New(t, r.Uint64()), r.Chance(8)
	visit(p.Elem(), func(v reflect.Value, k marks, element bool) {
		switch {
		case formOf(v.Type()) == structForm:
			normalizeStruct(r, v, careless)
		case element && !careless && bare(v.Type(), k) && v.IsNil():
			v.Set(reflect.New(v.Type().Elem()))
		}
	})
	return p
}

// normalizeStruct gives v well-formed unknown fields, and one member in each oneof.
func normalizeStruct(r enginetest.Rand, v reflect.Value, careless bool) {
	members, chosen := membersOf(v.Type()), map[string]bool{}
	for _, i := range r.Perm(len(members)) {
		switch m, field := members[i], v.FieldByIndex(members[i].index); {
		case m.number == 0:
			field.SetBytes(enginetest.Pick(r, nil, unknownRecord(r).bytes()))
		case m.oneof != "" && chosen[m.oneof] && !careless:
			field.SetZero()
		default:
			chosen[m.oneof] = true
		}
	}
}

// normalize takes from the generated messages in v what protobuf-go caches there, so that
// they can be compared as Go values. It also makes empty bytes nil in slices and maps,
// where the two mean the same, and turns a signalling float32 NaN into a quiet one, as
// dynamicpb does by holding it as a float64.
func normalize(v reflect.Value) {
	visit(v, func(v reflect.Value, _ marks, element bool) {
		if v.Kind() == reflect.Float32 {
			v.SetFloat(v.Float())
		}
		if element && formOf(v.Type()) == scalarForm && v.Kind() == reflect.Slice && v.Len() == 0 {
			v.SetZero()
		}
		if formOf(v.Type()) == generatedForm && !v.IsNil() {
			v.Set(reflect.ValueOf(pb.Clone(v.Interface().(pb.Message))))
		}
	})
}

// visit lets f change v, and then each value in v that is on the wire, apart
// from those in empty interfaces. An element is what a slice or map holds.
func visit(v reflect.Value, f func(v reflect.Value, k marks, element bool)) {
	var walk func(v reflect.Value, k marks, element bool)
	walk = func(v reflect.Value, k marks, element bool) {
		f(v, k, element)
		switch form := formOf(v.Type()); {
		case form == structForm:
			for _, m := range membersOf(v.Type()) {
				walk(v.FieldByIndex(m.index), m.marks, false)
			}
		case form == listForm:
			for i := range v.Len() {
				walk(v.Index(i), k, true)
			}
		case form == mapForm:
			keys := v.MapKeys()
			slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			for _, key := range keys {
				value := reflect.New(v.Type().Elem()).Elem()
				value.Set(v.MapIndex(key))
				walk(value, k, true)
				v.SetMapIndex(key, value)
			}
		case form == nullableForm && v.Kind() == reflect.Pointer && !v.IsNil():
			walk(v.Elem(), k, false)
		}
	}
	walk(v, marks{}, false)
}
