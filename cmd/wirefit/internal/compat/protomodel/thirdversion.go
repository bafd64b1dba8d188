package protomodel

import (
	"fmt"
	"strings"
	"unicode"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

// A reused number or name does harm only with a third version of the schema, from before it
// was reserved or after it was freed. This file makes up such versions.

// CompileMessage returns a proto3 message that holds the declarations.
func CompileMessage(declarations string) (*model.Message, error) {
	files, err := protofile.CompileText(map[string]string{"third.proto": `syntax = "proto3"; message Third {` + declarations + "}"})
	if err != nil {
		return nil, err
	}
	schema, err := describe("", files, func(name string) string { return name }, false)
	if err != nil {
		return nil, err
	}
	return schema.Messages[0], nil
}

// FieldWithNumber declares a field that would read what the data holds under a number.
func FieldWithNumber(name string, number int64, data []byte) string {
	kind := "bytes"
	for len(data) > 0 {
		n, wire, size := protowire.ConsumeField(data)
		if size < 0 {
			break
		}
		if int64(n) == number {
			kind = readerOf(wire, data[protowire.SizeTag(n):size])
		}
		data = data[size:]
	}
	return fmt.Sprintf("%s %s = %d;", kind, name, number)
}

func readerOf(wire protowire.Type, value []byte) string {
	switch wire {
	case protowire.VarintType:
		return "int64"
	case protowire.Fixed32Type:
		return "fixed32"
	case protowire.Fixed64Type:
		return "fixed64"
	}
	if text, _ := protowire.ConsumeString(value); strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsPrint(r) }) {
		return "bytes"
	}
	return "string"
}

// FieldWithKey declares a field that has a key in JSON, and that can hold a scalar.
func FieldWithKey(name, key string, value any) string {
	kind := "string"
	switch value.(type) {
	case bool:
		kind = "bool"
	case int64, uint64:
		kind = "int64"
	case float32, float64:
		kind = "double"
	}
	return fmt.Sprintf("%s %s = 1 [json_name = %q];", kind, name, key)
}

// EnumFieldWithNumber declares a field in the place of f, whose enum has a new name for a number.
func EnumFieldWithNumber(f *model.Field, number int64) string {
	values := fmt.Sprintf("NONE = 0; LATER = %d;", number)
	if number == 0 {
		values = "LATER = 0;"
	}
	return fmt.Sprintf("enum E { %s } E later = %d;", values, f.Number)
}
