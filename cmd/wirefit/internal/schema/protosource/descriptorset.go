package protosource

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// fieldOne is the tag of a set's files, and of a file's name. As text it is a newline.
const fieldOne = 0x0a

// looksCompiled reports whether data starts as a binary descriptor set does. Text may
// start with such newlines too, but has no other tags.
func looksCompiled(data []byte) bool {
	if len(data) == 0 || data[0] != fieldOne {
		return false
	}
	_, n := protowire.ConsumeVarint(data[1:])
	if n < 0 || !bytes.HasPrefix(data[1+n:], []byte{fieldOne}) {
		return false
	}
	_, size := protowire.ConsumeBytes(data[2+n:])
	next := 2 + n + size // the tag that follows the name
	return size > 0 && next < len(data) && bytes.IndexByte([]byte{0x12, 0x1a}, data[next]) >= 0 ||
		proto.Unmarshal(data, new(descriptorpb.FileDescriptorSet)) == nil
}

// readSet compiles a descriptor set, which is binary, or else JSON as buf also writes it.
func (l *loader) readSet(data []byte) error {
	set := new(descriptorpb.FileDescriptorSet)
	if data[0] == fieldOne {
		if err := proto.Unmarshal(data, set); err != nil {
			return l.notASet(err)
		}
		return l.linkSet(set, func(i int) bool { return isImport(set.GetFile()[i]) })
	}
	var image struct {
		File []struct{ BufExtension struct{ IsImport bool } }
	}
	if err := cmp.Or(protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, set), json.Unmarshal(data, &image)); err != nil {
		return l.notASet(err)
	}
	marked := func(i int) bool { return i < len(image.File) && image.File[i].BufExtension.IsImport }
	if err := l.linkSet(set, marked); err != nil {
		return err
	}
	// JSON has custom options by name, so they can be read only once the set has declared them.
	registry, err := l.Files.Registry()
	if err != nil {
		return err
	}
	errRead := protojson.UnmarshalOptions{DiscardUnknown: true, Resolver: dynamicpb.NewTypes(registry)}.Unmarshal(data, set)
	wire, err := proto.Marshal(set)
	if err := cmp.Or(errRead, err, proto.Unmarshal(wire, set)); err != nil {
		return l.notASet(err)
	}
	return l.linkSet(set, marked)
}

func (l *loader) notASet(cause error) error {
	return fmt.Errorf("%s is not a .proto file, nor a whole descriptor set: %s", l.name(), protocheck.Reason(cause))
}

// linkSet takes the files for the user's own, except the dependencies, which it asks for by place.
func (l *loader) linkSet(set *descriptorpb.FileDescriptorSet, isDependency func(int) bool) (err error) {
	if len(set.GetFile()) == 0 {
		return l.notASet(errors.New("it lists no file"))
	}
	var names []string
	byName := map[string]*descriptorpb.FileDescriptorProto{}
	for i, file := range set.GetFile() {
		name := file.GetName()
		if protofile.WellKnown(name) {
			continue
		}
		if earlier := byName[name]; earlier != nil && !proto.Equal(earlier, file) {
			return fmt.Errorf("%s holds two different files named %q", l.name(), name)
		} else if earlier == nil && !protofile.Standard(name) && !isDependency(i) {
			names = append(names, name)
			l.Uncommented = l.Uncommented || file.SourceCodeInfo == nil
		}
		byName[name] = file
	}
	if names == nil {
		return l.onlyWellKnown()
	}
	l.Files, err = protofile.Link(set.GetFile(), l.open, names...)
	return err
}

// isImport reports whether buf has marked a file as one of a dependency. It does so in a
// field that it adds to the descriptor.
func isImport(file *descriptorpb.FileDescriptorProto) bool {
	const bufExtension, isImportField = 8042, 1
	extension, _ := protowire.ConsumeBytes(valueOf(file.ProtoReflect().GetUnknown(), bufExtension))
	flag, _ := protowire.ConsumeVarint(valueOf(extension, isImportField))
	return flag != 0
}

// valueOf returns what follows the tag of a field in a message, or nothing.
func valueOf(message []byte, wanted protowire.Number) []byte {
	for {
		number, _, n := protowire.ConsumeField(message)
		if n < 0 {
			return nil
		}
		if number == wanted {
			_, _, tag := protowire.ConsumeTag(message)
			return message[tag:n]
		}
		message = message[n:]
	}
}
