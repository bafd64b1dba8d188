package schema

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// LeftOut lists what the file that m was read from has, and m does not. Source is its text.
func (m *Model) LeftOut(file protoreflect.FileDescriptor, source string) (names []string) {
	if file.Syntax() != protoreflect.Proto3 {
		names = append(names, "the rules of "+file.Syntax().String())
	}
	kept := m.names()
	eachDeclaration(file, func(d protoreflect.Descriptor) {
		if !slices.Contains(kept, nameOf(d)) {
			names = append(names, nameOf(d))
		}
	})
	for i := range file.Services().Len() {
		names = append(names, "the service "+nameOf(file.Services().Get(i)))
	}
	for i := range file.Extensions().Len() {
		names = append(names, "the extension "+nameOf(file.Extensions().Get(i)))
	}
	return slices.Concat(names, atLines("option", lostOptions(file)), atLines("comment", m.lostComments(source)))
}

func atLines(what string, lines []int) []string {
	slices.Sort(lines)
	lines = slices.Compact(lines)
	switch len(lines) {
	case 0:
		return nil
	case 1:
		return []string{fmt.Sprintf("the %s at line %d", what, lines[0])}
	}
	return []string{fmt.Sprintf("the %ss at lines %s", what, strings.Trim(fmt.Sprint(lines), "[]"))}
}

// lostOptions returns the lines of the declarations with an option that is not printed again.
func lostOptions(file protoreflect.FileDescriptor) (lines []int) {
	note := func(d protoreflect.Descriptor) {
		options := d.Options().ProtoReflect()
		lost := len(options.GetUnknown()) > 0
		options.Range(func(option protoreflect.FieldDescriptor, _ protoreflect.Value) bool {
			printed := d == file && isPlain(option) || !option.IsExtension() && (option.Name() == "packed" || option.Name() == "allow_alias")
			lost = lost || !printed
			return true
		})
		at := file.SourceLocations().ByDescriptor(d)
		if d == file {
			at = file.SourceLocations().ByPath(protoreflect.SourcePath{fileOptionsNumber})
		}
		if lost {
			lines = append(lines, at.StartLine+1)
		}
	}
	note(file)
	eachDeclaration(file, func(d protoreflect.Descriptor) {
		switch note(d); d := d.(type) {
		case protoreflect.MessageDescriptor:
			for i := range d.Fields().Len() {
				note(d.Fields().Get(i))
			}
			for i := range d.Oneofs().Len() {
				note(d.Oneofs().Get(i))
			}
		case protoreflect.EnumDescriptor:
			for i := range d.Values().Len() {
				note(d.Values().Get(i))
			}
		}
	})
	return lines
}

// lostComments returns the lines of those that m lacks. It reads the text, since a compiler
// drops the comments that belong to no declaration.
func (m *Model) lostComments(source string) (lines []int) {
	kept := strings.Join(append(m.comments(), exactRemark), "\n")
	for _, at := range protofile.Comments(source) {
		lost := func(line string) bool { return !strings.Contains(kept, marks.Strip(strings.Trim(line, "/* \t\r"))) }
		if slices.ContainsFunc(strings.Split(source[at[0]:at[1]], "\n"), lost) {
			lines = append(lines, 1+strings.Count(source[:at[0]], "\n"))
		}
	}
	return lines
}

func (m *Model) comments() []string {
	all := []string{m.header}
	for _, at := range m.declared() {
		all = append(all, at.declaration().Doc)
		if at.Kind == Record {
			for _, f := range at.Struct.Fields {
				all = append(all, f.Doc, f.Remark)
			}
			continue
		}
		for _, v := range at.Enum.Values {
			all = append(all, v.Doc, v.Remark)
		}
	}
	return all
}
