package gomodel

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/internal/engine/prototag"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
)

// A member is one line of a struct's declaration.
type member struct {
	name     string
	tag      reflect.StructTag
	embedded bool

	field *model.Field // nil for msgpack's marker, and for a struct whose fields are promoted:

	promoted []member
	pointer  bool
}

const marker = "_msgpack"

var (
	textTagKeys = []string{"json", "msgpack", "msg"}
	tagKeys     = slices.Concat(textTagKeys, []string{"protobuf", "protobuf_key", "protobuf_val"})
)

func (d *describer) fillStruct(described *model.Type, s *types.Struct, name, source string) {
	m := &model.Message{Name: name, Source: source, Methods: described.Methods, Reserved: model.Reserved{Advice: advice}}
	c := &codec{describer: d, message: m}
	described.Kind, described.Shape, described.Message, m.Codec = model.Struct, "struct", m, c
	if described.Name != name {
		described.Name = "struct{…}"
	}
	d.schema.Messages = append(d.schema.Messages, m)
	c.members = d.members(m, s, nil)
	c.findKeys()
	m.Fields = slices.DeleteFunc(m.Fields, func(f *model.Field) bool { return f.Keys == model.PerFormat{} })
}

// wrap returns a struct whose one field is a t.
func (d *describer) wrap(name string, t *model.Type) *model.Message {
	f := &model.Field{Name: "value", Type: t, Number: 1, Keys: model.PerFormat{"1", "value", "value"}}
	m := &model.Message{Name: name, Fields: []*model.Field{f}}
	m.Codec = &codec{describer: d, message: m, members: []member{{name: "Value", tag: `json:"value" protobuf:"1"`, field: f}}}
	return m
}

// members adds to m the fields of s, which is embedded in the given structs.
func (d *describer) members(m *model.Message, s *types.Struct, within []*types.Struct) (all []member) {
	within = append(within, s)
	for i := range s.NumFields() {
		declared := s.Field(i)
		next := member{name: declared.Name(), tag: reflect.StructTag(s.Tag(i))}
		inner, pointer := embeddedStruct(declared)
		if inner != nil && !declared.Exported() {
			next.name = "X" + next.name // reflection embeds only what is exported
		}
		for slices.ContainsFunc(all, func(other member) bool { return other.name == next.name }) {
			next.name += "_"
		}
		tagged := slices.ContainsFunc(tagKeys, func(key string) bool { return next.tag.Get(key) != "" && next.tag.Get(key)[0] != ',' })
		switch {
		case declared.Name() == marker:
		case declared.Name() == "_":
			reserve(&m.Reserved, next.tag.Get("reserved"))
			continue
		case !token.IsExported(next.name), slices.Contains(within, inner) && !tagged:
			continue
		case inner != nil && !tagged:
			next.embedded, next.pointer, next.promoted = true, pointer, d.members(m, inner, within)
		case next.tag.Get("json") == "-" && !slices.ContainsFunc(tagKeys[1:], func(key string) bool { return next.tag.Get(key) != "" }):
			next.field = &model.Field{Name: declared.Name(), Type: model.Placeholder} // only its position in an array matters
		default:
			next.embedded, next.field = inner != nil, d.field(m, declared, next.tag)
			m.Fields = append(m.Fields, next.field)
		}
		all = append(all, next)
	}
	return all
}

// embeddedStruct returns the struct that a field embeds, if it is rebuilt as an embedded one.
// Each codec then decides whether to promote its fields.
func embeddedStruct(declared *types.Var) (s *types.Struct, pointer bool) {
	t := types.Unalias(declared.Type())
	if p, ok := t.(*types.Pointer); ok {
		t, pointer = types.Unalias(p.Elem()), true
	}
	if !declared.Embedded() || standard[types.TypeString(t, nil)] != nil || gotype.IsGenerated(t) {
		return nil, false
	}
	s, _ = t.Underlying().(*types.Struct)
	return s, pointer
}

func (d *describer) field(m *model.Message, declared *types.Var, tag reflect.StructTag) *model.Field {
	f := &model.Field{Name: declared.Name(), Source: d.position(declared), Type: d.describe(declared.Type(), m.Name+"."+declared.Name())}
	d.numbered = d.numbered || tag.Get("protobuf") != ""
	parsed, _ := prototag.Parse(tag) // the codec reports an invalid tag, for the struct as a whole
	if f.Number, f.Oneof = int64(parsed.Number), parsed.Oneof; f.Number != 0 {
		f.Keys[model.Proto] = strconv.FormatInt(f.Number, 10)
	}
	options := protoOptions(parsed, f.Type.Kind)
	for _, key := range textTagKeys {
		for _, option := range strings.Split(tag.Get(key), ",")[1:] {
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

var arrayCodec, _ = msgpack.New(msgpack.Config{StructAsArray: true}) // the Config is valid

// findKeys asks the codecs for the key of each field, and for its position in an array.
// It gives them the struct with a different integer in each.
func (c *codec) findKeys() {
	numbered := reflect.New(structOf(c.members, func(member) reflect.Type { return reflect.TypeFor[int]() }))
	byNumber := map[string]*model.Field{}
	eachField(c.members, numbered.Elem(), true, func(f *model.Field, v reflect.Value) {
		v.SetInt(int64(len(byNumber) + 1))
		byNumber[strconv.Itoa(len(byNumber)+1)] = f
	})
	ask := func(marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) (object map[string]any, array []any) {
		var answer any
		data, err := marshal(numbered.Interface())
		if cmp.Or(err, unmarshal(data, &answer)) != nil {
			return nil, nil
		}
		object, _ = answer.(map[string]any)
		array, _ = answer.([]any)
		return object, array
	}
	keys, _ := ask(json.Marshal, json.Unmarshal)
	for key, number := range keys {
		byNumber[model.Text(number)].Keys[model.JSON] = key
	}
	keys, marked := ask(msgpack.Marshal, msgpack.Unmarshal)
	for key, number := range keys {
		if f := byNumber[model.Text(number)]; f != nil {
			f.Keys[model.Msgpack] = key
		}
	}
	if marked != nil {
		c.message.Form = model.AsArray
	}
	_, places := ask(arrayCodec.Marshal, msgpack.Unmarshal)
	for i, number := range places {
		if f := byNumber[model.Text(number)]; f != nil {
			f.Place, f.Keys[model.Msgpack] = i+1, cmp.Or(f.Keys[model.Msgpack], f.Keys[model.JSON], f.Name)
		}
	}
}
