package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// FromMessage returns the model of a message, with its marks applied.
func FromMessage(root protoreflect.MessageDescriptor) (*Model, error) {
	return newReader(root).finish()
}

// FromFile is [FromMessage] for the first message of a file, and for all else that the
// file declares. It requires a message.
func FromFile(file protoreflect.FileDescriptor) (*Model, error) {
	root := file.Messages().Get(0)
	r := newReader(root)
	eachDeclaration(file, func(d protoreflect.Descriptor) {
		var t *Type
		switch d := d.(type) {
		case protoreflect.MessageDescriptor:
			t = r.message(d, nameOf(d))
		case protoreflect.EnumDescriptor:
			t = r.enum(d)
		}
		if t.declaration() != nil && d.FullName() != root.FullName() {
			r.Others = append(r.Others, t)
		}
	})
	return r.finish()
}

// A scope is a file or a message.
type scope interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
}

func eachDeclaration(in scope, visit func(protoreflect.Descriptor)) {
	for i := range in.Messages().Len() {
		if m := in.Messages().Get(i); !m.IsMapEntry() {
			visit(m)
			eachDeclaration(m, visit)
		}
	}
	for i := range in.Enums().Len() {
		visit(in.Enums().Get(i))
	}
}

// A reader turns descriptors into types.
type reader struct {
	*Model
	file      protoreflect.FileDescriptor
	structs   map[protoreflect.FullName]*Struct
	enums     map[protoreflect.FullName]*Enum
	open      map[protoreflect.FullName]*Type // the wrappers being read since the last struct
	unwrapped map[*Type]string                // the name of the wrapper that each was read from
	err       error
}

func newReader(root protoreflect.MessageDescriptor) *reader {
	file := root.ParentFile()
	r := &reader{
		Model: &Model{Package: string(file.Package()), header: header(file), options: fileOptions(file), wrappers: map[string]string{}},
		file:  file, structs: map[protoreflect.FullName]*Struct{}, enums: map[protoreflect.FullName]*Enum{},
		open: map[protoreflect.FullName]*Type{}, unwrapped: map[*Type]string{},
	}
	r.Name = naming.Exported(naming.Words(nameOf(root)), "Message")
	r.marksOf(file)
	r.Root = r.message(root, jsonwalk.Root)
	return r
}

func (r *reader) finish() (*Model, error) {
	for t, name := range r.unwrapped {
		// Of two wrappers for one type, either will do, but always the same.
		if id := t.signature(); t != r.Root && (r.wrappers[id] == "" || name < r.wrappers[id]) {
			r.wrappers[id] = name
		}
	}
	for _, s := range r.structs {
		for _, f := range s.Fields {
			if f.Type.Kind == Record && holdsByValue(f.Type.Struct, s, map[*Struct]bool{}) {
				r.err = fmt.Errorf("%s: %s.%s: a message marked %s cannot hold itself", r.file.Path(), s.Name, f.Name, marks.Zero)
			}
		}
	}
	return r.Model, r.err
}

func holdsByValue(s, wanted *Struct, seen map[*Struct]bool) bool {
	if seen[s] {
		return false
	}
	seen[s] = true
	return s == wanted || slices.ContainsFunc(s.Fields, func(f *Field) bool {
		return f.Type.Kind == Record && holdsByValue(f.Type.Struct, wanted, seen)
	})
}

func (r *reader) marksOf(d protoreflect.Descriptor) marks.Set {
	set, err := marks.Of(d)
	r.err = cmp.Or(r.err, err)
	return set
}

func nameOf(d protoreflect.Descriptor) string {
	return strings.TrimPrefix(string(d.FullName()), string(d.ParentFile().Package())+".")
}

func (r *reader) declare(d protoreflect.Descriptor) Declaration {
	declared := Declaration{Name: nameOf(d)}
	if declared.Doc, _ = comments(d); d.ParentFile().Path() != r.file.Path() {
		declared.imported = d
	}
	return declared
}

func (r *reader) message(m protoreflect.MessageDescriptor, path string) *Type {
	for kind, k := range kinds {
		if k.wellKnown && string(m.FullName()) == "google.protobuf."+k.message {
			return &Type{Kind: Kind(kind)}
		}
	}
	if r.marksOf(m).Has(marks.Unwrap) {
		if t := r.unwrap(m, path); t != nil {
			return t
		}
	}
	s := r.structs[m.FullName()]
	if s == nil {
		s = &Struct{Declaration: r.declare(m), customJSON: hasOwnJSON(m) || r.marksOf(m).Has(marks.Unwrap)}
		r.structs[m.FullName()] = s
		outer := r.open
		r.open = map[protoreflect.FullName]*Type{}
		r.fill(s, m, path)
		r.open = outer
	}
	return &Type{Kind: Record, Struct: s}
}

// hasOwnJSON reports whether m is a well-known type that is not a plain object in JSON.
func hasOwnJSON(m protoreflect.MessageDescriptor) bool {
	file, _ := strings.CutPrefix(m.ParentFile().Path(), "google/protobuf/")
	return m.ParentFile().Package() == "google.protobuf" && slices.Contains([]string{"any.proto", "field_mask.proto", "struct.proto", "wrappers.proto"}, file)
}

func (r *reader) fill(s *Struct, m protoreflect.MessageDescriptor, path string) {
	s.reserved.Names = namesIn(m.ReservedNames())
	for _, ranges := range []protoreflect.FieldRanges{m.ReservedRanges(), m.ExtensionRanges()} {
		for i := range ranges.Len() {
			s.reserved.Numbers = append(s.reserved.Numbers, [2]int{int(ranges.Get(i)[0]), int(ranges.Get(i)[1]) - 1})
		}
	}
	if s.keepsUnknown = m.ExtensionRanges().Len() > 0; s.keepsUnknown {
		r.lose(path, "extensions get no fields; Go keeps them only as unknown bytes")
	}
	for i := range m.Fields().Len() {
		declared := m.Fields().Get(i)
		at := path + jsonwalk.KeyStep(declared.JSONName())
		if declared.Kind() != protoreflect.GroupKind {
			s.Fields = append(s.Fields, r.field(declared, at))
			continue
		}
		r.lose(at, "a group gets no field; Go keeps it only as unknown bytes")
		s.keepsUnknown = true
		reserve(&s.reserved, int(declared.Number()), string(declared.Name()))
	}
}

func (r *reader) field(d protoreflect.FieldDescriptor, path string) *Field {
	set := r.marksOf(d)
	f := &Field{Key: d.JSONName(), Name: string(d.Name()), Number: int(d.Number()), Type: r.fieldType(d, path)}
	f.Doc, f.Remark = comments(d)
	if oneof := d.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		f.Oneof = string(oneof.Name())
	}
	f.Unpacked = f.Type.IsPackable() && !d.IsPacked()
	switch {
	case set.Has(marks.Null):
		f.Unset = Null
	case set.Has(marks.Omit), d.HasPresence() && !set.Has(marks.Zero):
		f.Unset = Missing
	}
	// Some types need no pointer to show that they are unset.
	if held := f.Type.Elem; f.Type.Kind == Pointer && f.Oneof == "" && (held.Kind == Open || held.IsMessage() && f.Unset == Zero) {
		f.Type = held
	}
	if f.Type.Kind == Open && f.Unset == Zero {
		f.Unset = Null
	}
	if d.HasDefault() {
		r.lose(path, "the default is not kept; the field is nil when unset")
	}
	if d.Cardinality() == protoreflect.Required {
		r.lose(path, "nothing checks that the required field is set")
	}
	return f
}

func (r *reader) fieldType(d protoreflect.FieldDescriptor, path string) *Type {
	set := r.marksOf(d)
	switch {
	case d.IsMap():
		return &Type{Kind: Map, Key: r.value(d.MapKey(), 0, path), Elem: r.value(d.MapValue(), set, path+jsonwalk.AnyKey)}
	case d.IsList():
		return &Type{Kind: List, Elem: r.value(d, set, path+jsonwalk.Element)}
	case d.HasPresence():
		return PointerTo(r.value(d, set, path))
	}
	return r.value(d, set, path)
}

func (r *reader) value(d protoreflect.FieldDescriptor, set marks.Set, path string) *Type {
	var t Type
	t.Basic, t.Encoding = prototag.GoKind(d.Kind())
	switch {
	case d.Message() != nil:
		held := r.message(d.Message(), path)
		held.Nanos = held.Nanos || set.Has(marks.Nanos)
		return held
	case d.Enum() != nil:
		held := r.enum(d.Enum())
		held.Numeric = set.Has(marks.Number)
		held.Quoted = held.Numeric && set.Has(marks.Quoted)
		return held
	case set.Has(marks.JSON):
		t.Kind = Raw
	case d.Kind() == protoreflect.BytesKind:
		if t.Kind, t.Custom = Bytes, set.Has(marks.Custom); t.Custom {
			r.lose(path, "JSON has the bytes as base64, not in the form of the Go type that the schema was made from")
		} else if t.Hex = set.Has(marks.Hex); t.Hex {
			r.lose(path, "JSON has the bytes as base64, not as hex")
		}
	default:
		t.Kind, t.Quoted = Scalar, set.Has(marks.Quoted)
	}
	return &t
}

func (r *reader) enum(d protoreflect.EnumDescriptor) *Type {
	e := r.enums[d.FullName()]
	if e == nil {
		e = &Enum{Declaration: r.declare(d)}
		r.enums[d.FullName()] = e
		for i := range d.Values().Len() {
			declared := d.Values().Get(i)
			v := protoprint.EnumValue{Name: string(declared.Name()), Number: int(declared.Number())}
			v.Doc, v.Remark = comments(declared)
			e.Values = append(e.Values, v)
		}
		e.reserved.Names = namesIn(d.ReservedNames())
		for i := range d.ReservedRanges().Len() {
			span := d.ReservedRanges().Get(i)
			e.reserved.Numbers = append(e.reserved.Numbers, [2]int{int(span[0]), int(span[1])})
		}
	}
	return &Type{Kind: Enumerated, Enum: e}
}

func namesIn(list protoreflect.Names) (names []string) {
	for i := range list.Len() {
		names = append(names, string(list.Get(i)))
	}
	return names
}

// comments returns the comments before and after a declaration, without marks.
func comments(d protoreflect.Descriptor) (before, after string) {
	at := d.ParentFile().SourceLocations().ByDescriptor(d)
	return marks.Strip(at.LeadingComments), marks.Strip(at.TrailingComments)
}

// Numbers of FileDescriptorProto's fields, which identify source locations.
const (
	fileOptionsNumber = 8
	fileSyntaxNumber  = 12
)

// header returns the comments that open a file, such as its licence.
func header(file protoreflect.FileDescriptor) string {
	at := file.SourceLocations().ByPath(protoreflect.SourcePath{fileSyntaxNumber})
	text := strings.Join(append(slices.Clone(at.LeadingDetachedComments), at.LeadingComments), "\n")
	return strings.TrimSpace(strings.ReplaceAll(marks.Strip(text), exactRemark, ""))
}

func isPlain(option protoreflect.FieldDescriptor) bool {
	return !option.IsExtension() && option.Message() == nil
}

// fileOptions returns the standard options that tell generators what to call things.
func fileOptions(file protoreflect.FileDescriptor) (lines []string) {
	file.Options().ProtoReflect().Range(func(option protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		text := v.String()
		switch {
		case !isPlain(option):
			return true
		case option.Enum() != nil:
			text = string(option.Enum().Values().ByNumber(v.Enum()).Name())
		case option.Kind() == protoreflect.StringKind:
			text = protoprint.Quote(text)
		}
		lines = append(lines, fmt.Sprintf("option %s = %s;", option.Name(), text))
		return true
	})
	slices.Sort(lines)
	return lines
}
