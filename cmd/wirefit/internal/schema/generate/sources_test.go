package generate

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestProtoToGo(t *testing.T) {
	want(t, write(t, Request{Proto: "testdata/shop.proto", ToGo: true}),
		"package shoppb", "// Order is what a customer bought. type Order struct { OrderID string `json:\"orderId\" msgpack:\"orderId\" protobuf:\"1\"`",
		`protobuf:"4,zigzag"`, `protobuf:"5,fixed"`, "Token *[]byte", `protobuf_key:"zigzag64,1" protobuf_val:"fixed32,2"`, `protobuf:"varint,9,rep"`,
		`protobuf:"11,oneof=payment"`, "Created *time.Time", "Wait *time.Duration", "Parent *Order", `json:"big,string"`, "History int32",
		"type Status int32", "StatusOnHold Status = 2", "type Tree map[string]Tree", "Extra json.RawMessage", "// never 0",
		"Lost at $.limit: in Go, JSON has the fields of Int64Value")
}

func TestWhatGoCannotKeepOfAProto(t *testing.T) {
	file := saveProto(t, []byte(`syntax = "proto2"; import "google/protobuf/duration.proto";
		message A { required int32 id = 1; optional string s = 2 [default = "x"]; optional group G = 3 { optional int32 n = 1; }
			map<bool, int32> flags = 4; optional google.protobuf.Duration d = 5; extensions 100 to 200; }
		message Unused { repeated sint64 n = 1; }
		enum Spare { ONE = 1; }`))
	want(t, write(t, Request{Proto: file, ToGo: true}),
		"Lost at $.id: nothing checks", "Lost at $.s: the default", "Lost at $.g: a group", "Lost at $: extensions", "Lost at $.flags:", "Lost at $.d:",
		`protobuf:",unknown"`, "type Unused struct", `protobuf:"zigzag64,1,rep"`, "SpareOne Spare = 1")
	want(t, write(t, Request{Proto: file, Message: "Unused", Name: "Numbers", ToGo: true}), "type Numbers struct", "!type A ", "!Lost")
	want(t, write(t, Request{Proto: file, Message: "A", Samples: piped(`{"id":1,"flags":null}`), ToGo: true}), "these lose nothing, but others may")
}

func TestProtoToProtoIsACheck(t *testing.T) {
	result := write(t, Request{Proto: "testdata/shop.proto", Samples: piped(read(t, "testdata/shop.ndjson") + `{"byName":{"k":{"colour":1}}}`)})
	if want(t, result, "Lost at $.byName.*.colour:"); string(result.Text) != read(t, "testdata/shop.proto") {
		t.Errorf("the file became\n%s", result.Text)
	}
}

func TestSamplesThatAProtoCannotHold(t *testing.T) {
	messages := `{"card":"","voucher":{"count":-1,"weight":0.123456789},"status":"LOST","token":"?","stock":{"x":1},"created":"2020-01-02T03:04:05+01:00","big":1}`
	want(t, write(t, Request{Proto: "testdata/shop.proto", Samples: piped(messages), ToGo: true}),
		"Lost at $: Protobuf holds only one member", "Lost at $.voucher.count:", "Lost at $.voucher.weight:", "Lost at $.status:", "Lost at $.token:",
		"Lost at $.stock: a key is not of type int64", "Lost at $.created: the time", "Lost at $.big:", "Lost at $.orderId: a missing key comes back as zero")
}

func TestImportsStayImports(t *testing.T) {
	dir := t.TempDir()
	save(t, filepath.Join(dir, "money.proto"), []byte(`syntax = "proto3"; package pay; message Money { int64 cents = 1; }`))
	file := save(t, filepath.Join(dir, "a.proto"), []byte(`syntax = "proto3"; import "money.proto"; message A { pay.Money price = 1; }`))
	want(t, write(t, Request{Proto: file, ToGo: true}), "Price *Money", "type Money struct")
	want(t, write(t, Request{Previous: file, Samples: piped(`{"price":{"cents":1,"tax":2},"n":1}`)}),
		`import "money.proto";`, ".pay.Money price = 1;", "!message Money", "Lost at $.price.tax")
}

func TestGoTypeToProto(t *testing.T) {
	t.Parallel()
	want(t, write(t, Request{GoType: "./testdata/shop.Order"}),
		"google.protobuf.Timestamp created = 20; // wirefit:zero int64 id = 1; // wirefit:quoted repeated Line lines = 2; // wirefit:null",
		"Status status = 3; // wirefit:number sint32 balance = 4; // wirefit:omit", "wait = 5; // wirefit:zero nanos", "oneof payment {",
		"STATUS_UNSPECIFIED = 0; STATUS_PAID = 1; STATUS_ON_HOLD = 2;", `note = 11 [json_name = "Note"]`, "!secret", "Hint at $.lines", "!Lost")
	want(t, write(t, Request{GoType: "./testdata/shop.Lines"}), "// wirefit:unwrap message Lines { repeated Line values = 1;")
}

func TestSamplesDecideWhatAGoTypeDoesNotSay(t *testing.T) {
	t.Parallel()
	messages := `{"tags":[],"lines":[null],"host":"::1","colour":1} {"tags":[1],"host":""}`
	want(t, write(t, Request{GoType: "./testdata/shop.Untagged", Samples: piped(messages)}),
		"repeated string tags = 1; repeated NullableLine lines = 2;", "needs these numbers", "with this file as --previous",
		"not the JSON, of $.name, $.sum.", "bytes sum = 5; // wirefit:custom", "Lost at $.colour:", "Lost at $.tags: [] comes back as null", "Lost at $: the type refuses the message")
	want(t, write(t, Request{GoType: "./testdata/shop.Untagged", Samples: piped(`{"tags":[1],"colour":1}`), ToGo: true}),
		"package shop", "Lines []*Line `json:\"lines,omitempty\" msgpack:\"lines,omitempty\" protobuf:\"2\"`",
		"Lost at $.colour:", "Lost at $.tags[]:", "Lost at $.name: JSON has sql.NullString")
}

func TestBadProtoFiles(t *testing.T) {
	for text, problem := range map[string]string{
		"message A { A a = 1; // wirefit:zero\n}":     "cannot hold itself",
		"message A { int32 a = 1; // wirefit:new\n}":  `unknown mark "new"`,
		"message A { int32 a = 1; // wirefit:json\n}": "does not suit",
		"enum E { E_ZERO = 0; }":                      "declares no message",
	} {
		_, err := Write(t.Context(), &Request{Proto: saveProto(t, []byte(`syntax = "proto3";`+text)), ToGo: true})
		if err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%s: %v, want %q", text, err, problem)
		}
	}
}
