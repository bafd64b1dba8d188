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
	maxValues  = 2000 // after this many, optional values are left out
	maxNesting = 3    // levels of a recursive type
	attempts   = 8    // to find a value that a type's marshaling methods accept
)

// Generate returns n random values of a type as JSON, each of which encoding/json can both
// write and read. newValue returns a pointer to a new value of the type. If a field's
// marshaling methods reject every generated value, the field stays zero or is left out.
func Generate(newValue func() any, n int, seed uint64) ([][]byte, error) {
	g := generator{Faker: NewFaker(seed), nesting: map[reflect.Type]int{}}
	var messages [][]byte
	for range n {
		message, err := g.message(newValue)
		if err != nil {
			return nil, fmt.Errorf("encoding/json takes no generated value of %v: %w", reflect.TypeOf(newValue()).Elem(), err)
		}
		messages = append(messages, message)
	}
	return messages, nil
}

type generator struct {
	Faker
	values  int // in the current message
	nesting map[reflect.Type]int
}

func (g *generator) message(newValue func() any) (message []byte, err error) {
	for range attempts {
		root := reflect.ValueOf(newValue()).Elem()
		g.values = 0
		g.fill(root, "")
		if message, err = roundTripJSON(root); err == nil {
			break
		}
	}
	return message, err
}

// roundTripJSON returns the JSON of an addressable value, after checking that it can be
// decoded and encoded again.
func roundTripJSON(v reflect.Value) (text []byte, err error) {
	err = catchPanic(func() (err error) {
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

func roundTrips(v reflect.Value) bool {
	_, err := roundTripJSON(v)
	return err == nil
}

// fill sets v to a random value that suits the field name, and reports whether the result
// can be encoded.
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

// fillChecked looks for a value that the marshaling methods of v's type accept.
func (g *generator) fillChecked(v reflect.Value, name string) bool {
	isStruct := v.Kind() == reflect.Struct
	opaque := isStruct && len(fieldsOf(v.Type())) == 0
	for i := 0; i < attempts && !opaque && (i == 0 || g.values < maxValues); i++ {
		v.SetZero()
		if g.fillKind(v, name) && roundTrips(v) {
			return true
		}
	}
	// Decimals, addresses, dates and IDs can be set only by decoding text.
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
	if !roundTrips(v) {
		return false
	}
	if isStruct {
		g.fillAccepted(v)
	}
	return true
}

func decodes(v reflect.Value, text string) bool {
	v.SetZero()
	return catchPanic(func() error { return json.Unmarshal([]byte(text), v.Addr().Interface()) }) == nil && roundTrips(v)
}

// fillAccepted fills a zero struct field by field, and resets each field that the struct's
// marshaling methods then reject.
func (g *generator) fillAccepted(v reflect.Value) {
	for _, f := range fieldsOf(v.Type()) {
		if field := v.Field(f.index); field.CanSet() && (!g.fill(field, f.name) || !roundTrips(v)) {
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
	case isAny(t):
		choices := []any{g.Text(name), g.Float(name), g.IntN(2) == 0, map[string]any{g.Word(): g.Text(name)}}
		v.Set(reflect.ValueOf(choices[g.IntN(len(choices))]))
	case kind == reflect.Struct:
		ok := true
		for _, f := range fieldsOf(t) {
			// Optional fields are sometimes absent, as in real data.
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
		if target, ok := g.optional(t.Elem(), name); ok {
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
		element, ok := g.optional(t.Elem(), name)
		if !ok || element.Kind() == reflect.Pointer && element.IsNil() {
			return
		}
		if t.Kind() == reflect.Slice {
			v.Set(reflect.Append(v, element))
			continue
		}
		key, ok := g.optional(t.Key(), "")
		if !ok || !key.Comparable() {
			return
		}
		if v.IsNil() {
			v.Set(reflect.MakeMap(t))
		}
		v.SetMapIndex(key, element)
	}
}

// optional returns a random pointer target, element or key. It returns false if a size
// limit has been reached or the value cannot be encoded.
func (g *generator) optional(t reflect.Type, name string) (reflect.Value, bool) {
	if g.values >= maxValues || g.nesting[t] >= maxNesting {
		return reflect.Value{}, false
	}
	v := reflect.New(t).Elem()
	return v, g.fill(v, cmp.Or(name, t.Name()))
}
