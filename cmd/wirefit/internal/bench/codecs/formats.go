package codecs

import "slices"

// The formats.
const (
	JSON        = "json"
	Protobuf    = "proto"
	MessagePack = "msgpack"
	ProtoJSON   = "protojson"
	// Opaque is Protobuf on generated code with the opaque API. It is a format only to the
	// suite, which scores it apart.
	Opaque = "opaque"
	// JSONv2 is JSON with the API and the defaults of encoding/json/v2, and likewise the suite's.
	JSONv2 = "jsonv2"
	// These have one codec each, and are not in the suite.
	Gob  = "gob"
	CBOR = "cbor"
	Avro = "avro"
)

// Formats lists the formats in which Wirefit takes plain structs.
func Formats() []string { return []string{JSON, Protobuf, MessagePack} }

// SuiteFormats adds those that the suite scores apart.
func SuiteFormats() []string { return append(Formats(), JSONv2, ProtoJSON, Opaque) }

// IsPlainJSON reports whether a format is the JSON of Go structs, by the rules of either version.
func IsPlainJSON(format string) bool { return format == JSON || format == JSONv2 }

// IsProtobuf reports whether a format encodes Protobuf's messages, in binary or as JSON.
func IsProtobuf(format string) bool {
	return format == Protobuf || format == ProtoJSON || format == Opaque
}

// FormatsOf lists the formats of some codecs, each once.
func FormatsOf(list []Codec) []string {
	var formats []string
	for _, c := range list {
		if !slices.Contains(formats, c.Format) {
			formats = append(formats, c.Format)
		}
	}
	return formats
}

// FormatName is a format's name in a sentence.
func FormatName(format string) string {
	switch format {
	case JSON:
		return "JSON"
	case Protobuf:
		return "Protobuf"
	case MessagePack:
		return "MessagePack"
	case ProtoJSON:
		return "Protobuf's JSON"
	case CBOR:
		return "CBOR"
	case Avro:
		return "Avro"
	}
	return format
}

// IsText reports whether people can read a format.
func IsText(format string) bool { return format == JSON || format == ProtoJSON }

// IsGoOnly reports whether no other language reads a format.
func IsGoOnly(format string) bool { return format == Gob }
