// Package describe is the body of a program that asks wirefit/proto for the schema of a
// measured type.
package describe

import (
	"fmt"
	"os"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
	"github.com/wirefit/wirefit/proto"
)

// Main takes three arguments: the name of a type, a Protobuf package, and the file to write.
// Standard output would not do, since a user's package may print as it starts.
func Main(_ codec.Codec, types runner.Types) {
	schema, err := proto.Schema(types[os.Args[1]].New(), os.Args[2])
	if err == nil {
		err = os.WriteFile(os.Args[3], []byte(schema), 0o600)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
