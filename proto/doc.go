// Package proto writes and reads Protocol Buffers, from plain Go structs and from the
// messages that protoc-gen-go generates, with no generator of its own.
//
// # Tags
//
// In a plain struct a tag gives each field its number, and the Go type gives the rest:
//
//	type Order struct {
//		ID      string    `protobuf:"1"`
//		Items   []Item    `protobuf:"2"`
//		Delta   int64     `protobuf:"3,zigzag"`
//		Note    *string   `protobuf:"4"` // optional
//		Created time.Time `protobuf:"5"` // google.protobuf.Timestamp
//		Cache   *Cache    `protobuf:"-"`
//	}
//
// [Schema] prints the .proto file that describes such a type to other languages.
//
// An exported field must have a number, or be hidden by "-" in this tag or in its json
// tag. A number may not repeat or lie from 19,000 to 19,999. An embedded struct without a
// tag adds its fields to the outer message, and an embedded pointer needs a number.
// These options may follow the number:
//
//   - zigzag: sint32 or sint64, for signed integers. In a slice or map it applies to the values.
//   - fixed: fixed32, fixed64, sfixed32 or sfixed64, likewise.
//   - oneof=NAME: a pointer field in that oneof. Decoding one member clears the others, and
//     encoding two is an error.
//   - nullable: allows nil in a slice or map of pointers to messages, times or durations, by
//     using a wrapper. Without it nil is an error, since it would come back as an empty message.
//
// A []byte tagged protobuf:",unknown" keeps unknown fields and writes them again.
//
// The long form of protoc-gen-go works too, as in protobuf:"zigzag64,1,rep,packed,name=ids",
// with protobuf_key and protobuf_val. In that form a list of numbers is packed only if the
// tag says so, req means the same as opt, and group is an error.
//
// # Types
//
// The rules are those of proto3: a zero is not written, and a pointer has presence.
//
//	bool, string                 bool, string
//	float32, float64             float, double; -0.0 is kept
//	int, int64; uint, uint64     int64; uint64
//	int8 to int32                int32, and likewise uint32
//	named integer within int32   an open enum; a wider one stays an integer
//	[]byte, [N]byte              bytes; also any kind of uint8, and json.RawMessage
//	struct, *struct              a message; also a pointer to a generated one
//	time.Time, time.Duration     google.protobuf.Timestamp, Duration
//	*T of a scalar               optional; also sql.Null[T], sql.NullString and the rest
//	[]T, []*T                    repeated, packed for numbers
//	map[K]V                      map, with string, integer or bool keys
//	any, json.Number             the message Value, below
//
// Any other type with MarshalText and UnmarshalText is a string, also as a map key: a
// decimal, a netip.Addr, a big.Int or a struct without field numbers. So is a map key that
// is a byte array with those methods, such as a UUID.
//
// Other arrays, channels, functions, complex numbers, interfaces with methods, and structs
// with only unexported fields have no mapping, and are an [*UnsupportedTypeError].
//
// In detail:
//
//   - An empty slice or map field comes back nil, because Protobuf writes nothing for it.
//   - An empty struct held by value and the zero time are left out. Times come back in UTC,
//     and a year outside 1 to 9999 is an error.
//   - A [N]byte takes N bytes, or none if all are zero.
//   - As everywhere in Protobuf, a varint is cut to 32 bits for a 32-bit field. A value that
//     is then still too large for the Go type is an error.
//   - A field with the wrong wire type is an unknown field, as in protobuf-go.
//   - A field that occurs twice is merged into the Go value so far, and each occurrence must
//     fit the Go type. So an empty wrapper after a null one gives an empty slice, and an empty
//     Timestamp after the zero time gives the epoch.
//
// The codec stores the real value. It calls no JSON method, and calls text methods only
// for a type that has no other mapping: a UUID is bytes, and an enum is its number. Where a
// client picks the format, package httpcodec enforces what those methods hide and check.
//
// A struct with state that only its methods can see is an error, by the rule under "State
// that would be lost" in [github.com/wirefit/wirefit/msgpack]. Give the type a conversion,
// or tag the field protobuf:"-".
//
// # Wrappers
//
// Protobuf cannot nest repeated, map and optional in one another. Where a Go type does, the
// inner one is wrapped in a message. So is a top-level value that is not a message or a
// pointer to one; it cannot be nullable.
//
//	// []int64 within a slice, a map or a pointer. A map is wrapped likewise.
//	message Int64List {
//	  repeated int64 values = 1;
//	  bool null = 2; // nil rather than empty
//	}
//
//	// *int64 or sql.NullInt64 within a slice, a map or a pointer.
//	message NullableInt64 {
//	  optional int64 value = 1;
//	}
//
// # Values of any type
//
// google.protobuf.Value holds every number as a double, which loses digits. An any or a
// json.Number is this message instead:
//
//	message Value {
//	  oneof kind { // none for nil
//	    bool bool_value = 1;
//	    string string_value = 2;
//	    double double_value = 3;
//	    sint64 int_value = 4;
//	    uint64 uint_value = 5;
//	    string number_value = 6; // the text of a json.Number
//	    bytes bytes_value = 7;
//	    ValueList list_value = 8;
//	    StringValueMap object_value = 9;
//	  }
//	}
//
// An any may hold nil, bool, string, Go's integer and float types, json.Number, []byte,
// []any and map[string]any. Integers come back as int64 or uint64, and floats as float64.
// A json.Number reads all four kinds of number. To write a top-level any as a Value, pass
// a pointer to it.
//
// # Conversions
//
// [Convert] encodes a named type T as another Go type C, which then decides the field: a
// pointer is optional, a slice is repeated and a struct is a message. Zigzag, fixed and
// packing apply to C. A member of a oneof must be a *T. [Codec.Size] runs the conversion as
// Marshal does.
//
// An absent field is converted from a zero C: a time in Unix milliseconds becomes the epoch,
// and a decimal is parsed from "". To tell absent from zero, make the field or C a pointer.
//
// Under [Config.Merge], or in a message that occurs twice, an absent field keeps a non-zero
// value. A field that is present replaces the value, even if C is a list or a message, which
// would otherwise be merged. So does each occurrence of a value behind a pointer.
//
// A generated message cannot be a T, but a pointer to one makes a good C. In an any, C or
// what it points to must be a type that Value can hold.
//
// # Generated messages
//
// Generated messages behave as in google.golang.org/protobuf (protobuf-go) and have the same
// bytes, given [Config.Deterministic] if they hold maps. That covers proto2, proto3 and
// editions, the open, hybrid and opaque APIs, oneofs, maps, groups, and required and unknown
// fields. The differences:
//
//   - Marshal returns no bytes with an error, and reports a cycle instead of overflowing the stack.
//   - Unmarshal finds every missing required field, as CheckInitialized would. protobuf-go misses
//     some in oneofs, and those that a Merge target already lacked. The check reads the whole
//     target, so set [Config.AllowPartial] to merge many parts into one.
//   - A map field with the wrong wire type at exactly MaxDepth is an unknown field, not an error.
//
// Some parts are handed to protobuf-go, one at a time, and run at its speed and by its rules:
// extensions that are present, opaque messages with a lazy field, dynamicpb messages, those of
// older generators, and any whose layout is not recognised. [Config.Ownership] and
// [Config.DisableUTF8Check] do not apply to them.
//
// A message with the Marshal and Unmarshal methods that gogo/protobuf generates, such as a
// Kubernetes type, is encoded by those methods. [Schema] shows it as bytes if it has no descriptor.
//
// # Memory
//
// By default decoded values never point into the input, and returned bytes are the
// caller's to keep; see [Ownership]. [UnmarshalIn] decodes into memory that is used again.
//
// # Untrusted input
//
// Bad input is an error with an offset, never a panic. Messages nest at most 10,000 deep,
// and no length is trusted before its bytes have arrived. Strings must be UTF-8, in both
// directions. A message from a stream may have 4 MiB. A [Config] can change that, and limit
// the memory of the result. After an error the target may be partly filled.
//
// docs/limits.md in the repository has each limit, and what hostile input can cost.
package proto
