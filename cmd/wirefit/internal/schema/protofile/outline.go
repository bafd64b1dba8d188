package protofile

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// outline returns a text that declares the types of a compiled file, and nothing in them. The
// compiler reads only text, and needs no more of an import than these names.
func outline(file protoreflect.FileDescriptor) string {
	var text strings.Builder
	text.WriteString(`edition = "2023";`)
	if file.Package() != "" {
		fmt.Fprintf(&text, "package %s;", file.Package())
	}
	for i := range file.Imports().Len() {
		if imported := file.Imports().Get(i); imported.IsPublic {
			fmt.Fprintf(&text, "import public %q;", imported.Path())
		}
	}
	outlineTypes(&text, file.Messages(), file.Enums())
	return text.String()
}

func outlineTypes(text *strings.Builder, messages protoreflect.MessageDescriptors, enums protoreflect.EnumDescriptors) {
	for i := range messages.Len() {
		m := messages.Get(i)
		fmt.Fprintf(text, "message %s {\n", m.Name())
		outlineTypes(text, m.Messages(), m.Enums())
		text.WriteString("}\n")
	}
	for i := range enums.Len() {
		e, options := enums.Get(i), ""
		if e.IsClosed() {
			options = "option features.enum_type = CLOSED;"
		}
		first := e.Values().Get(0)
		fmt.Fprintf(text, "enum %s { %s %s = %d; }\n", e.Name(), options, first.Name(), first.Number())
	}
}
