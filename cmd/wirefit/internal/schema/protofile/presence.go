package protofile

import (
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"
)

// WithPresence returns the files as if every singular scalar of proto3, in them and in their
// imports, were declared optional. That is the presence which editions have by default.
// The well-known files stay as they are.
func (files Files) WithPresence() (Files, error) {
	set := files.Set()
	for _, file := range set.GetFile() {
		if file.GetSyntax() == "proto3" && !WellKnown(file.GetName()) {
			addPresence(file.GetMessageType())
		}
	}
	registry, err := protodesc.NewFiles(set)
	if err != nil {
		return nil, err
	}
	changed := make(Files, len(files))
	for i, file := range files {
		if changed[i], err = registry.FindFileByPath(file.Path()); err != nil {
			return nil, err
		}
	}
	return changed, nil
}

func addPresence(messages []*descriptorpb.DescriptorProto) {
	for _, m := range messages {
		if m.GetOptions().GetMapEntry() {
			continue
		}
		addPresence(m.GetNestedType())
		for _, f := range m.GetField() {
			if f.OneofIndex != nil || f.GetLabel() == descriptorpb.FieldDescriptorProto_LABEL_REPEATED ||
				f.GetType() == descriptorpb.FieldDescriptorProto_TYPE_MESSAGE {
				continue
			}
			// proto3 records "optional" as a oneof with one member.
			f.Proto3Optional, f.OneofIndex = new(true), new(int32(len(m.OneofDecl)))
			m.OneofDecl = append(m.OneofDecl, &descriptorpb.OneofDescriptorProto{Name: new("_" + f.GetName())})
		}
	}
}
