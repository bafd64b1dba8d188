// Package msgpack writes and reads MessagePack from ordinary Go structs, with no
// generator. It reads what vmihailenco/msgpack, tinylib/msgp and other languages write.
//
// # Structs
//
// A field's name comes from its msgpack tag, else msg, else json, else its Go name. Its
// options come from the first of those tags that it has. Omitempty, omitzero, "-" and
// embedding work as in encoding/json, except that an embedded pointer to an unexported
// struct is filled too. A field tagged json:"-" is neither written nor read, unless a
// msgpack or msg tag names it.
//
// Decoding matches names exactly, and also accepts a field's Go name and msg name. It
// never sets a field that another field shadows.
//
// A struct is written as a map, unless [Config.StructAsArray] is set or it has this field:
//
//	_msgpack struct{} `msgpack:",as_array"`
//
// The array holds every field, whatever its options. Any struct decodes from either form.
// A short array leaves the remaining fields alone, and the rest of a long one is skipped.
//
// # Types
//
//	Go                          Written as           Also read from
//	integers, time.Duration     shortest integer     any integer or whole float that fits
//	float32, float64            float 32, float 64   any number that the type holds exactly
//	bool                        bool
//	string                      str                  bin
//	json.Number                 str                  bin, any number
//	[]byte, [N]byte             bin                  str, an array of integers
//	other slices and arrays     array                a shorter array, which leaves zeros
//	maps                        map                  integers for string keys, and the reverse
//	pointers, interfaces        their value, or nil
//	time.Time                   shortest timestamp   see below
//	RawMessage                  itself               any value
//	Ext                         extension            any extension
//	a field of type error       its text             str or bin, as a new error
//
// The row for bytes covers every kind of uint8, and json.RawMessage. A map may have any
// key that can be written. A [RawMessage] is checked to be one value. Channels, functions
// and complex numbers cannot be written.
//
// A value that does not fit its Go type is an error with its path, and is never truncated.
// The exception is a float 64, which is rounded into a float32 that has the range for it.
//
// Times are decoded in UTC. They are also read from msgp's extension 5, a timestamp under
// extension 13, RFC 3339 text, and vmihailenco's old pair of integers.
//
// A nil slice or map stays nil, and an empty one stays empty. Nil decodes into anything
// and zeroes it, except for hidden and unexported fields. Decoding into a struct or map
// keeps what the input does not mention, and replaces a slice. An interface that holds a
// pointer is decoded through that pointer.
//
// An empty interface gets nil, bool, int64 (uint64 if the value needs it), float32,
// float64, string, []byte, []any, time.Time, a type from [Config.Extensions], [Ext], or
// map[string]any. A map with a key that is neither str nor bin is a map[any]any. Extension
// 5 becomes a time.Time if it is a valid msgp time and you have not registered that number.
//
// # Methods
//
// Unless a type has a conversion, its own methods are used, on a value or a pointer
// receiver, in this order:
//
//  1. [Marshaler] and [Unmarshaler], with one whole value.
//  2. MarshalBinary and UnmarshalBinary, as bin.
//  3. MarshalText and UnmarshalText, as str.
//
// A type with both binary and text methods reads a str as text, so another language may
// send a UUID or an address as a string. A null value such as that of uuid.NullUUID is
// written as nil. That applies when MarshalBinary returns no bytes, as it does for the zero
// value, and UnmarshalBinary rejects empty input.
//
// A method promoted from an embedded field does not hide the struct's other fields. So
// struct{ url.URL; Title string } is a map with the keys URL and Title, and is also read
// from the URL alone. Such a struct is an error if the method is MarshalMsgpack, or under
// [Config.Vmihailenco].
//
// MarshalJSON and UnmarshalJSON are not called, because the codec stores the real value:
// a cache needs the token that JSON masks. Where a client picks the format, package
// httpcodec serves such a type only as JSON.
//
// A type with vmihailenco's EncodeMsgpack or DecodeMsgpack is an error unless it also has
// the first pair of methods, since ignoring them would change its bytes.
//
// # State that would be lost
//
// These values are an [*UnsupportedTypeError] that names the field and the fix:
//
//   - A struct with a non-zero unexported field, if it has a marshaling method that is not
//     called, such as MarshalJSON; or has no exported field, such as atomic.Int64 or
//     "type Date time.Time"; or is written by the method of an embedded field. Give the type
//     MarshalMsgpack or a conversion, or tag the field msgpack:"-" if it need not be kept.
//   - A struct with a non-zero field tagged json:"-", if it has both MarshalJSON and
//     UnmarshalJSON, which may write that field in another form. Name the field in a
//     msgpack tag, or tag it msgpack:"-".
//   - A generated Protobuf message that is opaque, or has a oneof or an extension set.
//     Write it as Protobuf, or give it a conversion.
//
// Locks, channels, functions, contexts and the standard loggers do not count as state.
// Other unexported fields are left out, as in JSON, and so are the unknown fields of a
// generated message.
//
// # Conversions
//
// [Convert] encodes a type that you do not own as another Go type, its wire type. The
// options omitzero and omitempty test your value, not the converted one, and a converted
// struct or array is empty when it is zero. An absent field is left alone. A type cannot
// have a conversion and also be in [Config.Extensions].
//
// # Coming from vmihailenco/msgpack
//
// This package reads what v5 wrote with its defaults, except for hidden and shadowed
// fields. Set [Config.Vmihailenco] while old readers still run, or to be able to roll back.
// Set it for old data too in these two cases, where a value would land in the wrong field:
//
//   - One field's Go name is another field's key, as with a K tagged json:"k" beside an
//     embedded, untagged K.
//   - A struct with a json:"-" field was written as an array without the as_array marker,
//     by UseArrayEncodedStructs or as an msgp tuple.
//
// Config.Vmihailenco removes these differences:
//
//   - Names: v5 uses only the msgpack tag and the Go name. Those names are read here too,
//     unless they belong to another field.
//   - A json:"-" field: v5 writes and reads it. Here it is hidden, and under as_array it
//     keeps its place, as nil.
//   - Embedded structs: v5 inlines them even if they have a name, unless they have
//     marshaling methods, the option noinline, or a name that an earlier field has. Its
//     forms are read here too, without the shadowed fields.
//   - Omitempty on the _msgpack field: v5 applies it to all later fields.
//   - int8 to int64 and uint8 to uint64: v5 writes them at their full width.
//
// Both read the tag option alias. These differences remain:
//
//	                               vmihailenco v5             This package
//	omitempty                      calls IsZero, and omits    as in encoding/json
//	                               a struct with no output
//	integer in an interface        int8, uint16 and so on     int64 or uint64
//	number that does not fit       truncated                  an error
//	decoded time                   local zone                 UTC
//	MarshalText                    bin                        str
//	array of the wrong length      an error, unless empty     read
//	bytes after the value          ignored                    an error
//	extensions                     registered globally        in the Config
//	EncodeMsgpack, interned text   supported                  an error
//
// # Memory
//
// By default decoded values never point into the input, and returned bytes are the
// caller's to keep; see [Ownership]. [UnmarshalIn] decodes into memory that is used again.
//
// # Untrusted input
//
// Bad input is an error with an offset, never a panic. Values nest at most 10,000 deep,
// and memory allocated from lengths that the input declares stays in proportion to the
// input. A value from a stream may have 4 MiB. A [Config] can change that, and limit the
// memory of the result. Strings are not checked for UTF-8, which the specification leaves
// to the application. After an error the target may be partly filled.
//
// docs/limits.md in the repository has each limit, and what hostile input can cost.
package msgpack
