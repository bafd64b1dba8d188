package protoprint

import "testing"

func TestFile(t *testing.T) {
	f := NewFile("shop", "Order.Line")
	f.Header, f.SyntaxComment, f.Options = "Licence.", "On the syntax.", []string{`option go_package = "shop";`}
	f.Add("Order.Line", Declaration{})
	f.Add("Order", Declaration{
		Doc: "Two\nlines\x1b.",
		Fields: []Field{
			{Name: "card", Number: 1, Type: "string", Oneof: "payment", Optional: true},
			{Name: "user_id", Number: 2, Type: "int64", Optional: true, JSONName: new("userId"), Remark: "a\nremark"},
			{Name: "voucher", Number: 3, Type: f.Refer("Line"), Oneof: "payment"},
			{Name: "sizes", Number: 4, Type: "int32", Repeated: true, Unpacked: true, JSONName: new("\"\x1b")},
			{Name: "times", Number: 5, Type: f.Shorten(f.ImportWellKnown("Timestamp")), KeyType: "string"},
			{Name: "log", Number: 6, Type: f.Refer(f.DeclareEnum(1, "logEntry"))},
		},
		Reserved: Reserved{Numbers: [][2]int{{20, 1<<29 - 1}, {7, 7}, {9, 11}}, Names: []string{"old"}},
	})
	f.Add("Line", Declaration{Values: []EnumValue{{Name: "A"}, {Name: "B", Doc: "An alias."}}})
	const want = `// Licence.

// On the syntax.
syntax = "proto3";

package shop;

import "google/protobuf/timestamp.proto";

option go_package = "shop";

// Two
// lines .
message Order {
  oneof payment {
    string card = 1;
    .shop.Line voucher = 3;
  }
  optional int64 user_id = 2; // a remark
  repeated int32 sizes = 4 [json_name = "\"\u001b", packed = false];
  map<string, google.protobuf.Timestamp> times = 5;
  .shop.LogEntry log = 6;

  reserved 7, 9 to 11, 20 to max;
  reserved "old";

  message Line {
  }
}

enum Line {
  option allow_alias = true;
  A = 0;
  // An alias.
  B = 0;
}

enum LogEntry {
  LOG_ENTRY_UNSPECIFIED = 0;
}
`
	if got := f.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
