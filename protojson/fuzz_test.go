package protojson_test

import (
	"testing"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/protojson"
)

// FuzzUnmarshal reads its input as a generated type, writes what protobuf-go made of it, and
// compares both with protobuf-go. The seed chooses the options.
func FuzzUnmarshal(f *testing.F) {
	types := generatedTypes()
	for i, typ := range types {
		if text, err := referenceMarshal(protojson.MarshalOptions{AllowPartial: true}, prototest.RandomMessage(typ, uint64(i))); err == nil {
			f.Add(text, uint8(i), uint8(0))
			f.Add(respell(enginetest.NewRand(uint64(i)), typ.Descriptor(), text), uint8(i), uint8(i))
		}
	}
	var c comparison
	f.Fuzz(func(t *testing.T, text []byte, index, seed uint8) {
		typ, r := types[int(index)%len(types)], enginetest.NewRand(uint64(seed))
		err := c.unmarshal(randomUnmarshalOptions(r), text, typ, uint64(seed))
		if m := typ.New().Interface(); err == nil && referenceUnmarshal(protojson.UnmarshalOptions{AllowPartial: true, DiscardUnknown: true}, text, m) == nil {
			err = c.marshal(randomMarshalOptions(r), m)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
