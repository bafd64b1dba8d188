//go:build ignore

// This program runs protoc-gen-go on the .proto files of the current folder.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/wirefit/wirefit/internal/tool/protogen"
)

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	names, err := filepath.Glob("*.proto")
	if err != nil {
		return err
	}
	files, err := protogen.Compile(os.DirFS("."), names...)
	if err != nil {
		return err
	}
	parameters := []string{"paths=source_relative"}
	for _, name := range names {
		parameters = append(parameters, "M"+name+"=github.com/wirefit/wirefit/proto/internal/testpb")
	}
	output, err := files.Go(parameters...)
	if err != nil {
		return err
	}
	return output.Write(".")
}
