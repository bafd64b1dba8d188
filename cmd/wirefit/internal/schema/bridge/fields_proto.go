package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file follows the rules of wirefit/proto for plain structs, which
// docs/proto.md states. The tests compare the two.

func (v *view) addProtoFields(n *node) {
	v.lendProtoFields(n, structOf(n.typ), nil)
	if len(n.fields) == 0 && n.unknown == nil && hasOnlySecrets(structOf(n.typ)) {
		v.fail(n.via, "it has only unexported fields")
	}
}

func (v *view) lendProtoFields(n *node, s *types.Struct, path []*types.Var) {
	for i := range s.NumFields() {
		declared := s.Field(i)
		f := newField(n, append(slices.Clip(path), declared), s.Tag(i))
		_, tagged := f.tags.Lookup("protobuf")
		switch t := declared.Type(); {
		case hiddenFromProto(f.tags):
		case declared.Embedded() && !tagged && structOf(t) != nil && !isSQLNull(t) && !isGenerated(t) && !hasOnlySecrets(structOf(t)):
			v.lendProtoFields(n, structOf(t), f.path)
		case declared.Exported() || declared.Embedded() && (tagged || pointee(t) != nil):
			v.addProtoField(n, f, t)
		case tagged:
			v.fail(f, "it has a tag but is not exported")
		}
	}
}

func (v *view) addProtoField(n *node, f *field, t types.Type) {
	var err error
	if f.proto, err = parseProtoTag(f.tags); err != nil {
		v.fail(f, "%v", err)
		return
	}
	f.node = v.node(t, n, f)
	switch {
	case !f.proto.unknown:
		n.fields = append(n.fields, f)
	case n.unknown != nil || f.kind != bytesKind && f.kind != rawKind:
		v.fail(f, "unknown fields need one field of type []byte")
	default:
		n.unknown = f
	}
}

func (v *view) checkFields(fields []*field) {
	taken := map[int]bool{}
	for _, f := range fields {
		if err := f.proto.check(f.node); err != nil {
			v.fail(f, "%v", err)
		}
		if taken[f.proto.number] {
			v.fail(f, "number %d is used twice", f.proto.number)
		}
		taken[f.proto.number] = true
	}
}

func hiddenFromProto(tags reflect.StructTag) bool {
	if text, tagged := tags.Lookup("protobuf"); tagged {
		return text == "-"
	}
	return tags.Get("json") == "-"
}

// options are the parts of a tag that reach the values within a field.
type options struct {
	encoding, keyEncoding string // "", "zigzag" or "fixed"
	nullable              bool
}

type protoTag struct {
	options
	number  int
	oneof   string
	unknown bool

	// Only the long form of protoc-gen-go has these.
	wire, name         string
	unpacked, presence bool
}

// String returns the short form.
func (t protoTag) String() string {
	text := strconv.Itoa(t.number)
	if t.encoding != "" {
		text += "," + t.encoding
	}
	if t.nullable {
		text += ",nullable"
	}
	if t.oneof != "" {
		text += ",oneof=" + t.oneof
	}
	return text
}

func isValidNumber(n int) bool {
	return n >= 1 && n <= int(protowire.MaxValidNumber) && (n < int(protowire.FirstReservedNumber) || n > int(protowire.LastReservedNumber))
}

var wireEncodings = map[string]string{
	"varint": "", "bytes": "", "zigzag32": "zigzag", "zigzag64": "zigzag", "fixed32": "fixed", "fixed64": "fixed",
}

func parseProtoTag(tags reflect.StructTag) (t protoTag, err error) {
	text := tags.Get("protobuf")
	if text == ",unknown" {
		return protoTag{unknown: true}, nil
	}
	parts := strings.Split(text, ",")
	if _, long := wireEncodings[parts[0]]; long && len(parts) > 1 {
		t, parts = longProtoTag(tags, parts[0], parts[2:]), parts[1:2]
	}
	number, err := strconv.ParseUint(parts[0], 10, 31)
	if t.number = int(number); err != nil || !isValidNumber(t.number) {
		return t, fmt.Errorf("the tag %q has no valid field number", text)
	}
	for _, option := range parts[1:] {
		switch {
		case (option == "zigzag" || option == "fixed") && t.encoding == "":
			t.encoding = option
		case option == "nullable":
			t.nullable = true
		case strings.HasPrefix(option, "oneof=") && option != "oneof=":
			t.oneof = strings.TrimPrefix(option, "oneof=")
		default:
			return t, fmt.Errorf("the option %q is not understood", option)
		}
	}
	return t, nil
}

func longProtoTag(tags reflect.StructTag, wire string, rest []string) protoTag {
	t := protoTag{
		wire:     wire,
		unpacked: !slices.Contains(rest, "packed"),
		presence: slices.Contains(rest, "oneof") || !slices.Contains(rest, "proto3"),
	}
	for _, option := range rest {
		if name, ok := strings.CutPrefix(option, "name="); ok {
			t.name = name
		}
	}
	keyWire, _, _ := strings.Cut(tags.Get("protobuf_key"), ",")
	valueWire, _, _ := strings.Cut(tags.Get("protobuf_val"), ",")
	t.keyEncoding, t.encoding = wireEncodings[keyWire], wireEncodings[cmp.Or(valueWire, wire)]
	return t
}

// check reports whether the tag suits a field that holds n.
func (t protoTag) check(n *node) error {
	chain := n.chain()
	leaf := chain[len(chain)-1]
	switch {
	case t.oneof != "" && n.kind != pointerKind && n.kind != bytesKind && n.kind != rawKind:
		return errors.New("a member of a oneof must be a pointer")
	case t.encoding != "" && leaf.kind < pointerKind && (leaf.kind != scalarKind || scalarName(leaf, t.encoding) == ""):
		return fmt.Errorf("%s does not apply to its type", t.encoding)
	case n.kind == mapKind && n.key.kind == scalarKind && scalarName(n.key, t.keyEncoding) == "":
		return fmt.Errorf("%s does not apply to its keys", t.keyEncoding)
	case t.wire == "" || n.kind == mapKind:
		return nil
	}
	if n.isOptional() || n.isList() {
		n = n.elem
	}
	if wire := wireName(n, t.encoding); wire != t.wire {
		return fmt.Errorf("the tag says %s, but its type is written as %s", t.wire, wire)
	}
	return nil
}

// wireName returns the word that starts a long tag.
func wireName(n *node, encoding string) string {
	if n.kind != scalarKind {
		return "bytes"
	}
	switch name := scalarName(n, encoding); name {
	case "string":
		return "bytes"
	case "float", "fixed32", "sfixed32":
		return "fixed32"
	case "double", "fixed64", "sfixed64":
		return "fixed64"
	case "sint32", "sint64":
		return "zigzag" + strings.TrimPrefix(name, "sint")
	}
	return "varint"
}

// carrierType returns the Go type in which protoc-gen-go holds a scalar.
func carrierType(n *node) string {
	switch n.basic().Kind() {
	case types.Int8, types.Int16, types.Int32:
		return "int32"
	case types.Uint8, types.Uint16, types.Uint32:
		return "uint32"
	case types.Int:
		return "int64"
	case types.Uint, types.Uintptr:
		return "uint64"
	}
	return n.basic().Name()
}

// scalarNames gives a scalar's type in Protobuf by its Go type and encoding.
var scalarNames = map[string]map[string]string{
	"bool": {"": "bool"}, "string": {"": "string"},
	"float32": {"": "float", "fixed": "float"}, "float64": {"": "double", "fixed": "double"},
	"int32":  {"": "int32", "zigzag": "sint32", "fixed": "sfixed32"},
	"int64":  {"": "int64", "zigzag": "sint64", "fixed": "sfixed64"},
	"uint32": {"": "uint32", "fixed": "fixed32"}, "uint64": {"": "uint64", "fixed": "fixed64"},
}

// scalarName returns "" if the encoding does not apply.
func scalarName(n *node, encoding string) string { return scalarNames[carrierType(n)][encoding] }
