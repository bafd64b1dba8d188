package bridge

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// Proto returns a .proto file that describes exactly the bytes that wirefit/proto
// writes for the type if it is Numbered, and else for its mirror. Message is the
// name of the root within the file, without the package.
func (t *Type) Proto(protoPackage string) (text, message string, err error) {
	p, err := t.protoFile(protoPackage)
	if err != nil {
		return "", "", err
	}
	return p.String(), p.messageName(p.view.root, options{}, ""), nil
}

// A protoFile declares the nodes of a view in a .proto file, under the names that
// proto.Schema would give them.
type protoFile struct {
	*protoprint.File
	view   *view
	mirror *mirror // nil unless the view is that of the mirror
}

// A declaration identifies a message or an enum. A wrapper depends on the tag of
// the field that it is in.
type declaration struct {
	goType string
	options
}

func (t *Type) protoFile(pkg string) (*protoFile, error) {
	if err := naming.CheckPackage(pkg, false); err != nil && pkg != "" {
		return nil, err
	}
	v, err := t.wire()
	if err != nil {
		return nil, err
	}
	p := &protoFile{File: protoprint.NewFile(pkg), view: v}
	if v.mirrored {
		p.mirror = newMirror(v, t.name)
	}
	p.messageName(v.root, options{}, t.name)
	return p, nil
}

// isSingle reports whether n is one value that is not a message.
func (n *node) isSingle() bool { return !n.isMessage() && n.kind < pointerKind }

// held returns what each value of a field of type n is, and the options that
// apply to it. A pointer to a message needs no wrapper unless it may be nil.
func (n *node) held(o options) (*node, options) {
	if n.kind == mapKind {
		o.KeyEncoding = prototag.Default
	}
	switch {
	case n.holdsMessagePointers() && !o.Nullable:
		return n.elem.elem, o
	case n.isCollection() || n.isOptional():
		return n.elem, o
	}
	return n, o
}

// isEnum requires a single value. The mirror has no named integers.
func (p *protoFile) isEnum(n *node, o options) bool {
	return !p.view.mirrored && n.kind == scalarKind && ownName(n.typ) != "" && prototag.FitsEnum(n.basic(), o.Encoding)
}

func (p *protoFile) keyKind(n *node, o options) protoreflect.Kind {
	if p.isEnum(n.key, options{Encoding: o.KeyEncoding}) {
		return protoreflect.Int32Kind
	}
	return n.key.protoKind(o.KeyEncoding)
}

func (p *protoFile) declarationOf(n *node, o options) declaration {
	if p.view.mirrored {
		return declaration{p.mirror.typeOf(n), o}
	}
	return declaration{identity(n.typ), o}
}

func (p *protoFile) enumName(n *node) string {
	return p.DeclareEnum(p.declarationOf(n, options{}), n.nameHint)
}

// messageName requires that n is not a single value. An unnamed struct is named
// after its field.
func (p *protoFile) messageName(n *node, o options, fieldName string) string {
	switch {
	case n.kind == timeKind:
		return p.ImportWellKnown("Timestamp")
	case n.kind == durationKind:
		return p.ImportWellKnown("Duration")
	case n.kind <= numberKind:
		n, o = p.view.openList.elem, options{}
	case n.isMessage():
		o = options{}
	}
	return p.Declare(p.declarationOf(n, o),
		func() string { return p.Names.Claim(protoprint.TypeName(p.baseName(n, o, fieldName, 0))) },
		func() protoprint.Declaration { return protoprint.Declaration{Fields: p.fields(n, o)} })
}

// baseName names a wrapper after what it holds.
func (p *protoFile) baseName(n *node, o options, fallback string, depth int) string {
	const deepest = 4
	switch {
	case n.kind <= numberKind:
		return "Value"
	case n.isSingle() && p.isEnum(n, o):
		return "Enum"
	case n.isSingle():
		return n.protoKind(o.Encoding).String()
	case p.view.mirrored && (n.kind == recordKind || depth > deepest):
		return cmp.Or(p.mirror.names[n], fallback)
	case n.isMessage() || depth > deepest:
		return cmp.Or(ownName(n.typ), fallback)
	}
	inner, innerOptions := n.held(o)
	held := protoprint.TypeName(p.baseName(inner, innerOptions, fallback, depth+1))
	switch {
	case n.isList():
		return held + "List"
	case n.kind == mapKind:
		return protoprint.TypeName(p.keyKind(n, o).String()) + held + "Map"
	}
	return "Nullable" + held
}

func (p *protoFile) fields(n *node, o options) []protoprint.Field {
	tag := prototag.Tag{Number: 1, Options: o}
	switch {
	case n.kind == openKind:
		return p.openFields()
	case n.kind == recordKind:
		return p.recordFields(n)
	case n.isCollection():
		return []protoprint.Field{p.field(n, tag, "values"), {Name: "null", Number: 2, Type: "bool"}}
	}
	return []protoprint.Field{p.field(n, tag, "value")}
}

func (p *protoFile) field(n *node, tag prototag.Tag, name string) protoprint.Field {
	inner, o := n.held(tag.Options)
	f := protoprint.Field{Name: name, Number: int(tag.Number), Repeated: n.isList(), Optional: hasPresence(tag, n) && inner.isSingle()}
	switch {
	case !inner.isSingle():
		f.Type = p.Refer(p.messageName(inner, o, name))
	case p.isEnum(inner, o):
		f.Type = p.Refer(p.enumName(inner))
	default:
		f.Type = inner.protoKind(o.Encoding).String()
	}
	if n.kind == mapKind {
		f.KeyType = p.keyKind(n, tag.Options).String()
	}
	return f
}

// recordFields returns the fields by number, and then those of each oneof.
func (p *protoFile) recordFields(n *node) (fields []protoprint.Field) {
	groups, oneofs := map[string][]*field{}, []string{""}
	for _, f := range slices.SortedFunc(slices.Values(n.fields), func(a, b *field) int { return cmp.Compare(a.proto.Number, b.proto.Number) }) {
		if !slices.Contains(oneofs, f.proto.Oneof) {
			oneofs = append(oneofs, f.proto.Oneof)
		}
		groups[f.proto.Oneof] = append(groups[f.proto.Oneof], f)
	}
	// protoc-gen-go adds this method, and does not rename a field for it.
	names := protoprint.NewScope("ProtoReflect")
	for _, oneof := range oneofs {
		members := groups[oneof]
		if oneof != "" {
			oneof = names.Claim(protoprint.FieldName(oneof))
		}
		for _, f := range members {
			printed := p.field(f.node, f.proto, cmp.Or(f.proto.Name, f.name))
			printed.Name, printed.Oneof, printed.Unpacked = names.Claim(protoprint.FieldName(printed.Name)), oneof, f.isUnpacked()
			fields = append(fields, printed)
		}
	}
	return fields
}

func (p *protoFile) openFields() (fields []protoprint.Field) {
	for i, member := range prototag.OpenMembers {
		f := protoprint.Field{Name: member.Name, Number: i + 1, Oneof: "kind"}
		if n := p.view.openCollection(member); n != nil {
			f.Type = p.messageName(n, options{}, "")
		} else {
			f.Type = cmp.Or(prototag.ProtoKind(member.Types[0].Kind(), member.Encoding), protoreflect.BytesKind).String()
		}
		fields = append(fields, f)
	}
	return fields
}
