package gomodel

import (
	"context"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping/typeserver"
)

// A runner calls the library on the types of one program. The two packages number the formats
// alike.
type runner struct {
	write func(t *mapping.Type, f model.Format, value any) ([]byte, error)
	read  func(t *mapping.Type, f model.Format, data []byte) (any, error)
}

func newRunner(ctx context.Context, p *mapping.Program) runner {
	return runner{
		func(t *mapping.Type, f model.Format, value any) ([]byte, error) {
			return p.Write(ctx, t, typeserver.Format(f), value)
		},
		func(t *mapping.Type, f model.Format, data []byte) (any, error) {
			return p.Read(ctx, t, typeserver.Format(f), data)
		},
	}
}

// A structCodec runs one struct.
type structCodec struct {
	runner
	of      *mapping.Type
	indexes map[*model.Field]int // among the fields of that type
}

func (c *structCodec) Write(f model.Format, r model.Record) ([]byte, error) {
	return c.write(c.of, f, c.toWire(f, r))
}

func (c *structCodec) Read(f model.Format, data []byte, _ *model.Field) model.Reading {
	value, err := c.read(c.of, f, data)
	fields, _ := value.(typeserver.Struct) // there is none with an error
	return model.Reading{Record: c.fromWire(f, fields), Err: err}
}

func (c *structCodec) toWire(f model.Format, r model.Record) typeserver.Struct {
	fields := typeserver.Struct{}
	for field, value := range r {
		if field.Keys[f] != "" {
			fields[c.indexes[field]] = toWire(f, field.Type, value)
		}
	}
	return fields
}

func (c *structCodec) fromWire(f model.Format, fields typeserver.Struct) model.Record {
	r := model.Record{}
	for field, i := range c.indexes {
		if field.Keys[f] != "" {
			r[field] = fromWire(f, field.Type, fields[i])
		}
	}
	return r
}

// A valueCodec runs a type that is no struct, as the one field of a message.
type valueCodec struct {
	runner
	of    *mapping.Type
	field *model.Field
}

func (c *valueCodec) Write(f model.Format, r model.Record) ([]byte, error) {
	return c.write(c.of, f, toWire(f, c.field.Type, r[c.field]))
}

func (c *valueCodec) Read(f model.Format, data []byte, _ *model.Field) model.Reading {
	value, err := c.read(c.of, f, data)
	return model.Reading{Record: model.Record{c.field: fromWire(f, c.field.Type, value)}, Err: err}
}

// partsOf returns the types of the keys and the elements that a value of type t holds.
func partsOf(t *model.Type) (key, elem *model.Type) {
	if t = t.Bare(); t.Elem == nil {
		return t, t
	}
	return t.Key, t.Elem
}

func toWire(f model.Format, t *model.Type, value any) any {
	key, elem := partsOf(t)
	switch value := value.(type) {
	case model.Record:
		return t.Bare().Message.Codec.(*structCodec).toWire(f, value)
	case []any:
		return each(value, func(item any) any { return toWire(f, elem, item) })
	case []model.Entry:
		return each(value, func(e model.Entry) typeserver.Entry {
			return typeserver.Entry{Key: toWire(f, key, e.Key), Value: toWire(f, elem, e.Value)}
		})
	}
	return value
}

func fromWire(f model.Format, t *model.Type, value any) any {
	key, elem := partsOf(t)
	switch value := value.(type) {
	case typeserver.Struct:
		if m := t.Bare().Message; m != nil {
			return m.Codec.(*structCodec).fromWire(f, value)
		}
		return nil // within a type that the model does not follow
	case []any:
		return each(value, func(item any) any { return fromWire(f, elem, item) })
	case []typeserver.Entry:
		return each(value, func(e typeserver.Entry) model.Entry {
			return model.Entry{Key: fromWire(f, key, e.Key), Value: fromWire(f, elem, e.Value)}
		})
	}
	return value
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
