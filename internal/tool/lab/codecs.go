package lab

import (
	"fmt"
	"slices"
	"strings"
)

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

	adapter string // "package.Variable" beneath harness/peer
	copy    *typeCopy
}

var codecs = []Codec{
	stdjson,
	{
		Name: "encoding/json/v2", Format: JSON, Package: "github.com/go-json-experiment/json", Strict: true,
		Note:    "set to escape HTML, sort map keys and write nil as null",
		adapter: "jsonv2.Codec", copy: jsonCopy,
	},
	{
		Name: "jsoniter", Format: JSON, Package: "github.com/json-iterator/go", Strict: true,
		Note:    "compatible configuration; checks no UTF-8 when decoding",
		adapter: "jsoniter.Codec", copy: jsonCopy,
	},
	{
		Name: "sonic", Format: JSON, Package: "github.com/bytedance/sonic", Strict: true,
		Note:    "ConfigStd; compiles machine code on the first call",
		adapter: "sonic.Codec", copy: jsonCopy,
	},
	{
		Name: "sonic-default", Format: JSON, Package: "github.com/bytedance/sonic",
		Note:    "no HTML escaping, key sorting or string checks; strings share a copy of the input",
		adapter: "sonic.Default", copy: jsonCopy,
	},
	{
		Name: "goccy", Format: JSON, Package: "github.com/goccy/go-json", Strict: true,
		adapter: "goccy.Codec", copy: jsonCopy,
	},
	{
		Name: "segmentio", Format: JSON, Package: "github.com/segmentio/encoding/json", Strict: true,
		adapter: "segmentio.Codec", copy: jsonCopy,
	},
	{
		Name: "easyjson", Format: JSON, Package: "github.com/mailru/easyjson", Strict: true,
		Note:    "generated code; sorts no map keys and checks no UTF-8 when decoding",
		adapter: "easyjson.Codec", copy: easyjsonCopy,
	},
	{
		Name: "wirefit/json", Format: JSON, Package: module + "/json", Strict: true, Ours: true,
		Note:    sharing,
		adapter: "wirefitjson.Codec", copy: jsonCopy,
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
		adapter: "wirefitproto.Codec", copy: protobufCopy,
	},
	vmihailenco,
	{
		Name: "shamaton", Format: MessagePack, Package: "github.com/shamaton/msgpack/v3", Strict: true,
		Note:    "a decoded []byte points into the input",
		adapter: "shamaton.Codec", copy: msgpackCopy,
	},
	{
		Name: "msgp", Format: MessagePack, Package: "github.com/tinylib/msgp", Strict: true,
		Note:    "generated code; set to write the standard timestamp and to keep nil apart from empty",
		adapter: "msgp.Codec", copy: msgpCopy,
	},
	{
		Name: "wirefit/msgpack", Format: MessagePack, Package: module + "/msgpack", Strict: true, Ours: true,
		Note:    sharing,
		adapter: "wirefitmsgpack.Codec", copy: msgpackCopy,
	},
}

const sharing = "the strings of one call share blocks of at most 4 KiB"

// referees are the programs that convert and judge the messages of each format.
// They take the plain types, since the messages start as JSON.
var referees = map[string]Codec{
	JSON:        stdjson,
	Protobuf:    {Name: ProtobufGo, Format: Protobuf, adapter: "protobufgo.Codec", copy: protoPlainCopy},
	MessagePack: vmihailenco,
}

var (
	stdjson = Codec{
		Name: Baseline, Format: JSON, Package: "encoding/json", Strict: true,
		adapter: "stdjson.Codec", copy: jsonCopy,
	}
	vmihailenco = Codec{
		Name: "vmihailenco", Format: MessagePack, Package: "github.com/vmihailenco/msgpack/v5", Strict: true,
		adapter: "vmihailenco.Codec", copy: msgpackCopy,
	}
)

// Codecs lists every codec.
func Codecs() []Codec { return slices.Clone(codecs) }

// Formats lists the formats that have codecs.
func Formats() []string {
	var formats []string
	for _, c := range codecs {
		if !slices.Contains(formats, c.Format) {
			formats = append(formats, c.Format)
		}
	}
	return formats
}

// Names lists the names of the codecs of some formats.
func Names(formats ...string) []string {
	var names []string
	for _, c := range codecs {
		if slices.Contains(formats, c.Format) {
			names = append(names, c.Name)
		}
	}
	return names
}

// Select returns the named codecs, or all of them if there are no names, from
// among those of some formats. A codec also answers to its import path, with or
// without "github.com/".
func Select(names []string, formats ...string) ([]Codec, error) {
	if len(names) == 0 {
		names = Names(formats...)
	}
	var selected []Codec
	for _, name := range names {
		c, ok := lookup(strings.ToLower(strings.TrimSpace(name)))
		if !ok {
			return nil, fmt.Errorf("unknown codec %q; the codecs are %s", name, strings.Join(Names(formats...), ", "))
		}
		if !slices.Contains(formats, c.Format) {
			return nil, fmt.Errorf("%s is a codec for %s, and this run is for %s", c.Name, c.Format, strings.Join(formats, ", "))
		}
		if !slices.Contains(selected, c) {
			selected = append(selected, c)
		}
	}
	return selected, nil
}

func lookup(name string) (Codec, bool) {
	for _, c := range codecs {
		if name == c.Name || name == c.Package || "github.com/"+name == c.Package {
			return c, true
		}
	}
	return Codec{}, false
}
