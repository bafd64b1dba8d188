package gatewaycodec_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/genproto/googleapis/api/httpbody"
	pb "google.golang.org/grpc/interop/grpc_testing"
	reference "google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/protojson"
	"github.com/wirefit/wirefit/rpc/gatewaycodec"
	"github.com/wirefit/wirefit/rpc/internal/must"
)

// eachConfig runs a test with our marshaler and the gateway's own, for several options.
func eachConfig(t *testing.T, test func(t *testing.T, ours, stock runtime.Marshaler)) {
	for name, config := range map[string]protojson.Config{
		"default": gatewaycodec.DefaultConfig(),
		"zero":    {},
		"others":  {UseProtoNames: true, UseEnumNumbers: true, EmitDefaultValues: true, Indent: "\t", Ownership: protojson.Aliased},
	} {
		stock := &runtime.HTTPBodyMarshaler{Marshaler: &runtime.JSONPb{
			MarshalOptions: reference.MarshalOptions{
				EmitUnpopulated: config.EmitUnpopulated, EmitDefaultValues: config.EmitDefaultValues,
				UseProtoNames: config.UseProtoNames, UseEnumNumbers: config.UseEnumNumbers, Indent: config.Indent,
			},
			UnmarshalOptions: reference.UnmarshalOptions{DiscardUnknown: config.DiscardUnknown},
		}}
		t.Run(name, func(t *testing.T) { test(t, must.Get(gatewaycodec.New(config)), stock) })
	}
}

var randomSpace = regexp.MustCompile(`(,|: ) `)

// steady removes the spaces that protobuf-go adds in some builds.
func steady(text string) string { return randomSpace.ReplaceAllString(text, "$1") }

func TestWritesWhatJSONPbDoes(t *testing.T) {
	field := &typepb.Field{Kind: typepb.Field_TYPE_BOOL, TypeUrl: "<a&b>\u2028"}
	values := []any{
		nil, field, (*typepb.Field)(nil), &typepb.Field{Name: "\xff"}, &timestamppb.Timestamp{Seconds: 1}, structpb.NewNullValue(),
		&httpbody.HttpBody{ContentType: "text/csv", Data: []byte("a,b")},
		[]*typepb.Field{field, {}, nil}, []*typepb.Field{}, []*typepb.Field(nil), []*typepb.Field{{Name: "\xff"}}, []proto.Message{field},
		map[string]*typepb.Field{"<b>": field, "a": {}}, map[int32]*typepb.Field{10: field, 9: nil}, map[bool]string{true: "a"}, map[string]int64(nil),
		map[string]proto.Message{"error": field}, map[string]float64{"a": math.Inf(1)},
		"<a>", int64(1 << 60), new(uint32(7)), (*string)(nil), math.NaN(), []float32{0.1}, []string{"a"}, []string(nil), []byte{0xff}, []byte{}, []byte(nil),
		typepb.Field_TYPE_BOOL, []typepb.Field_Kind{typepb.Field_TYPE_BOOL, 99}, make(chan int),
	}
	eachConfig(t, func(t *testing.T, ours, stock runtime.Marshaler) {
		for _, value := range values {
			for _, v := range []any{value, map[string]any{"result": value}} {
				got, err := ours.Marshal(v)
				want, wantErr := stock.Marshal(v)
				if string(got) != steady(string(want)) || (err == nil) != (wantErr == nil) || ours.ContentType(v) != stock.ContentType(v) {
					t.Errorf("%T in %T: got %s, %v, want %s, %v", value, v, got, err, want, wantErr)
				}
				var line, wantLine strings.Builder
				err, wantErr = ours.NewEncoder(&line).Encode(v), stock.NewEncoder(&wantLine).Encode(v)
				if line.String() != steady(wantLine.String()) || (err == nil) != (wantErr == nil) {
					t.Errorf("%T in %T: the encoder gave %q, %v, want %q, %v", value, v, &line, err, &wantLine, wantErr)
				}
			}
		}
	})
}

func TestReadsWhatJSONPbDoes(t *testing.T) {
	texts := []string{
		``, ` `, `null`, `{}`, `{`, `{} x`, `[]`, `[`, `7`, `"7"`, `"TYPE_BOOL"`, `"1970-01-01T00:00:01Z"`, `true`, `["a"]`,
		`{"typeUrl":"a","kind":"TYPE_BOOL"}`, `{"unknown":1}`, `{"name":"a","name":"b"}`, `{"name":"\ud800"}`,
		`[{"type_url":"a"}, {}]`, `[{"unknown":1}]`, `[null]`, `{"1":{"name":"a"}}`, `{"1":{},"01":{}}`,
	}
	targets := []any{
		new(typepb.Field), new(*typepb.Field), new(*timestamppb.Timestamp), new(*structpb.Value), new([]*typepb.Field), new([]*structpb.Value),
		new(map[int32]*typepb.Field), new(int64), new(*string), new([]byte), new([]string), new(bool), new(typepb.Field_Kind),
	}
	eachConfig(t, func(t *testing.T, ours, stock runtime.Marshaler) {
		for _, text := range texts {
			for _, target := range targets {
				got, want := reflect.New(reflect.TypeOf(target).Elem()), reflect.New(reflect.TypeOf(target).Elem())
				err, wantErr := ours.Unmarshal([]byte(text), got.Interface()), stock.Unmarshal([]byte(text), want.Interface())
				if (err == nil) != (wantErr == nil) || errors.Is(err, io.EOF) != errors.Is(wantErr, io.EOF) {
					t.Errorf("%#q into %T: got %v, want %v", text, target, err, wantErr)
				} else if (err == nil || errors.Is(err, io.EOF)) && shown(got) != shown(want) {
					t.Errorf("%#q into %T: got %s, want %s", text, target, shown(got), shown(want))
				}
			}
		}
	})
}

// shown returns JSON of a target that tells nil from empty.
func shown(target reflect.Value) string { return string(must.Get(json.Marshal(describe(target)))) }

func describe(v reflect.Value) any {
	if m, ok := reflect.TypeAssert[proto.Message](v); ok && !v.IsNil() {
		return must.Get(proto.MarshalOptions{Deterministic: true}.MarshalAppend([]byte("message"), m))
	}
	switch {
	case v.IsZero():
	case v.Kind() == reflect.Pointer:
		return []any{describe(v.Elem())}
	case v.Kind() == reflect.Slice:
		elems := []any{}
		for _, elem := range v.Seq2() {
			elems = append(elems, describe(elem))
		}
		return elems
	}
	return v.Interface()
}

func TestDecoderReadsAStream(t *testing.T) {
	eachConfig(t, func(t *testing.T, ours, _ runtime.Marshaler) {
		d := ours.NewDecoder(iotest.OneByteReader(strings.NewReader(`{"name":"first"}{"name":"other"}` + "\n" + `{"name":"third"} `)))
		var got [4]typepb.Field
		err := errors.Join(d.Decode(&got[0]), d.Decode(&got[1]), d.Decode(&got[2]))
		if names := got[0].GetName() + got[1].GetName() + got[2].GetName(); err != nil || names != "firstotherthird" {
			t.Errorf("got %q, %v", names, err)
		}
		if err := d.Decode(&got[3]); !errors.Is(err, io.EOF) {
			t.Errorf("the stream ended with %v", err)
		}
	})
}

func TestLimits(t *testing.T) {
	if _, err := gatewaycodec.New(protojson.Config{Indent: "x"}); err == nil {
		t.Error("New took an Indent that is not white space")
	}
	m := must.Get(gatewaycodec.New(protojson.Config{MaxSize: 100, MaxDepth: 1}))
	for _, target := range []any{new(pb.Payload), new(string)} {
		large := bytes.NewReader(append([]byte(`"`), bytes.Repeat([]byte("a"), 1<<20)...))
		if _, ok := errors.AsType[*protojson.LimitError](m.NewDecoder(large).Decode(target)); !ok || large.Len() < 1<<19 {
			t.Errorf("%T past MaxSize: refused %v, with %d bytes unread", target, ok, large.Len())
		}
	}
	if _, ok := errors.AsType[*protojson.LimitError](m.Unmarshal([]byte(`{"payload":{}}`), new(pb.SimpleRequest))); !ok {
		t.Error("a message past MaxDepth gave no LimitError")
	}
}
