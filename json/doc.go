// Package json is a faster encoding/json: change the import, and nothing else
// changes.
//
// It gives the bytes, values and errors of the encoding/json that it is
// compiled with, corners included, and its types are aliases of that package's.
// It adds [Append], [Get] to read one value without decoding, and [New] for a
// [Codec] with options and limits.
//
// # Types
//
// Struct tags, embedding, map keys and the marshaling interfaces all work as
// [encoding/json.Marshal] and [encoding/json.Unmarshal] describe. From Go 1.27
// on, so do the methods and tags of encoding/json/v2. With [Convert] a type
// that is not yours travels as another.
//
// # Memory
//
// Decoded values never point into the input, and returned bytes are the
// caller's to keep. The text of one call shares blocks of at most 512 bytes;
// see [Shared] and the alternatives to it.
//
// # Untrusted input
//
// Bad input is an error, never a panic. Malformed input leaves the target
// untouched and runs none of its methods. Values nest at most 10,000 deep, and
// time and memory stay in proportion to the input. As in encoding/json the size
// of the input has no limit of its own, but in [Codec.UnmarshalRead]. A [Config]
// can limit that, and the memory of the result.
//
// docs/limits.md in the repository has each limit, and what hostile input can cost.
package json
