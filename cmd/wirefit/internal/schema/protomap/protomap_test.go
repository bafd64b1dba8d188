package protomap

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
)

func marked(t testing.TB) protoreflect.MessageDescriptor {
	files, err := protofile.Compile(os.DirFS("testdata"), "marks.proto")
	if err != nil {
		t.Fatal(err)
	}
	return files[0].Messages().Get(0)
}

func compile(t testing.TB, text string) protoreflect.MessageDescriptor {
	files, err := protofile.CompileText(map[string]string{"a.proto": text})
	if err != nil {
		t.Fatal(err)
	}
	return files[0].Messages().Get(0)
}

func mapper(t testing.TB, desc protoreflect.MessageDescriptor, o Options) *Mapper {
	m, err := New(desc, o)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func unhex(t testing.TB, text string) []byte {
	wire, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return wire
}

// Each line of marks.txt is stored bytes, a space, and the JSON that they mean.
func TestStoredMessages(t *testing.T) {
	lines, err := os.ReadFile("testdata/marks.txt")
	if err != nil {
		t.Fatal(err)
	}
	m := mapper(t, marked(t), Options{})
	for line := range strings.Lines(string(lines)) {
		stored, want, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		written, err := m.FromJSON(nil, []byte(want))
		if err != nil {
			t.Errorf("%s: %v", want, err)
		}
		for _, wire := range [][]byte{unhex(t, stored), written} {
			if got, err := m.ToJSON(nil, wire); err != nil || string(got) != want {
				t.Errorf("%x\n got %s, %v\nwant %s", wire, got, err, want)
			}
		}
	}
}

// record returns the smallest Record, with one member in place of its own.
func record(key, value string) string {
	var members []string
	for _, member := range []string{`"id":0`, `"price":null`, `"tags":[]`, `"deltas":null`, `"origin":{"x":0}`, `"seen":"0001-01-01T00:00:00Z"`} {
		if !strings.HasPrefix(member, `"`+key+`"`) {
			members = append(members, member)
		}
	}
	if value != "" {
		members = append(members, fmt.Sprintf("%q:%s", key, value))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func TestEncodeLosses(t *testing.T) {
	desc := marked(t)
	for _, test := range []struct{ key, value, want string }{
		{"extra", `1`, "$.extra: Record has no such key"},
		{"body_mass_g", `"a"`, "$.body_mass_g: Record has no such key"},
		{"id", ``, "$.id: a missing key would come back as a zero value"},
		{"price", ``, "$.price: a missing key would come back as null"},
		{"id", `null`, "$.id: null would come back as a zero value"},
		{"state", `null`, "$.state: null would come back as missing"},
		{"Body Mass (g)", `""`, `$["Body Mass (g)"]: "" would come back as missing`},
		{"deltas", `[]`, "$.deltas: [] would come back as null"},
		{"id", `1,"id":2`, "$.id: a repeated key"},
		{"labels", `{"a":"1","a":"2"}`, "$.labels.a: a repeated key"},
		{"id", `9223372036854775808`, "$.id: a number that does not fit int64"},
		{"id", `1.5`, "$.id: a number that does not fit int64"},
		{"id", `1e999999999999999999999`, "$.id: a number that does not fit int64"},
		{"id", `-0`, "$.id: -0 would come back as 0"},
		{"id", `"1"`, "$.id: a string, where the schema has int64"},
		{"deltas", `[1,2147483648]`, "$.deltas[1]: a number that does not fit sint32"},
		{"price", `0.12345678901234567890`, "$.price: a number with more digits than double holds"},
		{"price", `1e400`, "$.price: a number that does not fit double"},
		{"origin", `{"x":16777217}`, "$.origin.x: a number with more digits than float holds"},
		{"origin", `[]`, "$.origin: an array, where the schema has Point"},
		{"tags", `["a",null]`, "$.tags[1]: null, where the schema has string"},
		{"tags", `["\ud800"]`, "$.tags[0]: a string that is not valid Unicode"},
		{"tags", `{}`, "$.tags: an object, where the schema has a list"},
		{"rows", `[[1],2]`, "$.rows[1]: a number, where the schema has a list"},
		{"labels", `{"a":1}`, "$.labels.a: a number, where the schema has string"},
		{"parts", `{"one":1}`, "$.parts.one: a string, where the schema has int32"},
		{"seen", `"2026-01-02T03:04:05+08:00"`, "$.seen: a time would come back in UTC"},
		{"seen", `"yesterday"`, "$.seen: not an RFC 3339 time"},
		{"serial", `7`, "$.serial: a number, where the schema has uint64 within a string"},
		{"wait", `"1s"`, "$.wait: a string, where the schema has a whole number"},
		{"state", `"LOST"`, "$.state: a name that the enum State lacks"},
		{"state", `1`, "$.state: an enum's number would come back as its name"},
		{"blob", `"*"`, "$.blob: a string that is not base64"},
		{"blob", `"338611fa-551b-4bc6-8dee-0bea53c89c0c"`, "$.blob: a UUID, where the schema has bytes"},
		{"blob", `"_w"`, "$.blob: base64 would come back"},
	} {
		text := []byte(record(test.key, test.value))
		_, err := mapper(t, desc, Options{}).FromJSON(nil, text)
		if lost, ok := errors.AsType[*loss.Error](err); !ok || !strings.HasPrefix(lost.Error(), test.want) {
			t.Errorf("%s: got %v, want %s", text, err, test.want)
		}

		var losses loss.Counter
		wire, err := mapper(t, desc, Options{Losses: &losses}).FromJSON(nil, text)
		if _, again := mapper(t, desc, Options{}).ToJSON(nil, wire); err != nil || again != nil || len(losses.Counts()) != 1 {
			t.Errorf("%s counting losses: %v, then %v; counts %v", text, err, again, losses.Counts())
		}
	}
}

func TestDecodeLossesAndDamage(t *testing.T) {
	desc := marked(t)
	for _, test := range []struct {
		wire, want string
		damage     bool
	}{
		{"a006 01", "$: Record has no field 100", false},
		{"0a 00", "$: field 1 is not written as int64", false},
		{"19 000000000000f87f", "$.price: JSON has no NaN", false},
		{"22 01 ff", "$.tags[0]: a string that is not valid Unicode", false},
		{"42 01 7b", "$.raw: text that is not JSON", false},
		{"3a 07 0880808080808001", "$: a tag is damaged", true},
		{"3a 08 0880808080808001", "$.seen: a Timestamp outside", false},
		{"52 06 0880808080 7f", "$.wait: a Duration that 64 bits", false},
		{"32 02 0d00", "$.origin: field 1 is damaged: unexpected EOF", true},
		{"2a 01 80", "$: field 5 is damaged", true},
		{"22 ffffffff07", "$: field 4 is damaged", true},
	} {
		_, err := mapper(t, desc, Options{}).ToJSON(nil, unhex(t, test.wire))
		_, lossy := mapper(t, desc, Options{Losses: new(loss.Counter)}).ToJSON(nil, unhex(t, test.wire))
		if err == nil || !strings.HasPrefix(err.Error(), test.want) || (lossy != nil) != test.damage {
			t.Errorf("%s: got %v, and %v counting losses; want %s", test.wire, err, lossy, test.want)
		}
	}
}

// object takes each key followed by its value.
func object(items ...Value) Value {
	var b Builder
	b.Open(Object, len(items)/2)
	for _, item := range items {
		item.Emit(&b)
	}
	b.Close(Object)
	return b.Value()
}

func TestValuesThatJSONLacks(t *testing.T) {
	m := mapper(t, compile(t, `syntax = "proto3"; import "google/protobuf/timestamp.proto";
		message M { bytes b = 1; float f = 2; map<int32, google.protobuf.Timestamp> m = 3; }`), Options{})
	key := func(s string) Value { return Value{Kind: String, Text: s} }
	want := object(
		key("b"), Value{Bytes, "\xff"},
		key("f"), Value{Float32, "-Infinity"},
		key("m"), object(Value{Number, "-1"}, Value{Time, "2026-01-02T03:04:05.5Z"}),
	)
	wire, err := m.Encode(nil, want)
	if err != nil {
		t.Fatal(err)
	}
	var got Builder
	if err := m.Decode(&got, wire); err != nil || got.Value() != want {
		t.Errorf("got %q, %v", got.Value().Text, err)
	}
}

func TestBadMarks(t *testing.T) {
	for body, want := range map[string]string{
		"int32 a = 1; // wirefit:sparse\n":       `a.proto:2: a: unknown mark "sparse"`,
		"int32 a = 1; // wirefit:json\n":         `"wirefit:json" does not suit`,
		"int32 a = 1; // wirefit:omit null\n":    "exclude each other",
		"// wirefit:omit\nmessage N {} N n = 1;": `N: "wirefit:omit" does not suit`,
	} {
		if _, err := New(compile(t, "syntax = \"proto3\"; message M {\n"+body+"}"), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", body, err, want)
		}
	}
}

func TestNesting(t *testing.T) {
	m := mapper(t, marked(t).Fields().ByName("open").Message(), Options{})
	deep := strings.Repeat(`{"a":`, 1000) + "1" + strings.Repeat("}", 1000)
	wire, err := m.FromJSON(nil, []byte(deep))
	if got, again := m.ToJSON(nil, wire); err != nil || string(got) != deep {
		t.Errorf("at the limit: %v, %v", err, again)
	}
	if _, err := m.FromJSON(nil, []byte("["+deep+"]")); err == nil || !strings.Contains(err.Error(), "1000 deep") {
		t.Errorf("past the limit: %v", err)
	}
	endless := mapper(t, compile(t, "syntax = \"proto3\";\n// wirefit:unwrap\nmessage M { M m = 1; // wirefit:zero\n}"), Options{})
	_, in := endless.FromJSON(nil, []byte("1"))
	if _, out := endless.ToJSON(nil, nil); in == nil || out == nil {
		t.Errorf("a wrapper of itself: %v, %v", in, out)
	}
}

func TestKeysKeepTheirOrder(t *testing.T) {
	m := mapper(t, compile(t, `syntax = "proto3"; message M { int32 a = 1; string b = 2; optional bool c = 3; int32 d = 4; }`), Options{})
	for text, want := range map[string]string{
		`{"a":0,"b":"","d":0}`:           "",
		`{"d":1,"a":2,"b":""}`:           "2001 0802",
		`{"d":0,"c":false,"b":"","a":0}`: "2000 1800 1200 0800",
		`{"a":0,"d":0,"b":"x"}`:          "2000 120178",
	} {
		wire, err := m.FromJSON(nil, []byte(text))
		if back, again := m.ToJSON(nil, wire); string(back) != text || string(wire) != string(unhex(t, want)) {
			t.Errorf("%s gave %x and %s: %v, %v", text, wire, back, err, again)
		}
	}
}

func TestNoSilentChanges(t *testing.T) {
	desc := compile(t, `syntax = "proto3"; import "google/protobuf/any.proto";
		message M { google.protobuf.Any any = 1; map<int32, string> ids = 2; map<string, string> names = 3; }`)
	parse := func(text string) Value {
		v, err := ParseJSON([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	names := func(key, value Value) Value {
		return object(parse(`"names"`), object(key, value))
	}
	for _, test := range []struct {
		in         Value
		loss, kept string
	}{
		{parse(`{"ids":{"1":"a","1.0":"b"}}`), "a repeated key", `"ids":{"1":"b"}`},
		{parse(`{"ids":{"0":"a","-0":"b"}}`), "a repeated key", `"ids":{"0":"b"}`},
		{parse(`{"any":{"@type":"x/google.protobuf.FloatValue","value":0.123456789012}}`), "$.any.value: a number with more digits", "0.12345679"},
		{parse(`{"any":{"@type":"x/google.protobuf.UninterpretedOption","doubleValue":9007199254740993}}`), "$.any.doubleValue: a number with more digits", "9007199254740992"},
		{parse(`{"any":{"value":0.5,"@type":"x/google.protobuf.FloatValue"}}`), "", "0.5"},
		{names(parse(`7`), parse(`"a"`)), "$.names: a key that is a number", `{"7":"a"}`},
		{names(parse(`"at"`), Value{Kind: Time, Text: "2026-01-02T03:04:05Z"}), "", `{"at":"2026-01-02T03:04:05Z"}`},
	} {
		_, strict := mapper(t, desc, Options{}).Encode(nil, test.in)
		if (strict == nil) != (test.loss == "") || !strings.Contains(fmt.Sprint(strict), test.loss) {
			t.Errorf("%s: got %v, want %q", test.in.AppendJSON(nil), strict, test.loss)
		}
		lossy := mapper(t, desc, Options{Losses: new(loss.Counter)})
		wire, err := lossy.Encode(nil, test.in)
		if back, _ := lossy.ToJSON(nil, wire); err != nil || !strings.Contains(string(back), test.kept) {
			t.Errorf("%s: came back as %s, %v; want %s", test.in.AppendJSON(nil), back, err, test.kept)
		}
	}
}

// The hex of an ID is valid base64, so only the mark can tell that it means other bytes.
func TestCustomBytesHaveNoJSON(t *testing.T) {
	desc := compile(t, "syntax = \"proto3\"; message Row {\n bytes id = 1; // wirefit:custom\n}")
	mild := &loss.Counter{Only: []loss.Kind{loss.Spelling, loss.Presence, loss.TimeZone, loss.Precision, loss.Field}}
	m := mapper(t, desc, Options{Losses: mild})
	_, errIn := m.FromJSON(nil, []byte(`{"id":"c0ffee00"}`))
	_, errOut := m.ToJSON(nil, unhex(t, "0a04 c0ffee00"))
	for _, err := range []error{errIn, errOut} {
		if err == nil || !strings.Contains(err.Error(), "$.id: "+customJSON) {
			t.Errorf("got %v", err)
		}
	}
}
