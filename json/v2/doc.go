// Package json is a faster encoding/json/v2: change the import, and nothing else changes.
// It needs Go 1.27 or later, and is empty before that.
//
// It has the whole API of encoding/json/v2, and works with the standard encoding/json/jsontext.
// The options, the interfaces and the errors are those of the standard package, so they pass
// freely between code that uses either. It adds [Append], [UnmarshalIn] to decode into memory
// that is used again, and [New] for a [Codec] with limits.
//
// # Types
//
// Struct tags, embedding, map keys and the marshaling interfaces all work as
// [encoding/json/v2.Marshal] and [encoding/json/v2.Unmarshal] describe. So names match exactly,
// a name that repeats and invalid UTF-8 are errors, and nil slices and maps are written as
// empty ones. For the rules of encoding/json, use [github.com/wirefit/wirefit/json].
//
// # Compatibility
//
// The reference implementation is the encoding/json/v2 that your program is compiled with.
// Both packages write the same bytes, apart from the order of a map without [Deterministic].
// They decode the same values, also into a target that already holds data and after an error.
// Errors have the same type, message, offset and pointer. Your methods and functions are called
// in the same order, and none twice.
//
// These are the differences in encoding:
//
//   - [MarshalWrite] cuts its text into other pieces, so after an error the writer may have
//     received more or less of it.
//   - The text methods of all the keys of a map are called before any value is written.
//   - A cycle made only of interfaces and pointers is an error. In encoding/json/v2 it
//     overflows the stack.
//
// These are the differences in decoding:
//
//   - Decoded strings share small blocks of memory; see [Shared].
//   - A decoded slice usually has no spare capacity.
//   - [UnmarshalRead] reads up to 1 MiB before it decodes any, so after an error it may have
//     taken more from the reader. Where the standard error for malformed input depends on the
//     sizes of the reads, this one may be that of Unmarshal.
//   - A pointer type that leads only to itself is an error. In encoding/json/v2 it overflows
//     the stack.
//   - If one of your methods panics inside a slice or map, the elements decoded before it are
//     missing from the target.
//
// # Slow paths
//
// The options of encoding/json/v2 and of jsontext are handled here. A call with one that is not,
// such as most of those in [encoding/json.DefaultOptionsV1], goes to the standard package and
// runs at its speed. No option is ever ignored. [UnmarshalDecode] always goes there.
//
// A type with MarshalJSONTo or UnmarshalJSONFrom gets a standard Encoder or Decoder that stands
// at its place in the document. What is around it stays on the fast path, unless that is only a
// few scalars. The same holds for the types in [WithMarshalers] and [WithUnmarshalers], if this
// package's functions made the list. A list from the standard package does not tell its types,
// so the whole call goes there.
//
// Input is read twice, first to validate it, if the target is not zero or has a type with an
// unmarshaling method or function. [time.Time] and jsontext.Value do not cause this.
//
// docs/json-v2.md in the repository lists the other slow paths.
//
// # Generated Protobuf messages
//
// The JSON of a message is what [github.com/wirefit/wirefit/protojson] writes. The package's
// functions treat a message as encoding/json/v2 does, which drops a key such as userId in
// silence. [Codec.Marshal], [Codec.MarshalWrite], [Codec.Unmarshal] and [Codec.UnmarshalRead]
// return an error instead of losing a field.
//
// # Untrusted input
//
// Bad input is an error, never a panic. As in encoding/json/v2, decoding stops at the first
// error, and the target keeps what came before it. Values nest at most 10,000 deep. The size of
// the input has no default limit, except in [Codec.UnmarshalRead]. A [Config] can limit it, and
// the memory of the result.
//
// docs/limits.md in the repository has each limit, and what hostile input can cost.
package json
