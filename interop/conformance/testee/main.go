//go:build interop

// Testee answers the binary cases of Google's conformance runner, and skips
// those in JSON and text format. It finds all types by name, since the test
// that builds it generates them and links them in.
//
//	testee wirefit      answer with wirefit/proto
//	testee protobuf-go  answer with google.golang.org/protobuf
//	testee engine       list the test messages that wirefit/proto decodes itself
package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wirefit/wirefit/proto"
)

func main() {
	var err error
	switch strings.Join(os.Args[1:], " ") {
	case "wirefit":
		err = codec{
			marshal:   func(m protobuf.Message) ([]byte, error) { return proto.Marshal(m) },
			unmarshal: func(data []byte, m protobuf.Message) error { return proto.Unmarshal(data, m) },
		}.serve(os.Stdin, os.Stdout)
	case "protobuf-go":
		err = codec{protobuf.Marshal, protobuf.Unmarshal}.serve(os.Stdin, os.Stdout)
	case "engine":
		err = listEngine(os.Stdout)
	default:
		err = errors.New("usage: testee wirefit|protobuf-go|engine")
	}
	if err != nil {
		log.Fatal(err)
	}
}

type codec struct {
	marshal   func(protobuf.Message) ([]byte, error)
	unmarshal func([]byte, protobuf.Message) error
}

// serve answers requests until the input ends. Each request and response is prefixed with
// its length, in four little-endian bytes.
func (c codec) serve(r io.Reader, w io.Writer) error {
	for {
		var size uint32
		if err := binary.Read(r, binary.LittleEndian, &size); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		request := make([]byte, size)
		if _, err := io.ReadFull(r, request); err != nil {
			return err
		}
		response, err := c.respond(request)
		if err != nil {
			return err
		}
		if _, err := w.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(response))), response...)); err != nil {
			return err
		}
	}
}

// respond always decodes the request and encodes the response with protobuf-go. Only the
// payload goes through the codec under test.
func (c codec) respond(data []byte) ([]byte, error) {
	request, response := newMessage("conformance.ConformanceRequest"), newMessage("conformance.ConformanceResponse")
	if err := protobuf.Unmarshal(data, request.Interface()); err != nil {
		return nil, err
	}
	name, result := c.run(request)
	response.Set(field(response, name), protoreflect.ValueOf(result))
	return protobuf.Marshal(response.Interface())
}

// run returns the field of the response to set, and its value.
func (c codec) run(request protoreflect.Message) (protoreflect.Name, any) {
	payload, format := field(request, "protobuf_payload"), field(request, "requested_output_format")
	if !request.Has(payload) || request.Get(format).Enum() != format.Enum().Values().ByName("PROTOBUF").Number() {
		return "skipped", "only the binary format is supported"
	}
	name := request.Get(field(request, "message_type")).String()
	if strings.HasPrefix(name, "protobuf_test_messages.edition_unstable.") { // sent despite --maximum_edition
		return "skipped", "the unstable edition is not compiled"
	}
	m := newMessage(name).Interface()
	if err := c.unmarshal(request.Get(payload).Bytes(), m); err != nil {
		return "parse_error", err.Error()
	}
	data, err := c.marshal(m)
	if err != nil {
		return "serialize_error", err.Error()
	}
	return "protobuf_payload", data
}

// listEngine prints the messages that wirefit/proto decodes itself instead of handing them
// to protobuf-go. It detects them by aliasing: only our engine lets decoded bytes point
// into the input.
func listEngine(w io.Writer) error {
	aliasing, err := proto.New(proto.Config{Ownership: proto.Aliased})
	if err != nil {
		return err
	}
	for typ := range protoregistry.GlobalTypes.RangeMessages {
		m := typ.New()
		probe := field(m, "optional_bytes")
		if probe == nil {
			continue
		}
		m.Set(probe, protoreflect.ValueOfBytes([]byte{1}))
		data, err := protobuf.Marshal(m.Interface())
		if err != nil {
			return err
		}
		if err := aliasing.Unmarshal(data, m.Interface()); err != nil {
			return err
		}
		if &m.Get(probe).Bytes()[0] == &data[len(data)-1] {
			fmt.Fprintln(w, m.Descriptor().FullName())
		}
	}
	return nil
}

func newMessage(name string) protoreflect.Message {
	typ, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(name))
	if err != nil {
		log.Fatalf("%s: %v", name, err)
	}
	return typ.New()
}

func field(m protoreflect.Message, name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}
