package generate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
)

// piped returns messages, which may be separated by spaces, as standard input.
func piped(messages string) records.Stream {
	return records.Stream{Paths: []string{"-"}, Options: records.Options{Stdin: strings.NewReader(messages), Whole: true}}
}

func write(t *testing.T, r Request) *Result {
	t.Helper()
	result, err := Write(t.Context(), &r)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func save(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func saveProto(t *testing.T, text []byte) string {
	t.Helper()
	return save(t, filepath.Join(t.TempDir(), "a.proto"), text)
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// want checks that a result's text or lines have each part, whatever the white space. A
// part that starts with ! must be absent.
func want(t *testing.T, r *Result, parts ...string) {
	t.Helper()
	all := string(r.Text) + strings.Join(r.Lines(true), "\n")
	joined := strings.Join(strings.Fields(all), " ")
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(joined, absent) == negated {
			t.Errorf("want %s in:\n%s", part, all)
		}
	}
}

const kept = "nothing is lost"

// shapes gives messages, and parts of the Go and of the .proto for them.
var shapes = []struct {
	name, messages string
	inGo, inProto  []string
}{
	{"missing or zero", `{"a":0,"s":""} {}`,
		[]string{"A *int64 `json:\"a,omitzero\" msgpack:\"a,omitzero\" protobuf:\"1\"`", kept}, []string{"optional int64 a = 1; optional string s = 2;", kept}},
	{"null or zero", `{"a":0} {"a":null}`, []string{"A *int64 `json:\"a\"", kept}, []string{"optional int64 a = 1; // wirefit:null", kept}},
	{"null, missing and zero", `{"a":0} {"a":null} {} {"a":null}`,
		[]string{"A *int64", "Lost at $.a: null comes back as missing (2 times)"}, []string{"optional int64 a", "Lost at $.a:", "(2 times)"}},
	{"never seen", `{"a":null,"b":[],"c":{}}`,
		[]string{"A any", "B []any", "C map[string]any", "// never seen", "Lost at $.b: [] comes back from Protobuf as nil"},
		[]string{"Value a = 1; // wirefit:null; never seen with a value", "repeated Value b = 2;", "map<string, Value> c = 3;", kept}},
	{"only null or missing", `{"a":null} {}`, []string{"A json.RawMessage", kept}, []string{"bytes a = 1; // wirefit:omit json", kept}},
	{"lists that may be absent", `{"a":[1],"b":[],"c":null,"d":null} {"b":[1],"c":[1],"d":[]} {"c":[2],"d":[1]}`,
		[]string{"A []int64", "B *[]int64", "C []int64", "D *[]int64", kept},
		[]string{"repeated int64 a = 1; // wirefit:omit Int64List b = 2; repeated int64 c = 3; // wirefit:null Int64List d = 4; // wirefit:null", kept}},
	{"a list that is null, missing and empty", `{"a":[1]} {"a":null} {} {"a":[]}`, []string{"A *[]int64", "Lost at $.a: null"}, []string{"Int64List a"}},
	{"objects", `{"a":{"x":0},"b":{"y":""},"c":null} {"a":{"x":1},"c":{"z":false}}`,
		[]string{"A A ", "B *B ", "C *C ", kept}, []string{"A a = 1; // wirefit:zero B b = 2; C c = 3; // wirefit:null", kept}},
	{"floats", `{"a":1,"b":0.0,"c":-0} {"a":1.5,"b":0.0,"c":1}`, []string{"A float64", "B float64", "C float64", kept}, []string{"double a = 1; double b", kept}},
	{"long numbers", `{"a":9007199254740993,"b":18446744073709551615,"c":18446744073709551616,"d":0.1234567890123456789012,"e":[1e400,null,1]}`,
		[]string{"A int64", "B uint64", "C json.RawMessage", "D json.RawMessage", "E []json.RawMessage", kept},
		[]string{"int64 a = 1; uint64 b = 2; string c = 3; // wirefit:null json", "repeated string e = 5; // wirefit:json", kept}},
	{"maps", `{"n":1,"a":{"1":1,"2":null},"labels":{"app":"x"},"hosts":{"a.example.com":{"up":true}}}`,
		[]string{"A map[string]*int64", "Labels map[string]string", "Hosts map[string]Host", kept},
		[]string{"map<string, NullableInt64> a", "map<string, Host> hosts", kept}},
	{"mixed kinds", `{"a":1,"b":[1,"x",null,{"k":[]}],"c":9007199254740993} {"a":"x","b":[true],"c":"x"}`,
		[]string{"A any", "B []any", "C json.RawMessage", kept}, []string{"Value a = 1;", "repeated Value b", "bytes c = 3; // wirefit:null json", kept}},
	{"nested lists", `{"a":[[1],[],null],"b":[1,null],"c":[{"x":1},null,{"x":0}],"d":[["2020-01-02T03:04:05Z",null,"0001-01-01T00:00:00Z"]]}`,
		[]string{"A [][]int64", "B []*int64", "C []*C", `protobuf:"3,nullable"`, kept},
		[]string{"// wirefit:unwrap message Int64List { repeated int64 values = 1; bool null = 2; }", "repeated NullableC c", "repeated NullableTimestampList d", kept}},
	{"odd keys", `{"+1":1,"1xx":"","Body Mass (g)":1,"名字":1,"type":1,"Größe":1}`,
		[]string{"Plus1 int64 `json:\"+1\"", "Field1xx string", "BodyMassG int64", "X名字 int64", "Type int64", "Größe int64", kept},
		[]string{`plus1 = 1 [json_name = "+1"]`, "field_1xx = 2", "body_mass_g = 3", `u540d_u5b57 = 4 [json_name = "名字"]`, "type = 5;", "grosse = 6", kept}},
	{"keys that no tag can spell", `{"a":{"":1,"x":2},"b":{"\"\n":"s"},"c":{"[x]":true}}`,
		[]string{"A map[string]int64", "B map[string]string", "C map[string]bool", kept}, []string{"map<string, int64> a", "map<string, bool> c", kept}},
	{"keys that are alike", `{"M":1,"m":2,"aB":3,"a_b":4}`,
		[]string{"M2 int64 `json:\"M\"", "M int64 `json:\"m\"", "AB2 int64 `json:\"aB\"", kept},
		[]string{`m2 = 1 [json_name = "M"]; int64 m = 2; int64 a_b2 = 3 [json_name = "aB"]; int64 a_b = 4 [json_name = "a_b"];`, kept}},
	{"times", `{"a":"2020-01-02T03:04:05.5Z","b":"2020-01-02T03:04:05+02:00","c":"2020-01-02T03:04:05.000Z","d":"0000-01-01T00:00:00Z"}
		{"a":"1970-01-01T00:00:00Z","b":"2020-01-02T03:04:05Z","c":"2020-01-02T03:04:05Z","d":"2020-01-02T03:04:05Z"}`,
		[]string{"A time.Time", "B string", "C string", "D string", "Hint at $.b: times stay strings", kept},
		[]string{"google.protobuf.Timestamp a = 1; // wirefit:zero string b = 2; string c = 3;", kept}},
	{"few strings", strings.Repeat(`{"a":"on"} {"a":"off"} `, 10),
		[]string{"A string", `could be an enum of ["off" "on"]`}, []string{"string a = 1;", "could be an enum", "!enum A"}},
	{"repeated shapes", `{"v":1,"from":{"x":1},"to":{"x":2}}`, []string{"To From", kept}, []string{"From to", kept}},
	{"a tree", `{"v":1,"kids":[{"v":2,"kids":[{"v":3}]}]}`, []string{"Kids []Message", kept}, []string{"repeated Message kids", kept}},
	{"a number at the top", `1 0`, []string{"type Message = int64", kept}, []string{"// wirefit:unwrap message Message { int64 value = 1; }", kept}},
	{"a string or null at the top", `"" null "2020-01-02T03:04:05Z"`, []string{"type Message = *string", kept}, []string{"optional string value = 1;", kept}},
	{"a time at the top", `"2020-01-02T03:04:05Z"`, []string{"type Message = string", kept}, []string{"string value = 1;", kept}},
	{"an array at the top", `[{"a":1}] [] null`, []string{"type Message []Item", kept}, []string{"message Message { repeated Item values = 1;", kept}},
	{"a map at the top", `{"1":{"a":1},"2":null}`, []string{"type Message map[string]json.RawMessage", "Hint at $.*", kept}, []string{"map<string, bytes> values", kept}},
	{"anything at the top", "1\n\"a\"\nnull\n[{\"b\":2}]", []string{"type Message = any", kept}, []string{"message Message { oneof kind {", kept}},
	{"null among objects", `{"a":1} null`, []string{"type Message struct", "Lost at $: null"}, []string{"int64 a = 1;", "Lost at $:"}},
	{"damaged text", `{"a":"\ud800"}`, []string{"Lost at $.a: half a surrogate"}, []string{"Lost at $.a:"}},
	{"great depth", strings.Repeat("[", 1000) + strings.Repeat("]", 1000), []string{"[]json.RawMessage", kept}, []string{"repeated bytes values", kept}},
}

func TestShapes(t *testing.T) {
	for _, c := range shapes {
		t.Run(c.name, func(t *testing.T) {
			inGo, inProto := write(t, Request{Samples: piped(c.messages), ToGo: true}), write(t, Request{Samples: piped(c.messages)})
			want(t, inGo, c.inGo...)
			want(t, inProto, c.inProto...)
			if again := write(t, Request{Proto: saveProto(t, inProto.Text), ToGo: true}); string(again.Text) != string(inGo.Text) {
				t.Errorf("the Go from the .proto file is\n%s\nand from the samples\n%s", again.Text, inGo.Text)
			}
		})
	}
}

func TestBenchInfersTheSameTypes(t *testing.T) {
	t.Parallel()
	for _, p := range pairs(t) {
		if p.request.Proto != "" || p.request.GoType != "" || p.request.Previous != "" {
			continue
		}
		var messages [][]byte
		samples := piped(p.messages)
		err := samples.Each(t.Context(), func(message []byte) error {
			messages = append(messages, slices.Clone(message))
			return nil
		})
		if samples.Close(); err != nil {
			t.Fatal(err)
		}
		inferred, err := infer.Infer(messages, infer.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := inferred.GoForUser(defaultPackage)
		want := write(t, Request{Samples: piped(p.messages), ToGo: true})
		if err != nil || string(got) != string(want.Text) || !slices.Equal(inferred.UserLosses, want.Counted) || !slices.Equal(inferred.Hints, want.Hints) {
			t.Errorf("%s: bench has %v, %v, %v and\n%s\nschema has %v, %v and\n%s", p.name, err, inferred.UserLosses, inferred.Hints, got, want.Counted, want.Hints, want.Text)
		}
	}
}

func TestEveryMessageCounts(t *testing.T) {
	messages := strings.Repeat(`{"a":1}`+"\n", 2*records.DefaultMaxMessages) + `{"a":1.5,"rare":true}` + "\n" + `{"a":1,"a":2}`
	for _, toGo := range []bool{false, true} {
		file := records.Stream{Paths: []string{save(t, filepath.Join(t.TempDir(), "a.json"), []byte(messages))}}
		for _, samples := range []records.Stream{piped(messages), file} {
			want(t, write(t, Request{Samples: samples, ToGo: toGo}), "rare", "!int64", "Lost at $", "Checked against 4,002 messages")
		}
	}
}

func TestFrequentFieldsGetShortNumbers(t *testing.T) {
	common := `"a":1,"b":"","c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1,"j":1,"k":1,"l":1,"m":1,"n":1,"o":1}`
	want(t, write(t, Request{Samples: piped(`{"rare":1,` + common + " {" + common)}), "rare = 16;", "a = 1;", "o = 15;")
}
