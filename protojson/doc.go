// Package protojson writes and reads Protobuf messages as JSON. It replaces
// google.golang.org/protobuf/encoding/protojson, the reference: change the import.
//
// # What is the same
//
// The package has the whole API of the reference, and adds [Append], [UnmarshalIn] and a
// [Codec] with limits. It writes the same text, reads the same values, and refuses the same
// input with the same errors. That covers the well-known types, Any, enums, maps, oneofs,
// extensions, proto2 and editions, on the open, hybrid and opaque APIs. The differences:
//
//   - The reference adds spaces at random, and this package adds none. So equal messages
//     give equal text, with the fields in the order of the schema and the keys of maps sorted.
//   - A nil target is an error, and so are messages that form a cycle, unless they are among
//     those below that are handed over. The reference panics or overflows the stack.
//   - Under [Config.MaxMemory], input that is not JSON may get the error for its syntax,
//     where the reference would name an earlier fault or accept a number such as 1e.
//
// # What is no faster
//
// These are handed to the reference, while this package handles the messages around them:
//
//   - dynamicpb messages, and those of older generators
//   - an opaque message with a lazy field, and any message whose layout is not recognised
//   - extensions, and on writing the message that has one set
//
// The bytes within an Any are read and written by protobuf-go. A call that fails is run again
// by the reference, which words the error. A [Resolver] is not asked again then.
//
// # Memory
//
// By default decoded values never point into the input, and returned bytes are the
// caller's to keep; see [Ownership]. [UnmarshalIn] decodes into memory that is used again.
//
// # Untrusted input
//
// Bad input is an error, never a panic. Messages nest at most 10,000 deep. A [Config] can
// lower that, and limit the size of the input and the memory of the result. After an error
// the target may be partly filled.
//
// docs/limits.md in the repository has each limit, and what hostile input can cost.
package protojson
