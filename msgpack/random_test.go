package msgpack_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

var (
	leafTypes = append(enginetest.TypesOf("", []byte{}, [3]byte{}, time.Time{}, time.Second, label(""), tagName(""),
		blob{}, point{}, item{}, chain{}, nest{}, web{}, map[string]string{}, map[string]any{}, []any{}),
		append(enginetest.Scalars, reflect.TypeFor[any]())...)
	keyTypes = enginetest.TypesOf("", "", "", label(""), tagName(""), 0, int8(0), uint64(0), false, [2]int16{})

	randomValues = enginetest.Values{Custom: map[reflect.Type]func(enginetest.Rand) any{
		reflect.TypeFor[any](): func(r enginetest.Rand) any { return randomAny(r, 2) },
	}}
)

// randomValue returns a pointer to a value of a random type. Every field has a
// name of its own, so that embedding hides none.
func randomValue(r enginetest.Rand) reflect.Value {
	fields := 0
	types := enginetest.Types{
		Leaf: func(r enginetest.Rand) reflect.Type { return enginetest.Pick(r, leafTypes...) },
		Key:  func(r enginetest.Rand) reflect.Type { return enginetest.Pick(r, keyTypes...) },
		Tag: func(r enginetest.Rand) reflect.StructTag {
			fields++
			if r.Chance(5) {
				return `msgpack:"-"`
			}
			return reflect.StructTag(fmt.Sprintf(`msgpack:"f%0*d"`, enginetest.Pick(r, 1, 1, 6, 7, 14, 15, 30, 31), fields))
		},
	}
	if r.Chance(50) {
		return randomValues.New(types.Struct(r, 3), r.Uint64())
	}
	return randomValues.New(types.Random(r, 3), r.Uint64())
}

// randomAny returns a value of the types that decoding gives to an any.
func randomAny(r enginetest.Rand, depth int) any {
	if depth == 0 || r.Chance(60) {
		return enginetest.Pick[any](r, r.Chance(50), int64(r.Bits()), r.Bits()|1<<63, float32(r.Float(32)), r.Float(64),
			r.Text(), []byte(r.Text()), r.Time().UTC(), msgpack.Ext{Type: int8(10 + r.IntN(100)), Data: []byte(r.Text())})
	}
	list, dict, mixed := []any{}, map[string]any{}, map[any]any{int64(r.Bits()): nil}
	for range r.IntN(4) {
		key, value := r.Text(), randomAny(r, depth-1)
		list, dict[key], mixed[key] = append(list, value), value, value
	}
	return enginetest.Pick[any](r, list, dict, mixed)
}

// cameBack compares two pointers, once sent has lost what is never written.
func cameBack(got, sent reflect.Value) error {
	enginetest.Walk(sent.Elem(), dropUnwritten)
	enginetest.FillEmbedded(sent.Elem())
	enginetest.FillEmbedded(got.Elem())
	if err := enginetest.Diff(got.Interface(), sent.Interface()); err != nil {
		return fmt.Errorf("%.600v: %w", sent.Type(), err)
	}
	return nil
}

// dropUnwritten removes what the format does not carry: hidden fields, time
// zones, and pointers to nil.
func dropUnwritten(v reflect.Value) {
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(v.Interface().(time.Time).UTC()))
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if !field.IsExported() || field.Tag == `msgpack:"-"` {
				reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem().SetZero()
			}
		}
	case v.Kind() == reflect.Pointer:
		switch v.Elem().Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
			if v.Elem().IsNil() {
				v.SetZero()
			}
		}
	}
}

func TestRoundTrips(t *testing.T) {
	for name, config := range map[string]msgpack.Config{
		"default":               {},
		"Separate":              {Ownership: msgpack.Separate},
		"Aliased":               {Ownership: msgpack.Aliased},
		"limits":                {MaxDepth: 20, MaxSize: 1 << 20},
		"StructAsArray":         {StructAsArray: true},
		"Deterministic":         {Deterministic: true},
		"DisallowUnknownFields": {DisallowUnknownFields: true},
		"Extensions":            {Extensions: map[int8]any{3: blob{}}},
		"Vmihailenco":           {Vmihailenco: true},
	} {
		t.Run(name, func(t *testing.T) {
			c := codecOf(t, config)
			enginetest.Run(t, 400, func(r enginetest.Rand) error {
				sent := randomValue(r)
				got := reflect.New(sent.Type().Elem())
				data, err := c.Marshal(sent.Interface())
				if err := errors.Join(err, c.Unmarshal(data, got.Interface())); err != nil {
					return err
				}
				if err := arenaDiff(c, data, got.Type().Elem(), got.Elem().Interface(), nil); err != nil {
					return err
				}
				if !wellFormed(data) {
					return fmt.Errorf("wrote %x, which is malformed", data)
				}
				if config.Deterministic {
					if again, err := c.Append(nil, got.Elem().Interface()); err != nil || !bytes.Equal(again, data) {
						return errors.Join(fmt.Errorf("wrote %x and then %x", data, again), err)
					}
				}
				return cameBack(got, sent)
			})
		})
	}
}
