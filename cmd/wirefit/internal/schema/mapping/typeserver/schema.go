package typeserver

import (
	"reflect"

	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

func (s *server) schema(r *Request, response *Response) (err error) {
	root := s.nodes[r.Type]
	if root.Kind == reflect.Pointer && s.nodes[root.Elem].Class == Generated {
		root = s.nodes[root.Elem]
	}
	if root.Class != Generated {
		details := protoprint.Details{WrapperDoc: r.WrapperDoc, Constants: map[reflect.Type][]protoprint.EnumValue{}}
		for index, constants := range r.Constants {
			details.Constants[s.nodes[index].reflect] = constants
		}
		if response.Text, err = protoprint.Schema(reflect.New(root.reflect).Interface(), r.Package, details); err != nil {
			return err
		}
	} else if d := descriptorOf(root.reflect); d != nil {
		response.Message = string(d.FullName())
	}
	files := fileSet{paths: map[string]bool{}, types: map[reflect.Type]bool{}}
	for _, n := range s.nodes {
		if n.Class == Generated {
			files.addType(n.reflect)
		}
	}
	response.Files, err = protobuf.Marshal(&descriptorpb.FileDescriptorSet{File: files.all})
	return err
}

// descriptorOf returns nil unless t is a generated message that has one.
func descriptorOf(t reflect.Type) protoreflect.MessageDescriptor {
	if t.Kind() != reflect.Struct || mappings[Proto].Form(t).Strategy != adapt.ByOwnMethods {
		return nil
	}
	switch m := reflect.New(t).Interface().(type) {
	case protobuf.Message:
		return m.ProtoReflect().Descriptor()
	case protoadapt.MessageV1:
		return protoadapt.MessageV2Of(m).ProtoReflect().Descriptor()
	}
	return nil
}

// A fileSet collects the files that declare generated messages.
type fileSet struct {
	all   []*descriptorpb.FileDescriptorProto
	paths map[string]bool
	types map[reflect.Type]bool
}

// addType follows the Go fields, since gogo/protobuf keeps the imports of a file in a registry
// that protobuf-go does not see.
func (set *fileSet) addType(t reflect.Type) {
	if set.types[t] {
		return
	}
	set.types[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		set.addType(t.Elem())
	case reflect.Struct:
		if d := descriptorOf(t); d != nil {
			set.addFile(d.ParentFile())
			for sf := range t.Fields() {
				if sf.IsExported() {
					set.addType(sf.Type)
				}
			}
		}
	}
}

func (set *fileSet) addFile(file protoreflect.FileDescriptor) {
	if file == nil || file.IsPlaceholder() || set.paths[file.Path()] {
		return
	}
	set.paths[file.Path()] = true
	for i := range file.Imports().Len() {
		set.addFile(file.Imports().Get(i).FileDescriptor)
	}
	set.all = append(set.all, protodesc.ToFileDescriptorProto(file))
}
