package bridge

import (
	"cmp"
	"errors"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// Blueprint describes the bytes that wirefit/proto writes for the type if it is
// [Type.Numbered], and else for its mirror, together with the type's JSON.
func (t *Type) Blueprint() (*schema.Blueprint, error) {
	if t.IsGenerated() {
		return nil, errors.New(t.name + " is generated Protobuf code; name its .proto file instead")
	}
	v, err := t.wire()
	if err != nil {
		return nil, err
	}
	d := drafter{
		Blueprint: &schema.Blueprint{Name: t.name}, mirrored: v.mirrored, constants: naming.Scope{},
		structs: map[*node]*schema.Struct{}, enums: map[*node]*schema.Enum{}, recursive: map[*node]*schema.Type{},
	}
	root := v.root
	if v.mirrored && t.Wrapped() {
		root = t.jsonRoot().pointedTo()
	}
	if root == nil || root.kind == timeKind || root.kind == durationKind {
		return nil, errors.New(t.name + " cannot be a message by itself; put it in a struct")
	}
	d.Root = d.typeOf(root, options{}, jsonwalk.Root)
	d.Rename(t.name)
	return d.Blueprint, nil
}

// A drafter turns the nodes of one view into the types of a blueprint.
type drafter struct {
	*schema.Blueprint
	mirrored  bool
	structs   map[*node]*schema.Struct
	enums     map[*node]*schema.Enum
	recursive map[*node]*schema.Type
	constants naming.Scope // Protobuf has the values of all enums in one scope
}

var blueprintKinds = map[kind]schema.Kind{
	openKind: schema.Open, numberKind: schema.Number, timeKind: schema.Time, durationKind: schema.Duration,
	recordKind: schema.Record, scalarKind: schema.Scalar, textKind: schema.Scalar,
	bytesKind: schema.Bytes, byteArrayKind: schema.Bytes, rawKind: schema.Raw, jsonKind: schema.Raw,
	pointerKind: schema.Pointer, nullKind: schema.Pointer, liftedKind: schema.Pointer,
	sliceKind: schema.List, arrayKind: schema.List, mapKind: schema.Map,
}

func (d *drafter) typeOf(n *node, o options, path string) *schema.Type {
	if known := d.recursive[n]; known != nil {
		return known
	}
	t := &schema.Type{Kind: blueprintKinds[n.kind], Nanos: n.kind == durationKind}
	if n.recursive {
		t.Name, d.recursive[n] = n.hint, t
	}
	if reason := d.departure(n); reason != "" {
		d.Losses = append(d.Losses, schema.Note{Path: path, Text: reason})
	}
	switch {
	case n.kind == recordKind:
		t.Struct = d.record(n, path)
	case n.kind == textKind:
		t.Basic = "string"
	case n.kind == scalarKind:
		if t.Enum = d.enum(n, o); t.Enum != nil {
			t.Kind, t.Numeric = schema.Enumerated, true
		} else {
			t.Basic, t.Encoding = types.Typ[n.basic().Kind()].Name(), o.encoding
		}
	case n.kind == mapKind:
		t.Key = &schema.Type{Kind: schema.Scalar, Basic: "string", Encoding: o.keyEncoding}
		if n.key.kind == scalarKind {
			t.Key.Basic = types.Typ[n.key.basic().Kind()].Name()
		}
		t.Elem = d.typeOf(n.elem, o, path+jsonwalk.AnyKey)
	case n.isList():
		t.Elem = d.typeOf(n.elem, o, path+jsonwalk.Element)
	case n.isOptional():
		t.Elem = d.typeOf(n.elem, o, path)
	}
	if n.holdsMessagePointers() {
		t.Elem.NeverNil = !o.nullable
	}
	return t
}

// departure says how the JSON of n differs from what a .proto file can describe.
func (d *drafter) departure(n *node) string {
	switch name := types.TypeString(n.typ, (*types.Package).Name); {
	case n.kind == nullKind:
		return "JSON has " + name + " as an object, and the schema as a value or null"
	case n.kind == byteArrayKind:
		return "JSON has " + name + " as an array of numbers, and the schema as base64"
	case n.isMarshaled():
		return name + " has its own methods, so the schema holds only the text that they write"
	case !d.mirrored && (n.kind == recordKind || n.kind == scalarKind || n.kind == bytesKind || n.isCollection()) &&
		(hasMethod(n.typ, "MarshalJSON") || hasMethod(n.typ, "MarshalText")):
		return name + " writes its own JSON, and the schema describes only its bytes in Protobuf"
	}
	return ""
}

func (d *drafter) record(n *node, path string) *schema.Struct {
	if known := d.structs[n]; known != nil {
		return known
	}
	s := &schema.Struct{Declaration: schema.Declaration{GoName: exported(n.hint)}}
	d.structs[n] = s
	inJSON := n.fields
	if !d.mirrored {
		inJSON = dominant(jsonCandidates(n, n.typ, nil, nil))
	}
	inJSON = slices.Clone(inJSON)
	for _, f := range n.fields {
		named := &field{jsonKey: f.name, jsonOptions: []string{"omitzero"}}
		i := slices.IndexFunc(inJSON, func(g *field) bool { return slices.Equal(g.path, f.path) })
		if i >= 0 {
			named = inJSON[i]
			inJSON = slices.Delete(inJSON, i, i+1)
		}
		made := d.field(f, named, path+jsonwalk.KeyStep(named.jsonKey))
		made.Hidden, s.Fields = i < 0, append(s.Fields, made)
	}
	for _, f := range inJSON {
		d.Losses = append(d.Losses, schema.Note{Path: path + jsonwalk.KeyStep(f.jsonKey), Text: "the key has no field of its own in Protobuf"})
	}
	return s
}

// field takes the key and the options of JSON from named.
func (d *drafter) field(f, named *field, path string) *schema.Field {
	own, err := parseProtoTag(f.tags)
	tag := f.proto
	tag.nullable = tag.nullable && !f.mayBeNull // until a sample shows a null
	t := d.typeOf(f.node, tag.options, path)
	if tag.hasPresence(f.node) && !f.isOptional() {
		t = schema.PointerTo(t)
	}
	made := &schema.Field{
		Key: named.jsonKey, Name: tag.name, GoName: exported(f.name), Number: tag.number, Type: t,
		Pinned: err == nil && own.number == tag.number, OmitEmpty: named.has("omitempty"),
		Unpacked: f.isList() && tag.unpacked && wireName(f.elem, tag.encoding) != "bytes",
	}
	if tag.oneof != "" {
		made.Oneof = naming.Snake(tag.oneof)
	}
	switch isStruct := t.Kind == schema.Record || t.Kind == schema.Time; {
	case named.has("omitzero"), made.OmitEmpty && !isStruct, f.kind == liftedKind:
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
func (d *drafter) enum(n *node, o options) *schema.Enum {
	named, ok := types.Unalias(n.typ).(*types.Named)
	if !ok || o.encoding != "" || !fitsEnum(n) {
		return nil
	}
	if known := d.enums[n]; known != nil {
		return known
	}
	e := &schema.Enum{Declaration: schema.Declaration{GoName: exported(n.hint)}}
	prefix := strings.ToUpper(naming.Snake(n.hint)) + "_"
	add := func(name string, number int) {
		name = prefix + strings.TrimPrefix(strings.ToUpper(naming.Snake(name)), prefix)
		e.Values = append(e.Values, schema.EnumValue{Name: d.constants.Claim(name), Number: number})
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
	if !slices.ContainsFunc(e.Values, func(v schema.EnumValue) bool { return v.Number == 0 }) {
		add("Unspecified", 0)
	}
	// Zero must come first.
	slices.SortStableFunc(e.Values, func(a, b schema.EnumValue) int { return cmp.Compare(uint32(a.Number), uint32(b.Number)) })
	d.enums[n] = e
	return e
}
