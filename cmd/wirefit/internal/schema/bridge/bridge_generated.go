package bridge

import (
	"slices"

	gen "google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"

	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// Bridge is [Type.BridgeToMirror] for the message that protoc-gen-go generates for a request.
// That message has the bytes that wirefit/proto writes, and the bridge refuses the values that
// it does, but does not use it.
func (bound *Binding) Bridge(pkgName string, request *pluginpb.CodeGeneratorRequest) ([]byte, error) {
	if err := checkNames(pkgName, bound.t.name); err != nil {
		return nil, err
	}
	plugin, err := gen.Options{}.New(request) // which renames what would collide
	if err != nil {
		return nil, err
	}
	b := &generatedBridge{bound: bound, messages: map[protoreflect.FullName]*gen.Message{}, enums: map[protoreflect.FullName]*gen.Enum{}}
	for _, file := range plugin.Files {
		b.index(file.Messages, file.Enums)
	}
	root := bound.view.root
	b.bridge = bound.t.newBridge(string(b.message(root, options{}).GoIdent.GoImportPath))
	return b.finish(pkgName, b.messageType(root, options{}), b.toFunction(root, options{}), b.fromFunction(root, options{}))
}

type generatedBridge struct {
	*bridge
	bound    *Binding
	messages map[protoreflect.FullName]*gen.Message
	enums    map[protoreflect.FullName]*gen.Enum
}

func (b *generatedBridge) index(messages []*gen.Message, enums []*gen.Enum) {
	for _, m := range messages {
		b.messages[m.Desc.FullName()] = m
		b.index(m.Messages, m.Enums)
	}
	for _, e := range enums {
		b.enums[e.Desc.FullName()] = e
	}
}

func (b *generatedBridge) message(n *node, o options) *gen.Message {
	return b.messages[b.bound.messages[useOf(n, o)].FullName()]
}

func (b *generatedBridge) goField(owner *node, f *field) *gen.Field {
	fields := b.message(owner, options{}).Fields
	return fields[slices.IndexFunc(fields, func(g *gen.Field) bool { return g.Desc.Number() == f.proto.Number })]
}

func (b *generatedBridge) qualified(name gen.GoIdent) string {
	return b.Qualifier(string(name.GoImportPath)) + "." + name.GoName
}

func (b *generatedBridge) protoFunc(name string) string {
	return b.qualified(gen.GoImportPath("google.golang.org/protobuf/proto").Ident(name))
}

func (b *generatedBridge) messageType(n *node, o options) string {
	return b.qualified(b.message(n, o).GoIdent)
}

// valueType returns the Go type of one value in a generated field.
func (b *generatedBridge) valueType(n *node, o options) string {
	if f := b.bound.values[useOf(n, o)]; f != nil {
		return b.scalarType(f)
	}
	return "*" + b.messageType(n, o)
}

func (b *generatedBridge) keyType(n *node, o options) string {
	return b.scalarType(b.bound.keys[use{n, o}])
}

func (b *generatedBridge) scalarType(f protoreflect.FieldDescriptor) string {
	switch f.Kind() {
	case protoreflect.EnumKind:
		return b.qualified(b.enums[f.Enum().FullName()].GoIdent)
	case protoreflect.BytesKind:
		return "[]byte"
	}
	kind, _ := prototag.GoKind(f.Kind())
	return kind.String()
}

// fieldType returns the Go type of a generated field that is not in a oneof.
func (b *generatedBridge) fieldType(n *node, o options) string {
	inner, innerOptions := n.held(o)
	typ := b.valueType(inner, innerOptions)
	switch {
	case n.isList():
		return "[]" + typ
	case n.kind == mapKind:
		return "map[" + b.keyType(n, o) + "]" + typ
	case n.isOptional() && inner.isByValue():
		return "*" + typ
	}
	return typ
}

// isByValue reports whether generated code needs a pointer to give n presence.
func (n *node) isByValue() bool { return n.kind == scalarKind || n.kind == textKind }

// isShared reports whether a field of the user's can simply be assigned.
func (b *generatedBridge) isShared(n *node, o options) bool {
	return (n.isCollection() || n.kind == pointerKind) && b.ownType(n.typ.Underlying()) == b.fieldType(n, o)
}

// codesItself reports whether n is a message of gogo's that the schema has as bytes.
func (b *generatedBridge) codesItself(n *node) bool {
	return n.kind == generatedKind && b.bound.values[use{node: n}] != nil
}

// hasPlainBytes reports whether n holds bytes that need no conversion.
func (n *node) hasPlainBytes() bool { return n.kind == rawKind || ownName(n.elem.typ) == "" }
