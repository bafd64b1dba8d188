// Package codecs lists the codecs that Wirefit measures and all that is known of each, as
// plain data, and selects among them.
//
// To add a peer, write its adapter in harness/peer, require its module in harness/peers.mod,
// and add one [Entry] to registry.go.
package codecs

import (
	"fmt"
	"math"
	"slices"
)

// Codecs that the reports and the score refer to.
const (
	Baseline   = "encoding/json"    // JSON's reference implementation, and the unit of speed
	StandardV2 = "encoding/json/v2" // the reference implementation of [JSONv2]
	ProtobufGo = "protobuf-go"      // Protobuf's reference implementation, which Wirefit should beat in every row
	Gogo       = "gogo"             // takes that place for a type that gogo/protobuf generated
)

// A Codec is a library in one configuration, as a result records it.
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
	// Generated marks a Protobuf codec that takes generated messages.
	Generated bool `json:"generated,omitempty"`
	// Gets marks one of the [Getters], whose time stands in place of decoding.
	Gets bool `json:"gets,omitempty"`
	// Defaults marks a codec with the defaults of encoding/json/v2, whose rules are not those
	// of encoding/json. [InUse] puts such a configuration in the place of the usual one.
	Defaults bool `json:"defaults,omitempty"`
}

// An Entry is all that is known of a codec without measuring it.
type Entry struct {
	Codec
	Adapter    string   // "package.Variable" beneath harness/peer
	Types      TypeCopy // that its program is built with
	DecodeOnly bool
	SIMD       SIMDSwitch
	Transports []string // on which wirefit load measures it
	// Recycler, if set, is measured in the codec's place where decoding recycles memory.
	Recycler *Entry
	// SuiteOnly marks a Recycler that cannot decode into a user's type.
	SuiteOnly bool
	// NeedsV2 marks a codec that builds only where the standard library has encoding/json/v2.
	NeedsV2 bool
	Traits

	inUse *Entry
	tier  tier
}

// Traits are what the advice needs to know of a codec.
type Traits struct {
	// Rank settles ties, lowest first. It runs from the most established to the least: the
	// standard library, each format's usual library, other libraries, those with a generator,
	// and Wirefit.
	Rank      int
	Safe      bool   // it imports no unsafe, or is part of the standard library
	Generator string // the command that must run whenever a type changes
	JIT       bool   // it compiles machine code at run time
	AVX2      bool   // it has AVX2 assembly, and does not report whether that ran
	Arrays    bool   // it writes structs without field names, and so decodes its own bytes
	Tag       string // the struct tag that it needs, if it does not read json tags
	// Symbols are parts of the names of its functions outside its own package, as a CPU
	// profile shows them.
	Symbols []string
	Methods []string // that its generator writes to encode and decode
	// Example is Go code that calls it in the measured configuration. In the registry it is
	// empty if an import with Marshal and Unmarshal is enough.
	Example string
}

// A TypeCopy names the copy of the measured types that a codec takes. Each generator has
// its own, since other libraries would pick up its methods.
type TypeCopy int

// The copies. Package build makes them.
const (
	OwnTypes        TypeCopy = iota // the types as they are, for a codec that uses reflection
	EasyjsonTypes                   // with easyjson's methods
	MsgpTypes                       // with msgp's methods
	ProtocTypes                     // written by protoc-gen-go
	VtprotobufTypes                 // the same, with vtprotobuf's methods
	PooledTypes                     // the same, with its pools too
	OpaqueTypes                     // written by protoc-gen-go with the opaque API
	PlainProtoTypes                 // plain structs with protobuf tags
	AvroTypes                       // as they are, with the schema that twmb/avro infers
	DeepCopyTypes                   // with a function that copies each value
)

// The transports of wirefit load.
const (
	HTTP    = "http"
	GRPC    = "grpc"
	Connect = "connect" // with Protobuf's JSON
	Kafka   = "kafka"
	Redis   = "redis"
)

// A tier says when a codec is measured without being asked for by name.
type tier int

const (
	always    tier = iota
	secondary      // another configuration of a library that has a row
	untyped        // it reads into nothing but any
	v2Only         // it has the rules of encoding/json/v2, and is for those who use that
	gogoOnly       // it is the code of a user's gogo message
)

// EntryOf returns the registry's entry for a codec. A saved result may name one that this
// version lacks: that is assumed to use unsafe, and ranks after the peers that are known.
func EntryOf(c Codec) Entry {
	e := Entry{Codec: c, Traits: Traits{Rank: unknownRank}}
	if c.Ours {
		e.Rank = math.MaxInt
	}
	if i := slices.IndexFunc(registry, func(e Entry) bool { return e.Name == c.Name && e.Gets == c.Gets }); i >= 0 {
		if e = registry[i]; c.Defaults && e.inUse != nil {
			e = *e.inUse
		}
		if c.Format == JSONv2 {
			e = e.inV2Suite()
		}
	}
	if e.Example == "" { // such a package has the name of its format
		e.Example = fmt.Sprintf("import %q\n\n%s", c.Package, calls(c.Format))
	}
	return e
}

// inV2Suite returns a codec with [Codec.Defaults] as the format [JSONv2] has it. There all do
// the same work, and encoding/json/v2 is the toolchain's.
func (e Entry) inV2Suite() Entry {
	e.Format, e.Strict, e.NeedsV2 = JSONv2, true, true
	return e
}

// InUse returns a codec as a service that calls it today has it. That differs where the
// usual row is set to write what encoding/json does, and the library's users do not.
func InUse(c Codec) Codec {
	if e := EntryOf(c).inUse; e != nil {
		return e.Codec
	}
	return c
}

func calls(receiver string) string {
	return fmt.Sprintf("data, err := %[1]s.Marshal(&v)\nerr = %[1]s.Unmarshal(data, &v)", receiver)
}

// Reference returns a format's reference implementation, which writes the messages that its
// decoders read, and reads what its encoders write. It is never Wirefit's.
func Reference(format string) Entry {
	switch format {
	case MessagePack:
		return Entry{Codec: Codec{Name: "vmihailenco as reference", Format: format}, Adapter: "vmihailenco.Reference"}
	case JSONv2:
		return jsonV2Defaults.inV2Suite()
	}
	return registry[slices.IndexFunc(registry, func(e Entry) bool { return e.Format == format })]
}

// PlainProto returns the entry of wirefit/proto on plain structs.
func PlainProto() Entry { return EntryOf(Codec{Name: "wirefit/proto"}) }

// Copier returns the entry that times copying values and bytes, as a lower bound for the
// codecs of a format. It calls no codec, so any adapter will do.
func Copier(format string) Entry {
	return Entry{Codec: Codec{Name: "copying", Format: format}, Adapter: "stdjson.Codec", Types: DeepCopyTypes}
}
