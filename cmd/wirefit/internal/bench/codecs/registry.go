package codecs

// registry has every codec, in the order in which reports list them. The first of each
// format is its reference implementation, except in MessagePack.
var registry = []Entry{
	{
		Codec:      Codec{Name: Baseline, Format: JSON, Package: "encoding/json", Strict: true},
		Adapter:    "stdjson.Codec",
		Transports: []string{HTTP, Kafka, Redis},
		Traits:     Traits{Rank: 10, Safe: true},
	},
	{
		Codec: Codec{
			Name: StandardV2, Format: JSON, Package: "github.com/go-json-experiment/json", Strict: true,
			Note: "set to escape HTML, sort map keys and write nil as null",
		},
		Adapter: "jsonv2.Codec", inUse: &jsonV2Defaults,
		Traits: Traits{Rank: 80, Safe: true, Symbols: []string{"encoding/json/v2."}, Example: `import "github.com/go-json-experiment/json"
import "github.com/go-json-experiment/json/jsontext"
import jsonv1 "github.com/go-json-experiment/json/v1"
opts := json.JoinOptions(jsontext.EscapeForHTML(true), json.Deterministic(true),
	json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true),
	jsonv1.OmitEmptyWithLegacySemantics(true))
data, err := json.Marshal(&v, opts)
err = json.Unmarshal(data, &v)`},
	},
	{
		Codec: Codec{
			Name: "jsoniter", Format: JSON, Package: "github.com/json-iterator/go", Strict: true,
			Note: "compatible configuration; checks no UTF-8 when decoding",
		},
		Adapter: "jsoniter.Codec",
		Traits: Traits{Rank: 90, Example: `import jsoniter "github.com/json-iterator/go"

var json = jsoniter.ConfigCompatibleWithStandardLibrary
` + calls("json")},
	},
	{
		Codec: Codec{
			Name: "sonic", Format: JSON, Package: "github.com/bytedance/sonic", Strict: true,
			Note: "ConfigStd; compiles machine code on the first call",
		},
		Adapter: "sonic.Codec", SIMD: sonicSIMD,
		Traits: Traits{Rank: 110, JIT: true, Symbols: []string{"bytedance/sonic/"}, Example: `import "github.com/bytedance/sonic"

var json = sonic.ConfigStd
` + calls("json")},
	},
	{
		Codec: Codec{
			Name: "sonic-default", Format: JSON, Package: "github.com/bytedance/sonic",
			Note: "no HTML escaping, key sorting or string checks; strings share a copy of the input",
		},
		Adapter: "sonic.Default", SIMD: sonicSIMD,
		Traits: Traits{Rank: 120, JIT: true, Symbols: []string{"bytedance/sonic/"}},
	},
	{
		Codec:   Codec{Name: "goccy", Format: JSON, Package: "github.com/goccy/go-json", Strict: true},
		Adapter: "goccy.Codec",
		SIMD:    goccySIMD,
		Traits:  Traits{Rank: 100, AVX2: true},
	},
	{
		Codec:   Codec{Name: "segmentio", Format: JSON, Package: "github.com/segmentio/encoding/json", Strict: true},
		Adapter: "segmentio.Codec",
		SIMD:    SIMDSwitch{Tag: "purego", Outcomes: map[string]Vectors{"amd64": VectorsOff, "arm64": VectorsOff}},
		Traits:  Traits{Rank: 130, AVX2: true},
	},
	{
		Codec: Codec{
			Name: "easyjson", Format: JSON, Package: "github.com/mailru/easyjson", Strict: true,
			Note: "generated code; sorts no map keys and checks no UTF-8 when decoding",
		},
		Adapter: "easyjson.Codec", Types: EasyjsonTypes,
		Traits: Traits{Rank: 180, Generator: "easyjson", Symbols: []string{".easyjson"}, Example: `//go:generate easyjson -all -no_std_marshalers $GOFILE
import "github.com/mailru/easyjson"

` + calls("easyjson")},
	},
	{
		Codec: Codec{
			Name: "wirefit/json", Format: JSON, Package: module + "/json", Strict: true, Ours: true,
			Note: sharing,
		},
		Adapter: "wirefitjson.Codec", SIMD: wirefitSIMD,
		Transports: []string{HTTP, Kafka, Redis},
		Traits:     Traits{Rank: 1010},
	},
	{
		Codec: Codec{
			Name: "goccy-v2", Format: JSON, Package: "github.com/goccy/go-json/v2", Defaults: true,
			Note: "v2's defaults; has a jsontext of its own, and calls no method that takes the standard one",
		},
		Adapter: "goccyv2.Codec", tier: v2Only, SIMD: goccySIMD,
		Traits: Traits{Rank: 105, AVX2: true, Symbols: []string{"goccy/go-json/"}},
	},
	{
		Codec: Codec{
			Name: "wirefit/json/v2", Format: JSON, Package: module + "/json/v2", Ours: true, Defaults: true,
			Note: "v2's defaults; " + sharing,
		},
		Adapter: "wirefitjsonv2.Codec", tier: v2Only, NeedsV2: true, SIMD: wirefitSIMD,
		Traits: Traits{Rank: 1005},
	},
	{
		Codec: Codec{
			Name: "simdjson-go", Format: JSON, Package: "github.com/minio/simdjson-go",
			Note: "decodes only, and only into any, which is built from its tape",
		},
		Adapter: "simdjson.Codec", tier: untyped, DecodeOnly: true, SIMD: simdjsonSIMD,
		Traits: Traits{Rank: 170, AVX2: true},
	},
	{
		Codec: Codec{
			Name: "fastjson", Format: JSON, Package: "github.com/valyala/fastjson",
			Note: "decodes only, and only into any, which is built from its tree; checks neither strings nor numbers",
		},
		Adapter: "fastjson.Codec", tier: untyped, DecodeOnly: true,
		Traits: Traits{Rank: 160},
	},
	{
		Codec:   Codec{Name: ProtobufGo, Format: Protobuf, Package: "google.golang.org/protobuf/proto", Strict: true, Generated: true},
		Adapter: "protobufgo.Codec", Types: ProtocTypes, Recycler: &hyperpb,
		Transports: []string{GRPC, Kafka, Redis},
		Traits:     Traits{Rank: 30},
	},
	{
		Codec: Codec{
			Name: "vtprotobuf", Format: Protobuf, Package: "github.com/planetscale/vtprotobuf", Strict: true, Generated: true,
			Note: "generated code, without pools; checks no UTF-8",
		},
		Adapter: "vtprotobuf.Codec", Types: VtprotobufTypes, Recycler: &vtprotobufPool,
		Traits: Traits{Rank: 200, Generator: "protoc-gen-go-vtproto", Symbols: []string{"vtprotobuf/codec/"}, Methods: vtprotobufMethods, Example: `// protoc --go_out=. --go-vtproto_out=. \
//   --go-vtproto_opt=features=marshal+unmarshal+size message.proto
data, err := v.MarshalVT()
err = v.UnmarshalVT(data)`},
	},
	{
		Codec: Codec{
			Name: Gogo, Format: Protobuf, Package: "github.com/gogo/protobuf", Strict: true, Generated: true,
			Note: "the type's own generated methods",
		},
		Adapter: "gogo.Codec", Types: ProtocTypes, tier: gogoOnly,
		Transports: []string{GRPC, Kafka, Redis},
		Traits: Traits{Rank: 35, Symbols: []string{".MarshalToSizedBuffer"}, Example: `data, err := v.Marshal()
err = v.Unmarshal(data)`},
	},
	{
		Codec: Codec{
			Name: "wirefit/proto", Format: Protobuf, Package: module + "/proto", Strict: true, Ours: true,
			Note: "on plain structs; checks UTF-8; " + sharing,
		},
		Adapter: "wirefitproto.Codec", Types: PlainProtoTypes, SIMD: wirefitSIMD,
		Transports: []string{HTTP, GRPC, Kafka, Redis},
		Traits:     Traits{Rank: 1030},
	},
	{
		Codec: Codec{
			Name: "wirefit/proto-generated", Format: Protobuf, Package: module + "/proto", Strict: true, Ours: true, Generated: true,
			Note: "on generated types; checks UTF-8; " + sharing,
		},
		Adapter: "wirefitproto.Codec", Types: ProtocTypes, tier: secondary, SIMD: wirefitSIMD,
		Transports: []string{HTTP, GRPC, Kafka, Redis},
		Traits:     Traits{Rank: 1020},
	},
	{
		Codec:   Codec{Name: "vmihailenco", Format: MessagePack, Package: "github.com/vmihailenco/msgpack/v5", Strict: true},
		Adapter: "vmihailenco.Codec",
		Traits:  Traits{Rank: 50, Tag: "msgpack"},
	},
	{
		Codec: Codec{
			Name: "shamaton", Format: MessagePack, Package: "github.com/shamaton/msgpack/v3", Strict: true,
			Note: "a decoded []byte points into the input",
		},
		Adapter: "shamaton.Codec",
		Traits:  Traits{Rank: 140, Safe: true, Tag: "msgpack"},
	},
	{
		Codec: Codec{
			Name: "msgp", Format: MessagePack, Package: "github.com/tinylib/msgp", Strict: true,
			Note: "generated code; set to write the standard timestamp and to keep nil apart from empty",
		},
		Adapter: "msgp.Codec", Types: MsgpTypes,
		Traits: Traits{Rank: 190, Generator: "msgp", Tag: "msg", Symbols: []string{"tinylib/msgp/msgp."}, Methods: msgpMethods, Example: `//go:generate msgp -io=false -tests=false
//msgp:newtime
//msgp:timezone utc
data, err := v.MarshalMsg(nil) // tag slices and maps msg:"name,allownil"
_, err = v.UnmarshalMsg(data)`},
	},
	{
		Codec: Codec{
			Name: "wirefit/msgpack", Format: MessagePack, Package: module + "/msgpack", Strict: true, Ours: true,
			Note: sharing,
		},
		Adapter: "wirefitmsgpack.Codec", SIMD: wirefitSIMD,
		Transports: []string{HTTP, Kafka, Redis},
		Traits:     Traits{Rank: 1040},
	},
	{
		Codec: Codec{
			Name: "vmihailenco-array", Format: MessagePack, Package: "github.com/vmihailenco/msgpack/v5", Strict: true,
			Note: asArrays,
		},
		Adapter: "vmihailenco.Arrays", tier: secondary,
		Traits: Traits{Rank: 60, Arrays: true, Tag: "msgpack", Example: `import "github.com/vmihailenco/msgpack/v5"
var buf bytes.Buffer
enc := msgpack.NewEncoder(&buf)
enc.UseArrayEncodedStructs(true)
err := enc.Encode(&v)
err = msgpack.Unmarshal(buf.Bytes(), &v)`},
	},
	{
		Codec: Codec{
			Name: "shamaton-array", Format: MessagePack, Package: "github.com/shamaton/msgpack/v3", Strict: true,
			Note: asArrays,
		},
		Adapter: "shamaton.Arrays", tier: secondary,
		Traits: Traits{Rank: 150, Safe: true, Arrays: true, Tag: "msgpack", Example: `import "github.com/shamaton/msgpack/v3"

data, err := msgpack.MarshalAsArray(&v)
err = msgpack.UnmarshalAsArray(data, &v)`},
	},
	{
		Codec: Codec{
			Name: "wirefit/msgpack-array", Format: MessagePack, Package: module + "/msgpack", Strict: true, Ours: true,
			Note: asArrays + "; " + sharing,
		},
		Adapter: "wirefitmsgpack.Arrays", tier: secondary, SIMD: wirefitSIMD,
		Traits: Traits{Rank: 1050, Arrays: true, Example: `import "github.com/wirefit/wirefit/msgpack"

codec, err := msgpack.New(msgpack.Config{StructAsArray: true}) // once
` + calls("codec")},
	},
	{
		Codec: Codec{
			Name: ProtoJSON, Format: ProtoJSON, Package: "google.golang.org/protobuf/encoding/protojson", Strict: true, Generated: true,
			Note: "Protobuf's own JSON, with other names and spellings than encoding/json's",
		},
		Adapter: "protobufgo.JSON", Types: ProtocTypes,
		Transports: []string{Connect},
		Traits:     Traits{Rank: 40},
	},
	{
		Codec: Codec{
			Name: "wirefit/protojson", Format: ProtoJSON, Package: module + "/protojson", Strict: true, Ours: true, Generated: true,
			Note: "Protobuf's own JSON; " + sharing,
		},
		Adapter: "wirefitprotojson.Codec", Types: ProtocTypes, tier: secondary, SIMD: wirefitSIMD,
		Transports: []string{Connect},
		Traits:     Traits{Rank: 1060},
	},
	{
		Codec: Codec{
			Name: "protobuf-go-opaque", Format: Opaque, Package: "google.golang.org/protobuf/proto", Strict: true, Generated: true,
			Note: onOpaque,
		},
		Adapter: "protobufgo.Codec", Types: OpaqueTypes,
	},
	{
		Codec: Codec{
			Name: "wirefit/proto-opaque", Format: Opaque, Package: module + "/proto", Strict: true, Ours: true, Generated: true,
			Note: onOpaque + "; " + sharing,
		},
		Adapter: "wirefitproto.Codec", Types: OpaqueTypes, SIMD: wirefitSIMD,
	},
	{
		Codec: Codec{
			Name: Gob, Format: Gob, Package: "encoding/gob", Strict: true,
			Note: "describes the type anew in each message, and once in a stream",
		},
		Adapter: "gob.Codec",
		Traits: Traits{Rank: 20, Safe: true, Example: `import "encoding/gob"

var buf bytes.Buffer
err := gob.NewEncoder(&buf).Encode(&v)
err = gob.NewDecoder(&buf).Decode(&v)`},
	},
	{
		Codec: Codec{
			Name: CBOR, Format: CBOR, Package: "github.com/fxamacker/cbor/v2", Strict: true,
			Note: "set to write times as RFC 3339, and with its limits raised",
		},
		Adapter: "cbor.Codec",
		Traits: Traits{Rank: 70, Safe: true, Example: `import "github.com/fxamacker/cbor/v2"
enc, err := cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode() // once
dec, err := cbor.DecOptions{DefaultMapType: reflect.TypeFor[map[string]any]()}.DecMode()
data, err := enc.Marshal(&v)
err = dec.Unmarshal(data, &v)`},
	},
	{
		Codec: Codec{
			Name: Avro, Format: Avro, Package: "github.com/twmb/avro", Strict: true,
			Note: "one inferred schema for writer and reader; times in microseconds, or nanoseconds if the samples have them; checks no UTF-8",
		},
		Adapter: "avro.Codec", Types: AvroTypes,
		Traits: Traits{Rank: 175, Tag: "avro", Example: `import "github.com/twmb/avro"
// Times are cut to milliseconds unless tagged avro:",timestamp-micros" or -nanos.
schema, err := avro.SchemaFor[T]() // once
data, err := schema.Encode(&v)
_, err = schema.Decode(data, &v) // for another version, see avro.Resolve`},
	},

	// The getters.
	{
		Codec:   Codec{Name: "wirefit/json.Get", Format: JSON, Package: module + "/json", Strict: true, Ours: true, Gets: true},
		Adapter: "wirefitjson.Codec", SIMD: wirefitSIMD,
	},
	{
		Codec: Codec{
			Name: "sonic.Get", Format: JSON, Package: "github.com/bytedance/sonic", Strict: true, Gets: true,
			Note: "through GetWithOptions, which spares it copying the result",
		},
		Adapter: "sonic.Codec", SIMD: sonicSIMD,
	},
	{
		Codec: Codec{
			Name: "gjson", Format: JSON, Package: "github.com/tidwall/gjson", Strict: true, Gets: true,
			Note: "Get on the bytes as a string, which spares it copying the result",
		},
		Adapter: "gjson.Codec",
	},
	{
		Codec: Codec{
			Name: "simdjson-go", Format: JSON, Package: "github.com/minio/simdjson-go", Strict: true, Gets: true,
			Note: "parses the whole message onto a reused tape, and writes the value out again",
		},
		Adapter: "simdjson.Codec", SIMD: simdjsonSIMD,
	},
}

var (
	msgpMethods       = []string{"MarshalMsg", "UnmarshalMsg", "EncodeMsg", "DecodeMsg", "Msgsize"}
	vtprotobufMethods = []string{
		"MarshalVT", "MarshalToVT", "MarshalToSizedBufferVT", "MarshalVTStrict", "MarshalToVTStrict", "MarshalToSizedBufferVTStrict",
		"SizeVT", "UnmarshalVT", "UnmarshalVTUnsafe",
	}
)

// goccy asks the CPU itself.
var goccySIMD = SIMDSwitch{Outcomes: map[string]Vectors{"amd64": VectorsOn, "arm64": VectorsOn}}

var jsonV2Defaults = Entry{
	Codec: Codec{
		Name: StandardV2, Format: JSON, Package: "github.com/go-json-experiment/json", Defaults: true,
		Note: "its own defaults: no HTML escaping or key sorting, and nil is written as [] or {}",
	},
	Adapter: "jsonv2.Defaults",
	Traits:  Traits{Rank: 80, Safe: true, Symbols: []string{"encoding/json/v2."}},
}

// The recyclers that need a program of their own.
var (
	vtprotobufPool = Entry{
		Codec: Codec{
			Name: "vtprotobuf-pool", Format: Protobuf, Package: "github.com/planetscale/vtprotobuf", Strict: true, Generated: true,
			Note: "generated code, with a pool for every message; checks no UTF-8",
		},
		Adapter: "vtprotobuf.Pooled", Types: PooledTypes,
	}
	// protobuf-go has no recycling, and this is the library that adds it behind the same interface.
	hyperpb = Entry{
		Codec: Codec{
			Name: "hyperpb", Format: Protobuf, Package: "buf.build/go/hyperpb", Strict: true, Generated: true,
			Note: "read-only messages, with every field read; compiled with a profile, where that keeps the data intact",
		},
		Adapter: "hyperpb.Codec", Types: ProtocTypes, DecodeOnly: true, SuiteOnly: true,
	}
)

const (
	module   = "github.com/wirefit/wirefit"
	sharing  = "the strings of one call share blocks of at most 512 bytes"
	onOpaque = "on the opaque API, with presence on singular scalars"
	asArrays = "structs as arrays, so the order of fields is part of the format"

	// unknownRank lies after every peer and before Wirefit's codecs.
	unknownRank = 1000
)
