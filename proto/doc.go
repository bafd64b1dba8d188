// Package proto writes and reads Protocol Buffers, from plain Go structs and
// from the messages that protoc-gen-go generates, with no generator of its own.
//
// # Plain structs
//
// A tag gives each field its number, and the Go type gives the rest, with the
// meaning of proto3:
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
// The other options are fixed, oneof=NAME, nullable and unknown. An exported
// field must have a number or be hidden, by "-" in this tag or in its json tag.
// [Schema] prints the .proto file that describes a type's bytes.
//
// # Types
//
//	bool, string, []byte     bool, string, bytes
//	float32, float64         float, double
//	int, int64               int64, and likewise uint64
//	int8 to int32            int32, and likewise uint32; an enum if named
//	struct, *struct          a message
//	*T of a scalar           optional
//	[]T, map[K]V             repeated, map
//	time.Time, Duration      Timestamp, which comes back in UTC, and Duration
//	any, json.Number         a message with a oneof, which keeps every digit
//
// A zero is not written, so an empty slice or map comes back nil. Where Protobuf
// cannot nest two of these, as in [][]int64, the inner one gets a message around
// it. A type that has no mapping above, but MarshalText and UnmarshalText, is a string.
// No other marshaling method is called: with [Convert] a type travels as another. A type
// with no mapping, and a value with state that would be lost, is an [*UnsupportedTypeError].
//
// # Generated messages
//
// They give the bytes and values that google.golang.org/protobuf gives. A
// message with the opaque API, lazy fields or extension ranges, a dynamic one,
// and one whose layout is not recognised are handed to that package. One with the
// methods that gogo/protobuf generates is left to those.
//
// # Memory
//
// Decoded values never point into the input, and returned bytes are the
// caller's to keep. The text of one call shares blocks of at most 512 bytes;
// see [Shared] and the alternatives to it.
//
// # Untrusted input
//
// Bad input is an error with an offset, never a panic. Messages nest at most
// 10,000 deep, strings must be UTF-8, and no length is trusted before the bytes
// that it claims are there. A message from a stream may have 4 MiB. A [Config] can
// change that, and limit the memory of the result.
// After an error the target may be partly filled.
//
// docs/limits.md in the repository has each limit, and what hostile input can cost.
package proto
