//go:build ignore

// This program runs protoc-gen-go on the .proto files of the current folder.
package main

import (
	"log"

	"github.com/wirefit/wirefit/internal/prototest/protoc"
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
	_, err := texts.WriteGo(".", parameters...)
	return err
}
