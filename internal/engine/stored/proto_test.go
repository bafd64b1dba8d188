package stored_test

import (
	"bytes"
	std "encoding/json"
	"errors"
	"net"
	"time"

	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wirefit/wirefit/proto"
)

type options struct {
	Zigzag32 int32            `protobuf:"1,zigzag"`
	Zigzag64 []int64          `protobuf:"2,zigzag"`
	Fixed32  uint32           `protobuf:"3,fixed"`
	Fixed64  map[string]int64 `protobuf:"4,fixed"`
	Narrow   int8             `protobuf:"5,fixed"`
	Card     *item            `protobuf:"6,oneof=payment"`
	Cash     *int64           `protobuf:"7,oneof=payment"`
	Items    []*item          `protobuf:"8,nullable"`
	Times    []*time.Time     `protobuf:"9,nullable"`
	Dash     int              `protobuf:"-"`
	IP       net.IP           `protobuf:"10"`
	Unknown  []byte           `protobuf:",unknown"`
}

type longForm struct {
	Packed   []int64          `protobuf:"zigzag64,1,rep,packed,name=packed"`
	Unpacked []uint32         `protobuf:"fixed32,2,rep,name=unpacked"`
	Required *string          `protobuf:"bytes,3,req,name=required"`
	Empty    []byte           `protobuf:"bytes,4,opt,name=empty"`
	Map      map[int32]uint64 `protobuf:"bytes,5,rep,name=map" protobuf_key:"zigzag32,1,opt,name=key" protobuf_val:"fixed64,2,opt,name=value"`
}

type holder struct {
	Message *wrapperspb.StringValue `protobuf:"1"`
}

// A version has numbers as well as text methods.
type version struct {
	Major int32 `protobuf:"1"`
}

func (version) MarshalText() ([]byte, error) { return []byte("v"), nil }
func (*version) UnmarshalText([]byte) error  { return nil }

// A messageStream lets the test treat an Encoder and a Decoder as a codec.
type messageStream struct{}

func (messageStream) Marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	enc := proto.NewEncoder(&out)
	err := errors.Join(enc.Encode(&item{}), enc.Encode(v))
	return out.Bytes(), err
}

func (messageStream) Unmarshal(data []byte, v any) error {
	dec := proto.NewDecoder(bytes.NewReader(data))
	return errors.Join(dec.Decode(new(item)), dec.Decode(v))
}

func protoRecords() []record {
	records := []record{
		{name: "highest", value: &highest},
		{name: "lowest", value: &lowest},
		{name: "containers", value: &filled},
		{name: "nil containers", value: &containers{}},
		{name: "standard types", value: &standards},
		{name: "any", value: &opens},
		{name: "any of other types", value: &open{[]any{int8(-1), uint16(2), float32(0.5), std.Number("1e400")}},
			back: &open{[]any{int64(-1), uint64(2), 0.5, std.Number("1e400")}}},
		{name: "methods", value: &methods},
		{name: "numbers beside text methods", value: &[]version{{2}}},
		{name: "embedding", value: &embedded, back: &embeddedBack},
		{name: "tags", value: &options{
			-2, []int64{-1, 1}, 3, map[string]int64{"a": -4}, -5, nil, new(int64(0)),
			[]*item{nil, {}}, []*time.Time{&noon, nil}, 0, net.IP{192, 0, 2, 1}, []byte{0x78, 1},
		}},
		{name: "long tags", value: &longForm{[]int64{-1}, []uint32{1, 2}, new(""), []byte{}, map[int32]uint64{-1: 2}}},
		{name: "top-level scalar", value: new("text")},
		{name: "top-level slice", value: &[]item{{"a", 1}}},
		{name: "top-level nil slice", value: new([]int64)},
		{name: "top-level map", value: &map[string]int32{"a": 1}},
		{name: "top-level time", value: &instant},
		{name: "top-level any", value: new(any("text"))},
		{name: "generated", value: must(structpb.NewStruct(map[string]any{"b": []any{1, nil}, "a": "text"}))},
		{name: "generated, with extension ranges", value: &descriptorpb.FileOptions{GoPackage: new("shop")}},
		{name: "generated in a struct", value: &holder{wrapperspb.String("a")}, back: &holder{&wrapperspb.StringValue{Value: "a"}}},
		{name: "unexported and zero", value: &session{Token: "t"}},
		{name: "unexported state", value: &money{1250, "EUR"}, back: &money{Currency: "EUR"}, readOnly: true},
		{name: "DisableUTF8Check", codec: must(proto.New(proto.Config{DisableUTF8Check: true})), value: &item{Name: "\xff"}},
		{name: "AllowPartial", codec: must(proto.New(proto.Config{AllowPartial: true})),
			value: &descriptorpb.UninterpretedOption_NamePart{NamePart: new("a")}},
		{name: "Conversions", codec: must(proto.New(proto.Config{Conversions: conversions})), value: &converts},
		{name: "Encoder", codec: messageStream{}, value: &item{"tea", 2}},
	}
	sorted := must(proto.New(proto.Config{Deterministic: true}))
	for i := range records {
		if records[i].name = "proto/" + records[i].name; records[i].codec == nil {
			records[i].codec = sorted
		}
	}
	return records
}
