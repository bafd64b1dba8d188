package proto_test

import (
	"errors"
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
)

// FuzzUnmarshal reads its input as one generated and one plain type, and
// compares both, and their encodings, with protobuf-go.
func FuzzUnmarshal(f *testing.F) {
	types := generatedTypes()
	for i := range max(len(types), len(plainZoo)) {
		f.Add(canonical(randomMessage(types[i%len(types)], uint64(i))), uint8(i), uint8(0))
		f.Add(mustModel(plainZoo[i%len(plainZoo)]).sample(enginetest.NewRand(uint64(i))), uint8(i), uint8(i))
	}
	var c match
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
