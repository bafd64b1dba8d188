package proto_test

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"testing/iotest"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/proto"
)

// FuzzUnmarshal reads its input as one generated and one plain type, and
// compares both, and their encodings, with protobuf-go.
func FuzzUnmarshal(f *testing.F) {
	types := generatedTypes()
	for i := range max(len(types), len(plainZoo)) {
		f.Add(canonical(prototest.RandomMessage(types[i%len(types)], uint64(i))), uint8(i), uint8(0))
		f.Add(mustModel(plainZoo[i%len(plainZoo)]).sample(enginetest.NewRand(uint64(i))), uint8(i), uint8(i))
	}
	var c comparison
	f.Fuzz(func(t *testing.T, data []byte, typ, options uint8) {
		config := decodeConfigs[int(options)%len(decodeConfigs)]
		if err := errors.Join(
			c.both(config, types[int(typ)%len(types)], data),
			mustModel(plainZoo[int(typ)%len(plainZoo)]).unmarshal(config, data),
		); err != nil {
			t.Fatal(err)
		}
	})
}

// FuzzDecoder compares a Decoder with protodelim.
func FuzzDecoder(f *testing.F) {
	types := generatedTypes()
	for i, typ := range types {
		stream, err := compareEncoders(enginetest.NewRand(uint64(i)), typ)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(stream, uint8(i), uint8(i), uint8(0))
	}
	readers := []func(io.Reader) io.Reader{bufferless, iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}
	owners := []proto.Ownership{proto.Shared, proto.Separate, proto.Aliased}
	f.Fuzz(func(t *testing.T, data []byte, typ, way, maxSize uint8) {
		config := proto.Config{MaxSize: int(maxSize), Ownership: owners[int(way)%len(owners)]}
		input := readers[int(way)%len(readers)](bytes.NewReader(data))
		if err := compareDecoders(config, types[int(typ)%len(types)], input, data); err != nil {
			t.Fatal(err)
		}
	})
}
