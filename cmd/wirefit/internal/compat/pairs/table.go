package pairs

// The reasons for which buf's verdict differs. docs/schemas.md has each, word for word.
const (
	oneWay    = "buf accepts a type of which some values do not fit"
	byName    = "buf compares the names of types, not their fields"
	unnamed   = "buf does not follow a message whose name changed"
	swapped   = "buf pairs by number, so a swap is two renames"
	moved     = "buf takes a move from a reserved number for a removal and an addition"
	arrives   = "buf refuses the change, though every value arrives"
	newValue  = "buf accepts any new enum value"
	closed    = "buf does not check whether an enum is closed"
	nameFree  = "buf wants the name of a removed field or value reserved too"
	keptKey   = "buf refuses a new name even where the JSON key stays"
	freed     = "buf refuses to drop any reservation"
	marked    = "buf does not read marks"
	extension = "buf does not miss a removed extension"
	rpcGone   = "buf's rules for the wire do not miss an RPC"
	inAny     = "buf does not know that an Any stores a name"
	utf8      = "buf's rules for the wire do not check UTF-8 validation"
)

const (
	all       = "proto json msgpack"
	named     = "json msgpack"
	newReader = "proto> json> msgpack>"
	oldReader = "proto< json< msgpack<"

	status = "E e = 1; enum E { E_UNSPECIFIED = 0; "
	item   = " message Item { string sku = 1; }"
	get    = "message M {} service S { rpc Get("
	holder = "message M { google.protobuf.Any a = 1; }"
)

// All is the table.
var All = []Pair{
	// Nothing that a reader can see.
	{Name: "same", Old: "string a = 1;", New: "string a = 1;"},
	{Name: "order and comments", Old: "string a = 1; int32 b = 2;", New: "int32 b = 2; /* b */ string a = 1 [deprecated = true];"},
	{Name: "field added", Old: "string a = 1;", New: "string a = 1; int32 b = 2;"},
	{Name: "message added", Old: "message M { string a = 1; }", New: "message M { string a = 1; Item b = 2; }" + item},
	{Name: "message removed", Old: "message M { string a = 1; }" + item, New: "message M { string a = 1; }"},
	{Name: "recursive", Old: "M next = 1; repeated M kids = 2; map<string, M> m = 3;", New: "M next = 1; repeated M kids = 2; map<string, M> m = 3; bool b = 4;"},
	{Name: "proto3 to editions", Old: "optional string a = 1; repeated int32 b = 2;", New: "edition string a = 1; repeated int32 b = 2;"},

	// Numbers.
	{Name: "number changed", Old: "string a = 1;", New: "string a = 2;", Breaks: "proto"},
	{Name: "number changed and reserved", Old: "string a = 1;", New: "reserved 1; string a = 2;", Breaks: "proto", Wire: moved},
	{Name: "numbers swapped", Old: "string a = 1; string b = 2;", New: "string a = 2; string b = 1;", Breaks: "proto", Wire: swapped},
	{Name: "numbers of two types swapped", Old: "string a = 1; int32 b = 2;", New: "string a = 2; int32 b = 1;", Breaks: "proto"},
	{Name: "field put before another", Old: "string a = 1;", New: "string x = 1; string a = 2;", Breaks: "proto", Wire: swapped},
	{Name: "number reused by another wire type", Old: "string a = 1;", New: "int32 b = 1;", Breaks: newReader},
	{Name: "number reused by the same wire type", Old: "bool a = 1;", New: "int64 b = 1;", Breaks: "proto json> msgpack>", Wire: oneWay},
	{Name: "reserved number reused", Old: "reserved 2 to 4; string a = 1;", New: "reserved 2, 4; string a = 1; int32 b = 3;", Breaks: "proto"},
	{Name: "moved to a reserved number", Old: "reserved 2; string a = 1;", New: "string a = 2;", Breaks: "proto"},
	{Name: "reserved name reused", Old: `reserved "b"; string a = 1;`, New: "string a = 1; int32 b = 3;", Breaks: named, Wire: freed},
	{Name: "reservation dropped", Old: "reserved 2; string a = 1;", New: "string a = 1;", Wire: freed, WireJSON: freed},

	// Removals.
	{Name: "removed", Old: "string a = 1; int32 b = 2;", New: "string a = 1;", Breaks: newReader},
	{Name: "removed message field", Old: "message M { Item a = 1; }" + item, New: "message M {}", Breaks: newReader},
	{Name: "removed and reserved", Old: "string a = 1; int32 b = 2;", New: `string a = 1; reserved 2; reserved "b";`},
	{Name: "removed, number reserved", Old: "string a = 1; int32 b = 2;", New: "string a = 1; reserved 2 to max;", WireJSON: nameFree},
	{Name: "removed, name reserved", Old: "string a = 1; int32 b = 2;", New: `string a = 1; reserved "b";`, Breaks: "proto>"},
	{Name: "extension retyped", Old: "proto2 message M { extensions 9; } extend M { optional int32 x = 9; }", New: "proto2 message M { extensions 9; } extend M { optional string x = 9; }", Breaks: all},
	{Name: "extension removed", Old: "proto2 message M { extensions 9; } extend M { optional int32 x = 9; }", New: "proto2 message M { extensions 9; }", Breaks: newReader, Wire: extension, WireJSON: extension},

	// Names.
	{Name: "renamed", Old: "string a = 1;", New: "string b = 1;", Breaks: named},
	{Name: "renamed, key kept", Old: "string a = 1;", New: `string b = 1 [json_name = "a"];`, WireJSON: keptKey},
	{Name: "key changed", Old: `string a = 1 [json_name = "x"];`, New: `string a = 1 [json_name = "y"];`, Breaks: named},
	{Name: "key changed from the field's name", Old: "string a = 1;", New: `string a = 1 [json_name = "y"];`, Breaks: "json< msgpack<"},
	{Name: "name handed to a new field", Old: "message M { string a = 1; }", New: "message M { string old_a = 1; Item a = 2; }" + item, Breaks: named},
	{Name: "message renamed", Old: "message M { Item a = 1; }" + item, New: "message M { Line a = 1; } message Line { string sku = 1; }", Wire: byName, WireJSON: byName},
	{Name: "message moved", Old: "message M { Item a = 1; }" + item, New: "message M { Item a = 1;" + item + " }", Wire: byName, WireJSON: byName},
	{Name: "message renamed and changed", Old: "message M { Item a = 1; }" + item, New: "message M { Line a = 1; } message Line { string sku = 2; }", Breaks: "proto"},
	{Name: "root renamed", Old: "message M { string a = 1; }", New: "message N { string a = 1; }"},
	{Name: "root renamed and changed", Old: "message M { string a = 1; }", New: "message N { int32 a = 1; }", Breaks: all, Wire: unnamed, WireJSON: unnamed},
	{Name: "package renamed", Old: "package a; message M { Item a = 1; }" + item, New: "package b; message M { Item a = 1; }" + item, Wire: byName, WireJSON: byName},
	{Name: "enum renamed", Old: "E e = 1; enum E { A = 0; B = 1; }", New: "F e = 1; enum F { A = 0; B = 1; }", Wire: byName, WireJSON: byName},
	{
		Name: "request of another type", Breaks: all,
		Old: "message M { int32 sku = 1; } service S { rpc Get(M) returns (M); }" + item,
		New: "message M { int32 sku = 1; } service S { rpc Get(Item) returns (M); }" + item,
	},
	{Name: "renamed beside an Any", Old: holder + item, New: holder + "message Line { string sku = 1; }", Breaks: all, Wire: inAny, WireJSON: inAny},

	// Services.
	{Name: "RPC added", Old: get + "M) returns (M); }", New: get + "M) returns (M); rpc Put(M) returns (M); }"},
	{Name: "RPC removed", Old: get + "M) returns (M); }", New: "message M {} service S {}", Breaks: newReader, Wire: rpcGone, WireJSON: rpcGone},
	{Name: "service renamed", Old: get + "M) returns (M); }", New: "message M {} service T { rpc Get(M) returns (M); }", Breaks: all, Wire: rpcGone, WireJSON: rpcGone},
	{Name: "service in another package", Old: "package a; " + get + "M) returns (M); }", New: "package b; " + get + "M) returns (M); }", Breaks: all},
	{Name: "responses streamed", Old: get + "M) returns (M); }", New: get + "M) returns (stream M); }", Breaks: oldReader},
	{Name: "requests no longer streamed", Old: get + "stream M) returns (M); }", New: get + "M) returns (M); }", Breaks: newReader},

	// UTF-8.
	{Name: "proto2 to proto3", Old: "proto2 repeated string a = 1;", New: "repeated string a = 1;", Breaks: "proto>", Wire: utf8, WireJSON: utf8},
	{Name: "keys no longer checked", Old: "map<string, bool> a = 1;", New: "edition map<string, bool> a = 1 [features.utf8_validation = NONE];", Breaks: "proto<", Wire: utf8, WireJSON: utf8},
	{Name: "bytes to an unchecked string", Old: "proto2 optional bytes a = 1;", New: "proto2 optional string a = 1;", Breaks: named, Wire: arrives},

	// Types.
	{Name: "int32 to int64", Old: "int32 a = 1;", New: "int64 a = 1;", Breaks: oldReader, Wire: oneWay},
	{Name: "int64 to int32", Old: "int64 a = 1;", New: "int32 a = 1;", Breaks: newReader, Wire: oneWay},
	{Name: "int32 to uint32", Old: "int32 a = 1;", New: "uint32 a = 1;", Breaks: all, Wire: oneWay, WireJSON: oneWay},
	{Name: "uint32 to int64", Old: "uint32 a = 1;", New: "int64 a = 1;", Breaks: oldReader, Wire: oneWay},
	{Name: "int32 to sint32", Old: "int32 a = 1;", New: "sint32 a = 1;", Breaks: "proto"},
	{Name: "sint32 to sint64", Old: "sint32 a = 1;", New: "sint64 a = 1;", Breaks: oldReader, Wire: oneWay},
	{Name: "uint64 to fixed64", Old: "uint64 a = 1;", New: "fixed64 a = 1;", Breaks: "proto"},
	{Name: "fixed32 to sfixed32", Old: "fixed32 a = 1;", New: "sfixed32 a = 1;", Breaks: all, Wire: oneWay, WireJSON: oneWay},
	{Name: "bool to int32", Old: "bool a = 1;", New: "int32 a = 1;", Breaks: "proto< json msgpack", Wire: oneWay},
	{Name: "float to double", Old: "float a = 1;", New: "double a = 1;", Breaks: "proto json< msgpack<"},
	{Name: "int32 to double", Old: "int32 a = 1;", New: "double a = 1;", Breaks: "proto json< msgpack<"},
	{Name: "int32 to string", Old: "int32 a = 1;", New: "string a = 1;", Breaks: all},
	{Name: "string to bytes", Old: "string a = 1;", New: "bytes a = 1;", Breaks: "proto< json msgpack", Wire: oneWay},
	{Name: "bytes to string", Old: "bytes a = 1;", New: "string a = 1;", Breaks: "proto> json msgpack"},
	{Name: "message to bytes", Old: "message M { Item a = 1; }" + item, New: "message M { optional bytes a = 1; }", Breaks: "proto< json msgpack"},
	{Name: "enum to int32", Old: status + "A = 1; }", New: "int32 e = 1;", Breaks: "json> msgpack>", Wire: arrives},
	{Name: "message to group", Old: "proto2 message M { optional Item item = 1; message Item { optional bool b = 1; } }", New: "proto2 optional group Item = 1 { optional bool b = 1; }", Breaks: "proto"},
	{Name: "timestamp to duration", Old: "google.protobuf.Timestamp a = 1;", New: "google.protobuf.Duration a = 1;", Breaks: all},
	{Name: "wrapper widened", Old: "google.protobuf.Int32Value a = 1;", New: "google.protobuf.Int64Value a = 1;", Breaks: oldReader},
	{Name: "Empty to a message", Old: "google.protobuf.Empty a = 1;", New: "message M { Item a = 1; }" + item, Wire: byName, WireJSON: byName},
	{Name: "wrapper to optional", Old: "google.protobuf.Int32Value a = 1;", New: "optional int32 a = 1;", Breaks: "proto"},
	{
		Name: "deep within", Breaks: all,
		Old: "message M { map<string, N> m = 1; } message N { repeated Item i = 1; }" + item,
		New: "message M { map<string, N> m = 1; } message N { repeated Item i = 1; } message Item { int32 sku = 1; }",
	},

	// Presence and defaults.
	{Name: "made optional", Old: "int32 a = 1;", New: "optional int32 a = 1;"},
	{Name: "no longer optional", Old: "optional int32 a = 1;", New: "int32 a = 1;"},
	{Name: "made optional, with a default", Old: "int32 a = 1;", New: "proto2 optional int32 a = 1 [default = 5];", Breaks: "proto json< msgpack<"},
	{Name: "message marked optional", Old: "M a = 1;", New: "optional M a = 1;"},
	{Name: "made required", Old: "proto2 optional int32 a = 1;", New: "proto2 required int32 a = 1;", Breaks: newReader},
	{Name: "no longer required", Old: "proto2 required int32 a = 1;", New: "proto2 optional int32 a = 1;", Breaks: oldReader},
	{Name: "required added", Old: "proto2 required int32 a = 1;", New: "proto2 required int32 a = 1; required bool b = 2;", Breaks: newReader},
	{Name: "required removed and reserved", Old: "proto2 required int32 a = 1;", New: `proto2 reserved 1; reserved "a";`, Breaks: oldReader},
	{Name: "added beside required", Old: "proto2 required int32 a = 1;", New: "proto2 required int32 a = 1; optional int32 b = 2;"},
	{Name: "default changed", Old: "proto2 optional int32 a = 1 [default = 5];", New: "proto2 optional int32 a = 1 [default = 6];", Breaks: all},
	{Name: "default spelled out", Old: "proto2 optional int32 a = 1;", New: "proto2 optional int32 a = 1 [default = 0];"},
	{Name: "first of a closed enum changed", Old: "proto2 optional E e = 1; enum E { A = 1; B = 2; }", New: "proto2 optional E e = 1; enum E { B = 2; A = 1; }", Breaks: all},

	// Oneofs.
	{Name: "two fields into a oneof", Old: "optional int32 a = 1; optional string b = 2;", New: "oneof o { int32 a = 1; string b = 2; }", Breaks: newReader},
	{Name: "one field into a new oneof", Old: "optional int32 a = 1;", New: "oneof o { int32 a = 1; }", Wire: arrives, WireJSON: arrives},
	{Name: "out of a oneof", Old: "oneof o { int32 a = 1; string b = 2; }", New: "oneof o { int32 a = 1; } optional string b = 2;", Breaks: oldReader},
	{Name: "oneof renamed", Old: "oneof o { int32 a = 1; string b = 2; }", New: "oneof p { int32 a = 1; string b = 2; }", Wire: arrives, WireJSON: arrives},
	{Name: "added to a oneof", Old: "oneof o { int32 a = 1; }", New: "oneof o { int32 a = 1; string b = 2; }"},

	// Cardinality.
	{Name: "string made repeated", Old: "string a = 1;", New: "repeated string a = 1;", Breaks: "proto< json msgpack"},
	{Name: "int32 made repeated", Old: "int32 a = 1;", New: "repeated int32 a = 1;", Breaks: "proto< json msgpack"},
	{Name: "message made single", Old: "message M { repeated Item a = 1; }" + item, New: "message M { Item a = 1; }" + item, Breaks: "proto> json msgpack"},
	{Name: "unpacked", Old: "repeated int32 a = 1;", New: "repeated int32 a = 1 [packed = false];"},
	{Name: "list widened", Old: "repeated int32 a = 1;", New: "repeated int64 a = 1;", Breaks: oldReader, Wire: oneWay},
	{Name: "map to entries", Old: "map<string, int32> a = 1;", New: "message M { repeated Entry a = 1; message Entry { string key = 1; int32 value = 2; } }", Breaks: named, Wire: byName},
	{Name: "map to other entries", Old: "map<string, int32> a = 1;", New: "message M { repeated Entry a = 1; message Entry { string key = 1; string value = 2; } }", Breaks: all},
	{Name: "map key changed", Old: "map<int32, bool> a = 1;", New: "map<string, bool> a = 1;", Breaks: "proto json< msgpack<"},
	{Name: "map value widened", Old: "map<string, int32> a = 1;", New: "map<string, int64> a = 1;", Breaks: oldReader, Wire: oneWay},

	// Enums.
	{Name: "value added", Old: status + "}", New: status + "A = 1; }"},
	{Name: "value added, read as a real one", Old: "E e = 1; enum E { RED = 0; }", New: "E e = 1; enum E { RED = 0; BLUE = 1; }", Breaks: "json< msgpack<", WireJSON: newValue},
	{Name: "value added to a closed enum", Old: "proto2 optional " + status + "}", New: "proto2 optional " + status + "A = 1; }", Breaks: oldReader, Wire: newValue, WireJSON: newValue},
	{Name: "value removed", Old: status + "A = 1; }", New: status + "}", Breaks: newReader},
	{Name: "value removed and reserved", Old: status + "A = 1; }", New: status + `reserved 1; reserved "A"; }`},
	{Name: "value removed, number reserved", Old: status + "A = 1; }", New: status + "reserved 1; }", WireJSON: nameFree},
	{Name: "value renamed", Old: status + "A = 1; }", New: status + "B = 1; }", Breaks: named},
	{Name: "value renamed, with an alias", Old: status + "A = 1; }", New: status + "option allow_alias = true; B = 1; A = 1; }", Breaks: "json< msgpack<", WireJSON: newValue},
	{Name: "alias added", Old: status + "A = 1; }", New: status + "option allow_alias = true; A = 1; B = 1; }"},
	{Name: "value renumbered", Old: status + "A = 1; }", New: status + "A = 2; }", Breaks: "proto"},
	{Name: "values swapped", Old: status + "A = 1; B = 2; }", New: status + "A = 2; B = 1; }", Breaks: "proto", Wire: swapped},
	{Name: "reserved value reused", Old: status + "reserved 1; }", New: status + "A = 1; }", Breaks: "proto>"},
	{Name: "enum in a list", Old: "repeated " + status + "A = 1; }", New: "repeated " + status + "A = 2; }", Breaks: "proto"},
	{Name: "enum in no field", Old: "enum E { Z = 0; A = 1; }", New: "enum E { Z = 0; B = 1; }", Breaks: named},
	{Name: "enum closed", Old: "edition " + status + "}", New: "edition " + status + "option features.enum_type = CLOSED; }", Breaks: newReader, Wire: closed, WireJSON: closed},

	// Marks.
	{Name: "quoted", Old: "int64 a = 1;", New: "int64 a = 1; // wirefit:quoted", Breaks: named, WireJSON: marked},
	{Name: "null for missing", Old: "optional int64 a = 1; // wirefit:omit", New: "optional int64 a = 1; // wirefit:null", Breaks: named, WireJSON: marked},
	{Name: "mark spelled out", Old: "optional int64 a = 1;", New: "optional int64 a = 1; // wirefit:omit"},
	{Name: "JSON text", Old: "string a = 1;", New: "string a = 1; // wirefit:json", Breaks: "json< msgpack<", WireJSON: marked},
	{Name: "unwrapped", Old: "message M { repeated int32 a = 1; }", New: "// wirefit:unwrap\nmessage M { repeated int32 a = 1; }", Breaks: named, WireJSON: marked},
	{Name: "renamed within a wrapper", Old: "// wirefit:unwrap\nmessage M { repeated int32 a = 1; }", New: "// wirefit:unwrap\nmessage M { repeated int32 b = 1; }", WireJSON: marked},
}
