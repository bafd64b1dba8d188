package gomodel

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// This file moves values into and out of the types that a builder made.

func (b builder) setRecord(m *model.Message, v reflect.Value, r model.Record) {
	eachField(m.Codec.(*codec).members, v, true, func(f *model.Field, held reflect.Value) {
		if b.keeps(f) {
			b.set(f.Type, held, r[f])
		}
	})
}

func (b builder) set(t *model.Type, v reflect.Value, value any) {
	switch t = t.In(b.format); {
	case model.IsZero(t, value):
	case t.Kind == model.Open:
		v.Set(reflect.ValueOf(openValue(value)))
	case t.Kind == model.Optional && v.Kind() == reflect.Struct: // a sql.Null type
		v.Field(1).SetBool(true)
		b.set(t.Elem, v.Field(0), value)
	case t.Kind == model.Optional:
		v.Set(reflect.New(v.Type().Elem()))
		b.set(t.Elem, v.Elem(), value)
	case t.Kind == model.Struct:
		b.setRecord(t.Message, v, value.(model.Record))
	case t.Kind == model.List:
		items := value.([]any)
		if t.Len == 0 {
			v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
		}
		for i, item := range items {
			b.set(t.Elem, v.Index(i), item)
		}
	case t.Kind == model.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for _, entry := range value.([]model.Entry) {
			key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			b.set(t.Key, key, entry.Key)
			b.set(t.Elem, elem, entry.Value)
			v.SetMapIndex(key, elem)
		}
	default:
		v.Set(reflect.ValueOf(value).Convert(v.Type()))
	}
}

// openValue returns what an any holds for a value.
func openValue(value any) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = openValue(item)
		}
		return items
	case []model.Entry:
		entries := map[string]any{}
		for _, entry := range value {
			entries[model.Text(entry.Key)] = openValue(entry.Value)
		}
		return entries
	}
	return value
}

func (b builder) record(m *model.Message, v reflect.Value) model.Record {
	r := model.Record{}
	eachField(m.Codec.(*codec).members, v, false, func(f *model.Field, held reflect.Value) {
		if b.keeps(f) {
			r[f] = b.get(f.Type, held)
		}
	})
	return r
}

// get follows the type of v, since what an any holds has no type in the model.
func (b builder) get(t *model.Type, v reflect.Value) any {
	t = t.In(b.format)
	key, elem := cmp.Or(t.Key, t), cmp.Or(t.Elem, t)
	switch kind := v.Kind(); {
	case kind == reflect.Pointer || kind == reflect.Interface:
		if v.IsNil() {
			return nil
		}
		return b.get(elem, v.Elem())
	case t.Kind == model.Optional:
		if !v.Field(1).Bool() {
			return nil
		}
		return b.get(elem, v.Field(0))
	case t.Kind == model.Struct:
		return b.record(t.Message, v)
	case kind == reflect.Map:
		entries := []model.Entry{}
		for k, value := range v.Seq2() {
			entries = append(entries, model.Entry{Key: b.get(key, k), Value: b.get(elem, value)})
		}
		slices.SortFunc(entries, func(a, b model.Entry) int { return cmp.Compare(fmt.Sprint(a.Key), fmt.Sprint(b.Key)) })
		return entries
	case kind != reflect.Slice && kind != reflect.Array:
		return scalar(v)
	case t.Kind != model.List && v.Type().Elem().Kind() == reflect.Uint8:
		data := make([]byte, v.Len())
		reflect.Copy(reflect.ValueOf(data), v)
		return data
	}
	items := []any{}
	for _, item := range v.Seq2() {
		items = append(items, b.get(elem, item))
	}
	return items
}

func scalar(v reflect.Value) any {
	switch {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.Kind() == reflect.String:
		return v.String()
	case v.Kind() == reflect.Struct && v.Type() != reflect.TypeFor[time.Time]():
		return fmt.Sprint(v) // an extension of MessagePack
	}
	return v.Interface()
}
