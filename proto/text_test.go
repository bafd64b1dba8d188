package proto_test

import (
	"encoding/hex"
	"errors"
	"math/big"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/proto"
)

// A maybe has fields without numbers, and cannot read the text that it writes for null.
type maybe struct {
	Word  string
	Valid bool
}

var errNull = errors.New("null is no word")

func (m maybe) MarshalText() ([]byte, error) {
	if !m.Valid {
		return []byte("null"), nil
	}
	return []byte(m.Word), nil
}

func (m *maybe) UnmarshalText(text []byte) error {
	if *m = (maybe{string(text), true}); strings.HasPrefix(m.Word, "null") {
		return errNull
	}
	return nil
}

type one[T any] struct {
	V T `protobuf:"1"`
}

func TestTextMethodsMakeAString(t *testing.T) {
	a, b := netip.MustParseAddr("::1"), netip.MustParseAddr("::2")
	for _, c := range []struct {
		value, target any
		field, wire   string
	}{
		{&one[netip.Addr]{a}, new(one[netip.Addr]), "  string v = 1", "0a03 3a3a31"},
		{&one[netip.Addr]{}, new(one[netip.Addr]), "  string v = 1", ""},
		{&one[big.Int]{*big.NewInt(-7)}, new(one[big.Int]), "  string v = 1", "0a02 2d37"},
		{&one[*big.Int]{big.NewInt(5)}, new(one[*big.Int]), "optional string v = 1", "0a01 35"},
		{&one[maybe]{maybe{Valid: true}}, new(one[maybe]), "  string v = 1", "0a00"},
		{&one[[]maybe]{[]maybe{{}, {"a", true}}}, new(one[[]maybe]), "repeated string v = 1", "0a04 6e756c6c 0a01 61"},
		{&one[map[netip.Addr]netip.Addr]{map[netip.Addr]netip.Addr{b: {}, a: b}}, new(one[map[netip.Addr]netip.Addr]),
			"map<string, string> v = 1", "0a0a 0a03 3a3a31 1203 3a3a32 0a07 0a03 3a3a32 1200"},
		{&a, new(netip.Addr), "  string value = 1", "0a03 3a3a31"},
	} {
		data, err := codecFor(proto.Config{Deterministic: true}).Marshal(c.value)
		if want := strings.ReplaceAll(c.wire, " ", ""); err != nil || hex.EncodeToString(data) != want || proto.Size(c.value) != len(data) {
			t.Errorf("%T: wrote %x, %v; want %s", c.value, data, err, want)
		}
		if err := errors.Join(proto.Unmarshal(data, c.target), enginetest.Diff(c.target, c.value)); err != nil {
			t.Errorf("%T: %v", c.value, err)
		}
		if schema, err := proto.Schema(c.value, ""); !strings.Contains(schema, c.field) {
			t.Errorf("%T: the schema lacks %q: %s%v", c.value, c.field, schema, err)
		}
	}
}

func TestTextIsChecked(t *testing.T) {
	err := proto.Unmarshal([]byte("\x0a\x01a\x0a\x05nulls"), new(one[[]maybe]))
	if e, ok := errors.AsType[*proto.UnmarshalTypeError](err); !ok || e.Path != "V[1]" || !errors.Is(err, errNull) {
		t.Errorf("got %v", err)
	}
	_, marshalErr := proto.Marshal(one[maybe]{maybe{"\xff", true}})
	for _, err := range []error{marshalErr, proto.Unmarshal([]byte("\x0a\x01\xff"), new(one[maybe]))} {
		if !errors.Is(err, proto.ErrInvalidUTF8) {
			t.Errorf("got %v", err)
		}
	}
}

func TestPromotedTextMethodsDoNotReplaceOtherFields(t *testing.T) {
	type stamped struct {
		time.Time
		By string
	}
	if data, err := proto.Marshal(one[stamped]{stamped{time.Now(), "ann"}}); !isA[*proto.UnsupportedTypeError](err) {
		t.Errorf("got %x, %v", data, err)
	}
	type flagged struct {
		time.Time
		set bool
	}
	for _, v := range []any{one[flagged]{flagged{set: true}}, one[struct{ *big.Int }]{}} {
		if data, err := proto.Marshal(v); !isA[*proto.UnsupportedTypeError](err) {
			t.Errorf("%T: got %x, %v", v, data, err)
		}
	}
}

// A forwarding has the methods that gogo generates, and they call this package.
type forwarding struct {
	A int64 `protobuf:"varint,1,opt,name=a"`
}

func (s *forwarding) Reset()                      { *s = forwarding{} }
func (s *forwarding) Size() int                   { return proto.Size(s) }
func (s *forwarding) Marshal() ([]byte, error)    { return proto.Marshal(s) }
func (*forwarding) MarshalTo([]byte) (int, error) { return 0, errNull }
func (s *forwarding) Unmarshal(data []byte) error { return proto.Unmarshal(data, s) }

func TestHandWrittenMethodsMayCallTheCodec(t *testing.T) {
	if data, err := (&forwarding{1}).Marshal(); string(data) != "\x08\x01" {
		t.Errorf("got %x, %v", data, err)
	}
}

type price struct {
	mu       sync.Mutex //nolint:unused // it holds no state
	cents    int64
	cache    string `protobuf:"-"`
	Currency string `protobuf:"1"`
}

func (*price) MarshalJSON() ([]byte, error) { return nil, errNull }

func TestStateWithoutANumberIsRefused(t *testing.T) {
	if data, err := proto.Marshal(&price{cache: "a", Currency: "E"}); string(data) != "\x0a\x01E" {
		t.Errorf("got %x, %v", data, err)
	}
	data, err := proto.Marshal(&one[[]*price]{[]*price{{cents: 1250}, {}}})
	if e, ok := errors.AsType[*proto.UnsupportedTypeError](err); !ok || e.Field != "V[0]" || !strings.Contains(e.Reason, "price.cents") {
		t.Errorf("got %x, %v", data, err)
	}
}

// GogoInner and gogoOuter are as protoc-gen-gogo writes a message that embeds another.
type (
	GogoInner struct {
		A                int64  `protobuf:"varint,1,opt,name=a,proto3"`
		XXX_unrecognized []byte `json:"-"` //nolint:revive // the generator's name
	}
	gogoOuter struct {
		*GogoInner       `protobuf:"bytes,1,opt,name=inner,proto3,embedded=inner"`
		XXX_unrecognized []byte `json:"-"` //nolint:revive // likewise
	}
)

func (m *GogoInner) Reset()       { *m = GogoInner{} }
func (*GogoInner) String() string { return "" }
func (*GogoInner) ProtoMessage()  {}
func (m *gogoOuter) Reset()       { *m = gogoOuter{} }
func (*gogoOuter) String() string { return "" }
func (*gogoOuter) ProtoMessage()  {}

func TestAMessageThatEmbedsAnotherIsStillGenerated(t *testing.T) {
	const withUnknown = "\x0a\x04\x08\x01\x18\x02\x10\x07"
	var m gogoOuter
	if err := proto.Unmarshal([]byte(withUnknown), &m); err != nil || m.A != 1 {
		t.Fatal(m, err)
	}
	if data := mustMarshal(t, &m); string(data) != withUnknown {
		t.Errorf("%x came back as %x", withUnknown, data)
	}
}
