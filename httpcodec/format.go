package httpcodec

import "strings"

// A Format is an encoding of bodies, named as its package is.
type Format string

const (
	// JSON is application/json, text/json, application/x-json, and any
	// application/NAME+json. Of those, application/protobuf+json and its older names
	// are only for a generated message.
	JSON Format = "json"

	// MessagePack is application/msgpack, application/x-msgpack and
	// application/vnd.msgpack.
	MessagePack Format = "msgpack"

	// Protobuf is application/protobuf, and the older names application/x-protobuf,
	// application/x-protobuffer, application/proto, application/vnd.google.protobuf and
	// application/x-google-protobuf.
	Protobuf Format = "proto"
)

// MediaType returns the name that f is sent under if the other end has used no
// other, or "" if f is not a format.
func (f Format) MediaType() string {
	switch f {
	case JSON:
		return "application/json"
	case MessagePack:
		return "application/msgpack"
	case Protobuf:
		return "application/protobuf"
	}
	return ""
}

// mediaTypes lists formats as a header does.
func mediaTypes(formats []Format) string {
	var names []string
	for _, f := range formats {
		names = append(names, f.MediaType())
	}
	return strings.Join(names, ", ")
}

// aliasOf returns the format of a lower-case media type, if it has one.
func aliasOf(name string) Format {
	switch name {
	case "application/json", "text/json", "application/x-json":
		return JSON
	case "application/msgpack", "application/x-msgpack", "application/vnd.msgpack":
		return MessagePack
	case "application/protobuf", "application/x-protobuf", "application/x-protobuffer", "application/proto",
		"application/vnd.google.protobuf", "application/x-google-protobuf":
		return Protobuf
	}
	return ""
}

// hasJSONSuffix reports whether name is a kind of JSON by RFC 6839.
func hasJSONSuffix(name string) bool {
	return strings.HasSuffix(name, "+json") && strings.HasPrefix(name, "application/")
}

// namesProtojson reports whether name is application/protobuf+json, or an older name for it.
func namesProtojson(name string) bool {
	base, ok := strings.CutSuffix(name, "+json")
	return ok && aliasOf(base) == Protobuf
}

// format returns the format of a body of type m, if it has one.
func (m mediaType) format() Format {
	f := aliasOf(m.name)
	switch {
	case m.foreign && (f == Protobuf || namesProtojson(m.name)):
		return ""
	case hasJSONSuffix(m.name):
		return JSON
	}
	return f
}
