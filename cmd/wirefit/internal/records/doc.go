// Package records finds the messages in a file or a pipe.
//
// A [JSONReader] streams JSON messages, minified and otherwise as written, and explains what
// is wrong with input that is not JSON. A [FrameReader] streams binary messages in any
// [Framing] and can guess which one an input has; a [FrameWriter] writes them. [Load] and
// [LoadSchema] draw a seeded sample from many inputs.
//
// To add a framing, describe it in a file like framing_delimited.go and add it to the table
// in framing.go. The readers, the writer, the guess and the flags all work from that table.
// Confluent's header and a snappy block are layers within and around any of those.
package records

// The limits on one message.
const (
	MaxMessageBytes = 64 << 20 // after decompression, and for JSON once minified
	MaxDepth        = 1000
)
