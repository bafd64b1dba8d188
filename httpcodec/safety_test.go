package httpcodec

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/json"
	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

var binary = []Format{MessagePack, Protobuf}

func recorded(w *httptest.ResponseRecorder) reply { return reply{w.Code, w.Header(), w.Body.String()} }

func write(c *Codec, accept string, v any) reply {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header.Set("Accept", accept)
	_ = c.Write(w, r, http.StatusOK, v)
	return recorded(w)
}

func read(c *Codec, f Format, body string, v any) reply {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPatch, "/", strings.NewReader(body))
	r.Header.Set("Content-Type", f.MediaType())
	_ = c.Read(w, r, v)
	return recorded(w)
}

func newLike(v any) any { return reflect.New(reflect.TypeOf(v).Elem()).Interface() }

var unsafeValues = []struct {
	value   any
	formats []Format
	field   string
	byValue bool // its type alone does not show that it is unsafe
}{
	{oneOf(maskedByJSON(secret)), binary, ".V", false},
	{oneOf(map[string][]*maskedByJSON{"a": {new(maskedByJSON(secret))}}), binary, ".V", false},
	{oneOf(maskedByText(secret)), []Format{Protobuf}, ".V", false},
	{oneOf(map[pin]int{1234: 1}), []Format{Protobuf}, ".V", true},
	{oneOf(maskedKey([]byte(secret))), []Format{Protobuf}, ".V", true},
	{oneOf([]maskedByte(secret)), binary, ".V", false},
	{oneOf(scrambledID(7)), []Format{Protobuf}, ".V", false},
	{oneOf(positive(1)), binary, ".V", false},
	{oneOf(cached{"ann", secret}), []Format{MessagePack}, ".V", false},
	{oneOf(apiKey{"id", secret}), []Format{MessagePack}, ".V", true},
	{oneOf(covered{Plain{secret}}), binary, ".V", false},
	{oneOf(token{secret}), []Format{MessagePack}, ".V", true},
	{oneOf(errors.New(secret)), []Format{MessagePack}, ".V", false},
	{oneOf(packed(secret)), []Format{Protobuf}, ".V", false},
	{&withHidden{"ann", secret}, binary, "withHidden.Hash", false},
	{oneOf([]withHidden{{"ann", secret}}), binary, "withHidden.Hash", false},
	{&shadowing{account: account{"ann", secret}}, []Format{Protobuf}, "shadowing.account.Role", false},
	{&omitting{private{secret, true}}, binary, "omitting.Note", true},
	{oneOf[any](map[string]any{"a": []any{maskedByJSON(secret)}}), binary, ".V", true},
	{oneOf[any](&withHidden{"ann", secret}), binary, "withHidden.Hash", true},
}

func TestNoFormatShowsMoreThanJSON(t *testing.T) {
	var events []Event
	c := must(New(Config{Observe: func(e Event) { events = append(events, e) }}))
	for _, test := range unsafeValues {
		for _, f := range binary {
			if got := write(c, f.MediaType(), test.value); strings.Contains(got.body, secret) {
				t.Errorf("%T as %s: %q", test.value, f, got.body)
			}
		}
		for _, f := range test.formats {
			t.Run(fmt.Sprintf("%T/%s", test.value, f), func(t *testing.T) {
				if got := write(c, f.MediaType(), test.value); got.status != 406 || !strings.Contains(got.body, asJSON) || strings.Contains(got.body, f.MediaType()) {
					t.Errorf("with no choice: %d %q", got.status, got.body)
				}
				events = nil
				write(c, f.MediaType()+", application/json;q=0.1", test.value).expect(t, 200, asJSON, encoded(t, JSON, test.value))
				if len(events) != 2 || events[0].Format != f || events[1].Format != JSON || events[1].Err != nil {
					t.Fatalf("events: %+v", events)
				}
				if e, ok := errors.AsType[*UnsupportedTypeError](events[0].Err); !ok || !strings.HasSuffix(e.Field, test.field) {
					t.Errorf("the hook was told: %v", events[0].Err)
				}
				if got := read(c, f, "", newLike(test.value)); !test.byValue && (got.status != 415 || strings.Contains(got.header.Get("Accept-Patch"), f.MediaType())) {
					t.Errorf("a body: %d %v", got.status, got.header)
				}
			})
		}
	}
}

func TestAnotherBinaryFormatMayStillBeSafe(t *testing.T) {
	write(standard, asProto+", "+asMsgpack+";q=0.5, "+asJSON+";q=0.1", oneOf(packed(secret))).expect(t, 200, asMsgpack, "\x81\xa1v\xa3***")
	write(must(New(Config{Formats: binary})), "*/*", &withHidden{}).expectFailure(t, 500, "internal server error")
}

func TestAFormatThatCannotHoldAValueIsSkipped(t *testing.T) {
	untagged := struct{ N int }{1}
	write(standard, asProto+", */*;q=0.1", untagged).expect(t, 200, asJSON, `{"N":1}`)
	write(standard, asProto, untagged).expectFailure(t, 500, "internal server error")
}

func TestOrdinaryTypesKeepTheirFormats(t *testing.T) {
	for _, f := range binary {
		sent, got := everyday, ordinary{Tenant: "acme"}
		sent.Next = &everyday
		answer := write(standard, f.MediaType(), &sent)
		if sent.Tenant = "acme"; answer.status != 200 || read(standard, f, answer.body, &got).status != 200 || !reflect.DeepEqual(got, sent) {
			t.Errorf("%s: %d %q was read as %+v", f, answer.status, answer.body, got)
		}
		for _, v := range []any{oneOf(decimal{125, 1}), oneOf(level(1))} {
			if answer := write(standard, f.MediaType(), v); answer.status != 200 {
				t.Errorf("%s: %+v: %d", f, v, answer.status)
			}
		}
	}
}

func TestTrustedTypesAreAllowed(t *testing.T) {
	masked := []json.Conversion{json.Convert(
		func(maskedByJSON) (string, error) { return "converted", nil },
		func(s string) (maskedByJSON, error) { return maskedByJSON(s), nil })}
	converting := must(New(Config{
		MessagePack: must(msgpack.New(msgpack.Config{Conversions: masked})), Protobuf: must(proto.New(proto.Config{Conversions: masked})),
	}))
	trusting := must(New(Config{Trusted: []reflect.Type{reflect.TypeFor[maskedByJSON](), reflect.TypeFor[*withHidden]()}}))
	for _, f := range binary {
		write(converting, f.MediaType(), oneOf(maskedByJSON(secret))).expect(t, 200, f.MediaType(), encoded(t, f, oneOf("converted")))
		for _, v := range []any{oneOf(maskedByJSON(secret)), &withHidden{"ann", secret}} {
			write(trusting, f.MediaType(), v).expect(t, 200, f.MediaType(), encoded(t, f, v))
			if got := newLike(v); read(trusting, f, encoded(t, f, v), got).status != 200 || !reflect.DeepEqual(got, v) {
				t.Errorf("%s: read %+v", f, got)
			}
		}
		if got := write(trusting, f.MediaType(), &struct{ withHidden }{}); got.status != 200 {
			t.Errorf("%s, embedded: %d", f, got.status)
		}
		outer := must(New(Config{Trusted: []reflect.Type{reflect.TypeFor[one[maskedByJSON]]()}}))
		if got := write(outer, f.MediaType(), oneOf(maskedByJSON(secret))); got.status != 406 {
			t.Errorf("%s, within a trusted type: %d", f, got.status)
		}
	}
}

func TestTheCodecsOwnRulesCount(t *testing.T) {
	type name string
	masking := must(New(Config{JSON: must(json.New(json.Config{Conversions: []json.Conversion{json.Convert(
		func(name) (string, error) { return "***", nil },
		func(s string) (name, error) { return name(s), nil })}}))}))
	unhiding := must(New(Config{MessagePack: struct{ *msgpack.Codec }{must(msgpack.New(msgpack.Config{Vmihailenco: true}))}}))
	for c, v := range map[*Codec]any{masking: oneOf(name(secret)), unhiding: &ordinary{Tenant: secret}} {
		if got := write(c, asMsgpack, v); got.status != 406 {
			t.Errorf("%T: %d %q", v, got.status, got.body)
		}
	}
}

func TestValuesThatJSONCannotRepresentAreRefused(t *testing.T) {
	for _, test := range []struct {
		formats    []Format
		sent, into any
	}{
		{binary, oneOf(math.NaN()), new(one[float64])},
		{binary, oneOf(map[string][]float32{"a": {float32(math.Inf(1))}}), new(one[map[string][]float32])},
		{binary, oneOf[any]([]any{map[string]any{"a": math.NaN()}}), new(one[any])},
		{binary, oneOf([]byte("hello")), new(one[stdjson.RawMessage])},
		{binary, oneOf([]byte(strings.Repeat("[", 1001) + strings.Repeat("]", 1001))), new(one[stdjson.RawMessage])},
		{binary, oneOf(stdjson.Number("two")), new(one[stdjson.Number])},
		{binary, oneOf(map[bool]int{true: 1}), new(one[map[bool]int])},
		{binary, oneOf([]byte{1, 2, 3}), new(one[net.IP])},
		{binary, oneOf("green"), new(one[colour])},
		{binary, oneOf("-1 0"), new(one[decimal])},
		{[]Format{MessagePack}, oneOf([]byte("-1 0")), new(one[decimal])},
		{[]Format{MessagePack}, oneOf(time.Unix(1<<40, 0)), new(one[time.Time])},
		{[]Format{MessagePack}, oneOf(time.Unix(1<<40, 0)), new(one[any])},
		{[]Format{MessagePack}, oneOf(map[int]int{1: 1}), new(one[any])},
		{[]Format{MessagePack}, oneOf(msgpack.Ext{Type: 1}), new(one[any])},
		{[]Format{MessagePack}, oneOf(map[string]int{"\xff": 1}), new(one[map[string]int])},
		{[]Format{Protobuf}, oneOf(99), new(one[status])},
		{[]Format{Protobuf}, oneOf([]int{1, -1}), new(one[[]status])},
		{[]Format{Protobuf}, oneOf(map[int]int{99: 1}), new(one[map[status]int])},
		{[]Format{Protobuf}, oneOf(new("")), new(one[*colour])},
	} {
		for _, f := range test.formats {
			if got := read(standard, f, encoded(t, f, test.sent), newLike(test.into)); got.status != 400 {
				t.Errorf("%s %+v into %T: %d %q", f, test.sent, test.into, got.status, got.body)
			}
		}
	}
}

func TestInputThatOnlyJSONCanCheckGets415(t *testing.T) {
	for _, f := range binary {
		if got := read(standard, f, encoded(t, f, oneOf("correct horse")), new(one[password])); got.status != 415 {
			t.Errorf("%s: %d", f, got.status)
		}
	}
}

func TestAStringIsReadThroughItsTextMethod(t *testing.T) {
	for _, f := range standard.config.Formats {
		var got one[[]colour]
		if answer := read(standard, f, encoded(t, f, oneOf([]string{"RED"})), &got); answer.status != 200 || got.V[0] != "red" {
			t.Errorf("%s: %d, %q", f, answer.status, got.V)
		}
	}
}

func TestNilDoesWhatNullDoes(t *testing.T) {
	type query struct {
		Limit int
		Text  string
		At    time.Time
		ID    uuid
		Inner account
		Array [1]int
		Next  *int
		Tags  []string
		Map   map[string]int
		Open  any
		Raw   stdjson.RawMessage
	}
	preset := func() *query {
		return &query{1, "a", noon, uuid{1}, account{Name: "a"}, [1]int{1}, new(1), []string{"a"}, map[string]int{"a": 1}, "a", []byte("1")}
	}
	nulls := map[string]any{}
	for field := range reflect.TypeFor[query]().Fields() {
		nulls[field.Name] = nil
	}
	for _, body := range []any{nil, nulls} {
		got, want := preset(), preset()
		if err := stdjson.Unmarshal([]byte(encoded(t, JSON, body)), want); err != nil {
			t.Fatal(err)
		}
		if answer := read(standard, MessagePack, encoded(t, MessagePack, body), got); answer.status != 200 || !reflect.DeepEqual(got, want) {
			t.Errorf("%d: got %+v, want %+v", answer.status, got, want)
		}
	}
}

func TestATargetThatHoldsDataIsNeverCleared(t *testing.T) {
	for _, body := range []string{"\x0a\x03bob", ""} {
		stored := account{"ann", "admin"}
		for _, target := range []any{&stored, new(&stored)} {
			got := read(standard, Protobuf, body, target)
			if got.expectFailure(t, 415, "Content-Type must be one of "+asJSON+", "+asMsgpack); stored != (account{"ann", "admin"}) {
				t.Errorf("%q left %+v", body, stored)
			}
		}
	}
	merging, stored := must(New(Config{Protobuf: must(proto.New(proto.Config{Merge: true}))})), account{"ann", "admin"}
	if got := read(merging, Protobuf, "\x0a\x03bob", &stored); got.status != 200 || stored != (account{"bob", "admin"}) {
		t.Errorf("with Merge: %d, %+v", got.status, stored)
	}
}

func TestAnInterfaceCannotLeadToAnUnsafeTarget(t *testing.T) {
	var hidden withHidden
	if got := read(standard, MessagePack, "\x81\xa1v\x81\xa4hash\xa1x", oneOf[any](&hidden)); got.status != 415 || hidden.Hash != "" {
		t.Errorf("%d, %+v", got.status, hidden)
	}
}

func TestTheClientFallsBackToo(t *testing.T) {
	var sent []string
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent = append(sent, r.Header.Get("Content-Type")+" for "+r.Header.Get("Accept"))
		if stored := (account{"ann", "admin"}); Read(w, r, &stored) == nil {
			_ = Write(w, r, http.StatusOK, &stored)
		}
	}))
	type patch struct {
		Name string `json:"name" protobuf:"1"`
	}
	const either = asProto + ", " + asJSON + ";q=0.5"
	for _, test := range []struct {
		in, out any
		want    []string
	}{
		{&patch{"bob"}, new(account), []string{asProto + " for " + either, asJSON + " for " + asJSON}},
		{&withHidden{"bob", secret}, new(account), []string{asJSON + " for " + either}},
		{&struct{ Name string }{"bob"}, &account{Name: "reused"}, []string{asJSON + " for " + asJSON}},
		{&withHidden{"bob", secret}, new(withHidden), []string{asJSON + " for " + asJSON}},
	} {
		sent = nil
		client := Client{Format: Protobuf, HTTP: server.Client()}
		_, err := client.Do(must(http.NewRequestWithContext(t.Context(), http.MethodPatch, server.URL, nil)), test.in, test.out)
		if got := fmt.Sprint(test.out); err != nil || !reflect.DeepEqual(sent, test.want) || got != "&{bob admin}" && got != "&{bob }" {
			t.Errorf("%T: sent %q, got %s, %v", test.in, sent, got, err)
		}
	}
}

func TestACycleIsAnError(t *testing.T) {
	loop := map[string]any{}
	loop["a"], loop["b"] = loop, loop
	write(standard, asMsgpack, loop).expectFailure(t, 500, "internal server error")
}

func TestDefaultLimits(t *testing.T) {
	type item struct {
		A [16]string `json:"-"`
	}
	const n = 1 << 20
	// A user's own codec has them too.
	own := must(New(Config{JSON: must(json.New(json.Config{UseNumber: true}))}))
	for f, body := range map[Format]string{
		JSON: "[" + strings.Repeat("{},", n) + "{}]", MessagePack: "\xdd\x00\x10\x00\x00" + strings.Repeat("\xc0", n), Protobuf: strings.Repeat("\x0a\x00", n),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := read(own, f, body, new([]item))
		runtime.ReadMemStats(&after)
		got.expectFailure(t, 413, "body would take more than 67108864 bytes of memory")
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; used > 3*64 {
			t.Errorf("%s: allocated %d MiB", f, used)
		}
	}

	type chain struct {
		Next *chain `protobuf:"1"`
	}
	deep := new(chain)
	for range 1000 {
		deep = &chain{deep}
	}
	deeper := must(New(Config{MaxDepth: 1001}))
	for _, f := range standard.config.Formats {
		read(standard, f, encoded(t, f, deep), new(chain)).expectFailure(t, 400, "body nests deeper than 1000")
		if a, b := read(standard, f, encoded(t, f, deep.Next), new(chain)), read(deeper, f, encoded(t, f, deep), new(chain)); a.status != 200 || b.status != 200 {
			t.Errorf("%s at the limit: %d and %d", f, a.status, b.status)
		}
	}
}
