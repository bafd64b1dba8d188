//go:build ignore

// This program runs protoc-gen-grpc-gateway on the descriptors of gRPC's test service.
package main

import (
	"bytes"
	"errors"
	"log"
	"os"
	"os/exec"

	pb "google.golang.org/grpc/interop/grpc_testing"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/pluginpb"
)

const plugin = "github.com/grpc-ecosystem/grpc-gateway/v2/protoc-gen-grpc-gateway@v2.35.0"

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	request := &pluginpb.CodeGeneratorRequest{
		FileToGenerate: []string{pb.File_grpc_testing_test_proto.Path()},
		Parameter:      new("standalone=true,omit_package_doc=true,grpc_api_configuration=routes.yaml"),
	}
	for _, file := range []protoreflect.FileDescriptor{pb.File_grpc_testing_empty_proto, pb.File_grpc_testing_messages_proto, pb.File_grpc_testing_test_proto} {
		request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
		*request.Parameter += ",M" + file.Path() + "=google.golang.org/grpc/interop/grpc_testing;gatewaytest"
	}
	in, err := proto.Marshal(request)
	if err != nil {
		return err
	}
	cmd := exec.Command("go", "run", plugin)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(in), os.Stderr
	out, err := cmd.Output()
	var response pluginpb.CodeGeneratorResponse
	if err := errors.Join(err, proto.Unmarshal(out, &response)); err != nil {
		return err
	}
	if len(response.GetFile()) != 1 {
		return errors.New("the plugin wrote no file: " + response.GetError())
	}
	return os.WriteFile("test.pb.gw.go", []byte(response.GetFile()[0].GetContent()), 0o644)
}
