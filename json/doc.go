// Package json is a faster encoding/json: change the import, and nothing else
// changes.
//
// It has the whole API of Go 1.26's encoding/json. [RawMessage], [Number], [Delim],
// the interfaces and the error types are aliases of the standard ones, so they pass
// freely between code that uses either package. It adds [Append], [Get] to read one
// value without decoding, and [New] for a [Codec] with options and limits.
//
// # Types
//
// Struct tags, embedding, map keys and the marshaling interfaces all work as
// [encoding/json.Marshal] and [encoding/json.Unmarshal] describe. From Go 1.27 on, so
// do AppendText and the methods and tags of encoding/json/v2.
//
// # Compatibility
//
// The reference implementation is the encoding/json that your program is compiled
// with. Go 1.27 builds that package on encoding/json/v2 and differs from Go 1.26 in
// corner cases; this package follows whichever is in use. Go 1.26 with
// GOEXPERIMENT=jsonv2 is treated as Go 1.27, and is not tested.
//
// Both packages write the same bytes and decode the same values, also into a target
// that already holds data and after a type error. Errors have the same type, message,
// field path and offset. Your methods are called in the same order, and none twice.
//
// These are the differences:
//
//   - Decoded strings share small blocks of memory; see [Shared].
//   - A decoded slice usually has no spare capacity.
//   - A [Decoder] starts by reading 1 KiB ahead, not 512 bytes.
//   - A cycle made only of interfaces and pointers is an error. In encoding/json it may
//     hang or overflow the stack.
//   - If one of your methods panics inside a slice or map, the elements decoded before
//     it are missing from the target.
//   - If one of your methods overwrites its argument, the path in an error is a guess.
//   - An UnmarshalJSONFrom method that reads past its value ends the call. The error is
//     the same, but encoding/json goes on decoding.
//   - On Go 1.27, a reader that returns [io.EOF] in the middle of a number gives
//     [io.ErrUnexpectedEOF]. If more data follows, encoding/json may continue.
//   - On Go 1.26, if a method panics inside brackets that [Decoder.Token] opened, the
//     next Decode continues with the next value. In encoding/json it is a syntax error.
//   - When decoding into an interface that holds one of the rare constructs below, and on Go
//     1.26 when encoding one, its methods and errors may see only that value as the document.
//
// # Slow paths
//
// A few rare constructs are handed to encoding/json and run at its speed. The main one
// is a type with MarshalJSONTo or UnmarshalJSONFrom on Go 1.27. Such a method can ask
// for its position in the document, so it gets a standard Encoder or Decoder that stands there.
// The values around it stay on the fast path. The file reference.go lists them all.
//
// Input is read twice, first to validate it, if the target is not zero or contains a
// converted type or an unmarshaling method. [time.Time], RawMessage and Number do not
// cause this.
//
// # Conversions
//
// [Convert] encodes a type that you do not own as another Go type, its wire type. In JSON:
//
//   - The options omitzero and omitempty test your value, not the converted one. With
//     times as Unix milliseconds, the zero time is left out and the epoch is written as 0.
//     A converted struct or array is empty when it is zero.
//   - The option string applies to the wire type.
//   - An absent field is left alone. So is a struct or number for a null that is not
//     converted.
//   - Malformed input runs no conversion.
//
// Since encoding/json knows nothing of conversions, [New] rejects them together with a
// [Shadow]. For the same reason, a type with one of the rare constructs is an error if
// the Codec has conversions and the type contains a converted type or an interface.
//
// # Generated Protobuf messages
//
// The JSON of a message is what [github.com/wirefit/wirefit/protojson] writes. The rules of
// encoding/json would drop a key such as userId in silence, and gRPC and Connect call a
// [Codec] without asking. So when its argument is a generated message:
//
//   - Codec.MarshalAppend, MarshalWrite and UnmarshalRead, which serve Connect, refuse it.
//   - [Codec.Marshal] refuses it if its type reaches a oneof, an Any, opaque fields or an
//     extension range.
//   - [Codec.Unmarshal] refuses a key, at any depth, that protojson reads and encoding/json would
//     not. Within a message of those four kinds, that is every unknown key.
//
// A message with a conversion, or with JSON methods for both directions, is left to those. The
// package's functions, and the other methods of a Codec, treat a message as encoding/json does.
//
// # Memory
//
// By default decoded values never point into the input, and returned bytes are the
// caller's to keep; see [Ownership]. If its buffer is large enough, [Append] allocates
// nothing for a result of up to 8 MiB, except for the text of map keys that are not strings.
// [UnmarshalIn] decodes into memory that is used again.
//
// # Untrusted input
//
// Bad input is an error, never a panic. Malformed input leaves the target untouched and
// runs none of its methods. Values nest at most 10,000 deep, and time and memory stay in
// proportion to the input. As in encoding/json, the size of the input has no default
// limit, except in [Codec.UnmarshalRead]. A [Config] can limit it, and the memory of the result.
//
// docs/limits.md in the repository has each limit, and what hostile input can cost.
package json
