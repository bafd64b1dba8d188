package schema

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

const exactRemark = "comments that start like this one keep the shape of the JSON."

// Proto returns a proto3 file in which the root message comes first.
func (m *Model) Proto() (string, error) {
	if err := naming.CheckPackage(m.Package, false); err != nil && m.Package != "" {
		return "", err
	}
	m.nameAll()
	p := protoFile{protoprint.NewFile(m.Package, m.names()...), m}
	p.Header, p.SyntaxComment = m.header, marks.Exact.String()+"; "+exactRemark
	p.Options, p.Names = m.options, m.scope()
	if m.Root.Kind != Record {
		p.Add(m.rootName(), p.wrapper(m.Root))
	}
	for _, at := range m.declared() {
		switch d := at.declaration(); {
		case d.imported != nil:
		case at.Kind == Record:
			p.Add(d.Name, protoprint.Declaration{Doc: at.doc(d.Name), Fields: p.fields(at.Struct.Fields...), Reserved: d.reserved})
		case at.Kind == Enumerated:
			p.Add(d.Name, protoprint.Declaration{Doc: d.Doc, Values: at.Enum.Values, Reserved: d.reserved})
		}
	}
	return p.String(), nil
}

// Imports returns the other files that declare some of m's types.
func (m *Model) Imports() (files []protoreflect.FileDescriptor) {
	for _, at := range m.declared() {
		if d := at.declaration().imported; d != nil {
			files = append(files, d.ParentFile())
		}
	}
	return files
}

// A protoFile declares the types of a model in a .proto file.
type protoFile struct {
	*protoprint.File
	model *Model
}

func (p protoFile) fields(fields ...*Field) (printed []protoprint.Field) {
	for _, f := range fields {
		held := f.Type.held()
		comments := slices.DeleteFunc([]string{f.marks().String(), f.Remark}, func(s string) bool { return s == "" })
		next := protoprint.Field{
			Name: f.Name, Number: f.Number, Type: p.valueType(held), Oneof: f.Oneof,
			Repeated: f.Type.Kind == List, Optional: f.Type.Kind == Pointer && !held.IsMessage() && held.Kind < Pointer,
			Unpacked: f.Unpacked, JSONName: &f.Key, Doc: f.Doc, Remark: strings.Join(comments, "; "),
		}
		if f.Type.Kind == Map {
			next.KeyType = f.Type.Key.protoKind().String()
		}
		printed = append(printed, next)
	}
	return printed
}

// held returns the type of each value that a field of type t has.
func (t *Type) held() *Type {
	if t.isCollection() {
		return t.element()
	}
	return t.Pointee()
}

func (p protoFile) valueType(t *Type) string {
	switch d := t.declaration(); {
	case kinds[t.Kind].wellKnown:
		return p.Shorten(p.ImportWellKnown(kinds[t.Kind].message))
	case d != nil && d.imported != nil:
		return p.Shorten(p.Import(d.imported.ParentFile().Path(), string(d.imported.FullName())))
	case d != nil:
		return p.Refer(d.Name)
	case t.IsMessage() || t.Kind >= Pointer:
		return p.Refer(p.declareWrapper(t))
	}
	return t.protoKind().String()
}

// hasPresence reports whether Protobuf tells a field of type t that is unset from one
// that is zero.
func (t *Type) hasPresence() bool { return t.Kind == Pointer || t.IsMessage() }

func (f *Field) marks() marks.Set {
	set := f.Type.held().marks()
	switch presence := f.Type.hasPresence(); {
	case f.Unset == Null:
		set |= marks.Null
	case f.Unset == Missing && !presence:
		set |= marks.Omit
	case f.Unset == Zero && presence:
		set |= marks.Zero
	}
	return set
}

func (t *Type) marks() (set marks.Set) {
	for mark, applies := range map[marks.Set]bool{
		marks.JSON: t.Kind == Raw, marks.Quoted: t.Quoted, marks.Nanos: t.Nanos, marks.Number: t.Numeric,
		marks.Custom: t.Custom, marks.Hex: t.Hex,
	} {
		if applies {
			set |= mark
		}
	}
	return set
}
