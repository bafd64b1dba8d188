package proto

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Schema returns a proto3 file that describes exactly the bytes that [Marshal]
// writes for values of v's type, which is its first message. The package name
// may be empty. Names come from the Go names, and are not part of the bytes.
//
// Go does not know which constants a named integer has, so its enum lists only zero.
func Schema(v any, packageName string) (string, error) { return standard.Schema(v, packageName) }

// Schema is like the function [Schema], and shows a converted type as its carrier.
func (c *Codec) Schema(v any, packageName string) (string, error) {
	if packageName != "" && !protoreflect.FullName(packageName).IsValid() {
		return "", fmt.Errorf("proto: %q is not a package name, such as shop.v1", packageName)
	}
	if v == nil {
		return "", errors.New("proto: nil has no type to describe")
	}
	r := c.plans.root(v)
	if r.err != nil {
		return "", r.err
	}
	p := printer{names: map[any]string{}, taken: scope{}, imports: map[string]bool{}, packageName: packageName}
	first := r.message
	if p.messageName(first, "Message"); len(p.queue) == 0 {
		return "", &UnsupportedTypeError{Format: format, Type: reflect.TypeOf(v), Reason: "it has a .proto file of its own"}
	}
	for ; len(p.queue) > 0; p.queue = p.queue[1:] {
		p.queue[0]() // printing a message adds those within it
	}
	return p.file(), nil
}

type printer struct {
	body        strings.Builder
	queue       []func()       // prints the declarations that have been named
	names       map[any]string // of each *message, and of each enum's *mem.Type
	taken       scope
	imports     map[string]bool
	packageName string
}

func (p *printer) file() string {
	lines := []string{`syntax = "proto3";`}
	if p.packageName != "" {
		lines = append(lines, "", "package "+p.packageName+";")
	}
	if len(p.imports) > 0 {
		lines = append(lines, "")
	}
	for _, path := range slices.Sorted(maps.Keys(p.imports)) {
		lines = append(lines, fmt.Sprintf("import %q;", path))
	}
	return strings.Join(append(lines, p.body.String()), "\n")
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(&p.body, format, args...) }

// messageName returns the name of m, and has it printed if it is new. An
// unnamed struct is named after its field.
func (p *printer) messageName(m *message, fallback string) string {
	switch {
	case m.class == timeClass || m.class == durationClass:
		name := map[class]string{timeClass: "Timestamp", durationClass: "Duration"}[m.class]
		p.imports["google/protobuf/"+strings.ToLower(name)+".proto"] = true
		return ".google.protobuf." + name
	case m.class == numberClass || m.class == convertedClass:
		return p.messageName(m.proxy, fallback)
	case m.descriptor != nil:
		p.imports[m.descriptor.ParentFile().Path()] = true
		return "." + string(m.descriptor.FullName())
	case m.class == foreignClass:
		return "bytes" // a dynamic message, whose type only its value knows, or one without a descriptor
	}
	if _, ok := p.names[m]; !ok {
		name := p.taken.claim(typeName(baseName(m, fallback, 0)))
		p.names[m], p.queue = name, append(p.queue, func() { p.message(m, name) })
	}
	return p.names[m]
}

// baseName names a wrapper after what it holds.
func baseName(m *message, fallback string, depth int) string {
	if m.class == numberClass {
		return "Value"
	}
	if m.name != "" || isMessage(m.typ.Reflect) || depth > 4 {
		return cmp.Or(m.name, m.typ.Reflect.Name(), fallback)
	}
	f := m.fields[0]
	held := typeName(f.value.kind.String())
	if f.value.message != nil {
		held = typeName(baseName(f.value.message, fallback, depth+1))
	}
	switch f.label {
	case repeated:
		return held + "List"
	case mapped:
		return typeName(f.key.kind.String()) + held + "Map"
	case implicit:
		return held + "Value"
	}
	return "Nullable" + held
}

func (p *printer) enumName(t *mem.Type) string {
	if _, ok := p.names[t]; !ok {
		name := p.taken.claim(typeName(t.Reflect.Name()))
		zero := p.taken.claim(strings.ToUpper(fieldName(name)) + "_UNSPECIFIED")
		p.names[t], p.queue = name, append(p.queue, func() { p.printf("\nenum %s {\n  %s = 0;\n}\n", name, zero) })
	}
	return p.names[t]
}

func (p *printer) valueType(v value, fallback string) string {
	var name string
	switch v.kind {
	case protoreflect.MessageKind:
		name = p.messageName(v.message, fallback)
	case protoreflect.EnumKind:
		name = p.enumName(v.carrier().typ)
	default:
		return v.kind.String()
	}
	if strings.HasSuffix(name, "Entry") && name[0] != '.' { // the entry of a map field may hide it
		return "." + strings.TrimPrefix(p.packageName+"."+name, ".")
	}
	return name
}

func (p *printer) message(m *message, name string) {
	p.printf("\nmessage %s {\n", name)
	fields := slices.DeleteFunc(slices.Clone(m.fields), func(f *field) bool { return f.variant.unread })
	names := scope{}
	for i, f := range fields {
		indent := "  "
		if f.oneof != nil {
			if indent += "  "; i == 0 || fields[i-1].oneof != f.oneof {
				p.printf("  oneof %s {\n", names.claim(fieldName(f.oneof.name)))
			}
		}
		p.printf("%s%s %s = %d", indent, p.fieldType(f), names.claim(fieldName(f.name)), f.number)
		if f.label == repeated && f.value.packable() && !f.packed {
			p.printf(" [packed = false]")
		}
		p.printf(";\n")
		if f.oneof != nil && (i == len(fields)-1 || fields[i+1].oneof != f.oneof) {
			p.printf("  }\n")
		}
	}
	if m.class == collectionClass {
		p.printf("  bool null = %d;\n", nullNumber)
	}
	p.printf("}\n")
}

func (p *printer) fieldType(f *field) string {
	name := p.valueType(f.value, f.name)
	switch {
	case f.label == repeated:
		return "repeated " + name
	case f.label == mapped:
		return fmt.Sprintf("map<%s, %s>", f.key.kind, name)
	case f.label != implicit && f.oneof == nil && f.value.message == nil:
		return "optional " + name
	}
	return name
}
