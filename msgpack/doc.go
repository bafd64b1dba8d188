// Package msgpack writes and reads MessagePack from ordinary Go structs, with
// no generator. It reads what vmihailenco/msgpack, tinylib/msgp and other
// languages write.
//
// # Types
//
// A struct is a map, or an array by [Config] or by the marker field
//
//	_msgpack struct{} `msgpack:",as_array"`
//
// A field's name comes from its msgpack tag, else msg, else json, else its Go
// name. Omitempty, omitzero, "-" and embedding work as in encoding/json.
//
// Integers take their shortest form, byte slices are bin, and a time.Time is a
// timestamp that comes back in UTC. Nil and empty stay different. A type's own
// methods come first: [Marshaler] and [Unmarshaler], then the binary and the
// text methods of package encoding. MarshalJSON and UnmarshalJSON are not called.
// With [Convert] a type that is not yours travels as another. A value with state
// that none of these would carry is an [*UnsupportedTypeError].
//
// Any number decodes into any type that holds it, str and bin stand for each
// other, and nil makes anything zero. A value that does not fit is an error.
// In an interface an integer is an int64, or a uint64 if it needs that.
//
// # Memory
//
// Decoded values never point into the input, and returned bytes are the
// caller's to keep. The text of one call shares blocks of at most 512 bytes;
// see [Shared] and the alternatives to it.
//
// # Untrusted input
//
// Bad input is an error with an offset, never a panic. Values nest at most
// 10,000 deep, and what is allocated on the word of a length stays in
// proportion to the input. A value from a stream may have 4 MiB. A [Config] can
// change that, and limit the memory of the result.
// Strings are not checked for UTF-8. After an error the target may be partly filled.
//
// docs/limits.md in the repository has each limit, and what hostile input can cost.
package msgpack
