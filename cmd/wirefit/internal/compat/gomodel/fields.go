package gomodel

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

func (d *describer) fillStruct(described *model.Type, t *mapping.Type, name string) {
	m := &model.Message{Name: name, Source: d.source(t), Methods: described.Methods, Reserved: model.Reserved{Advice: advice}}
	c := &structCodec{runner: d.runner, of: t, indexes: map[*model.Field]int{}}
	described.Kind, described.Shape, described.Message, m.Codec = model.Struct, "struct", m, c
	if described.Name != name {
		described.Name = "struct{…}"
	}
	d.schema.Messages = append(d.schema.Messages, m)
	findReserved(&m.Reserved, t.Go, nil)
	for i, declared := range t.Fields {
		if declared.Place > 0 {
			m.Form = model.AsArray
		}
		if f := d.field(m, declared); f != nil {
			m.Fields, c.indexes[f], f.Place = append(m.Fields, f), i, cmp.Or(declared.Place, i+1)
		}
	}
}

// wrap returns a message whose one field is all of a value.
func (d *describer) wrap(t *mapping.Type, described *model.Type) *model.Message {
	f := &model.Field{Name: "value", Type: described, Number: 1, Keys: model.PerFormat{"1", "value", "value"}}
	return &model.Message{Name: t.Name, Fields: []*model.Field{f}, Codec: &valueCodec{d.runner, t, f}}
}

// field returns nil for one that no format can write.
func (d *describer) field(m *model.Message, declared *mapping.Field) *model.Field {
	f := &model.Field{Name: declared.GoName(), Number: int64(declared.Number), Keys: declared.Keys}
	if f.Keys[model.Proto] = ""; f.Number != 0 {
		f.Keys[model.Proto] = strconv.Itoa(declared.Number)
	}
	if m.Methods[model.Msgpack] != "" && f.Keys[model.Msgpack] == "" { // the methods may write it
		f.Keys[model.Msgpack] = f.Keys[model.JSON]
	}
	if f.Keys == (model.PerFormat{}) {
		return nil
	}
	if declared.Var != nil {
		f.Source = d.position(declared.Var)
	}
	parsed, _ := prototag.Parse(declared.Tag) // the codec reports an invalid tag, for the type as a whole
	f.Type, f.Oneof = d.describe(declared.Type, m.Name+"."+f.Name), parsed.Oneof
	options := protoOptions(parsed, f.Type.Kind)
	for _, key := range []string{"json", "msgpack", "msg"} {
		for _, option := range strings.Split(declared.Tag.Get(key), ",")[1:] {
			if option != "" {
				options = append(options, key+":"+option)
			}
		}
	}
	slices.Sort(options)
	f.Options = strings.Join(options, " ")
	return f
}

// protoOptions lists the options of a tag that affect the bytes of a field of that kind.
func protoOptions(t prototag.Tag, kind model.Kind) (options []string) {
	for option, applies := range map[string]bool{
		"protobuf:" + t.Encoding.String():        t.Encoding != prototag.Default,
		"protobuf_key:" + t.KeyEncoding.String(): t.KeyEncoding != prototag.Default,
		"protobuf:nullable":                      t.Nullable,
		"protobuf:unknown":                       t.Unknown,
		"protobuf:unpacked":                      t.Unpacked && kind == model.List,
		"protobuf:presence":                      t.Presence && kind == model.Bytes,
	} {
		if applies {
			options = append(options, option)
		}
	}
	return options
}

// findReserved reads the blank fields of t, which may be nil, and of the structs that it embeds
// without a tag.
func findReserved(r *model.Reserved, t types.Type, within []*types.Struct) {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if t == nil {
		return
	}
	s, _ := t.Underlying().(*types.Struct)
	for i := 0; s != nil && !slices.Contains(within, s) && i < s.NumFields(); i++ {
		switch field, tag := s.Field(i), reflect.StructTag(s.Tag(i)); {
		case field.Name() == "_":
			reserve(r, tag.Get("reserved"))
		case field.Embedded() && tag.Get("protobuf") == "" && strings.Split(tag.Get("json"), ",")[0] == "":
			findReserved(r, field.Type(), append(within, s))
		}
	}
}

// reserve reads a tag such as reserved:"3,note", which goes on a blank field.
func reserve(r *model.Reserved, tag string) {
	for part := range strings.SplitSeq(tag, ",") {
		part = strings.TrimSpace(part)
		if number, err := strconv.ParseInt(part, 10, 32); err == nil && number > 0 {
			r.Ranges = append(r.Ranges, [2]int64{number, number})
		} else if part != "" {
			r.Names = append(r.Names, part)
		}
	}
}

func advice(number int64, name string) string {
	var parts []string
	if number != 0 {
		parts = append(parts, strconv.FormatInt(number, 10))
	}
	if name != "" {
		parts = append(parts, name)
	}
	return "_ struct{} `reserved:" + strconv.Quote(strings.Join(parts, ",")) + "`"
}
