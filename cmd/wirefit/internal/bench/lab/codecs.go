package lab

import "slices"

// The formats.
const (
	JSON        = "json"
	Protobuf    = "proto"
	MessagePack = "msgpack"
	// These have one codec each, and no part in the suite.
	ProtoJSON = "protojson"
	Gob       = "gob"
	CBOR      = "cbor"
)

// Codecs that the reports and the score refer to.
const (
	Baseline   = "encoding/json" // JSON's referee, and the unit of speed
	ProtobufGo = "protobuf-go"   // Protobuf's referee, which Wirefit should beat in every row
)

// A Codec is a library in one configuration.
type Codec struct {
	Name    string `json:"name"`
	Format  string `json:"format"`
	Package string `json:"package"`
	Ours    bool   `json:"ours"`
	// Strict codecs do the work of encoding/json: they escape HTML, sort map
	// keys and check strings. The others are shown, but cannot win. In the
	// binary formats every codec counts as strict.
	Strict bool   `json:"strict"`
	Note   string `json:"note,omitempty"` // what it skips or shares
	// Generated marks a Protobuf codec that takes protoc-gen-go's types.
	Generated bool `json:"generated,omitempty"`
	// Gets marks one of the [Getters], whose time stands in place of decoding.
	Gets bool `json:"gets,omitempty"`

	adapter    string // "package.Variable" beneath harness/peer
	copy       *typeCopy
	tier       tier
	arrays     bool // it writes structs as arrays, and so decodes its own bytes
	decodeOnly bool
}

// A tier says when a codec is measured without being asked for by name.
type tier int

const (
	always    tier = iota
	secondary      // another configuration of a library that has a row
	untyped        // it reads into nothing but any
)

var codecs = []Codec{
	{
		Name: Baseline, Format: JSON, Package: "encoding/json", Strict: true,
		adapter: "stdjson.Codec", copy: ownCopy,
	},
	{
		Name: "encoding/json/v2", Format: JSON, Package: "github.com/go-json-experiment/json", Strict: true,
		Note:    "set to escape HTML, sort map keys and write nil as null",
		adapter: "jsonv2.Codec", copy: ownCopy,
	},
	{
		Name: "jsoniter", Format: JSON, Package: "github.com/json-iterator/go", Strict: true,
		Note:    "compatible configuration; checks no UTF-8 when decoding",
		adapter: "jsoniter.Codec", copy: ownCopy,
	},
	{
		Name: "sonic", Format: JSON, Package: "github.com/bytedance/sonic", Strict: true,
		Note:    "ConfigStd; compiles machine code on the first call",
		adapter: "sonic.Codec", copy: ownCopy,
	},
	{
		Name: "sonic-default", Format: JSON, Package: "github.com/bytedance/sonic",
		Note:    "no HTML escaping, key sorting or string checks; strings share a copy of the input",
		adapter: "sonic.Default", copy: ownCopy,
	},
	{
		Name: "goccy", Format: JSON, Package: "github.com/goccy/go-json", Strict: true,
		adapter: "goccy.Codec", copy: ownCopy,
	},
	{
		Name: "segmentio", Format: JSON, Package: "github.com/segmentio/encoding/json", Strict: true,
		adapter: "segmentio.Codec", copy: ownCopy,
	},
	{
		Name: "easyjson", Format: JSON, Package: "github.com/mailru/easyjson", Strict: true,
		Note:    "generated code; sorts no map keys and checks no UTF-8 when decoding",
		adapter: "easyjson.Codec", copy: easyjsonCopy,
	},
	{
		Name: "wirefit/json", Format: JSON, Package: module + "/json", Strict: true, Ours: true,
		Note:    sharing,
		adapter: "wirefitjson.Codec", copy: ownCopy,
	},
	{
		Name: "simdjson-go", Format: JSON, Package: "github.com/minio/simdjson-go",
		Note:    "decodes only, and only into any, which is built from its tape",
		adapter: "simdjson.Codec", copy: ownCopy, tier: untyped, decodeOnly: true,
	},
	{
		Name: "fastjson", Format: JSON, Package: "github.com/valyala/fastjson",
		Note:    "decodes only, and only into any, which is built from its tree; checks neither strings nor numbers",
		adapter: "fastjson.Codec", copy: ownCopy, tier: untyped, decodeOnly: true,
	},
	{
		Name: ProtobufGo, Format: Protobuf, Package: "google.golang.org/protobuf/proto", Strict: true, Generated: true,
		adapter: "protobufgo.Codec", copy: protobufCopy,
	},
	{
		Name: "vtprotobuf", Format: Protobuf, Package: "github.com/planetscale/vtprotobuf", Strict: true, Generated: true,
		Note:    "generated code, without pools; checks no UTF-8",
		adapter: "vtprotobuf.Codec", copy: vtprotobufCopy,
	},
	{
		Name: "wirefit/proto", Format: Protobuf, Package: module + "/proto", Strict: true, Ours: true,
		Note:    "on plain structs; checks UTF-8; " + sharing,
		adapter: "wirefitproto.Codec", copy: protoPlainCopy,
	},
	{
		Name: "wirefit/proto-generated", Format: Protobuf, Package: module + "/proto", Strict: true, Ours: true, Generated: true,
		Note:    "on protoc-gen-go's types; checks UTF-8; " + sharing,
		adapter: "wirefitproto.Codec", copy: protobufCopy, tier: secondary,
	},
	{
		Name: "vmihailenco", Format: MessagePack, Package: "github.com/vmihailenco/msgpack/v5", Strict: true,
		adapter: "vmihailenco.Codec", copy: ownCopy,
	},
	{
		Name: "shamaton", Format: MessagePack, Package: "github.com/shamaton/msgpack/v3", Strict: true,
		Note:    "a decoded []byte points into the input",
		adapter: "shamaton.Codec", copy: ownCopy,
	},
	{
		Name: "msgp", Format: MessagePack, Package: "github.com/tinylib/msgp", Strict: true,
		Note:    "generated code; set to write the standard timestamp and to keep nil apart from empty",
		adapter: "msgp.Codec", copy: msgpCopy,
	},
	{
		Name: "wirefit/msgpack", Format: MessagePack, Package: module + "/msgpack", Strict: true, Ours: true,
		Note:    sharing,
		adapter: "wirefitmsgpack.Codec", copy: ownCopy,
	},
	{
		Name: "vmihailenco-array", Format: MessagePack, Package: "github.com/vmihailenco/msgpack/v5", Strict: true,
		Note:    asArrays,
		adapter: "vmihailenco.Arrays", copy: ownCopy, tier: secondary, arrays: true,
	},
	{
		Name: "shamaton-array", Format: MessagePack, Package: "github.com/shamaton/msgpack/v3", Strict: true,
		Note:    asArrays,
		adapter: "shamaton.Arrays", copy: ownCopy, tier: secondary, arrays: true,
	},
	{
		Name: "wirefit/msgpack-array", Format: MessagePack, Package: module + "/msgpack", Strict: true, Ours: true,
		Note:    asArrays + "; " + sharing,
		adapter: "wirefitmsgpack.Arrays", copy: ownCopy, tier: secondary, arrays: true,
	},
	{
		Name: ProtoJSON, Format: ProtoJSON, Package: "google.golang.org/protobuf/encoding/protojson", Strict: true, Generated: true,
		Note:    "Protobuf's own JSON, with other names and spellings than yours",
		adapter: "protobufgo.JSON", copy: protobufCopy,
	},
	{
		Name: Gob, Format: Gob, Package: "encoding/gob", Strict: true,
		Note:    "describes the type anew in each message, and once in a stream",
		adapter: "gob.Codec", copy: ownCopy,
	},
	{
		Name: CBOR, Format: CBOR, Package: "github.com/fxamacker/cbor/v2", Strict: true,
		Note:    "set to write times as RFC 3339, and with its limits raised",
		adapter: "cbor.Codec", copy: ownCopy,
	},
}

const (
	sharing  = "the strings of one call share blocks of at most 512 bytes"
	asArrays = "structs as arrays, so the order of fields is part of the format"
)

// refereeOf returns the program that writes the messages which a format's decoders
// read, and reads what its encoders write. It is never Wirefit's.
func refereeOf(format string) Codec {
	if format == MessagePack {
		return Codec{Name: "vmihailenco as referee", Format: format, adapter: "vmihailenco.Referee", copy: ownCopy}
	}
	return codecs[slices.IndexFunc(codecs, func(c Codec) bool { return c.Format == format })]
}
