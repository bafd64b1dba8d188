package generate

import (
	"errors"
	"strings"
	"testing"
)

func TestPreviousOnTheSameSamplesChangesNothing(t *testing.T) {
	t.Parallel()
	for _, p := range pairs(t) {
		if p.request.Proto != "" || p.ownType != "" {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			r := p.request
			r.Samples = piped(p.messages)
			first := write(t, r)
			r.Samples, r.Previous = piped(p.messages), saveProto(t, first.Text)
			if again := write(t, r); string(again.Text) != string(first.Text) || again.Changes != nil || again.LeftOut != nil || len(again.Notes) > 1 {
				t.Errorf("first\n%s\nthen\n%s\n%q", first.Text, again.Text, again.Lines(false))
			}
		})
	}
}

func TestPrevious(t *testing.T) {
	for _, c := range []struct {
		name     string
		versions []string // of the samples
		want     []string
	}{
		{"a new key first", []string{`{"a":1,"b":""}`, `{"new":true,"b":"","a":1}`},
			[]string{"int64 a = 1; string b = 2; bool new = 3;", "Changed at $.new: gets the new number 3"}},
		{"a key leaves", []string{`{"a":1,"b":""}`, `{"a":1,"c":""}`}, []string{`string c = 3; reserved 2; reserved "b";`, "Changed at $.b: gone"}},
		{"and returns", []string{`{"a":1,"b":""}`, `{"a":1}`, `{"a":1}`, `{"a":1,"b":""}`}, []string{`string b2 = 3 [json_name = "b"]; reserved 2; reserved "b";`, kept}},
		{"a key like an old one", []string{`{"M":1}`, `{"M":1,"m":2}`}, []string{`m = 1 [json_name = "M"]; int64 m2 = 2 [json_name = "m"];`}},
		{"integers become decimals", []string{`{"a":1}`, `{"a":1.5}`}, []string{"double a = 2; reserved 1; }", "was int64 and is now double", kept}},
		{"integers grow past int64", []string{`{"a":-1}`, `{"a":18446744073709551615}`}, []string{"uint64 a = 2; reserved 1;"}},
		{"decimals happen to be whole", []string{`{"a":1.5}`, `{"a":1}`}, []string{"double a = 1;", "!Changed"}},
		{"strings happen to be times", []string{`{"a":"x"}`, `{"a":"2020-01-02T03:04:05Z"}`}, []string{"string a = 1;", "!Changed"}},
		{"times gain an offset", []string{`{"a":"2020-01-02T03:04:05Z"}`, `{"a":"2020-01-02T03:04:05+01:00"}`}, []string{"string a = 2; reserved 1;", kept}},
		{"an optional key is always there", []string{`{"a":1} {}`, `{"a":1}`}, []string{"optional int64 a = 1;", "!Changed"}},
		{"a key becomes optional", []string{`{"a":1.5}`, `{"a":0} {}`}, []string{"optional double a = 1;", "meant zero or empty and now means missing", kept}},
		{"the whole becomes null", []string{`""`, `"" null`}, []string{"optional string value = 1;", "Changed at $: an empty message"}},
		{"only null this time", []string{`{"a":{"x":1}} {"a":null}`, `{"a":null}`}, []string{"A a = 1; // wirefit:null }", "int64 x = 1;", "!Changed"}},
		{"only null and missing this time", []string{`{"a":1} {}`, `{"a":null} {}`}, []string{"optional int64 a = 1;", "Lost at $.a"}},
		{"only [] this time", []string{`{"a":[{"x":1}]}`, `{"a":[]}`}, []string{"repeated A a = 1; }", "int64 x = 1;", "!Changed"}},
		{"a value at last", []string{`{"a":null}`, `{"a":"x"}`}, []string{"Value a = 1; // wirefit:null }", "stays open, though the samples now show string"}},
		{"an open key goes missing too", []string{`{"a":null}`, `{"a":null} {}`}, []string{"bytes a = 2;", "reserved 1;", kept}},
		{"a list needs a wrapper", []string{`{"a":[1]}`, `{"a":[]} {} {"a":[1]}`}, []string{"Int64List a = 2; reserved 1;", kept}},
		{"a list gains null", []string{`{"a":[{"x":1,"y":""}]}`, `{"a":[{"y":"","x":1},null]}`}, []string{"repeated NullableA a = 2;", "int64 x = 1; string y = 2;", kept}},
		{"a map stays one", []string{`{"n":1,"a":{"1":1}}`, `{"n":1,"a":{"x":1}}`}, []string{"map<string, int64> a = 2;", "!Changed"}},
		{"a struct stays one", []string{`{"n":1,"a":{"x":1}}`, `{"n":1,"a":{"x":1,"1":1,"2":1}}`}, []string{"A a = 2;", "field_1 = 2"}},
		{"two shapes grow alike", []string{`{"a":{"x":1,"y":""},"n":1,"b":{"y":"","z":1}}`, `{"a":{"x":1,"y":"","z":1},"n":1,"b":{"x":1,"y":"","z":1}}`},
			[]string{"message A { int64 x = 1; string y = 2; int64 z = 3; }", "message B { string y = 1; int64 z = 2; int64 x = 3; }"}},
		{"one shape stays one", []string{`{"a":{"x":1,"y":""},"n":1,"b":{"x":1,"y":""}}`, `{"a":{"x":1},"n":1,"b":{"y":"","z":1}}`},
			[]string{"XY a = 1;", "XY b = 3;", "message XY { optional int64 x = 1; optional string y = 2; optional int64 z = 3; }"}},
		{"a shared shape is null in one place", []string{`{"a":{"x":1},"n":1,"b":{"x":1}} {"a":null,"n":1,"b":{"x":1}}`, `{"a":null,"n":1,"b":{"x":1,"y":""}}`},
			[]string{"A a = 1;", "A b = 3;", "message A { int64 x = 1; string y = 2; }"}},
		{"a shallow tree", []string{`{"v":1,"kids":[{"v":2,"kids":[{"v":3}]}]}`, `{"v":1,"kids":[{"v":2}]}`}, []string{"repeated Message kids = 2;", "!Changed"}},
		{"a new key has an old shape", []string{`{"n":1,"b":{"x":1,"y":""}}`, `{"a":{"y":"","x":1},"n":1,"b":{"x":1,"y":""}}`},
			[]string{"B a = 3;", "message B { int64 x = 1; string y = 2; }", "!message A"}},
		{"a new message takes a wrapper's name", []string{`{"a":null}`, `{"a":null,"value":{"x":1}}`}, []string{"Value a = 1;", "Value2 value = 2;"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var result *Result
			var previous string
			for _, messages := range c.versions {
				result = write(t, Request{Samples: piped(messages), Previous: previous})
				previous = saveProto(t, result.Text)
			}
			want(t, result, c.want...)
			if again := write(t, Request{Samples: piped(c.versions[len(c.versions)-1]), Previous: previous}); string(again.Text) != string(result.Text) {
				t.Errorf("a second run gives\n%s\nafter\n%s", again.Text, result.Text)
			}
		})
	}
}

func TestPreviousWrittenByHand(t *testing.T) {
	messages := strings.Replace(read(t, "testdata/shop.ndjson"), `"balance":-5`, `"balance":-5000000000,"coupon":"c"`, 1)
	want(t, write(t, Request{Samples: piped(messages), Previous: "testdata/shop.proto"}),
		"package shop.v1;", `option go_package = "example.com/shop/v1;shoppb";`, "// Order is what a customer bought. message Order {",
		"repeated Order.Line lines = 2; Status status = 3; sint64 balance = 4; fixed64 hash = 5;", "// A Line is one product. message Line {",
		"uint32 count = 2; // never 0", "oneof payment { string card = 10; Order.Line voucher = 11; }", "STATUS_ON_HOLD = 2;",
		`coupon2 = 23 [json_name = "coupon"]`, "reserved 14, 15, 20 to 22, 1000 to max;", kept)
	want(t, write(t, Request{Samples: piped(messages), Previous: "testdata/shop.proto", ToGo: true}),
		"package shoppb", "Lines []OrderLine", `protobuf:"23"`, kept)
	want(t, write(t, Request{Samples: piped(`{"status":"LOST","limit":"5"}`), Previous: "testdata/shop.proto", Name: "Sale"}),
		"message Sale { string status = 23; google.protobuf.Int64Value limit = 14;", "was enum and is now string")
}

func TestPreviousWithAGoType(t *testing.T) {
	t.Parallel()
	file := func(fields string) string {
		return saveProto(t, []byte(`syntax = "proto3"; message Old {`+fields+"} service S {}"))
	}
	want(t, write(t, Request{GoType: "./testdata/shop.Untagged", Previous: file("string host = 1; int32 tags = 7;")}),
		"message Old { string host = 1; repeated string tags = 8;", "reserved 7;", "the service S")
	want(t, write(t, Request{GoType: "./testdata/shop.Line", Previous: file("string code = 1;")}), `code = 1 [json_name = "sku"]`, `now has the key "sku"`)
	want(t, write(t, Request{GoType: "./testdata/shop.Order", Previous: file("enum State { NONE = 0; LOST = 9; } State status = 3;")}),
		"Old.State status = 3;", "STATUS_ON_HOLD = 2; LOST = 9;")
	moved := file("enum Status { STATUS_PAID = 0; } Status status = 3;")
	if _, err := Write(t.Context(), &Request{GoType: "./testdata/shop.Order", Previous: moved}); err == nil || !strings.Contains(err.Error(), "STATUS_PAID is 1 in Go") {
		t.Errorf("a constant that moved: %v", err)
	}
	for fields, problem := range map[string]string{
		"string sku = 2;": "Line.SKU has number 1, and had 2",
		"reserved 1;":     "reserves or uses for something else",
		"int64 sku = 1;":  "reserves or uses for something else",
	} {
		_, err := Write(t.Context(), &Request{GoType: "./testdata/shop.Line", Previous: file(fields)})
		if _, ok := errors.AsType[*Conflict](err); !ok || !strings.Contains(err.Error(), problem) {
			t.Errorf("after %s: %v, want %q", fields, err, problem)
		}
	}
}

func TestPreviousKeepsOrListsAllOfAFile(t *testing.T) {
	previous := saveProto(t, []byte(`// Licence.

syntax = "proto3";
import "google/protobuf/descriptor.proto";
option go_package = "a//b";
extend google.protobuf.FieldOptions { bool secret = 5000; }
/* One
 * order. */
message Order {
  // A heading.

  string id = 1 [(secret) = true]; // its id
  State state = 2 [deprecated = true];

  // string old = 3;
}
enum State {
  // Not yet.
  NEW = 0; // at first
}
`))
	want(t, write(t, Request{Samples: piped(`{"id":"a","state":"NEW"}`), Previous: previous}),
		"// Licence. // wirefit:exact", "// Not yet. NEW = 0; // at first",
		": the extension secret, the options at lines 12 13, the comments at lines 10 15.")

	closed := saveProto(t, []byte(`syntax = "proto2"; message M { optional E e = 1; enum E { A = 1; } }`))
	_, err := Write(t.Context(), &Request{Samples: piped(`{"e":"A"}`), Previous: closed})
	if _, conflict := errors.AsType[*Conflict](err); !conflict || !strings.Contains(err.Error(), "edit it by hand") {
		t.Errorf("a closed enum without zero: %v", err)
	}
}
