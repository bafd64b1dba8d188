package protomodel

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protomap"
)

// A describer turns the descriptors of one side into a schema.
type describer struct {
	schema    *model.Schema
	registry  *protoregistry.Files
	types     *dynamicpb.Types
	protoJSON bool
	locate    func(name string) string
	own       map[string]bool // the user's files, without their imports
	err       error           // the first

	messages   map[protoreflect.FullName]*model.Message
	enums      map[protoreflect.FullName]*model.Enum
	extensions map[protoreflect.FullName][]protoreflect.FieldDescriptor // by what they extend

	mapper *protomap.Mapper // for the message that was last run
	losses loss.Counter
}

func describe(name string, files protofile.Files, locate func(string) string, protoJSON bool) (*model.Schema, error) {
	registry, err := files.Registry()
	if err != nil {
		return nil, err
	}
	d := &describer{
		schema:   &model.Schema{Name: name},
		registry: registry, types: dynamicpb.NewTypes(registry), protoJSON: protoJSON, locate: locate,
		own:      map[string]bool{},
		messages: map[protoreflect.FullName]*model.Message{}, enums: map[protoreflect.FullName]*model.Enum{},
		extensions: map[protoreflect.FullName][]protoreflect.FieldDescriptor{},
	}
	for _, file := range files {
		d.own[file.Path()] = true
	}
	linked := files.WithImports()
	for _, file := range linked {
		walk(file, d.addExtensions)
	}
	for _, file := range linked {
		d.marks(file)
		walk(file, d.addDeclarations)
	}
	for _, file := range files {
		d.addRPCs(file.Services())
	}
	return d.schema, d.err
}

// A scope is a file or a message.
type scope interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
	Extensions() protoreflect.ExtensionDescriptors
}

func walk(s scope, visit func(scope)) {
	visit(s)
	for _, m := range listOf(s.Messages()) {
		walk(m, visit)
	}
}

func listOf[T any](list interface {
	Len() int
	Get(int) T
},
) []T {
	items := make([]T, list.Len())
	for i := range items {
		items[i] = list.Get(i)
	}
	return items
}

func (d *describer) addExtensions(s scope) {
	for _, x := range listOf(s.Extensions()) {
		if extension, err := d.types.FindExtensionByName(x.FullName()); err == nil {
			extended := x.ContainingMessage().FullName()
			d.extensions[extended] = append(d.extensions[extended], extension.TypeDescriptor())
		}
	}
}

func (d *describer) addDeclarations(s scope) {
	for _, m := range listOf(s.Messages()) {
		if !m.IsMapEntry() {
			d.schema.Messages = append(d.schema.Messages, d.message(m))
		}
	}
	for _, e := range listOf(s.Enums()) {
		d.schema.Enums = append(d.schema.Enums, d.enum(e))
	}
}

func (d *describer) source(of protoreflect.Descriptor) string {
	file := of.ParentFile()
	if at := file.SourceLocations().ByDescriptor(of); at.Path != nil {
		return d.locate(file.Path()) + ":" + strconv.Itoa(at.StartLine+1)
	}
	return d.locate(file.Path())
}

func (d *describer) marks(of protoreflect.Descriptor) marks.Set {
	if d.protoJSON {
		return 0
	}
	set, err := marks.Of(of)
	if err != nil && d.err == nil {
		d.err = fmt.Errorf("in %s: %w", d.schema.Name, err)
	}
	return set
}

func (d *describer) message(desc protoreflect.MessageDescriptor) *model.Message {
	if m := d.messages[desc.FullName()]; m != nil {
		return m
	}
	path := desc.ParentFile().Path()
	m := &model.Message{Name: string(desc.FullName()), Source: d.source(desc), Imported: !d.own[path], Builtin: protofile.WellKnown(path)}
	if m.Name == "google.protobuf.Empty" { // a plain object, which a message of one's own often replaces
		m.Builtin = false
	}
	c := &codec{describer: d, desc: desc, message: m, fields: map[*model.Field]protoreflect.FieldDescriptor{}}
	d.messages[desc.FullName()], m.Codec = m, c
	if d.marks(desc).Has(marks.Unwrap) {
		m.Form = model.Unwrapped
	}
	m.Reserved = reserved(desc.ParentFile(), desc.ReservedNames())
	for _, span := range listOf(desc.ReservedRanges()) {
		m.Reserved.Ranges = append(m.Reserved.Ranges, [2]int64{int64(span[0]), int64(span[1]) - 1})
	}
	for _, fd := range append(listOf(desc.Fields()), d.extensions[desc.FullName()]...) {
		f := d.field(fd)
		m.Fields, c.fields[f] = append(m.Fields, f), fd
		m.Extended = m.Extended || fd.IsExtension() && d.own[fd.ParentFile().Path()]
	}
	return m
}

func reserved(file protoreflect.FileDescriptor, names protoreflect.Names) (r model.Reserved) {
	for _, name := range listOf(names) {
		r.Names = append(r.Names, string(name))
	}
	r.Advice = func(number int64, name string) string {
		text := fmt.Sprintf("reserved %d;", number)
		switch {
		case name == "" || strings.HasPrefix(name, "["):
			return text
		case file.Syntax() == protoreflect.Editions:
			return text + " reserved " + name + ";"
		}
		return text + ` reserved "` + name + `";`
	}
	return r
}

func (d *describer) field(fd protoreflect.FieldDescriptor) *model.Field {
	set := d.marks(fd)
	f := &model.Field{
		Name: string(fd.Name()), Source: d.source(fd), Number: int64(fd.Number()), Type: d.single(fd, set),
		Keys:     model.PerFormat{strconv.Itoa(int(fd.Number())), fd.JSONName(), fd.JSONName()},
		Required: fd.Cardinality() == protoreflect.Required, Marks: set.String(),
	}
	if fd.Kind() == protoreflect.StringKind {
		f.UTF8 = utf8Rule(fd, f.Type)
	}
	if fd.IsExtension() {
		f.Name = fd.TextName()
	}
	if oneof := fd.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		f.Oneof = string(oneof.Name())
	}
	switch {
	case fd.IsMap():
		key, value := d.single(fd.MapKey(), 0), d.single(fd.MapValue(), set)
		f.Type = &model.Type{Kind: model.Map, Name: "map<" + key.Name + ", " + value.Name + ">", Shape: "map", Key: key, Elem: value}
		if key.Kind == model.String || value.Kind == model.String {
			f.UTF8 = utf8Rule(fd, f.Type)
		}
		return f
	case fd.IsList():
		if f.Encoding = "expanded"; fd.IsPacked() {
			f.Encoding = "packed"
		}
		if f.Type.Kind > model.Float {
			f.Encoding = ""
		}
		f.Type = &model.Type{Kind: model.List, Name: "repeated " + f.Type.Name, Shape: "repeated", Elem: f.Type}
		return f
	case fd.HasPresence():
		name := f.Type.Name
		if fd.HasOptionalKeyword() && fd.Syntax() == protoreflect.Proto3 {
			name = "optional " + name
		}
		f.Type = &model.Type{Kind: model.Optional, Name: name, Shape: "optional", Elem: f.Type}
	}
	if fd.Message() == nil {
		f.Default = fromScalar(fd.Default())
	}
	return f
}

func utf8Rule(fd protoreflect.FieldDescriptor, t *model.Type) string {
	file, _ := fd.ParentFile().Options().(*descriptorpb.FileOptions)
	field, _ := fd.Options().(*descriptorpb.FieldOptions)
	feature := cmp.Or(field.GetFeatures().GetUtf8Validation(), file.GetFeatures().GetUtf8Validation())
	switch {
	case !slices.ContainsFunc(t.Parts(), func(part *model.Type) bool { return part.AnyBytes }):
		return model.Checked
	case fd.Syntax() == protoreflect.Editions && feature != descriptorpb.FeatureSet_NONE: // protobuf-go checks no extension
		return model.Checked
	case file.GetJavaStringCheckUtf8():
		return model.CheckedInJava
	}
	return model.Unchecked
}

// checksUTF8 reports whether protobuf-go refuses other bytes in a string. Its descriptors
// tell only by a method outside their interface.
func checksUTF8(fd protoreflect.FieldDescriptor) bool {
	if checker, ok := fd.(interface{ EnforceUTF8() bool }); ok && fd.Syntax() == protoreflect.Editions {
		return checker.EnforceUTF8()
	}
	return fd.Syntax() == protoreflect.Proto3
}

// single returns the type of one value of a field.
func (d *describer) single(fd protoreflect.FieldDescriptor, set marks.Set) *model.Type {
	name := fd.Kind().String()
	t := &model.Type{Name: name, Shape: name, Bits: 32, Raw: set.Has(marks.JSON)}
	if strings.HasSuffix(name, "64") || fd.Kind() == protoreflect.DoubleKind {
		t.Bits = 64
	}
	switch fd.Kind() {
	case protoreflect.BoolKind:
		t.Kind = model.Bool
	case protoreflect.Uint32Kind, protoreflect.Uint64Kind, protoreflect.Fixed32Kind, protoreflect.Fixed64Kind:
		t.Kind = model.Uint
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		t.Kind = model.Float
	case protoreflect.StringKind:
		t.Kind, t.AnyBytes = model.String, !checksUTF8(fd)
	case protoreflect.BytesKind:
		t.Kind = model.Bytes
	case protoreflect.EnumKind:
		t.Kind, t.Name, t.Enum = model.Int, string(fd.Enum().Name()), d.enum(fd.Enum())
	case protoreflect.MessageKind, protoreflect.GroupKind:
		t.Kind, t.Name = model.Struct, string(fd.Message().Name())
		if !fd.IsMap() {
			t.Message = d.message(fd.Message())
		}
		if t.Message != nil && t.Message.Builtin {
			t.Name = t.Message.Name
			t.Shape += " " + t.Name
		}
	default:
		t.Kind = model.Int
	}
	return t
}

func (d *describer) enum(desc protoreflect.EnumDescriptor) *model.Enum {
	if e := d.enums[desc.FullName()]; e != nil {
		return e
	}
	e := &model.Enum{
		Name: string(desc.FullName()), Source: d.source(desc), Imported: !d.own[desc.ParentFile().Path()], Closed: desc.IsClosed(),
		Reserved: reserved(desc.ParentFile(), desc.ReservedNames()),
		Wrapper:  func() (*model.Message, error) { return d.enumWrapper(desc) },
	}
	for _, span := range listOf(desc.ReservedRanges()) {
		e.Reserved.Ranges = append(e.Reserved.Ranges, [2]int64{int64(span[0]), int64(span[1])})
	}
	for _, value := range listOf(desc.Values()) {
		e.Values = append(e.Values, &model.Constant{Name: string(value.Name()), Source: d.source(value), Value: int64(value.Number())})
	}
	d.enums[desc.FullName()] = e
	return e
}

// enumWrapper declares a message for an enum, in proto2, which takes open and closed ones.
func (d *describer) enumWrapper(enum protoreflect.EnumDescriptor) (*model.Message, error) {
	file, err := protodesc.NewFile(&descriptorpb.FileDescriptorProto{
		Name: new("<wrapper>"), Package: new("wirefit.wrapper." + string(enum.FullName())), Dependency: []string{enum.ParentFile().Path()},
		MessageType: []*descriptorpb.DescriptorProto{{Name: new("Wrapper"), Field: []*descriptorpb.FieldDescriptorProto{{
			Name: new("value"), Number: new(int32(1)), TypeName: new("." + string(enum.FullName())),
			Label: descriptorpb.FieldDescriptorProto_LABEL_OPTIONAL.Enum(), Type: descriptorpb.FieldDescriptorProto_TYPE_ENUM.Enum(),
		}}}},
	}, d.registry)
	if err != nil {
		return nil, err
	}
	return d.message(file.Messages().Get(0)), nil
}
