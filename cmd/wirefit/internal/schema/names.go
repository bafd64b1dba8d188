package schema

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

// nameAll gives a name in Protobuf to each struct and field that has none.
func (m *Model) nameAll() {
	taken := m.scope()
	for _, at := range m.declared() {
		if d := at.declaration(); d.Name == "" {
			want := messageName(d.GoName)
			if d.Name = taken.Claim(want); d.Name != want {
				d.GoName = ""
			}
		}
		if at.Kind == Record {
			at.Struct.nameFields()
		}
	}
}

// names returns those that the messages and enums have so far, and wrappers that were read.
func (m *Model) names() []string {
	names := append(slices.Collect(maps.Values(m.wrappers)), m.rootName())
	for _, at := range m.declared() {
		names = append(names, at.declaration().Name)
	}
	return names
}

// scope returns the names that are taken at the top level of the .proto file.
func (m *Model) scope() protoprint.Scope {
	names := slices.Concat(m.names(), m.earlierNames)
	for i, name := range names {
		names[i], _, _ = strings.Cut(name, ".")
	}
	return protoprint.NewScope(names...)
}

// Rename gives the root another name. A type that already has that name gets a new one.
func (m *Model) Rename(name string) {
	was, is := m.rootName(), messageName(name)
	for _, at := range m.declared() {
		switch d := at.declaration(); {
		case d.imported != nil:
		case at.Kind == Record && at.Struct == m.Root.Struct:
			d.Doc = renamed(d.Doc, d, name)
			d.Name, d.GoName = is, name
		case strings.HasPrefix(d.Name, was+"."):
			d.Name = is + strings.TrimPrefix(d.Name, was)
		case d.Name == is:
			d.Name, d.GoName = "", name
		}
	}
	maps.DeleteFunc(m.wrappers, func(_, wrapper string) bool { return wrapper == is })
	m.Name = name
}

func messageName(goName string) string { return protoprint.TypeName(naming.ASCII(goName)) }

// rootName is that of the first message in the .proto file.
func (m *Model) rootName() string {
	if m.Root.Kind == Record {
		return m.Root.Struct.Name
	}
	return messageName(m.Name)
}

// nameFields works in the order of the keys, so that a name does not depend on which sample came
// first. A key that is a name already keeps it.
func (s *Struct) nameFields() {
	// protoc-gen-go adds the method ProtoReflect, and does not rename a field for it.
	used := append([]string{"proto_reflect"}, s.reserved.Names...)
	var unnamed []*Field
	for _, f := range s.Fields {
		if used = append(used, f.Name, f.Oneof); f.Name == "" {
			unnamed = append(unnamed, f)
		}
	}
	wanted, rank := map[*Field]string{}, map[*Field]int{}
	for _, f := range unnamed {
		if wanted[f] = naming.Field(cmp.Or(f.GoName, f.Key)); wanted[f] != f.Key {
			rank[f] = 1
		}
	}
	slices.SortFunc(unnamed, func(a, b *Field) int { return cmp.Or(rank[a]-rank[b], strings.Compare(a.Key, b.Key)) })
	taken := protoprint.NewScope(used...)
	for _, f := range unnamed {
		f.Name = taken.Claim(wanted[f])
	}
}

// goName returns a name that is not yet unique within the struct.
func (f *Field) goName() string {
	from := f.Name
	if strings.ContainsFunc(f.Key, func(r rune) bool { return r > unicode.MaxASCII }) && strings.HasPrefix(f.Name, naming.Field(f.Key)) {
		from = f.Key // Go has letters that Protobuf lacks
	}
	return cmp.Or(f.GoName, naming.Exported(naming.Words(from), "Field"))
}

func (d *Declaration) goName() string {
	if d.GoName != "" {
		return d.GoName
	}
	return naming.Exported(naming.Words(d.Name), "Message")
}
