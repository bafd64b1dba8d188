package bridge

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// Proto returns a .proto file that describes exactly the bytes that wirefit/proto
// writes for the type if it is Numbered, and else for its mirror. Message is the
// name of the root within the file, without the package.
func (t *Type) Proto(protoPackage string) (text, message string, err error) {
	p, err := t.protoFile(protoPackage)
	if err != nil {
		return "", "", err
	}
	return p.text(), p.messageName(p.view.root, options{}, ""), nil
}

// A protoFile is a printed .proto file, and the names that it gave.
type protoFile struct {
	view    *view
	pkg     string
	mirror  mirrorTypes
	body    strings.Builder
	queue   []func() // prints the declarations that have been named
	names   map[declaration]string
	taken   naming.Scope
	imports map[string]bool
}

// A declaration identifies a message or an enum. A wrapper depends on the tag of
// the field that it is in.
type declaration struct {
	goType string
	options
}

func (t *Type) protoFile(pkg string) (*protoFile, error) {
	if pkg != "" && !protoreflect.FullName(pkg).IsValid() {
		return nil, fmt.Errorf("%q is not a Protobuf package name, such as shop.v1", pkg)
	}
	v, err := t.wire()
	if err != nil {
		return nil, err
	}
	p := &protoFile{view: v, pkg: pkg, names: map[declaration]string{}, taken: naming.Scope{}, imports: map[string]bool{}}
	if v.mirrored {
		p.mirror = newMirrorTypes(v, t.name)
	}
	for p.messageName(v.root, options{}, t.name); len(p.queue) > 0; p.queue = p.queue[1:] {
		p.queue[0]()
	}
	return p, nil
}

func (p *protoFile) text() string {
	head := "syntax = \"proto3\";\n"
	if p.pkg != "" {
		head += "\npackage " + p.pkg + ";\n"
	}
	if len(p.imports) > 0 {
		head += "\nimport \"" + strings.Join(slices.Sorted(maps.Keys(p.imports)), "\";\nimport \"") + "\";\n"
	}
	return head + p.body.String()
}

func (p *protoFile) printf(format string, args ...any) { fmt.Fprintf(&p.body, format, args...) }

// isSingle reports whether n is one value that is no message.
func (n *node) isSingle() bool { return !n.isMessage() && n.kind < pointerKind }

// held returns what each value of a field of type n is, and the options that
// apply to it. A pointer to a message needs no wrapper unless it may be nil.
func (n *node) held(o options) (*node, options) {
	if n.kind == mapKind {
		o.keyEncoding = ""
	}
	switch {
	case n.holdsMessagePointers() && !o.nullable:
		return n.elem.elem, o
	case n.isCollection() || n.isOptional():
		return n.elem, o
	}
	return n, o
}

// isEnum requires a single value. The mirror has no named integers.
func (p *protoFile) isEnum(n *node, o options) bool {
	return !p.view.mirrored && n.kind == scalarKind && o.encoding == "" && ownName(n.typ) != "" && fitsEnum(n)
}

// fitsEnum reports whether int32 holds all values of a scalar.
func fitsEnum(n *node) bool {
	return carrierType(n) == "int32" || n.basic().Kind() == types.Uint8 || n.basic().Kind() == types.Uint16
}

func singleName(n *node, encoding string) string {
	switch n.kind {
	case scalarKind:
		return scalarName(n, encoding)
	case textKind:
		return "string"
	}
	return "bytes"
}

func (p *protoFile) keyName(n *node, o options) string {
	if p.isEnum(n.key, options{encoding: o.keyEncoding}) {
		return "int32"
	}
	return singleName(n.key, o.keyEncoding)
}

// declare returns the name of a declaration, and has it printed if it is new.
func (p *protoFile) declare(n *node, o options, want func() string, write func(name string)) string {
	d := declaration{identity(n.typ), o}
	if p.view.mirrored {
		d.goType = p.mirror.typeOf(n)
	}
	if p.names[d] == "" {
		name := p.taken.Claim(naming.Pascal(want()))
		p.names[d], p.queue = name, append(p.queue, func() { write(name) })
	}
	return p.names[d]
}

func (p *protoFile) enumName(n *node) string {
	return p.declare(n, options{}, func() string { return n.hint }, func(name string) {
		p.printf("\nenum %s {\n  %s = 0;\n}\n", name, p.taken.Claim(strings.ToUpper(naming.Snake(name))+"_UNSPECIFIED"))
	})
}

// messageName requires that n is no single value. An unnamed struct is named
// after its field.
func (p *protoFile) messageName(n *node, o options, fieldName string) string {
	switch {
	case n.kind == timeKind:
		p.imports["google/protobuf/timestamp.proto"] = true
		return ".google.protobuf.Timestamp"
	case n.kind == durationKind:
		p.imports["google/protobuf/duration.proto"] = true
		return ".google.protobuf.Duration"
	case n.kind <= numberKind:
		n, o = p.view.openList.elem, options{}
	case n.isMessage():
		o = options{}
	}
	return p.declare(n, o, func() string { return p.baseName(n, o, fieldName, 0) }, func(name string) {
		p.printf("\nmessage %s {\n", name)
		switch {
		case n.kind == openKind:
			p.openFields()
		case n.kind == recordKind:
			p.recordFields(n)
		case n.isCollection():
			p.printf("  %s values = 1;\n  bool null = 2;\n", p.fieldType(n, protoTag{options: o}, "values"))
		default:
			p.printf("  %s value = 1;\n", p.fieldType(n, protoTag{options: o}, "value"))
		}
		p.printf("}\n")
	})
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
		return singleName(n, o.encoding)
	case p.view.mirrored && (n.kind == recordKind || depth > deepest):
		return cmp.Or(p.mirror.names[n], fallback)
	case n.isMessage() || depth > deepest:
		return cmp.Or(ownName(n.typ), fallback)
	}
	inner, innerOptions := n.held(o)
	held := naming.Pascal(p.baseName(inner, innerOptions, fallback, depth+1))
	switch {
	case n.isList():
		return held + "List"
	case n.kind == mapKind:
		return naming.Pascal(p.keyName(n, o)) + held + "Map"
	}
	return "Nullable" + held
}

// hasPresence reports whether a field tells unset from zero.
func (t protoTag) hasPresence(n *node) bool {
	return n.isOptional() || (n.kind == bytesKind || n.kind == rawKind) && (t.presence || t.oneof != "")
}

func (p *protoFile) fieldType(n *node, t protoTag, fieldName string) string {
	inner, o := n.held(t.options)
	name := p.valueType(inner, o, fieldName)
	switch {
	case n.isList():
		return "repeated " + name
	case n.kind == mapKind:
		return fmt.Sprintf("map<%s, %s>", p.keyName(n, t.options), name)
	case t.hasPresence(n) && t.oneof == "" && inner.isSingle():
		return "optional " + name
	}
	return name
}

func (p *protoFile) valueType(n *node, o options, fieldName string) (name string) {
	switch {
	case !n.isSingle():
		name = p.messageName(n, o, fieldName)
	case p.isEnum(n, o):
		name = p.enumName(n)
	default:
		return singleName(n, o.encoding)
	}
	if strings.HasSuffix(name, "Entry") { // a map field declares a message of such a name
		return strings.TrimSuffix("."+p.pkg, ".") + "." + name
	}
	return name
}

// recordFields prints fields by number, and then each oneof.
func (p *protoFile) recordFields(n *node) {
	groups, oneofs := map[string][]*field{}, []string{""}
	for _, f := range slices.SortedFunc(slices.Values(n.fields), func(a, b *field) int { return a.proto.number - b.proto.number }) {
		if !slices.Contains(oneofs, f.proto.oneof) {
			oneofs = append(oneofs, f.proto.oneof)
		}
		groups[f.proto.oneof] = append(groups[f.proto.oneof], f)
	}
	// protoc-gen-go adds this method, and does not rename a field for it.
	names := naming.NewScope("ProtoReflect")
	for _, oneof := range oneofs {
		indent := "  "
		if oneof != "" {
			p.printf("  oneof %s {\n", names.Claim(naming.Snake(oneof)))
			indent = "    "
		}
		for _, f := range groups[oneof] {
			name, option := cmp.Or(f.proto.name, f.name), ""
			if f.isList() && f.proto.unpacked && wireName(f.elem, f.proto.encoding) != "bytes" {
				option = " [packed = false]"
			}
			p.printf("%s%s %s = %d%s;\n", indent, p.fieldType(f.node, f.proto, name), names.Claim(naming.Snake(name)), f.proto.number, option)
		}
		if oneof != "" {
			p.printf("  }\n")
		}
	}
}

func (p *protoFile) openFields() {
	p.printf(`  oneof kind {
    bool bool_value = 1;
    string string_value = 2;
    double double_value = 3;
    sint64 int_value = 4;
    uint64 uint_value = 5;
    string number_value = 6;
    bytes bytes_value = 7;
    %s list_value = 8;
    %s object_value = 9;
  }
`, p.messageName(p.view.openList, options{}, ""), p.messageName(p.view.openMap, options{}, ""))
}
