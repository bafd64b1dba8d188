//go:build ignore

// This program runs protoc-gen-go on the .proto files of the current folder.
package main

import (
	"errors"
	"log"
	"os"

	"github.com/wirefit/wirefit/internal/prototest/protoc"
)

// The option that renames an enum value in JSON has no Go package before protobuf-go v1.37.
// So it is declared for the compiler alone, and stays in the descriptors as bytes.
const (
	optionsName = "google/protobuf/json_enumvalue_options.proto"
	options     = `syntax = "proto2";
		package pb.enumvalue;
		import "google/protobuf/descriptor.proto";
		message JsonEnumValueOptions { optional string string = 1; }
		extend google.protobuf.EnumValueOptions { optional JsonEnumValueOptions json = 998; }`
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	texts := protoc.Texts{}
	if err := texts.Read(".", "*.proto"); err != nil {
		return err
	}
	parameters := []string{"paths=source_relative"}
	for name := range texts {
		parameters = append(parameters, "M"+name+"=github.com/wirefit/wirefit/internal/prototest/testpb")
	}
	texts[optionsName] = options
	_, err := texts.WriteGo(".", append(parameters, "M"+optionsName+"=google.golang.org/protobuf/types/descriptorpb")...)
	return errors.Join(err, os.RemoveAll("google"))
}
