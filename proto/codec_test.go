package proto_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/proto"
)

type (
	cart struct {
		ID      string           `protobuf:"1"`
		Lines   []cartLine       `protobuf:"2"`
		Coupons map[string]*gift `protobuf:"3"`
		Photo   []byte           `protobuf:"4"`
		Cache   []int            `json:"-"`
		visits  int
	}
	cartLine struct {
		Name  string `protobuf:"1"`
		Count int8   `protobuf:"2"`
	}
	gift struct {
		Note string `protobuf:"1"`
	}
)

func newCart() *cart {
	return &cart{ID: "c-1", Lines: []cartLine{{"tea", 2}, {"茶壶", 1}}, Coupons: map[string]*gift{"may": {"free"}}, Photo: []byte("jpeg")}
}

func mustMarshal(t *testing.T, v any) []byte {
	t.Helper()
	data, err := proto.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestNewNamesTheBadField(t *testing.T) {
	for field, config := range map[string]proto.Config{"Ownership": {Ownership: 9}, "MaxDepth": {MaxDepth: 10001}, "MaxSize": {MaxSize: -1}} {
		if _, err := proto.New(config); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("New(%+v) = %v", config, err)
		}
	}
}

func TestBadFieldsAreNamed(t *testing.T) {
	for _, c := range []struct {
		value any
		tag   reflect.StructTag
		want  string
	}{
		{0, ``, "no field number"},
		{0, `json:"bad"`, "no field number"},
		{0, `protobuf:"one"`, "no field number"},
		{0, `protobuf:"0"`, "outside 1 to"},
		{0, `protobuf:"536870912"`, "outside 1 to"},
		{0, `protobuf:"19000"`, "reserves"},
		{0, `protobuf:"1"`, "also that of Good"},
		{0, `protobuf:"2,packed"`, `"packed" is not understood`},
		{0, `protobuf:"2,zigzag,fixed"`, `"fixed" is not understood`},
		{0, `protobuf:"2,oneof=kind"`, "must be a pointer"},
		{0, `protobuf:",unknown"`, "[]byte"},
		{0, `protobuf:"bytes,2,opt"`, "written as varint"},
		{gift{}, `protobuf:"group,2,opt"`, "groups"},
		{uint(0), `protobuf:"2,zigzag"`, "does not apply"},
		{"", `protobuf:"2,fixed"`, "does not apply"},
		{gift{}, `protobuf:"2,fixed"`, "do not apply"},
		{[2]int{}, `protobuf:"2"`, "use a slice"},
		{[]chan int{}, `protobuf:"2"`, "no mapping"},
		{complex64(0), `protobuf:"2"`, "no mapping"},
		{new(error), `protobuf:"2"`, "no mapping"},
		{map[float64]int{}, `protobuf:"2"`, "map key"},
		{new(atomic.Int64), `protobuf:"2"`, "only unexported fields"},
	} {
		v := reflect.New(reflect.StructOf([]reflect.StructField{
			{Name: "Good", Type: reflect.TypeFor[int](), Tag: `protobuf:"1"`},
			{Name: "Bad", Type: reflect.TypeOf(c.value), Tag: c.tag},
		})).Interface()
		_, marshalErr := proto.Marshal(v)
		_, schemaErr := proto.Schema(v, "")
		for _, err := range []error{marshalErr, schemaErr, proto.Unmarshal(nil, v)} {
			unsupported, ok := errors.AsType[*proto.UnsupportedTypeError](err)
			if !ok || unsupported.Field != "Bad" || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%T with %s: got %v, want %q", c.value, c.tag, err, c.want)
			}
		}
	}
}

func TestTheInnermostFieldIsNamed(t *testing.T) {
	type leaf struct{ Size int }
	type tree struct {
		Kids   []*tree `protobuf:"1"`
		Leaves []leaf  `protobuf:"2"`
	}
	for _, v := range []any{tree{}, &tree{}, []tree{}} {
		if _, err := proto.Marshal(v); err == nil || !strings.Contains(err.Error(), "field proto_test.leaf.Size of type int") {
			t.Errorf("%T: %v", v, err)
		}
	}
}

func TestInvalidTargets(t *testing.T) {
	for _, v := range []any{nil, cart{}, (*cart)(nil), 7} {
		if _, ok := errors.AsType[*proto.InvalidUnmarshalError](proto.Unmarshal(nil, v)); !ok {
			t.Errorf("%#v is taken as a target", v)
		}
	}
}

func TestErrorsHavePaths(t *testing.T) {
	for path, damage := range map[string]func(*cart){
		"Lines[1].Name":       func(c *cart) { c.Lines[1].Name = "\xff" },
		`Coupons["may"].Note`: func(c *cart) { c.Coupons["may"].Note = strings.Repeat("long", 500) + "\xff" },
	} {
		c := newCart()
		damage(c)
		_, err := proto.Marshal(c)
		if bad, ok := errors.AsType[*proto.UnsupportedValueError](err); !ok || bad.Path != path || !errors.Is(err, proto.ErrInvalidUTF8) {
			t.Errorf("Marshal: got %v, want the path %s", err, path)
		}
		lax, _ := proto.New(proto.Config{DisableUTF8Check: true})
		data, _ := lax.Marshal(c)
		err = proto.Unmarshal(data, new(cart))
		if bad, ok := errors.AsType[*proto.SyntaxError](err); !ok || bad.Path != path || !errors.Is(err, proto.ErrInvalidUTF8) {
			t.Errorf("Unmarshal: got %v, want the path %s", err, path)
		}
		if size := proto.Size(c); size != len(data) {
			t.Errorf("Size = %d, want %d", size, len(data))
		}
	}
	const want = "proto: cannot unmarshal integer 300 into int8 at offset 3 in Lines[0].Count"
	if err := proto.Unmarshal([]byte{0x12, 3, 0x10, 0xac, 2}, new(cart)); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestResetKeepsWhatProtobufDoesNotKnow(t *testing.T) {
	c := newCart()
	c.Cache, c.visits = []int{1}, 2
	if err := proto.Unmarshal(mustMarshal(t, cart{ID: "new"}), c); err != nil {
		t.Fatal(err)
	}
	if err := enginetest.Diff(c, &cart{ID: "new", Cache: []int{1}, visits: 2}); err != nil {
		t.Error(err)
	}
}

func TestResetKeepsReflectionWorking(t *testing.T) {
	m := wrapperspb.String("old")
	view := m.ProtoReflect()
	if err := proto.Unmarshal([]byte("\n\x03new"), m); err != nil {
		t.Fatal(err)
	}
	if got := view.Get(view.Descriptor().Fields().ByNumber(1)).String(); got != "new" {
		t.Errorf("got %q", got)
	}
}

func TestOwnership(t *testing.T) {
	for _, ownership := range []proto.Ownership{proto.Shared, proto.Separate, proto.Aliased} {
		codec, _ := proto.New(proto.Config{Ownership: ownership})
		data := mustMarshal(t, newCart())
		var got cart
		if err := codec.Unmarshal(data, &got); err != nil {
			t.Fatal(err)
		}
		clear(data)
		aliased := ownership == proto.Aliased
		if (got.Lines[0].Name != "tea") != aliased || (string(got.Photo) != "jpeg") != aliased || cap(got.Photo) != len(got.Photo) {
			t.Errorf("ownership %d: got %+v", ownership, got)
		}
	}
}

func TestLongPayloadsKeepTheirPlaces(t *testing.T) {
	c := newCart()
	c.ID, c.Photo = strings.Repeat("i", 5000), bytes.Repeat([]byte("p"), 70_000)
	c.Lines[0].Name, c.Coupons["may"].Note = strings.Repeat("n", 1024), strings.Repeat("é", 3000)
	data := mustMarshal(t, c)
	appended, err := proto.Append([]byte("#"), c)
	if err != nil || !bytes.Equal(appended[1:], data) || proto.Size(c) != len(data) {
		t.Fatalf("Append gives %d bytes and %v, Size %d, Marshal %d", len(appended), err, proto.Size(c), len(data))
	}
	var stream bytes.Buffer
	if err := proto.NewEncoder(&stream).Encode(c); err != nil {
		t.Fatal(err)
	}
	stream.WriteString("rest")
	var got cart
	dec := proto.NewDecoder(&stream)
	if err := errors.Join(dec.Decode(&got), enginetest.Diff(&got, c)); err != nil {
		t.Error(err)
	}
	if rest, _ := io.ReadAll(io.MultiReader(dec.Buffered(), &stream)); string(rest) != "rest" {
		t.Errorf("%q is left", rest)
	}
}

func TestAllocations(t *testing.T) {
	if enginetest.Race {
		t.Skip("the race detector empties pools")
	}
	c := newCart()
	exact := mustMarshal(t, c)
	c.Coupons = nil
	data := mustMarshal(t, c)
	c, target := newCart(), new(cart)
	for name, test := range map[string]struct {
		want float64
		run  func()
	}{
		"Marshal":                   {1, func() { _, _ = proto.Marshal(c) }},
		"Append":                    {0, func() { _, _ = proto.Append(exact[:0:len(exact)], c) }},
		"Size":                      {0, func() { proto.Size(c) }},
		"Unmarshal: strings, slice": {2, func() { _ = proto.Unmarshal(data, target) }},
	} {
		if got := testing.AllocsPerRun(200, test.run); got != test.want {
			t.Errorf("%s allocates %v times, want %v", name, got, test.want)
		}
	}
}

func TestConcurrentFirstUse(t *testing.T) {
	codec, _ := proto.New(proto.Config{})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 100 {
				var got cart
				data, err := codec.Marshal(newCart())
				if err := errors.Join(err, codec.Unmarshal(data, &got), enginetest.Diff(&got, newCart())); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}

func TestSchemaReadsWell(t *testing.T) {
	type Phase int32
	type Shipment struct {
		HTTPStatus int16             `protobuf:"1,zigzag"`
		UserIDs    []uint64          `protobuf:"2,fixed"`
		Phase      Phase             `protobuf:"3"`
		Sent       time.Time         `protobuf:"4"`
		Carrier    sql.NullString    `protobuf:"5"`
		Route      [][]float64       `protobuf:"6"`
		Gifts      []*gift           `protobuf:"7,nullable"`
		Extra      map[string]string `protobuf:"8"`
		Weight     json.Number       `protobuf:"9"`
		Door       *string           `protobuf:"10,oneof=place"`
		Locker     *int32            `protobuf:"11,oneof=place"`
	}
	const want = `syntax = "proto3";

package shop.v1;

import "google/protobuf/timestamp.proto";

message Shipment {
  sint32 http_status = 1;
  repeated fixed64 user_ids = 2;
  Phase phase = 3;
  .google.protobuf.Timestamp sent = 4;
  optional string carrier = 5;
  repeated DoubleList route = 6;
  repeated NullableGift gifts = 7;
  map<string, string> extra = 8;
  Value weight = 9;
  oneof place {
    string door = 10;
    int32 locker = 11;
  }
}

enum Phase {
  PHASE_UNSPECIFIED = 0;
}

message DoubleList {
  repeated double values = 1;
  bool null = 2;
}

message NullableGift {
  Gift value = 1;
}

message Value {
  oneof kind {
    bool bool_value = 1;
    string string_value = 2;
    double double_value = 3;
    sint64 int_value = 4;
    uint64 uint_value = 5;
    string number_value = 6;
    bytes bytes_value = 7;
    ValueList list_value = 8;
    StringValueMap object_value = 9;
  }
}

message Gift {
  string note = 1;
}

message ValueList {
  repeated Value values = 1;
  bool null = 2;
}

message StringValueMap {
  map<string, Value> values = 1;
  bool null = 2;
}
`
	if got, err := proto.Schema(Shipment{}, "shop.v1"); err != nil || got != want {
		t.Errorf("got %v and\n%s", err, got)
	}
	if _, err := proto.Schema(Shipment{}, "shop; option"); err == nil {
		t.Error("a bad package name is taken")
	}
}
