package httpcodec

import (
	stdjson "encoding/json"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	opaque "google.golang.org/protobuf/cmd/protoc-gen-go/testdata/nameclash/test_name_clash_opaque3"
	"google.golang.org/protobuf/encoding/protojson"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/sourcecontextpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/typepb"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/json"
)

// olderMessage and the related types are as golang/protobuf 1.3 generated them, except for
// what the user added.
type (
	olderMessage struct {
		UserID int64 `protobuf:"varint,1,opt,name=user_id,json=userId,proto3" json:"user_id,omitempty"`
	}
	maskedMessage struct {
		Text string `protobuf:"bytes,1,opt,name=text,proto3" json:"text,omitempty"`
	}
	retaggedMessage struct {
		Text string `protobuf:"bytes,1,opt,name=text,proto3" json:"-"`
	}
	holderMessage struct {
		Inner *maskedMessage `protobuf:"bytes,1,opt,name=inner,proto3" json:"inner,omitempty"`
	}
)

func (m *olderMessage) Reset()                      { *m = olderMessage{} }
func (m *maskedMessage) Reset()                     { *m = maskedMessage{} }
func (m *retaggedMessage) Reset()                   { *m = retaggedMessage{} }
func (m *holderMessage) Reset()                     { *m = holderMessage{} }
func (*olderMessage) String() string                { return "" }
func (*maskedMessage) String() string               { return "" }
func (*retaggedMessage) String() string             { return "" }
func (*holderMessage) String() string               { return "" }
func (*olderMessage) ProtoMessage()                 {}
func (*maskedMessage) ProtoMessage()                {}
func (*retaggedMessage) ProtoMessage()              {}
func (*holderMessage) ProtoMessage()                {}
func (*maskedMessage) MarshalJSON() ([]byte, error) { return []byte(`"***"`), nil }

func TestTheJSONOfAMessageIsProtojson(t *testing.T) {
	shadowed := must(New(Config{JSON: must(json.New(json.Config{Shadow: &json.Shadow{
		Share: 1, Report: func(d json.ShadowDifference) { t.Error(d) },
	}}))}))
	m := opaque.M0_builder{I1: 42}.Build()
	for _, test := range []struct {
		value any
		want  string
	}{
		{m, `{"i1":42}`},
		{&typepb.Field{TypeUrl: "u", Kind: typepb.Field_TYPE_BOOL}, `{"kind":"TYPE_BOOL","typeUrl":"u"}`},
		{&timestamppb.Timestamp{Seconds: 1}, `"1970-01-01T00:00:01Z"`},
		{&olderMessage{7}, `{"userId":"7"}`},
		{&[]*opaque.M0{m, nil}, `[{"i1":42},null]`},
		{oneOf(map[string]*opaque.M0{"a": m}), `{"v":{"a":{"i1":42}}}`},
	} {
		for _, c := range []*Codec{standard, shadowed} {
			write(c, "*/*", test.value).expect(t, 200, asJSON, test.want)
			write(c, "*/*", map[string]any{"in": test.value}).expect(t, 200, asJSON, `{"in":`+test.want+`}`)
			got := newLike(test.value)
			read(c, JSON, test.want, got)
			write(c, "*/*", got).expect(t, 200, asJSON, test.want)
		}
	}
	// encoding/json is handed the first of these, and must not be handed the second.
	write(standard, "*/*", []any{oneOf[stdjson.Marshaler](nil), m}).expect(t, 200, asJSON, `[{"v":null},{"i1":42}]`)
	write(standard, "*/*", struct{ *opaque.M0 }{m}).expectFailure(t, 500, "internal server error")
}

func TestProtojsonIsNotUsedOverCustomMethodsOrTags(t *testing.T) {
	for _, v := range []any{&maskedMessage{secret}, &retaggedMessage{secret}, &holderMessage{&maskedMessage{secret}}} {
		for _, f := range standard.config.Formats {
			if got := write(standard, f.MediaType(), v); strings.Contains(got.body, secret) || f == JSON && got.status != 200 {
				t.Errorf("%T as %s: %d %q", v, f, got.status, got.body)
			}
		}
	}
}

func TestMessagesInTheBinaryFormats(t *testing.T) {
	for _, m := range []protobuf.Message{opaque.M0_builder{I1: 42}.Build(), structpb.NewStringValue("a")} {
		if written, sent := write(standard, asMsgpack, m), read(standard, MessagePack, "\x80", newLike(m)); written.status != 406 || sent.status != 415 {
			t.Errorf("%T as MessagePack: %d and %d", m, written.status, sent.status)
		}
		write(standard, asProto, m).expect(t, 200, asProto, encoded(t, Protobuf, m))
		if got := read(standard, Protobuf, "", m); got.status != 415 {
			t.Errorf("%T that holds data: %d", m, got.status)
		}
	}
	for _, m := range []protobuf.Message{
		&timestamppb.Timestamp{Seconds: 1 << 40},
		&structpb.ListValue{Values: []*structpb.Value{{}}},
		&descriptorpb.DescriptorProto{Field: []*descriptorpb.FieldDescriptorProto{{Name: new("\xff")}}},
	} {
		if got := read(standard, Protobuf, encoded(t, Protobuf, m), newLike(m)); got.status != 400 {
			t.Errorf("%T that has no JSON: %d", m, got.status)
		}
	}
}

func TestUnknownFieldsAreNeitherReadNorWritten(t *testing.T) {
	const unknown = "\xfa\x01\x07" + secret
	for _, m := range []protobuf.Message{new(typepb.Field), new(opaque.M0)} {
		if got := read(standard, Protobuf, unknown, m); got.status != 200 || len(m.ProtoReflect().GetUnknown()) > 0 {
			t.Errorf("%T: %d, and it keeps %q", m, got.status, m.ProtoReflect().GetUnknown())
		}
		m.ProtoReflect().SetUnknown([]byte(unknown))
		if write(standard, asProto, m).expect(t, 200, asProto, ""); string(m.ProtoReflect().GetUnknown()) != unknown {
			t.Errorf("%T was changed", m)
		}
	}
}

func TestJSONKeepsWhatItDoesNotMentionOfAMessage(t *testing.T) {
	stored := func() *typepb.Type {
		return &typepb.Type{Name: "a", Oneofs: []string{"b"}, Edition: "c", SourceContext: &sourcecontextpb.SourceContext{FileName: "d"}}
	}
	for body, want := range map[string]string{
		`null`: `{"name":"a","oneofs":["b"],"sourceContext":{"fileName":"d"},"edition":"c"}`,
		`{"name":"x","sourceContext":{},"unknown":1}`:   `{"name":"x","oneofs":["b"],"sourceContext":{"fileName":"d"},"edition":"c"}`,
		`{"name":"","oneofs":["y"],"edition":null}`:     `{"oneofs":["y"],"sourceContext":{"fileName":"d"},"edition":"c"}`,
		`{"oneofs":[],"source_context":null}`:           `{"name":"a","edition":"c"}`,
		`{"sourceContext":{"fileName":""},"name":null}`: `{"name":"a","oneofs":["b"],"sourceContext":{},"edition":"c"}`,
	} {
		got, wanted := stored(), new(typepb.Type)
		if err := protojson.Unmarshal([]byte(want), wanted); err != nil {
			t.Fatal(err)
		}
		if answer := read(standard, JSON, body, got); answer.status != 200 || !protobuf.Equal(got, wanted) {
			t.Errorf("%s: %d, %v", body, answer.status, got)
		}
	}
	strict := must(New(Config{JSON: must(json.New(json.Config{DisallowUnknownFields: true}))}))
	read(strict, JSON, `{"unknown":1}`, stored()).expectFailure(t, 400, "body is not the expected application/json")
}

func TestAMistypedEnumIsRefused(t *testing.T) {
	for body, want := range map[string]int{
		`{"unknown":[1], "fields":[{"kind":"TYPE_BOOL"}, {"kind":9}]}`:          200,
		`{"unknown":[1], "fields":[{"kind":"TYPE_BOOL"}, {"kind":"TYPE_BOL"}]}`: 400,
	} {
		if got := read(standard, JSON, body, new(typepb.Type)); got.status != want {
			t.Errorf("%s: %d", body, got.status)
		}
	}
}

func TestMessagePackAcceptsOnlyMessagesThatJSONWould(t *testing.T) {
	for body, m := range map[string]any{"\x80": new(descriptorpb.UninterpretedOption_NamePart), "\x81\xa6fields\x91\xc0": new(typepb.Type)} {
		if got := read(standard, MessagePack, body, m); got.status != 400 {
			t.Errorf("%T: %d", m, got.status)
		}
	}
}

func TestWhatAnAnyHoldsIsCheckedWithinTheLimits(t *testing.T) {
	nested := must(anypb.New(&typepb.Field{Name: "a"}))
	ordinary := nested
	for range 1000 {
		nested = must(anypb.New(nested))
	}
	for value, want := range map[*anypb.Any]int{
		ordinary: 200, nested: 400, {TypeUrl: "x/unknown"}: 400, must(anypb.New(&timestamppb.Timestamp{Nanos: -1})): 400,
		{TypeUrl: "x/google.protobuf.FileDescriptorProto", Value: []byte(strings.Repeat("\x22\x00", 1<<20))}: 413,
	} {
		if got := read(standard, Protobuf, encoded(t, Protobuf, &typepb.Option{Value: value}), new(typepb.Option)); got.status != want {
			t.Errorf("%s of %d bytes: %d, want %d", value.GetTypeUrl(), len(value.GetValue()), got.status, want)
		}
	}
}

func TestLimitsHoldForProtojson(t *testing.T) {
	const tooLarge = "body would take more than 67108864 bytes of memory"
	many := strings.Repeat("{},", 1<<20) + "{}"
	read(standard, JSON, `{"fields":[`+many+"]}", new(typepb.Type)).expectFailure(t, 413, tooLarge)
	read(standard, JSON, "["+many+"]", new(structpb.Value)).expectFailure(t, 413, tooLarge)
	read(standard, JSON, strings.Repeat("[", 1001)+strings.Repeat("]", 1001), new(structpb.Value)).expectFailure(t, 400, "body nests deeper than 1000")
	if got := read(standard, JSON, `{"fields":[`+strings.Repeat(`{"name":"a field","number":12},`, 100_000)+"{}]}", new(typepb.Type)); got.status != 200 {
		t.Errorf("3 MB of ordinary fields: %d %q", got.status, got.body)
	}
}

func TestMessagesShareTheLimitOnMemory(t *testing.T) {
	c := must(New(Config{MaxMemory: 1 << 20}))
	for _, unknown := range []string{"", `,"unknown":1`} {
		one := `{"fields":[` + strings.Repeat("{},", 999) + "{}]" + unknown + "}"
		for count, want := range map[int]int{2: 200, 20: 413} {
			if got := read(c, JSON, "["+strings.Repeat(one+",", count)+"{}]", new([]*typepb.Type)); got.status != want {
				t.Errorf("%d messages%s: %d %q", count, unknown, got.status, got.body)
			}
		}
	}
}

func TestMessagesAreDecodedInTheArena(t *testing.T) {
	type envelope struct {
		Before  string
		Message *typepb.Type
		After   string
	}
	for _, unknown := range []string{"", `,"unknown":1`} {
		fields := strings.Repeat(`{"name":"a field"},`, 99) + `{"typeUrl":"last"}]`
		text := `{"name":"first","fields":[` + fields + unknown + "}"
		nested := `{"Before":"b","Message":` + text + `,"After":"a"}`
		for body, handler := range map[string]http.Handler{text: echoInArena[typepb.Type](standard), nested: echoInArena[envelope](standard)} {
			want := strings.Replace(body, unknown, "", 1)
			allocs := testing.AllocsPerRun(20, func() {
				if got := answerTo(handler, requestIn(JSON, body)); got.Body.String() != want {
					t.Fatalf("got %d %s, want %s", got.Code, got.Body, want)
				}
			})
			if allocs > 70 && !mem.Poisons {
				t.Errorf("%.30s%s: %v allocations for 100 messages", body, unknown, allocs)
			}
		}
	}
}

func TestUnknownKeysDoNotFillTheArena(t *testing.T) {
	body := "[" + strings.Repeat(`{"name":"a","unknown":1},`, 5000) + "{}]"
	var before, during runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	got := answerTo(ArenaHandler(standard, func(http.ResponseWriter, *http.Request, *[]*typepb.Type) {
		runtime.GC()
		runtime.ReadMemStats(&during)
	}), requestIn(JSON, body))
	if held := int64(during.HeapAlloc - before.HeapAlloc); got.Code != 200 || held > 4<<20 {
		t.Errorf("%d, and %d bytes of input hold %d", got.Code, len(body), held)
	}
}

func TestTheMediaTypeOfProtojson(t *testing.T) {
	const name, text = "application/protobuf+json", `{"typeUrl":"u"}`
	field := &typepb.Field{TypeUrl: "u"}
	sendAs := func(c *Codec, contentType string, v any) int {
		w, r := httptest.NewRecorder(), requestIn(JSON, text)
		r.Header.Set("Content-Type", contentType)
		_ = c.Read(w, r, v)
		return w.Code
	}
	for contentType, want := range map[string]int{
		name: 200, name + "; charset=UTF-8; encoding=json; version=1": 200, "application/x-protobuf+json": 200,
		name + "; encoding=binary": 415, name + "; version=2": 415,
	} {
		var got *typepb.Field
		if status := sendAs(standard, contentType, &got); status != want || want == 200 && !protobuf.Equal(got, field) {
			t.Errorf("%s: %d, %v", contentType, status, got)
		}
	}
	write(standard, name, field).expect(t, 200, name+"; charset=utf-8", text)
	write(standard, name+", application/json;q=0.5", sample).expect(t, 200, asJSON, encoded(t, JSON, sample))

	wrapped := must(New(Config{JSON: struct{ *json.Codec }{must(json.New(json.Config{}))}}))
	converting := must(New(Config{JSON: must(json.New(json.Config{Conversions: []json.Conversion{json.Convert(
		func(m olderMessage) (int64, error) { return m.UserID, nil },
		func(id int64) (olderMessage, error) { return olderMessage{id}, nil })}}))}))
	for _, other := range []struct {
		codec *Codec
		value any
	}{{standard, new(order)}, {standard, &[]*typepb.Field{field}}, {standard, new(maskedMessage)}, {wrapped, field}, {converting, new(olderMessage)}} {
		if written, sent := write(other.codec, name, other.value).status, sendAs(other.codec, name, newLike(other.value)); written != 406 || sent != 415 {
			t.Errorf("%T, whose JSON is not protojson: %d and %d", other.value, written, sent)
		}
	}
}

func TestClientKeepsTheNameOfProtojsonForMessages(t *testing.T) {
	const name = "application/protobuf+json; charset=utf-8"
	seen := make(chan string, 1)
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen <- r.Header.Get("Content-Type")
		_ = Write(w, r, http.StatusOK, &typepb.Field{TypeUrl: "u"})
	}))
	for in, want := range map[any]string{new(typepb.Field): name, new(order): asJSON} {
		r, got := must(http.NewRequest(http.MethodPost, server.URL, nil)), new(typepb.Field)
		r.Header = http.Header{"Content-Type": {name}, "Accept": {name}}
		if _, err := (&Client{HTTP: server.Client()}).Do(r, in, got); err != nil {
			t.Fatal(err)
		}
		if sent := <-seen; sent != want || got.GetTypeUrl() != "u" {
			t.Errorf("%T went as %q, and got %v", in, sent, got)
		}
	}
}
