package mapping

import (
	"context"
	"errors"
	"fmt"
	"go/constant"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping/typeserver"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

// A Description is what the library makes of a type.
type Description struct {
	Root  *Type // has the keys, the numbers and MessagePack's places of the fields
	Proto Proto
}

// Proto is what a type is in Protobuf.
type Proto struct {
	// Refusal is the library's error if it does not take the type. Nothing else is then set.
	Refusal string
	// Generated says that the type is a message of protoc-gen-go or gogo/protobuf.
	Generated bool
	// Text is that of proto.Schema, with the names of constants and with the mark on wrappers.
	// It is empty for a generated message.
	Text string
	// Message is nil only for a generated message without a descriptor.
	Message protoreflect.MessageDescriptor
}

// FileName is that of the file whose text is [Proto.Text].
const FileName = "wirefit_schema.proto"

// Describe asks the library about the type. The name of the Protobuf package may be empty.
func (p *Program) Describe(ctx context.Context, packageName string) (*Description, error) {
	all, err := p.Types(ctx)
	if err != nil {
		return nil, err
	}
	d := &Description{Root: all[0]}
	request := &typeserver.Request{Op: typeserver.Schema, Package: packageName, WrapperDoc: marks.Unwrap.String(), Constants: map[int][]protoprint.EnumValue{}}
	for _, t := range all {
		if values := t.EnumValues(); values != nil {
			request.Constants[t.index] = values
		}
	}
	response, err := p.ask(ctx, request)
	if refusal, ok := errors.AsType[Refusal](err); ok {
		d.Proto.Refusal = string(refusal)
		return d, nil
	} else if err != nil {
		return nil, err
	}
	d.Proto.Text, d.Proto.Generated = response.Text, response.Text == ""
	if d.Proto.Message, err = compile(&response); err != nil {
		return nil, fmt.Errorf("the schema of %s: %w", p.user.Name, err)
	}
	return d, nil
}

// EnumValues returns the constants of t by their Go names, if an enum can hold them all.
func (t *Type) EnumValues() (values []protoprint.EnumValue) {
	for _, c := range t.Constants {
		if c.Val().Kind() != constant.Int {
			return nil
		}
		number, exact := constant.Int64Val(c.Val())
		if !exact || number < math.MinInt32 || number > math.MaxInt32 {
			return nil
		}
		values = append(values, protoprint.EnumValue{Name: c.Name(), Number: int(number)})
	}
	return values
}

func compile(response *typeserver.Response) (protoreflect.MessageDescriptor, error) {
	registry, err := link(response.Files)
	switch {
	case err != nil:
		return nil, err
	case response.Text == "":
		found, _ := registry.FindDescriptorByName(protoreflect.FullName(response.Message)) // it may have no descriptor
		message, _ := found.(protoreflect.MessageDescriptor)
		return message, nil
	}
	compiled, err := protofile.CompileBeside(FileName, response.Text, slices.Collect(registry.RangeFiles))
	if err != nil {
		return nil, err
	}
	return compiled[0].Messages().Get(0), nil
}

// link resolves the files of generated messages. An import that the program could not see,
// such as gogo.proto with its options, becomes an empty file.
func link(data []byte) (*protoregistry.Files, error) {
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(data, &set); err != nil {
		return nil, err
	}
	for i := 0; i < len(set.File); i++ {
		for _, path := range set.File[i].GetDependency() {
			if slices.ContainsFunc(set.File, func(f *descriptorpb.FileDescriptorProto) bool { return f.GetName() == path }) {
				continue
			}
			missing := &descriptorpb.FileDescriptorProto{Name: &path}
			if known, err := protoregistry.GlobalFiles.FindFileByPath(path); err == nil {
				missing = protodesc.ToFileDescriptorProto(known)
			}
			set.File = append(set.File, missing)
		}
	}
	options := protodesc.FileOptions{AllowUnresolvable: true}
	registry, err := options.NewFiles(&set)
	if err != nil {
		return nil, err
	}
	for _, file := range set.GetFile() {
		replaceUnresolved(file.GetMessageType(), registry)
	}
	return options.NewFiles(&set)
}

// replaceUnresolved gives each field whose type is not known a scalar one with the same bytes.
func replaceUnresolved(messages []*descriptorpb.DescriptorProto, registry *protoregistry.Files) {
	for _, m := range messages {
		replaceUnresolved(m.GetNestedType(), registry)
		for _, f := range m.GetField() {
			name := protoreflect.FullName(strings.TrimPrefix(f.GetTypeName(), "."))
			if _, err := registry.FindDescriptorByName(name); name == "" || err == nil {
				continue
			}
			scalar := descriptorpb.FieldDescriptorProto_TYPE_BYTES
			if f.GetType() == descriptorpb.FieldDescriptorProto_TYPE_ENUM {
				scalar = descriptorpb.FieldDescriptorProto_TYPE_INT32
			}
			f.Type, f.TypeName, f.DefaultValue = &scalar, nil, nil
		}
	}
}
