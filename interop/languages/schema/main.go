//go:build interop

// Schema prints the .proto file of [languages.Sample].
package main

import (
	"fmt"
	"log"

	"github.com/wirefit/wirefit/cmd/wirefit/interop/languages"
	"github.com/wirefit/wirefit/proto"
)

func main() {
	text, err := proto.Schema(languages.Sample{}, "interop")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
}
