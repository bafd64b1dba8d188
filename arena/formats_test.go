package arena_test

import (
	"io"
	"testing"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

type codec interface {
	Name() string
	Marshal(v any) ([]byte, error)
	Unmarshal(data []byte, v any) error
	UnmarshalIn(a *arena.Arena, data []byte, v any) error
}

// options are those that the Configs have in common.
type options struct {
	ownership   json.Ownership
	maxMemory   int
	conversions []json.Conversion
}

// inEachFormat runs test with each codec. Protobuf's merges, as the others do.
func inEachFormat(t *testing.T, o options, test func(*testing.T, codec)) {
	for _, c := range []codec{
		must(json.New(json.Config{Ownership: o.ownership, MaxMemory: o.maxMemory, Conversions: o.conversions})),
		must(msgpack.New(msgpack.Config{Ownership: o.ownership, MaxMemory: o.maxMemory, Conversions: o.conversions})),
		must(proto.New(proto.Config{Ownership: o.ownership, MaxMemory: o.maxMemory, Conversions: o.conversions, Merge: true})),
	} {
		t.Run(c.Name(), func(t *testing.T) { test(t, c) })
	}
}

type decoder interface {
	DecodeIn(a *arena.Arena, v any) error
}

// streamOf returns a Decoder for the values, in the format of c.
func streamOf(c codec, values ...any) decoder {
	r, w := io.Pipe()
	var encode func(any) error
	var d decoder
	switch c := c.(type) {
	case *json.Codec:
		encode, d = c.NewEncoder(w).Encode, c.NewDecoder(r)
	case *msgpack.Codec:
		encode, d = c.NewEncoder(w).Encode, c.NewDecoder(r)
	case *proto.Codec:
		encode, d = c.NewEncoder(w).Encode, c.NewDecoder(r)
	}
	go func() {
		var err error
		for i := 0; i < len(values) && err == nil; i++ {
			err = encode(values[i])
		}
		w.CloseWithError(err)
	}()
	return d
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// transfer encodes v, and decodes that into target in the arena.
func transfer(t *testing.T, c codec, a *arena.Arena, v, target any) {
	t.Helper()
	data := must(c.Marshal(v))
	if err := c.UnmarshalIn(a, data, target); err != nil {
		t.Fatal(err)
	}
	clear(data)
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if err := enginetest.Diff(got, want); err != nil {
		t.Fatal(err)
	}
}

func skipIfPoisoning(t *testing.T) {
	if mem.Poisons {
		t.Skip("this build never uses an arena's memory again")
	}
}
