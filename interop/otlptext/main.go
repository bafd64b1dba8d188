//go:build interop

// Otlptext converts an OpenTelemetry (OTLP) message from JSON on standard input to
// Protobuf's text format, which .ci/testdata has protoc encode. It uses none of Wirefit's
// code, since the results are the inputs of Wirefit's tests.
//
// Usage:
//
//	otlptext DESCRIPTOR_SET MESSAGE_NAME
package main

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("otlptext: ")
	if len(os.Args) != 3 {
		log.Fatal("usage: otlptext DESCRIPTOR_SET MESSAGE_NAME")
	}
	if err := run(os.Args[1], protoreflect.FullName(os.Args[2])); err != nil {
		log.Fatal(err)
	}
}

func run(setPath string, name protoreflect.FullName) error {
	typ, err := findMessage(setPath, name)
	if err != nil {
		return fmt.Errorf("looking for %s in %s: %w", name, setPath, err)
	}
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	message := typ.New().Interface()
	if err := protojson.Unmarshal(base64IDs(input), message); err != nil {
		return err
	}
	text, err := prototext.Marshal(message)
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(text)
	return err
}

func findMessage(setPath string, name protoreflect.FullName) (protoreflect.MessageType, error) {
	data, err := os.ReadFile(setPath)
	if err != nil {
		return nil, err
	}
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(data, &set); err != nil {
		return nil, err
	}
	files, err := protodesc.NewFiles(&set)
	if err != nil {
		return nil, err
	}
	return dynamicpb.NewTypes(files).FindMessageByName(name)
}

var hexID = regexp.MustCompile(`"(traceId|spanId|parentSpanId)":\s*"((?:[[:xdigit:]]{2})+)"`)

// base64IDs rewrites trace and span IDs, which OTLP writes in hex, as the base64 that
// Protobuf's JSON mapping expects.
func base64IDs(input []byte) []byte {
	return hexID.ReplaceAllFunc(input, func(member []byte) []byte {
		match := hexID.FindSubmatch(member)
		id, _ := hex.AppendDecode(nil, match[2]) // The pattern matches only valid hex.
		return fmt.Appendf(nil, "%q:%q", match[1], base64.StdEncoding.EncodeToString(id))
	})
}
