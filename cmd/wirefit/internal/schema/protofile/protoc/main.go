// Protoc compiles .proto text for the library's tests, which cannot import this module.
// It answers the requests of package internal/prototest/protoc until its input ends.
package main

import (
	"encoding/gob"
	"errors"
	"io"
	"log"
	"maps"
	"os"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

type request struct {
	Texts        map[string]string
	GoDir        string // where to write Go code; if empty, the response has the descriptors
	GoParameters []string
}

type response struct {
	Set     []byte // a FileDescriptorSet
	GoFiles []string
	Error   string
}

func main() {
	in, out := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var q request
		if err := in.Decode(&q); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		r, err := answer(q)
		if err != nil {
			r.Error = err.Error()
		}
		if err := out.Encode(r); err != nil {
			log.Fatal(err)
		}
	}
}

func answer(q request) (response, error) {
	files, err := protofile.CompileText(q.Texts)
	if err != nil {
		return response{}, err
	}
	if q.GoDir == "" {
		set, err := proto.Marshal(files.Set())
		return response{Set: set}, err
	}
	output, err := files.Go(q.GoParameters...)
	if err != nil {
		return response{}, err
	}
	return response{GoFiles: slices.Sorted(maps.Keys(output))}, output.Write(q.GoDir)
}
