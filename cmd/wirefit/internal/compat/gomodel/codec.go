package gomodel

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

// maxDepth is how many levels of structs are made, since reflection cannot make one
// that holds itself. No test value is nested deeper.
const maxDepth = model.MaxDepth + 1

var (
	marshalers   = [...]func(any) ([]byte, error){model.Proto: proto.Marshal, model.JSON: json.Marshal, model.Msgpack: msgpack.Marshal}
	unmarshalers = [...]func([]byte, any) error{model.Proto: proto.Unmarshal, model.JSON: json.Unmarshal, model.Msgpack: msgpack.Unmarshal}
)

// A codec runs one struct.
type codec struct {
	*describer
	message *model.Message
	members []member
}

// Write gives the codec a struct that has only the record's fields. In an array the
// others keep their places, as nil.
func (c *codec) Write(f model.Format, r model.Record) ([]byte, error) {
	b := builder{describer: c.describer, format: f, keep: map[*model.Field]bool{}}
	b.keepAll(r)
	v := reflect.New(b.message(c.message, maxDepth))
	b.setRecord(c.message, v.Elem(), r)
	return marshalers[f](v.Interface())
}

// Read gives the codec a struct that has all its fields.
func (c *codec) Read(f model.Format, data []byte, _ *model.Field) model.Reading {
	b := builder{describer: c.describer, format: f}
	v := reflect.New(b.message(c.message, maxDepth))
	if err := unmarshalers[f](data, v.Interface()); err != nil {
		return model.Reading{Err: shorten(err)}
	}
	return model.Reading{Record: b.record(c.message, v.Elem())}
}

// refusal returns the error of Protobuf's codec for the struct's own fields and tags.
func (c *codec) refusal() error {
	b := builder{describer: c.describer, format: model.Proto, whole: true}
	return shorten(proto.Unmarshal(nil, reflect.New(b.message(c.message, 1)).Interface()))
}

var structText = regexp.MustCompile(`struct \{.*\}`)

// shorten abbreviates the unnamed structs in an error.
func shorten(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(structText.ReplaceAllString(err.Error(), "struct{…}"))
}

// A builder makes the types for one use of a codec.
type builder struct {
	*describer
	format model.Format
	keep   map[*model.Field]bool // nil keeps all that the format can see
	whole  bool                  // keep even those that Protobuf has no number for
}

// A level names a struct that has all its fields, down to a depth.
type level struct {
	format  model.Format
	message *model.Message
	depth   int
}

func (b builder) keepAll(v any) {
	switch v := v.(type) {
	case model.Record:
		for f, value := range v {
			b.keep[f] = true
			b.keepAll(value)
		}
	case []any:
		for _, item := range v {
			b.keepAll(item)
		}
	case []model.Entry:
		for _, entry := range v {
			b.keepAll(entry.Value)
		}
	}
}

func (b builder) keeps(f *model.Field) bool {
	return b.whole || f.Keys[b.format] != "" && (b.keep == nil || b.keep[f])
}

func (b builder) message(m *model.Message, depth int) reflect.Type {
	if depth == 0 {
		return reflect.TypeFor[struct{}]()
	}
	at, full := level{b.format, m, depth}, b.keep == nil && !b.whole
	if t := b.made[at]; t != nil && full {
		return t
	}
	t := structOf(m.Codec.(*codec).members, func(held member) reflect.Type {
		switch {
		case b.keeps(held.field):
			return b.typeOf(held.field.Type, depth-1)
		case b.format == model.Msgpack && (m.Form == model.AsArray || b.keep == nil):
			return reflect.TypeFor[any]()
		}
		return nil
	})
	if full {
		b.made[at] = t
	}
	return t
}

func (b builder) typeOf(t *model.Type, depth int) reflect.Type {
	t = t.In(b.format)
	switch native := b.native[t]; {
	case native != nil:
		return native
	case t.Kind == model.Struct:
		return b.message(t.Message, depth)
	case t.Kind == model.Optional:
		return reflect.PointerTo(b.typeOf(t.Elem, depth))
	case t.Kind == model.Map:
		return reflect.MapOf(b.typeOf(t.Key, depth), b.typeOf(t.Elem, depth))
	case t.Len > 0:
		return reflect.ArrayOf(t.Len, b.typeOf(t.Elem, depth))
	case t.Kind == model.List:
		return reflect.SliceOf(b.typeOf(t.Elem, depth))
	}
	panic(fmt.Sprintf("gomodel: %s was not described", t.Name))
}

// structOf makes a struct of the members for which typeOf returns a type.
func structOf(members []member, typeOf func(member) reflect.Type) reflect.Type {
	var fields []reflect.StructField
	for _, m := range members {
		sf := reflect.StructField{Name: m.name, Tag: m.tag, Anonymous: m.embedded}
		switch {
		case m.field != nil:
			if sf.Type = typeOf(m); sf.Type == nil {
				continue
			}
			sf.Anonymous = m.embedded && (sf.Type.Kind() == reflect.Struct || sf.Type.Kind() == reflect.Pointer)
		case !m.embedded:
			sf.Type, sf.PkgPath = reflect.TypeFor[struct{}](), "marker"
		default:
			if sf.Type = structOf(m.promoted, typeOf); m.pointer {
				sf.Type = reflect.PointerTo(sf.Type)
			}
		}
		fields = append(fields, sf)
	}
	return reflect.StructOf(fields)
}

// eachField calls each for the fields that a struct of structOf has. Embedded pointers that
// are nil are set if grow is true, and otherwise read as zeros.
func eachField(members []member, v reflect.Value, grow bool, each func(*model.Field, reflect.Value)) {
	next := 0 // the struct has its fields in the order of the members
	for _, m := range members {
		if next == v.NumField() || v.Type().Field(next).Name != m.name {
			continue
		}
		next++
		switch held := v.Field(next - 1); {
		case m.field != nil:
			each(m.field, held)
		case !m.pointer:
			eachField(m.promoted, held, grow, each)
		case !held.IsNil():
			eachField(m.promoted, held.Elem(), grow, each)
		default:
			fresh := reflect.New(held.Type().Elem())
			if grow {
				held.Set(fresh)
			}
			eachField(m.promoted, fresh.Elem(), grow, each)
		}
	}
}
