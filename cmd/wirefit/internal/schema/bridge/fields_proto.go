package bridge

import (
	"errors"
	"fmt"
	"go/types"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// This file finds the fields that wirefit/proto sees in a plain struct. The tests compare the two.

func (v *view) addProtoFields(n *node) {
	v.collectProtoFields(n, structOf(n.typ), nil)
	if len(n.fields) == 0 && n.unknown == nil && gotype.HasOnlyUnexported(structOf(n.typ)) {
		v.fail(n.via, "it has only unexported fields")
	}
}

func (v *view) collectProtoFields(n *node, s *types.Struct, path []*types.Var) {
	for i := range s.NumFields() {
		declared := s.Field(i)
		f := newField(n, append(slices.Clip(path), declared), s.Tag(i))
		_, tagged := f.tags.Lookup("protobuf")
		switch t := declared.Type(); {
		case prototag.Hidden(f.tags):
		case declared.Embedded() && !tagged && gotype.PromotesFields(t):
			v.collectProtoFields(n, structOf(t), f.path)
		case declared.Exported() || declared.Embedded() && (tagged || pointee(t) != nil):
			v.addProtoField(n, f, t)
		case tagged:
			v.fail(f, "it has a tag but is not exported")
		}
	}
}

func (v *view) addProtoField(n *node, f *field, t types.Type) {
	var err error
	if f.proto, err = prototag.Parse(f.tags); err != nil {
		v.fail(f, "%v", err)
		return
	}
	f.node = v.node(t, n, f)
	switch {
	case !f.proto.Unknown:
		n.fields = append(n.fields, f)
	case n.unknown != nil || f.kind != bytesKind && f.kind != rawKind:
		v.fail(f, "unknown fields need one field of type []byte")
	default:
		n.unknown = f
	}
}

func (v *view) checkFields(fields []*field) {
	taken := map[protowire.Number]bool{}
	for _, f := range fields {
		if err := checkTag(f.proto, f.node); err != nil {
			v.fail(f, "%v", err)
		}
		if taken[f.proto.Number] {
			v.fail(f, "number %d is used twice", f.proto.Number)
		}
		taken[f.proto.Number] = true
	}
}

// options are the parts of a tag that apply to the values within a field.
type options = prototag.Options

// checkTag returns an error unless the tag suits a field that holds n.
func checkTag(t prototag.Tag, n *node) error {
	chain := n.chain()
	leaf := chain[len(chain)-1]
	switch {
	case t.Oneof != "" && n.kind != pointerKind && n.kind != bytesKind && n.kind != rawKind:
		return errors.New("a member of a oneof must be a pointer")
	case t.Encoding != prototag.Default && leaf.kind < pointerKind && (leaf.kind != scalarKind || leaf.protoKind(t.Encoding) == 0):
		return fmt.Errorf("%s does not apply to its type", t.Encoding)
	case n.kind == mapKind && n.key.protoKind(t.KeyEncoding) == 0:
		return fmt.Errorf("%s does not apply to its keys", t.KeyEncoding)
	case n.kind == mapKind:
		return nil
	case n.isOptional() || n.isList():
		n = n.elem
	}
	return t.CheckWire(n.protoKind(t.Encoding))
}

// protoKind returns the Protobuf type of one value, or 0 if the encoding does not apply to a scalar.
func (n *node) protoKind(e prototag.Encoding) protoreflect.Kind {
	switch {
	case n.kind == scalarKind:
		return prototag.ProtoKind(n.basic(), e)
	case n.kind == textKind:
		return protoreflect.StringKind
	case n.isSingle():
		return protoreflect.BytesKind
	}
	return protoreflect.MessageKind
}

// isUnpacked reports whether f is a list that could be packed, and is not.
func (f *field) isUnpacked() bool {
	return f.isList() && f.proto.Unpacked && prototag.Packable(f.elem.protoKind(f.proto.Encoding))
}

// hasPresence reports whether a field of type n tells unset from zero.
func hasPresence(t prototag.Tag, n *node) bool {
	return n.isOptional() || (n.kind == bytesKind || n.kind == rawKind) && (t.Presence || t.Oneof != "")
}

// generatedType returns the Go type in which protoc-gen-go holds a scalar.
func generatedType(n *node) string {
	kind, _ := prototag.GoKind(n.protoKind(prototag.Default))
	return kind.String()
}
