package msgpack_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

// similarKeys returns distinct keys, most of which differ from another in just one byte.
func similarKeys(r enginetest.Rand, count int) (keys []string) {
	for len(keys) < count {
		key := []byte(strings.Repeat("k", enginetest.Pick(r, 1, 2, 7, 8, 15, 16, 17, 24, 31, 32, 40)))
		if key[r.IntN(len(key))] = "abk"[r.IntN(3)]; !slices.Contains(keys, string(key)) {
			keys = append(keys, string(key))
		}
	}
	return keys
}

func TestKeysInAnyOrder(t *testing.T) {
	strict := codecOf(t, msgpack.Config{DisallowUnknownFields: true})
	enginetest.Run(t, 1000, func(r enginetest.Rand) error {
		keys := similarKeys(r, 2+r.IntN(40))
		values, known := make([]any, len(keys)), 1+r.IntN(len(keys))
		var fields []reflect.StructField
		for i, key := range keys {
			values[i] = enginetest.Pick[any](r, fmt.Sprint("text ", i), int64(1+i<<r.IntN(40)), true, 0.5+float64(i), []int64{int64(i)})
			if i < known {
				fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", i), Type: reflect.TypeOf(values[i]), Tag: reflect.StructTag(`msgpack:"` + key + `"`)})
			}
		}
		keys, values = append(keys, ""), append(values, 0)

		want, order := reflect.New(reflect.StructOf(fields)).Elem(), r.Perm(len(keys))[:r.IntN(len(keys)+1)]
		if r.Chance(50) {
			slices.Sort(order)
		}
		data := []byte{0xde, 0, byte(len(order))}
		for _, i := range order {
			data, _ = msgpack.Append(data, keys[i])
			if data, _ = msgpack.Append(data, values[i]); i < known {
				want.Field(i).Set(reflect.ValueOf(values[i]))
			}
		}
		_, err := decode(strict, data, want.Type())
		if unknown := slices.ContainsFunc(order, func(i int) bool { return i >= known }); unknown != (err != nil) {
			return fmt.Errorf("%x with DisallowUnknownFields: %w", data, err)
		}
		lenient, cut := codecOf(t, defaults), data[:r.IntN(len(data))]
		if _, err := decode(lenient, cut, want.Type()); !is[*msgpack.SyntaxError](err) {
			return errors.Join(fmt.Errorf("%x is cut off", cut), err)
		}
		return decodesTo(lenient, data, want.Interface())
	})
}
