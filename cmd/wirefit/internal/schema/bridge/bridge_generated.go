package bridge

import (
	"fmt"
	"slices"

	gen "google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// BridgeToGenerated is [Type.BridgeToMirror] for the message that protoc-gen-go
// generates at generatedImportPath, from what [Type.Proto] returns for
// protoPackage. It refuses the values that wirefit/proto does, but does not use it.
func (t *Type) BridgeToGenerated(pkgName, protoPackage, generatedImportPath string) ([]byte, error) {
	if err := checkNames(pkgName, t.name); err != nil {
		return nil, err
	}
	p, err := t.protoFile(protoPackage)
	if err != nil {
		return nil, err
	}
	b := &generatedBridge{bridge: t.newBridge(generatedImportPath), proto: p}
	if err := b.findGoNames(); err != nil {
		return nil, fmt.Errorf("the .proto file for %s: %w", t.name, err)
	}
	root := p.view.root
	return b.finish(pkgName, b.messageType(root, options{}), b.toFunction(root, options{}), b.fromFunction(root, options{}))
}

type generatedBridge struct {
	*bridge
	proto    *protoFile
	messages map[string]*gen.Message // by their names in the .proto file
	enums    map[string]*gen.Enum
}

// findGoNames asks the generator, since it renames what would collide.
func (b *generatedBridge) findGoNames() error {
	const name = "bridge.proto"
	files, err := protofile.CompileText(map[string]string{name: b.proto.String()})
	if err != nil {
		return err
	}
	plugin, err := gen.Options{}.New(files.Request("M" + name + "=bridge/target"))
	if err != nil {
		return err
	}
	b.messages, b.enums = map[string]*gen.Message{}, map[string]*gen.Enum{}
	for _, m := range plugin.FilesByPath[name].Messages {
		b.messages[string(m.Desc.Name())] = m
	}
	for _, e := range plugin.FilesByPath[name].Enums {
		b.enums[string(e.Desc.Name())] = e
	}
	return nil
}

func (b *generatedBridge) message(n *node, o options) *gen.Message {
	return b.messages[b.proto.messageName(n, o, "")]
}

func (b *generatedBridge) goField(owner *node, f *field) *gen.Field {
	fields := b.message(owner, options{}).Fields
	return fields[slices.IndexFunc(fields, func(g *gen.Field) bool { return g.Desc.Number() == f.proto.Number })]
}

func (b *generatedBridge) messageType(n *node, o options) string {
	return "target." + b.message(n, o).GoIdent.GoName
}

// valueType returns the Go type of one value in a generated field.
func (b *generatedBridge) valueType(n *node, o options) string {
	switch {
	case n.kind == timeKind:
		return "*timestamppb.Timestamp"
	case n.kind == durationKind:
		return "*durationpb.Duration"
	case !n.isSingle():
		return "*" + b.messageType(n, o)
	case b.proto.isEnum(n, o):
		return "target." + b.enums[b.proto.enumName(n)].GoIdent.GoName
	case n.kind == scalarKind:
		return generatedType(n)
	case n.kind == textKind:
		return "string"
	}
	return "[]byte"
}

func (b *generatedBridge) keyType(n *node, o options) string {
	if b.proto.keyKind(n, o) == protoreflect.Int32Kind {
		return "int32"
	}
	return b.valueType(n.key, options{Encoding: o.KeyEncoding})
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

// hasPlainBytes reports whether n holds bytes that need no conversion.
func (n *node) hasPlainBytes() bool { return n.kind == rawKind || ownName(n.elem.typ) == "" }
