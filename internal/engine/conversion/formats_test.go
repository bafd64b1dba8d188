package conversion_test

// What is particular to one or two of the formats.

import (
	"database/sql"
	"encoding"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

func check(t *testing.T, got, want any, err error) {
	t.Helper()
	if err = errors.Join(err, enginetest.Diff(got, want)); err != nil {
		t.Errorf("got %v, want %v: %v", got, want, err)
	}
}

func TestOmissionTestsTheUnconvertedValue(t *testing.T) {
	//nolint:modernize // omitempty does have an effect on a converted struct
	type optional struct {
		At   time.Time      `json:",omitempty"`
		Zero time.Time      `json:",omitzero"`
		Note sql.NullString `json:",omitempty"`
	}
	for _, f := range formats[:2] {
		c := f.with(usual...)
		got, err := c.Marshal([]optional{{}, {epoch, epoch, sql.NullString{Valid: true}}})
		check(t, got, must(c.Marshal([]any{struct{}{}, struct{ At, Zero, Note any }{0, 0, ""}})), err)
	}
}

func TestNull(t *testing.T) {
	full := ownInvoice{noon, sql.NullString{Valid: true}, Decimal{1, 0}}
	for i, want := range []ownInvoice{{At: noon, Total: full.Total}, {}} { // JSON's leaves a value, and MessagePack's clears it
		c, got := formats[i].with(usual...), full
		check(t, &got, &want, c.Unmarshal(must(c.Marshal(invoice[any, any, any]{})), &got))
	}
}

func TestThroughAPointerInAnInterface(t *testing.T) {
	for _, f := range formats[:2] {
		var at time.Time
		c := f.with(millis)
		check(t, &at, &noon, c.Unmarshal(must(c.Marshal(cell[time.Time]{noon})), &cell[any]{&at}))
	}
}

func TestEmbeddedMethodsWin(t *testing.T) {
	for _, f := range formats[:2] {
		v := struct{ time.Time }{noon}
		got, err := f.with(millis).Marshal(v)
		check(t, got, must(f.with().Marshal(v)), err)
	}
}

func TestVmihailencoDoesNotInlineAConvertedType(t *testing.T) {
	c := must(msgpack.New(msgpack.Config{Vmihailenco: true, Conversions: usual}))
	got, err := c.Marshal(embedding{})
	check(t, got, must(c.Marshal(naming{})), err)
}

func TestJSONMalformedInputRunsNothing(t *testing.T) {
	ran := false
	c := formats[0].with(json.Convert(func(level) (int, error) { return 0, nil }, func(int) (level, error) { ran = true; return 1, nil }))
	var got invoice[string, level, int]
	err := c.Unmarshal([]byte(`{"At":"a","Note":1,"Total":oops}`), &got)
	if _, ok := errors.AsType[*json.SyntaxError](err); !ok || ran || got.At != "" {
		t.Errorf("got %+v, %v; ran: %v", got, err, ran)
	}
}

func TestJSONGoesOnAfterAWireValueThatDoesNotFit(t *testing.T) {
	c := formats[0].with(millis, levelName, unbox[cell[int]]())
	var got invoice[time.Time, time.Time, time.Time]
	err := c.Unmarshal([]byte(`{"At":"a","Note":[],"Total":0}`), &got)
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok || typeErr.Field != "At" {
		t.Errorf("got %v", err)
	}
	check(t, got, invoice[time.Time, time.Time, time.Time]{Total: epoch}, nil)

	err = c.Unmarshal([]byte(`{"v":{"V":true}}`), new(holder[box[cell[int]]]))
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok || typeErr.Field != "v.V" {
		t.Errorf("got %v", err)
	}
	var levels []level
	if err := c.Unmarshal([]byte(`"AQI="`), &levels); err == nil || !strings.Contains(err.Error(), "[]conversion_test.level") || levels != nil {
		t.Errorf("base64 gave %v, %v", levels, err)
	}
}

type hidden struct{ N int }

// In the two directions, these fields send a struct to encoding/json.
type needsReference[T any] struct {
	*hidden
	Odd map[*textual]int
	V   T
}

type textual struct{}

func (*textual) MarshalText() ([]byte, error) { return []byte("key"), nil }

func TestJSONNeverLeavesAConversionToTheReference(t *testing.T) {
	c := formats[0].with(millis)
	write := func(v any) error { _, err := c.Marshal(v); return err }
	for name, err := range map[string]error{
		"field":            write(needsReference[time.Time]{}),
		"interface":        write(needsReference[any]{V: noon}),
		"in an interface":  write([]any{needsReference[*time.Time]{}}),
		"method interface": write(cell[encoding.TextMarshaler]{noon}),
		"target":           c.Unmarshal([]byte(`{"V":1}`), new(needsReference[time.Time])),
		"hidden target":    c.Unmarshal([]byte(`{"V":{"V":1}}`), &cell[any]{new(needsReference[time.Time])}),
	} {
		if err == nil || !strings.Contains(err.Error(), "cannot apply Config.Conversions") {
			t.Errorf("%s: got %v", name, err)
		}
	}
	got, err := c.Marshal([]any{needsReference[int]{}, epoch}) // the reference gets the first alone
	check(t, string(got), `[{"Odd":null,"V":0},0]`, err)
}

type choice[T any] struct {
	At   *T      `protobuf:"1,oneof=kind"`
	Name *string `protobuf:"2,oneof=kind"`
}

func TestProtoInputFromOthers(t *testing.T) {
	c := formats[2].with(millis, unbox[[]int32]())
	one := time.UnixMilli(1).UTC()
	for name, test := range map[string]struct {
		data string
		want any
	}{
		"absent":                {"", &cell[time.Time]{epoch}},
		"wrong wire type":       {"\x0a\x00", &cell[time.Time]{epoch}},
		"the last wins":         {"\x08\x05\x08\x01", &cell[time.Time]{one}},
		"a message twice":       {"\x0a\x02\x08\x01\x0a\x00", &cell[*cell[time.Time]]{&cell[time.Time]{one}}},
		"a wire value in parts": {"\x08\x01\x10\x07\x0a\x02\x02\x03\x08\x04", &cell[box[[]int32]]{box[[]int32]{[]int32{1, 2, 3, 4}}}},
		"packed and not":        {"\x08\x01\x0a\x01\x00", &cell[[]time.Time]{[]time.Time{one, epoch}}},
		"no value in a map":     {"\x0a\x02\x08\x07", &cell[map[int]time.Time]{map[int]time.Time{7: epoch}}},
		"no message in a map":   {"\x0a\x02\x08\x07", &cell[map[int]cell[time.Time]]{map[int]cell[time.Time]{7: {epoch}}}},
		"oneof":                 {"\x12\x00\x08\x00", &choice[time.Time]{At: &epoch}},
	} {
		t.Run(name, func(t *testing.T) {
			got := reflect.New(reflect.TypeOf(test.want).Elem()).Interface()
			check(t, got, test.want, c.Unmarshal([]byte(test.data), got))
		})
	}
}

func TestProtoResetsOrMerges(t *testing.T) {
	for merge, want := range map[bool]ownInvoice{false: {At: epoch}, true: {At: noon, Total: Decimal{1, 0}}} {
		got := ownInvoice{At: noon, Total: Decimal{1, 0}}
		check(t, &got, &want, must(proto.New(proto.Config{Merge: merge, Conversions: usual})).Unmarshal(nil, &got))
	}
}

func TestProtoGeneratedMessages(t *testing.T) {
	stamp := proto.Convert(
		func(l level) (*timestamppb.Timestamp, error) { return &timestamppb.Timestamp{Seconds: int64(l)}, nil },
		func(s *timestamppb.Timestamp) (level, error) { return level(s.GetSeconds()), nil },
	)
	encodesAs(level(7), &timestamppb.Timestamp{Seconds: 7}, stamp)(t, formats[2])
	encodesAs(cell[level]{7}, cell[*timestamppb.Timestamp]{&timestamppb.Timestamp{Seconds: 7}}, stamp)(t, formats[2])
	encodesAs(cell[[]level]{[]level{7, 0}}, cell[[]*timestamppb.Timestamp]{[]*timestamppb.Timestamp{{Seconds: 7}, {}}}, stamp)(t, formats[2])
	var lacking cell[map[int]level]
	check(t, &lacking, &cell[map[int]level]{map[int]level{7: 0}}, formats[2].with(stamp).Unmarshal([]byte("\x0a\x02\x08\x07"), &lacking))

	within := cell[*typepb.Type]{&typepb.Type{Syntax: typepb.Syntax_SYNTAX_PROTO3}}
	got, err := formats[2].with(stub[typepb.Syntax, string]()).Marshal(within)
	check(t, got, must(proto.Marshal(within)), err)
}

func TestProtoRefusesFields(t *testing.T) {
	for want, v := range map[string]any{
		"must be a pointer": struct {
			V sql.NullString `protobuf:"1,oneof=kind"`
		}{},
		"zigzag does not apply to string": struct {
			V Decimal `protobuf:"1,zigzag"`
		}{},
		"no field number":         struct{ Decimal }{},
		"an array has no mapping": cell[[2]level]{},
	} {
		if _, err := formats[2].with(slices.Concat(usual, []proto.Conversion{levelName})...).Marshal(v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestProtoSchemaShowsTheWireType(t *testing.T) {
	c := must(proto.New(proto.Config{Conversions: []proto.Conversion{millis, nullString, unbox[level](), unbox[cell[int]]()}}))
	for _, pair := range [][2]any{
		{everywhere[time.Time]{}, everywhere[int64]{}},
		{everywhere[sql.NullString]{}, everywhere[*string]{}},
		{choice[box[level]]{}, choice[level]{}},
		{everywhere[box[cell[int]]]{}, everywhere[cell[int]]{}},
		{cell[map[time.Time]int]{}, cell[map[int64]int]{}},
		{box[cell[int]]{}, cell[int]{}},
		{noon, int64(0)},
	} {
		got, err := c.Schema(pair[0], "shop")
		check(t, got, must(proto.Schema(pair[1], "shop")), err)
	}
}

func TestProtoErrorsHaveTheirPath(t *testing.T) {
	odd := func(n int) (int, error) { return n, map[bool]error{true: errBadLevel}[n == 13] }
	c := formats[2].with(proto.Convert(
		func(b box[int]) (int, error) { return odd(b.held) },
		func(n int) (box[int], error) { n, err := odd(n); return box[int]{n}, err },
	))
	_, packed := c.Marshal(cell[[]box[int]]{[]box[int]{{1}, {13}}})
	_, open := c.Marshal(cell[any]{box[int]{13}})
	read := c.Unmarshal([]byte("\x0a\x03\x01\x02\x0d"), new(cell[[]box[int]]))
	for path, err := range map[string]error{"V[1]": packed, "V": open, "V[2]": read} {
		if failure, ok := errors.AsType[*proto.ConversionError](err); !ok || failure.Path != path {
			t.Errorf("got %v, want an error in %s", err, path)
		}
	}
}

func TestAMapWithConvertedKeysIsAddedTo(t *testing.T) {
	for _, c := range []codec{formats[0].with(millis), formats[1].with(millis), must(proto.New(proto.Config{Merge: true, Conversions: usual}))} {
		got := cell[map[time.Time]int]{map[time.Time]int{noon: 1}}
		err := c.Unmarshal(must(c.Marshal(cell[map[int]int]{map[int]int{0: 2}})), &got)
		check(t, got.V, map[time.Time]int{noon: 1, epoch: 2}, err)
	}
}

// The other tests sort maps, which takes another path.
func TestAConvertedMapOfStringsInAnyOrder(t *testing.T) {
	c := must(proto.New(proto.Config{Conversions: []proto.Conversion{unbox[map[string]string]()}}))
	labels := map[string]string{"a": "b"}
	got, err := c.Marshal(holder[box[map[string]string]]{box[map[string]string]{labels}})
	check(t, got, must(proto.Marshal(holder[map[string]string]{labels})), err)
}
