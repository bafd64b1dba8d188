//go:build interop

// Testee answers the binary and JSON cases of Google's conformance runner, and skips
// those in text format. It finds all types by name, since the test
// that builds it generates them and links them in.
//
//	testee wirefit      answer with wirefit/proto and wirefit/protojson
//	testee protobuf-go  answer with google.golang.org/protobuf
//	testee engine       list the test messages that both of ours decode themselves
package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	reference "google.golang.org/protobuf/encoding/protojson"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wirefit/wirefit/proto"
	"github.com/wirefit/wirefit/protojson"
)

func main() {
	var err error
	switch strings.Join(os.Args[1:], " ") {
	case "wirefit":
		err = codec{
			marshal:     func(m protobuf.Message) ([]byte, error) { return proto.Marshal(m) },
			unmarshal:   func(data []byte, m protobuf.Message) error { return proto.Unmarshal(data, m) },
			marshalJSON: protojson.Marshal,
			unmarshalJSON: func(text []byte, m protobuf.Message, discard bool) error {
				return protojson.UnmarshalOptions{DiscardUnknown: discard}.Unmarshal(text, m)
			},
		}.serve(os.Stdin, os.Stdout)
	case "protobuf-go":
		err = codec{
			marshal: protobuf.Marshal, unmarshal: protobuf.Unmarshal, marshalJSON: reference.Marshal,
			unmarshalJSON: func(text []byte, m protobuf.Message, discard bool) error {
				return reference.UnmarshalOptions{DiscardUnknown: discard}.Unmarshal(text, m)
			},
		}.serve(os.Stdin, os.Stdout)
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
	marshal       func(protobuf.Message) ([]byte, error)
	unmarshal     func([]byte, protobuf.Message) error
	marshalJSON   func(protobuf.Message) ([]byte, error)
	unmarshalJSON func(text []byte, m protobuf.Message, discardUnknown bool) error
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
	input, output := request.WhichOneof(request.Descriptor().Oneofs().ByName("payload")), enumName(request, "requested_output_format")
	if input.Name() != "protobuf_payload" && input.Name() != "json_payload" || output != "PROTOBUF" && output != "JSON" {
		return "skipped", "only the binary format and JSON are supported"
	}
	name := request.Get(field(request, "message_type")).String()
	if strings.HasPrefix(name, "protobuf_test_messages.edition_unstable.") { // sent despite --maximum_edition
		return "skipped", "the unstable edition is not compiled"
	}
	m := newMessage(name).Interface()
	var err error
	if payload := request.Get(input); input.Name() == "json_payload" {
		err = c.unmarshalJSON([]byte(payload.String()), m, enumName(request, "test_category") == "JSON_IGNORE_UNKNOWN_PARSING_TEST")
	} else {
		err = c.unmarshal(payload.Bytes(), m)
	}
	if err != nil {
		return "parse_error", strings.ToValidUTF8(err.Error(), "?")
	}
	marshal := c.marshal
	if output == "JSON" {
		marshal = c.marshalJSON
	}
	switch data, err := marshal(m); {
	case err != nil:
		return "serialize_error", err.Error()
	case output == "JSON":
		return "json_payload", string(data)
	default:
		return "protobuf_payload", data
	}
}

// listEngine prints the messages that both of our codecs decode themselves instead of handing
// them to protobuf-go. It detects them by aliasing: only our engine lets a decoded string point
// into the input.
func listEngine(w io.Writer) error {
	wire, wireErr := proto.New(proto.Config{Ownership: proto.Aliased})
	text, textErr := protojson.New(protojson.Config{Ownership: protojson.Aliased})
	if err := errors.Join(wireErr, textErr); err != nil {
		return err
	}
	for typ := range protoregistry.GlobalTypes.RangeMessages {
		m := typ.New()
		probe := field(m, "optional_string")
		if probe == nil || !strings.HasPrefix(string(m.Descriptor().Name()), "TestAllTypes") {
			continue
		}
		m.Set(probe, protoreflect.ValueOfString("#"))
		aliased := true
		for _, c := range []interface {
			Marshal(any) ([]byte, error)
			Unmarshal([]byte, any) error
		}{wire, text} {
			got := typ.New()
			data, err := c.Marshal(m.Interface())
			if err := errors.Join(err, c.Unmarshal(data, got.Interface())); err != nil {
				return err
			}
			data[bytes.LastIndexByte(data, '#')] = '!'
			aliased = aliased && got.Get(probe).String() == "!"
		}
		if aliased {
			fmt.Fprintln(w, m.Descriptor().FullName())
		}
	}
	return nil
}

func enumName(m protoreflect.Message, name protoreflect.Name) protoreflect.Name {
	return field(m, name).Enum().Values().ByNumber(m.Get(field(m, name)).Enum()).Name()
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
