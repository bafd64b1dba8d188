package stress_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"testing"

	reference "google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wirefit/wirefit/internal/prototest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/protojson"
)

// byLines gives protojson, which has no streams, one of a message a line.
func byLines(c *protojson.Codec) codec {
	return codec{
		messageCodec: c,
		encoder: func(w io.Writer) func(any) error {
			return func(v any) error {
				err := c.MarshalWrite(context.Background(), w, v)
				_, endErr := io.WriteString(w, "\n")
				return errors.Join(err, endErr)
			}
		},
		decoder: func(r io.Reader) func(any) error {
			lines := bufio.NewReader(r)
			return func(v any) error {
				line, err := lines.ReadBytes('\n')
				if len(line) == 0 {
					return err
				}
				return c.UnmarshalRead(context.Background(), bytes.NewReader(line), v)
			}
		},
	}
}

// The codec of these discards unknown keys. protobuf-go reads again whatever is refused, and sets the cost of that.
var protojsonDecodings = []decoding{
	{"deep arrays", million, deepArrays, into(new(value)), refused("MaxDepth", 1)},
	{"deep objects", million, nestedText(`{"child":`, "{}", "}"), into(new(testpb.Tree), new(testpb.OpaqueTree), new(anypb.Any), new(testpb.Sparse)), refused("MaxDepth", 1)},
	// A Struct has a map at each level on the way down.
	{"deep maps", million, nestedText(`{"child":`, "{}", "}"), into(new(object)), outcome{refusal: "MaxDepth", extra: 4 << 20}},
	{"deep siblings", million, func(n int) []byte { return []byte(`{"other":` + string(deepSiblings(n)) + "}") }, into(new(testpb.Tree)), taken(0)},
	{"unclosed string", million, repeated(`"`, "a", ""), into(new(wrapperspb.StringValue), new(wrapperspb.BytesValue)), refused("unexpected EOF", 2)},

	{"digits", million, digits, into(new(wrapperspb.Int64Value), new(wrapperspb.UInt32Value), new(wrapperspb.DoubleValue), new(value)), refused("invalid", 24)},
	{"fraction", million, repeated("0.", "3", ""), into(new(wrapperspb.FloatValue), new(value)), taken(0)},
	{"zeros after the point", million, repeated(`"1.`, "0", `"`), into(new(wrapperspb.Int32Value), new(wrapperspb.DoubleValue)), taken(0)},
	{"exponent", million, repeated("0e", "9", ""), into(new(wrapperspb.Int64Value), new(wrapperspb.DoubleValue)), taken(0)},
	{"zeros in a key", million, repeated(`{"index":{"`, "0", `":{}}}`), into(new(testpb.Tree)), taken(0)},
	{"digits in a time", million, repeated(`"2020-01-01T00:00:00.`, "1", `Z"`), into(new(timestamppb.Timestamp), new(durationpb.Duration)), refused("invalid", 24)},
	{"paths", million / 4, repeated(`"`, "aB,", `a"`), into(new(fieldmaskpb.FieldMask)), taken(40)},

	{"unknown keys", million, unknownKeys, into(new(testpb.Tree), new(testpb.OpaqueKinds), new(anypb.Any)), taken(0)},
	{"unknown extensions", million / 10, numbered("{", `"[a.b%x]":1,`, `"id":1}`), into(new(testpb.Extendable)), taken(8)},
	{"distinct keys", million / 10, unknownKeys, into(new(object)), taken(32)},
	{"tiny elements", million / 10, repeated(`{"children":[`, "{},", "{}]}"), into(new(testpb.Tree), new(testpb.OpaqueTree)), taken(64)},
	{"many of Any", million / 100, repeated(`{"repAny":[`, `{"count":1,"@type":"wirefit.test.Tree"},`, "{}]}"), into(new(testpb.WellKnown)), taken(16)},
	{"escapes", million, escapes, into(new(wrapperspb.StringValue)), taken(4)},
	{"spaces", million, spaces, into(new(value)), taken(0)},
}

// The workers meet each type at the same time, while its plan is not yet compiled.
func TestConcurrentProtojson(t *testing.T) {
	types := prototest.TypesIn("wirefit.test.")
	together(func(w int) {
		for i, typ := range types {
			m, got, want := prototest.RandomMessage(typ, uint64(w*len(types)+i)), typ.New().Interface(), typ.New().Interface()
			text, err := protojson.Marshal(m)
			theirs, refusal := reference.Marshal(m)
			if (err == nil) != (refusal == nil) {
				t.Errorf("%T: got the error %v, want %v", m, err, refusal)
			}
			// Not all that can be written can be read: two keys may be the same.
			if err != nil || reference.Unmarshal(theirs, want) != nil {
				continue
			}
			if err := errors.Join(protojson.Unmarshal(text, got), prototest.Diff(got, want)); err != nil {
				t.Errorf("%T: %v", m, err)
			}
		}
	})
}
