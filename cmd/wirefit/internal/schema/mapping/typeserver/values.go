package typeserver

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/wirefit/wirefit/json"
)

// This file moves the values of requests into and out of the user's types.

func (s *server) read(n *node, f Format, data []byte) (any, error) {
	v := reflect.New(n.reflect)
	if err := codecs[f].unmarshal(data, v.Interface()); err != nil {
		return nil, err
	}
	return s.get(v.Elem()), nil
}

// make returns an addressable value of n's type. It panics if the type cannot hold the value.
func (s *server) make(n *node, value any) reflect.Value {
	v := reflect.New(n.reflect).Elem()
	switch elem := s.nodes[n.Elem]; {
	case value == nil:
	case n.IsOpaque():
		if value != "" && setText(v, value.(string)) != nil {
			panic("the type does not take the value")
		}
	case n.Class == Null:
		v.Field(0).Set(s.make(elem, value))
		v.Field(1).SetBool(true)
	case n.Kind == reflect.Pointer:
		v.Set(s.make(elem, value).Addr())
	case n.Kind == reflect.Interface:
		v.Set(reflect.ValueOf(openValue(value)))
	default:
		s.set(n, v, value)
	}
	return v
}

func (s *server) set(n *node, v reflect.Value, value any) {
	switch value := value.(type) {
	case Struct:
		for i, held := range value {
			fieldOf(v, n.fields[i].Index(), true).Set(s.make(s.nodes[n.Fields[i].Type], held))
		}
	case []any:
		setItems(v, len(value), func(i int) reflect.Value { return s.make(s.nodes[n.Elem], value[i]) })
	case []byte:
		setItems(v, len(value), func(i int) reflect.Value { return reflect.ValueOf(value[i]).Convert(v.Type().Elem()) })
	case []Entry:
		if len(value) > 0 {
			v.Set(reflect.MakeMap(v.Type()))
		}
		for _, entry := range value {
			v.SetMapIndex(s.make(s.nodes[n.Key], entry.Key), s.make(s.nodes[n.Elem], entry.Value))
		}
	default:
		v.Set(reflect.ValueOf(value).Convert(v.Type()))
	}
}

func setItems(v reflect.Value, count int, item func(i int) reflect.Value) {
	if v.Kind() == reflect.Slice && count > 0 {
		v.Set(reflect.MakeSlice(v.Type(), count, count))
	}
	for i := range count {
		v.Index(i).Set(item(i))
	}
}

// fieldOf returns a field of the addressable v, also one within an unexported embedded struct.
// An embedded pointer that is nil is set if grow is true, and otherwise leads to a zero.
func fieldOf(v reflect.Value, index []int, grow bool) reflect.Value {
	for _, i := range index {
		if v.Kind() == reflect.Pointer {
			target := v
			if v.IsNil() {
				if target = reflect.New(v.Type().Elem()); grow {
					v.Set(target)
				}
			}
			v = target.Elem()
		}
		v = reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
	}
	return v
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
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
	case []Entry:
		entries := map[string]any{}
		for _, entry := range value {
			entries[fmt.Sprint(entry.Key)] = openValue(entry.Value)
		}
		return entries
	}
	return value
}

func (s *server) get(v reflect.Value) any {
	v = addressable(v)
	switch n := s.node(v.Type()); {
	case n.IsOpaque():
		return textOf(v)
	case n.Class == Time:
		return v.Interface().(time.Time).UTC()
	case n.Class == Null && v.Field(1).Bool():
		return s.get(v.Field(0))
	case n.Class == Null, (n.Kind == reflect.Pointer || n.Kind == reflect.Interface) && v.IsNil():
		return nil
	case n.Class == Bytes || n.Class == Raw:
		return v.Bytes()
	case n.Kind == reflect.Pointer:
		return s.get(v.Elem())
	case n.Kind == reflect.Interface && v.Elem().Kind() == reflect.Struct && s.node(v.Elem().Type()).Class != Time:
		return fmt.Sprint(v.Elem()) // an extension of MessagePack
	case n.Kind == reflect.Interface:
		return s.get(v.Elem())
	default:
		return s.getByKind(n, v)
	}
}

func (s *server) getByKind(n *node, v reflect.Value) any {
	switch n.Kind {
	case reflect.Struct:
		fields := Struct{}
		for i := range n.fields {
			fields[i] = s.get(fieldOf(v, n.fields[i].Index(), false))
		}
		return fields
	case reflect.Map:
		entries := []Entry{}
		for key, value := range v.Seq2() {
			entries = append(entries, Entry{s.get(key), s.get(value)})
		}
		slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(fmt.Sprint(a.Key), fmt.Sprint(b.Key)) })
		return entries
	case reflect.Slice, reflect.Array:
		items := []any{}
		for _, item := range v.Seq2() {
			items = append(items, s.get(item))
		}
		return items
	case reflect.Bool:
		return v.Bool()
	case reflect.String:
		return v.String()
	case reflect.Float32:
		return float32(v.Float())
	case reflect.Float64:
		return v.Float()
	}
	if v.CanInt() {
		return v.Int()
	}
	return v.Uint()
}

// An opaque value stands for itself by its JSON, without the quotes if that is a string.

func setText(v reflect.Value, text string) error {
	quoted, _ := json.Marshal(text) // a string always has JSON
	if json.Unmarshal(quoted, v.Addr().Interface()) == nil {
		return nil
	}
	v.SetZero()
	return json.Unmarshal([]byte(text), v.Addr().Interface())
}

// textOf returns "" for a zero.
func textOf(v reflect.Value) (text string) {
	if v.IsZero() {
		return ""
	}
	data, err := json.Marshal(v.Addr().Interface())
	if err != nil {
		return fmt.Sprint(v)
	}
	if json.Unmarshal(data, &text) != nil {
		return string(data)
	}
	return text
}

// candidates are texts of the kinds that types with hidden state usually parse.
var candidates = []string{
	"7", "-1234567890.0123456789", "123456789012345678901234567890", "text", "true", "1h2m3s", "1.2.3", "EUR", "en-GB",
	"f81d4fae-7dec-41d0-a765-00a0c91e6bf6", "01ARZ3NDEKTSV4RRFFQ69G5FAV",
	"2030-01-02T03:04:05.000000006Z", "2030-01-02T03:04:05", "2030-01-02 03:04:05", "2030-01-02", "03:04:05",
	"192.0.2.1", "192.0.2.0/24", "192.0.2.1:80", "https://example.com/a", "a@example.com", `["text"]`, "[7]", `{"a":7}`,
}

// samples returns the first few candidates that a t takes, as it spells them itself.
func samples(t reflect.Type) (texts []string) {
	const enough = 4
	through := func(text string) (back string) {
		_ = recovered(func() error { // a method that panics has refused the text
			if v := reflect.New(t).Elem(); setText(v, text) == nil {
				back = textOf(v)
			}
			return nil
		})
		return back
	}
	for _, candidate := range candidates {
		if text := through(candidate); len(texts) < enough && text != "" && through(text) == text && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}
