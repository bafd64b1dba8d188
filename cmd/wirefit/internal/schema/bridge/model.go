package bridge

import (
	"cmp"
	"errors"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// Model describes the bytes that wirefit/proto writes for the type if it is
// [Type.Numbered], and else for its mirror, together with the type's JSON.
func (t *Type) Model() (*schema.Model, error) {
	if t.IsGenerated() {
		return nil, errors.New(t.name + " is generated Protobuf code; name its .proto file instead")
	}
	v, err := t.wire()
	if err != nil {
		return nil, err
	}
	b := modelBuilder{
		Model: &schema.Model{Name: t.name}, mirrored: v.mirrored, constants: protoprint.Scope{},
		structs: map[*node]*schema.Struct{}, enums: map[*node]*schema.Enum{}, recursive: map[*node]*schema.Type{},
	}
	root := v.root
	if v.mirrored && t.Wrapped() {
		root = t.jsonRoot().pointedTo()
	}
	if root == nil || root.kind == timeKind || root.kind == durationKind {
		return nil, errors.New(t.name + " cannot be a message by itself; put it in a struct")
	}
	b.Root = b.typeOf(root, options{}, jsonwalk.Root)
	b.Rename(t.name)
	return b.Model, nil
}

// A modelBuilder turns the nodes of one view into the types of a model.
type modelBuilder struct {
	*schema.Model
	mirrored  bool
	structs   map[*node]*schema.Struct
	enums     map[*node]*schema.Enum
	recursive map[*node]*schema.Type
	constants protoprint.Scope // Protobuf has the values of all enums in one scope
}

var modelKinds = map[kind]schema.Kind{
	openKind: schema.Open, numberKind: schema.Number, timeKind: schema.Time, durationKind: schema.Duration,
	recordKind: schema.Record, scalarKind: schema.Scalar, textKind: schema.Scalar,
	bytesKind: schema.Bytes, byteArrayKind: schema.Bytes, rawKind: schema.Raw, jsonKind: schema.Raw,
	pointerKind: schema.Pointer, nullKind: schema.Pointer, promotedKind: schema.Pointer,
	sliceKind: schema.List, arrayKind: schema.List, mapKind: schema.Map,
}

// shallowType returns n's type in a model, without its element or its fields.
func (n *node) shallowType(o options) *schema.Type {
	t := &schema.Type{Kind: modelKinds[n.kind], Nanos: n.kind == durationKind}
	switch n.kind {
	case textKind:
		t.Basic = reflect.String
	case scalarKind:
		t.Basic, t.Encoding = n.basic(), o.Encoding
	case mapKind:
		t.Key = n.key.shallowType(options{Encoding: o.KeyEncoding})
	}
	return t
}

func (b *modelBuilder) typeOf(n *node, o options, path string) *schema.Type {
	if known := b.recursive[n]; known != nil {
		return known
	}
	t := n.shallowType(o)
	if n.recursive {
		t.Name, b.recursive[n] = n.nameHint, t
	}
	if reason := b.jsonMismatch(n); reason != "" {
		b.Losses = append(b.Losses, schema.Note{Path: path, Text: reason})
	}
	switch {
	case n.kind == recordKind:
		t.Struct = b.record(n, path)
	case n.kind == scalarKind:
		if e := b.enum(n, o); e != nil {
			t = &schema.Type{Kind: schema.Enumerated, Enum: e, Numeric: true}
		}
	case n.kind == mapKind:
		t.Elem = b.typeOf(n.elem, o, path+jsonwalk.AnyKey)
	case n.isList():
		t.Elem = b.typeOf(n.elem, o, path+jsonwalk.Element)
	case n.isOptional():
		t.Elem = b.typeOf(n.elem, o, path)
	}
	if n.holdsMessagePointers() {
		t.Elem.NeverNil = !o.Nullable
	}
	return t
}

// jsonMismatch says how the JSON of n differs from what a .proto file can describe.
func (b *modelBuilder) jsonMismatch(n *node) string {
	switch name := types.TypeString(n.typ, (*types.Package).Name); {
	case n.kind == nullKind:
		return "JSON has " + name + " as an object, and the schema as a value or null"
	case n.kind == byteArrayKind:
		return "JSON has " + name + " as an array of numbers, and the schema as base64"
	case n.isMarshaled():
		return name + " has its own methods, so the schema holds only the text that they write"
	case !b.mirrored && (n.kind == recordKind || n.kind == scalarKind || n.kind == bytesKind || n.isCollection()) &&
		(gotype.HasMethod(n.typ, "MarshalJSON") || gotype.HasMethod(n.typ, "MarshalText")):
		return name + " writes its own JSON, and the schema describes only its bytes in Protobuf"
	}
	return ""
}

func (b *modelBuilder) record(n *node, path string) *schema.Struct {
	if known := b.structs[n]; known != nil {
		return known
	}
	s := &schema.Struct{Declaration: schema.Declaration{GoName: exported(n.nameHint)}}
	b.structs[n] = s
	inJSON := n.fields
	if !b.mirrored {
		inJSON = jsonFields(n)
	}
	inJSON = slices.Clone(inJSON)
	for _, f := range n.fields {
		named := &field{jsonKey: f.name, jsonOptions: []string{"omitzero"}}
		i := slices.IndexFunc(inJSON, func(g *field) bool { return slices.Equal(g.path, f.path) })
		if i >= 0 {
			named = inJSON[i]
			inJSON = slices.Delete(inJSON, i, i+1)
		}
		made := b.field(f, named, path+jsonwalk.KeyStep(named.jsonKey))
		made.Hidden, s.Fields = i < 0, append(s.Fields, made)
	}
	for _, f := range inJSON {
		b.Losses = append(b.Losses, schema.Note{Path: path + jsonwalk.KeyStep(f.jsonKey), Text: "the key has no field of its own in Protobuf"})
	}
	return s
}

// field takes the key and the options of JSON from named.
func (b *modelBuilder) field(f, named *field, path string) *schema.Field {
	own, err := prototag.Parse(f.tags)
	tag := f.proto
	tag.Nullable = tag.Nullable && !f.mayBeNull // until a sample shows a null
	t := b.typeOf(f.node, tag.Options, path)
	if hasPresence(tag, f.node) && !f.isOptional() {
		t = schema.PointerTo(t)
	}
	made := &schema.Field{
		Key: named.jsonKey, Name: tag.Name, GoName: exported(f.name), Number: int(tag.Number), Type: t,
		Pinned: err == nil && own.Number == tag.Number, OmitEmpty: named.has("omitempty"),
		Unpacked: f.isUnpacked(),
	}
	if tag.Oneof != "" {
		made.Oneof = protoprint.FieldName(tag.Oneof)
	}
	switch isStruct := t.Kind == schema.Record || t.Kind == schema.Time; {
	case named.has("omitzero"), made.OmitEmpty && !isStruct, f.kind == promotedKind:
		made.Unset = schema.Missing
	case t.Kind == schema.Open || t.Kind >= schema.Bytes && f.kind != byteArrayKind:
		made.Unset = schema.Null
	}
	made.OmitEmpty = made.OmitEmpty && !named.has("omitzero")
	if held := t.Pointee(); named.has("string") {
		held.Quoted = held.Kind == schema.Scalar || held.Kind == schema.Enumerated
	}
	return made
}

// enum returns nil unless n is a named integer of 32 bits at most, with constants.
func (b *modelBuilder) enum(n *node, o options) *schema.Enum {
	named, ok := types.Unalias(n.typ).(*types.Named)
	if !ok || !prototag.FitsEnum(n.basic(), o.Encoding) {
		return nil
	}
	if known := b.enums[n]; known != nil {
		return known
	}
	e := &schema.Enum{Declaration: schema.Declaration{GoName: exported(n.nameHint)}}
	prefix := strings.ToUpper(protoprint.FieldName(n.nameHint)) + "_"
	add := func(name string, number int) {
		name = prefix + strings.TrimPrefix(strings.ToUpper(protoprint.FieldName(name)), prefix)
		e.Values = append(e.Values, protoprint.EnumValue{Name: b.constants.Claim(name), Number: number})
	}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Exported() && types.Identical(c.Type(), named) {
			if number, exact := constant.Int64Val(c.Val()); exact {
				add(name, int(number))
			}
		}
	}
	if e.Values == nil {
		return nil
	}
	if !slices.ContainsFunc(e.Values, func(v protoprint.EnumValue) bool { return v.Number == 0 }) {
		add("Unspecified", 0)
	}
	// Zero must come first.
	slices.SortStableFunc(e.Values, func(a, b protoprint.EnumValue) int { return cmp.Compare(uint32(a.Number), uint32(b.Number)) })
	b.enums[n] = e
	return e
}
