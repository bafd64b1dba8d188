package stored_test

import (
	"bytes"
	"errors"
	"math/big"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/wirefit/wirefit/msgpack"
)

type tagged struct {
	A     int `msgpack:"a" msg:"x" json:"y"`
	B     int `msg:"b" json:"z"`
	C     int `json:"c"`
	D     int
	Empty []int     `json:"empty,omitempty"`
	Zero  time.Time `json:"zero,omitzero"`
	Dash  int       `msgpack:"-"`
	Alias int       `msgpack:"new,alias:old"`
}

type shadowing struct {
	Base
	Role int `json:"role"`
}

type tuple struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // a marker
	Base
	Hidden int `json:"-"`
	Role   int `json:"role,omitempty"`
}

// A packed writes itself, as a value or as the payload of an extension.
type packed struct{ n byte }

func (p packed) MarshalMsgpack() ([]byte, error)     { return []byte{0x91, p.n}, nil }
func (p *packed) UnmarshalMsgpack(data []byte) error { p.n = data[1]; return nil }

type ownTypes struct {
	Raw    msgpack.RawMessage
	Ext    msgpack.Ext
	Err    error
	Packed packed
	Array  [2]string
	Empty  []int
	Keys   map[item]float32
	Addr   netip.Addr
	NoAddr netip.Addr
	IP     net.IP
	Big    *big.Int
	URL    *url.URL
	Date   struct{ time.Time }
	ID     nullID
	Open   []any
}

type extended struct {
	Packed packed
	ID     *id
	Open   []any
}

// A valueStream lets the test treat an Encoder and a Decoder as a codec.
type valueStream struct{}

func (valueStream) Marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	enc := msgpack.NewEncoder(&out)
	err := errors.Join(enc.Encode("first"), enc.Encode(v))
	return out.Bytes(), err
}

func (valueStream) Unmarshal(data []byte, v any) error {
	dec := msgpack.NewDecoder(bytes.NewReader(data))
	return errors.Join(dec.Decode(new(string)), dec.Decode(v))
}

func msgpackRecords() (all []record) {
	home := url.URL{Scheme: "https", Host: "example.test"}
	own := ownTypes{
		msgpack.RawMessage{0xcd, 0, 1}, msgpack.Ext{Type: 9, Data: []byte("abc")}, errors.New("failed"), packed{5},
		[2]string{"a", strings.Repeat("b", 256)}, []int{}, map[item]float32{{"b", 1}: 1, {"a", 2}: 2},
		netip.MustParseAddr("192.0.2.1"), netip.Addr{}, net.ParseIP("2001:db8::1"), big.NewInt(-12), &home,
		struct{ time.Time }{noon}, nullID{id{4, 3, 2, 1}, true},
		[]any{float32(1.5), noon, msgpack.Ext{Type: 1, Data: []byte{2}}, map[any]any{int64(1): "one"}},
	}
	for name, config := range map[string]msgpack.Config{
		"default": {}, "StructAsArray": {StructAsArray: true}, "Vmihailenco": {Vmihailenco: true},
	} {
		config.Deterministic = true
		c := must(msgpack.New(config))
		unhidden, shadowed, places := &embeddedBack, &shadowing{Base{ID: 1}, 2}, &tuple{Base: Base{1, "inner"}, Role: 3}
		if config.Vmihailenco {
			unhidden, places.Hidden = &embedded, 2
		}
		records := []record{
			{name: "highest", value: &highest},
			{name: "lowest", value: &lowest},
			{name: "containers", value: &filled},
			{name: "nil containers", value: &containers{}},
			{name: "standard types", value: &standards},
			{name: "any", value: &opens},
			{name: "methods", value: &methods},
			{name: "own types", value: &own},
			{name: "tags", value: &tagged{A: 1, B: 2, C: 3, D: 4, Alias: 5}},
			{name: "embedding", value: &embedded, back: unhidden},
			{name: "marker", value: &tuple{Base: Base{1, "inner"}, Hidden: 2, Role: 3}, back: places},
			{name: "unexported and zero", value: &session{Token: "t"}},
			{name: "generated", value: &timestamppb.Timestamp{Seconds: 1, Nanos: 2}},
			{name: "unexported state", value: &money{1250, "EUR"}, back: &money{Currency: "EUR"}, readOnly: true},
			{name: "promoted method", value: &link{home, "Home"}, back: &link{URL: home}, readOnly: true},
			{name: "null by a method", value: &[]nullID{{}}, readOnly: true},
		}
		if !config.Vmihailenco { // which writes two fields of that name
			records = append(records, record{name: "shadowing", value: &shadowing{Base{1, "inner"}, 2}, back: shadowed})
		}
		for _, r := range records {
			r.name, r.codec = "msgpack/"+name+"/"+r.name, c
			all = append(all, r)
		}
	}
	extensions := must(msgpack.New(msgpack.Config{Extensions: map[int8]any{0: packed{}, 127: (*id)(nil)}}))
	return append(all,
		record{name: "msgpack/Extensions", codec: extensions, value: &extended{packed{1}, &id{1}, []any{packed{2}, &id{2}}}},
		record{name: "msgpack/Conversions", codec: must(msgpack.New(msgpack.Config{Conversions: conversions})), value: &converts},
		record{name: "msgpack/Encoder", codec: valueStream{}, value: &item{"tea", 2}},
	)
}
