package protojson_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	pb "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/internal/prototest/testpb"
	"github.com/wirefit/wirefit/protojson"
)

// writeAll compares the writing of each message under each option.
func writeAll(t *testing.T, messages ...pb.Message) {
	t.Helper()
	var c comparison
	for _, m := range messages {
		for _, o := range []protojson.MarshalOptions{
			{}, {AllowPartial: true}, {Multiline: true}, {UseProtoNames: true, UseEnumNumbers: true},
			{EmitUnpopulated: true, Indent: "\t", AllowPartial: true}, {EmitDefaultValues: true},
		} {
			if err := c.marshal(o, m); err != nil {
				t.Error(err)
				break
			}
		}
	}
}

func TestEmptyAndNilMessages(t *testing.T) {
	writeAll(t, nil)
	for _, typ := range generatedTypes() {
		writeAll(t, typ.Zero().Interface(), typ.New().Interface())
	}
}

// TestValuesThatReflectionCannotMake covers what only Go code can put into a message.
func TestValuesThatReflectionCannotMake(t *testing.T) {
	writeAll(t,
		&testpb.Tree{Children: []*testpb.Tree{}, Index: map[int32]*testpb.Tree{}},
		&testpb.Tree{Children: []*testpb.Tree{nil}, Index: map[int32]*testpb.Tree{1: nil}, Link: &testpb.Tree_Next{}},
		&testpb.Tree{Link: (*testpb.Tree_Next)(nil)},
		&testpb.Tree{Link: (*testpb.Tree_End)(nil)},
		&testpb.Kinds3{OneBytes: []byte{}, OptBytes: []byte{}, RepBytes: [][]byte{nil}, MapBytes: map[int64][]byte{0: nil}, Choice: &testpb.Kinds3_PickBytes{}},
		&testpb.Needy{Id: new(int32(1)), Children: []*testpb.Needy{nil}},
		&testpb.Needy{Id: new(int32(1)), Index: map[int32]*testpb.Needy{1: nil}},
		&testpb.Needy{Id: new(int32(1)), Link: &testpb.Needy_Other{}},
		testpb.Cleared(),
		testpb.OpaqueTree_builder{Children: []*testpb.OpaqueTree{}}.Build(),
		testpb.OpaqueKinds_builder{OneBytes: []byte{}, OptBytes: []byte{}, Trees: []*testpb.OpaqueTree{nil}}.Build(),
		&testpb.OpenAround{Needies: []*testpb.OpaqueNeedy{nil}, Choice: &testpb.OpenAround_Tree{}},
		&testpb.WellKnown{
			RepAny: []*anypb.Any{nil}, RepTimestamp: []*timestamppb.Timestamp{nil}, RepDuration: []*durationpb.Duration{nil},
			RepMask: []*fieldmaskpb.FieldMask{nil}, RepEmpty: []*emptypb.Empty{nil}, RepStruct: []*structpb.Struct{nil},
			RepList: []*structpb.ListValue{nil}, MapBytes: map[string]*wrapperspb.BytesValue{"": nil}, Choice: &testpb.WellKnown_PickInt64{},
		},
		&testpb.WellKnown{RepValue: []*structpb.Value{nil}},
		&structpb.Struct{Fields: map[string]*structpb.Value{"a": nil}},
		&structpb.Value{Kind: &structpb.Value_StructValue{}},
		&structpb.Value{Kind: &structpb.Value_ListValue{}},
		&structpb.Value{Kind: (*structpb.Value_BoolValue)(nil)},
	)
}

func TestValuesAtTheirEdges(t *testing.T) {
	for _, seconds := range []int64{0, 1, -1, -62_135_596_800, -62_135_596_801, 253_402_300_799, 253_402_300_800, 315_576_000_000, -315_576_000_001, math.MinInt64} {
		for _, nanos := range []int32{0, 1, -1, 1000, 1e6, -1e8, 1e9 - 1, 1e9, -1e9, math.MinInt32} {
			writeAll(t, &timestamppb.Timestamp{Seconds: seconds, Nanos: nanos}, &durationpb.Duration{Seconds: seconds, Nanos: nanos})
		}
	}
	for _, f := range []float64{math.Copysign(0, -1), math.NaN(), math.Inf(-1), 1e-6, 1e-7, 1e21, 1e21 - 1e14, 1e-10, 1 << 24, 1 << 53, math.MaxFloat32, 5e-324} {
		writeAll(t, &testpb.Kinds3{OneFloat: float32(f), OneDouble: f}, structpb.NewNumberValue(f), wrapperspb.Float(float32(f)))
	}
	for _, text := range enginetest.Fragments {
		writeAll(t,
			&testpb.Kinds2{Text: &text}, &testpb.Kinds2{Labels: map[string]string{text: "", "m": ""}}, wrapperspb.String(strings.Repeat("x", 63)+text),
			&fieldmaskpb.FieldMask{Paths: []string{"a" + text}}, &anypb.Any{TypeUrl: text + "/wirefit.test.Tree"})
	}
	writeAll(t,
		&testpb.Names{Aliased: 1, Aliases: []testpb.Aliased{0, 2, 3, -1, 1e6}, RenamedEnum: 1},
		&testpb.Names{RenamedEnum: 2},
		&testpb.WellKnown{OneNull: 7, OptNull: new(structpb.NullValue(0)), RepNull: []structpb.NullValue{0, 1}})
}

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		got, want string
	}{
		{protojson.Format(nil), "<nil>"},
		{protojson.Format((*testpb.Tree)(nil)), "<nil>"},
		{protojson.Format(&testpb.Needy{Child: &testpb.Needy{}}), "{\n  \"child\": {}\n}"},
		{protojson.Format(&testpb.Tree{Label: "\xff"}), ""},
		{protojson.MarshalOptions{UseProtoNames: true}.Format(&testpb.Kinds3{RepInt32: []int32{1, 2}}), `{"rep_int32":[1,2]}`},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestIndentMustBeBlank(t *testing.T) {
	for _, m := range []pb.Message{nil, &testpb.Tree{}} {
		o := protojson.MarshalOptions{Indent: " \n"}
		_, refusal := referenceMarshal(o, m)
		if text, err := o.Marshal(m); text != nil || refusal == nil || errorDiff(err, refusal) != nil {
			t.Errorf("got %q and %v, want %v", text, err, refusal)
		}
	}
}

// TestOutputIsNotReused keeps the texts of many calls, of sizes on both sides of any buffer.
func TestOutputIsNotReused(t *testing.T) {
	texts := map[int][]byte{}
	for size := 1; size < 1<<21; size += size/2 + 1 {
		text, err := protojson.Marshal(&testpb.Tree{Label: strings.Repeat(string(rune('a'+size%26)), size)})
		if texts[size] = text; err != nil {
			t.Fatal(err)
		}
	}
	for size, text := range texts {
		label, m := strings.Repeat(string(rune('a'+size%26)), size), new(testpb.Tree)
		if err := errors.Join(textDiff(text, []byte(`{"label":"`+label+`"}`)), protojson.Unmarshal(text, m)); err != nil || m.GetLabel() != label {
			t.Errorf("size %d: read %d bytes, %v", size, len(m.GetLabel()), err)
		}
	}
}
