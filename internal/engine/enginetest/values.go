package enginetest

import (
	"reflect"
	"time"
)

// maxDepth ends the values of recursive types.
const maxDepth = 6

// Values makes random values. It fills unexported fields and the spare capacity
// of slices too, since a codec that disturbs or reveals those is at fault.
type Values struct {
	// Dynamic lists the types that interfaces may hold.
	Dynamic []reflect.Type
	// Custom makes the values of types for which most contents are invalid.
	Custom map[reflect.Type]func(Rand) any
}

// New returns a pointer to a value of type t. Calls with the same seed give
// equal values that share no memory, one for each side of a comparison.
func (g Values) New(t reflect.Type, seed uint64) reflect.Value {
	p := reflect.New(t)
	g.fill(NewRand(seed), p.Elem(), 0)
	return p
}

func (g Values) fill(r Rand, v reflect.Value, depth int) {
	if depth > 0 && r.Chance(12) {
		return
	}
	if custom, ok := g.Custom[v.Type()]; ok {
		v.Set(reflect.ValueOf(custom(r)))
		return
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(r.Time()))
	case kind == reflect.Bool:
		v.SetBool(r.Chance(60))
	case kind == reflect.String:
		v.SetString(r.Text())
	case v.CanInt():
		v.SetInt(int64(r.Bits()))
	case v.CanUint():
		v.SetUint(r.Bits())
	case v.CanFloat():
		v.SetFloat(r.Float(v.Type().Bits()))
	case depth < maxDepth:
		g.fillComposite(r, v, depth+1)
	}
}

func (g Values) fillComposite(r Rand, v reflect.Value, depth int) {
	t := v.Type()
	switch t.Kind() {
	case reflect.Pointer:
		v.Set(g.value(r, t.Elem(), depth).Addr())
	case reflect.Interface:
		g.fillInterface(r, v, depth)
	case reflect.Struct:
		for i := range t.NumField() {
			f := v.Field(i)
			g.fill(r, reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem(), depth)
		}
	case reflect.Array:
		for i := range v.Len() {
			g.fill(r, v.Index(i), depth)
		}
	case reflect.Slice:
		n := length(r, t.Elem())
		room := n + Pick(r, 0, 0, 1, 3)
		v.Set(reflect.MakeSlice(t, room, room))
		for i := range room {
			g.fill(r, v.Index(i), depth)
		}
		v.SetLen(n)
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range length(r, t.Elem()) {
			v.SetMapIndex(g.value(r, t.Key(), depth), g.value(r, t.Elem(), depth))
		}
	}
}

func (g Values) fillInterface(r Rand, v reflect.Value, depth int) {
	var fitting []reflect.Type
	for _, t := range g.Dynamic {
		if t.Implements(v.Type()) {
			fitting = append(fitting, t)
		}
	}
	if len(fitting) > 0 {
		v.Set(g.value(r, Pick(r, fitting...), depth))
	}
}

func (g Values) value(r Rand, t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	g.fill(r, v, depth)
	return v
}

// length returns a number of elements, which is large only for scalars.
func length(r Rand, elem reflect.Type) int {
	if scalar := elem.Kind() <= reflect.Float64 || elem.Kind() == reflect.String; scalar && r.Chance(15) {
		return r.IntN(80)
	}
	return r.IntN(4)
}
