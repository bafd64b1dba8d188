package probe

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"time"
)

// The bounds on one generated message.
const (
	maxValues  = 2000 // past these, what can be left out is
	maxNesting = 3    // of a type in itself
	attempts   = 8    // at a value that its own methods must accept
)

// Generate returns n varied values as JSON, each of which encoding/json both writes
// and reads. fresh returns a pointer to a new value of the type. A part whose own
// methods refuse all that is made up keeps its zero value, or is left out.
func Generate(fresh func() any, n int, seed uint64) ([][]byte, error) {
	g := generator{Plausible: NewPlausible(seed), nesting: map[reflect.Type]int{}}
	var messages [][]byte
	for range n {
		message, err := g.message(fresh)
		if err != nil {
			return nil, fmt.Errorf("encoding/json takes no generated value of %v: %w", reflect.TypeOf(fresh()).Elem(), err)
		}
		messages = append(messages, message)
	}
	return messages, nil
}

type generator struct {
	Plausible
	values  int // in the current message
	nesting map[reflect.Type]int
}

func (g *generator) message(fresh func() any) (message []byte, err error) {
	for range attempts {
		root := reflect.ValueOf(fresh()).Elem()
		g.values = 0
		g.fill(root, "")
		if message, err = roundTrip(root); err == nil {
			break
		}
	}
	return message, err
}

// roundTrip returns the JSON of an addressable value, if that can be read back and
// written again.
func roundTrip(v reflect.Value) (text []byte, err error) {
	err = guard(func() (err error) {
		if text, err = json.Marshal(v.Addr().Interface()); err != nil {
			return err
		}
		back := reflect.New(v.Type()).Interface()
		if err = json.Unmarshal(text, back); err != nil {
			return err
		}
		text, err = json.Marshal(back)
		return err
	})
	return text, err
}

func survives(v reflect.Value) bool {
	_, err := roundTrip(v)
	return err == nil
}

// fill sets v, which stands under the given key, and reports whether it can be sent.
func (g *generator) fill(v reflect.Value, name string) bool {
	t := v.Type()
	g.values++
	g.nesting[t]++
	defer func() { g.nesting[t]-- }()
	switch {
	case t == timeType:
		v.Set(reflect.ValueOf(g.Time()))
	case t == reflect.TypeFor[time.Duration]():
		v.SetInt(g.Int64N(60_000) * int64(time.Millisecond))
	case t == numberType, t == rawType:
		v.Set(reflect.ValueOf(strconv.FormatInt(g.Integer(name), 10)).Convert(t))
	case v.CanSet() && hasMethods(t):
		return g.fillChecked(v, name)
	default:
		return g.fillKind(v, name)
	}
	return true
}

func hasMethods(t reflect.Type) bool {
	switch reflect.New(t).Interface().(type) {
	case json.Marshaler, json.Unmarshaler, encoding.TextMarshaler, encoding.TextUnmarshaler:
		return true
	}
	return false
}

// fillChecked looks for a value that the methods of v's type accept.
func (g *generator) fillChecked(v reflect.Value, name string) bool {
	isStruct := v.Kind() == reflect.Struct
	opaque := isStruct && len(fieldsOf(v.Type())) == 0
	for i := 0; i < attempts && !opaque && (i == 0 || g.values < maxValues); i++ {
		v.SetZero()
		if g.fillKind(v, name) && survives(v) {
			return true
		}
	}
	// Decimals, addresses, dates and ids are set only through their text.
	for _, text := range []string{
		g.Text(name), fmt.Sprint(g.Float(name)), g.uuid(), g.address(), g.Time().Format(time.RFC3339), g.Time().Format(time.DateOnly),
	} {
		if decodes(v, strconv.Quote(text)) {
			return true
		}
	}
	if decodes(v, strconv.FormatInt(g.Integer(name), 10)) {
		return true
	}
	v.SetZero()
	if !survives(v) {
		return false
	}
	if isStruct {
		g.fillAccepted(v)
	}
	return true
}

func decodes(v reflect.Value, text string) bool {
	v.SetZero()
	return guard(func() error { return json.Unmarshal([]byte(text), v.Addr().Interface()) }) == nil && survives(v)
}

// fillAccepted fills those fields of a zero struct that its methods do not object to.
func (g *generator) fillAccepted(v reflect.Value) {
	for _, f := range fieldsOf(v.Type()) {
		if field := v.Field(f.index); field.CanSet() && (!g.fill(field, f.name) || !survives(v)) {
			field.SetZero()
		}
	}
}

func (g *generator) fillKind(v reflect.Value, name string) bool {
	t := v.Type()
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(g.IntN(2) == 0)
	case kind == reflect.String:
		v.SetString(g.Text(name))
	case v.CanInt(), v.CanUint():
		n := g.Integer(name) % (1 << min(t.Bits()-1, 31))
		if reflect.PointerTo(t).NumMethod() > 0 { // most likely an enumeration
			n = g.Int64N(4)
		}
		v.Set(reflect.ValueOf(n).Convert(t))
	case v.CanFloat():
		v.SetFloat(g.Float(name))
	case isOpen(t):
		choices := []any{g.Text(name), g.Float(name), g.IntN(2) == 0, map[string]any{g.Word(): g.Text(name)}}
		v.Set(reflect.ValueOf(choices[g.IntN(len(choices))]))
	case kind == reflect.Struct:
		ok := true
		for _, f := range fieldsOf(t) {
			// Optional fields are absent at times, as in real data.
			if omittable := f.options == "omitempty" && f.typ.Kind() != reflect.Struct; !omittable || g.IntN(8) > 0 {
				ok = g.fill(v.Field(f.index), f.name) && ok
			}
		}
		return ok
	case kind == reflect.Array:
		ok := true
		for i := range v.Len() {
			ok = g.fill(v.Index(i), name) && ok
		}
		return ok
	case kind == reflect.Slice && t.Elem() == reflect.TypeFor[byte]():
		v.SetBytes(g.Bytes())
	case kind == reflect.Pointer:
		if target, ok := g.part(t.Elem(), name); ok {
			v.Set(target.Addr())
		}
	case kind == reflect.Slice, kind == reflect.Map:
		g.fillCollection(v, name)
	case kind != reflect.Interface: // a channel, a function or a complex number
		return false
	}
	return true
}

func (g *generator) fillCollection(v reflect.Value, name string) {
	t := v.Type()
	for range 1 + g.IntN(4) {
		element, ok := g.part(t.Elem(), name)
		if !ok || element.Kind() == reflect.Pointer && element.IsNil() {
			return
		}
		if t.Kind() == reflect.Slice {
			v.Set(reflect.Append(v, element))
			continue
		}
		key, ok := g.part(t.Key(), "")
		if !ok || !key.Comparable() {
			return
		}
		if v.IsNil() {
			v.Set(reflect.MakeMap(t))
		}
		v.SetMapIndex(key, element)
	}
}

// part returns a new value for a place that may stay empty, unless a bound is reached.
func (g *generator) part(t reflect.Type, name string) (reflect.Value, bool) {
	if g.values >= maxValues || g.nesting[t] >= maxNesting {
		return reflect.Value{}, false
	}
	v := reflect.New(t).Elem()
	return v, g.fill(v, cmp.Or(name, t.Name()))
}
