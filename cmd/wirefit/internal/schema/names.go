package schema

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// nameAll gives a name in Protobuf to each struct and field that has none.
func (b *Blueprint) nameAll() {
	taken := b.scope()
	for _, at := range b.declared() {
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
func (b *Blueprint) names() []string {
	names := append(slices.Collect(maps.Values(b.wrappers)), b.rootName())
	for _, at := range b.declared() {
		names = append(names, at.declaration().Name)
	}
	return names
}

// scope hands out the names that are free at the top of the .proto file.
func (b *Blueprint) scope() naming.Scope {
	names := slices.Concat(b.names(), b.earlier)
	for i, name := range names {
		names[i], _, _ = strings.Cut(name, ".")
	}
	return naming.NewScope(names...)
}

// Rename gives the root another name. A type that has it already must find another.
func (b *Blueprint) Rename(name string) {
	was, is := b.rootName(), messageName(name)
	for _, at := range b.declared() {
		switch d := at.declaration(); {
		case d.foreign != nil:
		case at.Kind == Record && at.Struct == b.Root.Struct:
			d.Doc = renamed(d.Doc, d, name)
			d.Name, d.GoName = is, name
		case strings.HasPrefix(d.Name, was+"."):
			d.Name = is + strings.TrimPrefix(d.Name, was)
		case d.Name == is:
			d.Name, d.GoName = "", name
		}
	}
	maps.DeleteFunc(b.wrappers, func(_, wrapper string) bool { return wrapper == is })
	b.Name = name
}

func messageName(goName string) string { return naming.Pascal(naming.ASCII(goName)) }

// rootName is that of the first message in the .proto file.
func (b *Blueprint) rootName() string {
	if b.Root.Kind == Record {
		return b.Root.Struct.Name
	}
	return messageName(b.Name)
}

// nameFields goes by the keys, so that a name does not depend on which sample came
// first. A key that is a name already keeps it.
func (s *Struct) nameFields() {
	// protoc-gen-go adds the method ProtoReflect, and does not rename a field for it.
	used := append([]string{"proto_reflect"}, s.reserved.names...)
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
	taken := naming.NewScope(used...)
	for _, f := range unnamed {
		f.Name = taken.Claim(wanted[f])
	}
}

// goName may be that of another field too.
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

// defaultKey is the JSON name that protoc gives a field.
func defaultKey(name string) string {
	parts := strings.Split(name, "_")
	for i, part := range parts[1:] {
		if part != "" {
			parts[i+1] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, "")
}

// commentLines returns text as lines of a comment in either language. What could end
// the comment or mislead a terminal becomes a space.
func commentLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace("// "+strings.Map(func(r rune) rune {
			if !unicode.IsGraphic(r) {
				return ' '
			}
			return r
		}, line)))
	}
	return lines
}

// trailing returns a comment for the end of a line, or nothing.
func trailing(text string) string {
	if text == "" {
		return ""
	}
	return " " + commentLines(strings.Join(strings.Fields(text), " ") + "\n")[0]
}

// above returns a comment to stand before a declaration.
func above(text, indent string) (comment string) {
	for _, line := range commentLines(text) {
		comment += indent + line + "\n"
	}
	return comment
}
