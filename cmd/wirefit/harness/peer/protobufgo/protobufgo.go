// Package protobufgo adapts google.golang.org/protobuf, which is also the reference
// implementation for Protobuf. Its codecs take only generated messages.
package protobufgo

import (
	"bufio"
	"io"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
)

// Codec is the library with its defaults.
var Codec = codec.Codec{
	Marshal:   func(v any) ([]byte, error) { return proto.Marshal(v.(proto.Message)) },
	Unmarshal: func(data []byte, v any) error { return proto.Unmarshal(data, v.(proto.Message)) },
	NewEncoder: func(w io.Writer) codec.Encoder {
		return codec.Func(func(v any) error {
			_, err := protodelim.MarshalTo(w, v.(proto.Message))
			return err
		})
	},
	NewDecoder: func(r io.Reader) codec.Decoder {
		reader := bufio.NewReader(r)
		return codec.Func(func(v any) error {
			return protodelim.UnmarshalOptions{MaxSize: -1}.UnmarshalFrom(reader, v.(proto.Message))
		})
	},
	Reusing: codec.Appending(func(dst []byte, v any) ([]byte, error) {
		return proto.MarshalOptions{}.MarshalAppend(dst, v.(proto.Message))
	}),
}

// JSON is protojson with its defaults.
var JSON = codec.Codec{
	Marshal:   func(v any) ([]byte, error) { return protojson.Marshal(v.(proto.Message)) },
	Unmarshal: func(data []byte, v any) error { return protojson.Unmarshal(data, v.(proto.Message)) },
	Append:    appendJSON,
	Reusing:   codec.Appending(appendJSON),
}

func appendJSON(dst []byte, v any) ([]byte, error) {
	return protojson.MarshalOptions{}.MarshalAppend(dst, v.(proto.Message))
}
