package httpcodec

import (
	stdjson "encoding/json"
	"testing"

	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/wirefit/wirefit/msgpack"
)

// An optional decodes itself, so that its cost is estimated.
type optional struct{ value []account }

func (o optional) MarshalJSON() ([]byte, error)        { return stdjson.Marshal(o.value) }
func (o optional) MarshalMsgpack() ([]byte, error)     { return msgpack.Marshal(o.value) }
func (o *optional) UnmarshalJSON(data []byte) error    { return stdjson.Unmarshal(data, &o.value) }
func (o *optional) UnmarshalMsgpack(data []byte) error { return msgpack.Unmarshal(data, &o.value) }

// Whatever a binary body puts into a value, JSON clients can then get.
func FuzzRead(f *testing.F) {
	field := &typepb.Field{Name: "a", Kind: typepb.Field_TYPE_BOOL}
	samples := []any{
		&everyday,
		oneOf(optional{[]account{{"ann", "admin"}}}),
		&typepb.Type{Fields: []*typepb.Field{field}, Options: []*typepb.Option{{Value: must(anypb.New(field))}}},
		&descriptorpb.FileOptions{UninterpretedOption: []*descriptorpb.UninterpretedOption{{IdentifierValue: new("a")}}},
		must(structpb.NewValue(map[string]any{"a": []any{1, "b"}})),
	}
	c := must(New(Config{MaxMemory: 16_000})) // so low that every body is estimated
	formats := c.config.Formats
	for i, sample := range samples {
		for j, format := range formats {
			f.Add(uint8(i), uint8(j), write(c, format.MediaType(), sample).body)
		}
	}
	f.Fuzz(func(t *testing.T, sample, format uint8, body string) {
		v, in := newLike(samples[int(sample)%len(samples)]), formats[int(format)%len(formats)]
		if read(c, in, body, v).status != 200 || in == JSON {
			return
		}
		if got := write(c, asJSON, v); got.status != 200 {
			t.Errorf("%s %q was read into a %T, whose JSON is then %d", in, body, v, got.status)
		}
	})
}
