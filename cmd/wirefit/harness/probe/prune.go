package probe

import "reflect"

// maxElements is the length to which a sample's slices and maps are truncated.
const maxElements = 16

// A pruner truncates a sample in place, so that a test is fast whatever the sample's size.
// It records the pointers and maps that it has visited, as they may form a cycle.
type pruner map[reference]bool

type reference struct {
	typ     reflect.Type
	address uintptr
}

func (p pruner) prune(v reflect.Value) {
	if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Map {
		r := reference{v.Type(), v.Pointer()}
		if v.IsNil() || p[r] {
			return
		}
		p[r] = true
	}
	switch v.Kind() {
	case reflect.Pointer:
		p.prune(v.Elem())
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(p.pruned(v.Elem()))
		}
	case reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			p.prune(v.Field(f.index))
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 { // one value, such as raw JSON
			return
		}
		v.SetLen(min(v.Len(), maxElements))
		for i := range v.Len() {
			p.prune(v.Index(i))
		}
	case reflect.Map:
		entries := sortedEntries(v)
		v.Clear()
		for _, e := range entries[:min(len(entries), maxElements)] {
			v.SetMapIndex(e.key, p.pruned(e.element))
		}
	}
}

func (p pruner) pruned(v reflect.Value) reflect.Value {
	v = copyOf(v)
	p.prune(v)
	return v
}
