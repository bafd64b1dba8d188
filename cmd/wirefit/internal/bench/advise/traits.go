package advise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// traits are what is known of a codec without measuring it.
type traits struct {
	name      string
	safe      bool   // it imports no unsafe, or is part of the standard library
	generator string // the command that must run whenever a type changes
	jit       bool   // it compiles machine code at run time
	avx2      bool   // it has AVX2 assembly, and does not report whether that ran
	arrays    bool   // it writes structs without the names of their fields
	tag       string // the struct tag that it needs, where json tags will not do
	// symbols are parts of the names of its functions outside its own package.
	symbols []string
	code    string // gives the measured configuration; empty for a plain import
}

// known lists the codecs from the most established to the least, which settles
// ties: the standard library, each format's usual library, other libraries, those
// with a generator, and Wirefit last.
var known = []traits{
	{name: lab.Baseline, safe: true},
	{name: "gob", safe: true, code: `import "encoding/gob"

var buf bytes.Buffer
err := gob.NewEncoder(&buf).Encode(&v)
err = gob.NewDecoder(&buf).Decode(&v)`},
	{name: lab.ProtobufGo},
	{name: "protojson"},
	{name: "vmihailenco", tag: "msgpack"},
	{name: "vmihailenco-array", tag: "msgpack", arrays: true, code: `import "github.com/vmihailenco/msgpack/v5"
var buf bytes.Buffer
enc := msgpack.NewEncoder(&buf)
enc.UseArrayEncodedStructs(true)
err := enc.Encode(&v)
err = msgpack.Unmarshal(buf.Bytes(), &v)`},
	{name: "cbor", safe: true, code: `import "github.com/fxamacker/cbor/v2"
enc, err := cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode() // once
dec, err := cbor.DecOptions{DefaultMapType: reflect.TypeFor[map[string]any]()}.DecMode()
data, err := enc.Marshal(&v)
err = dec.Unmarshal(data, &v)`},
	{name: "encoding/json/v2", safe: true, symbols: []string{"encoding/json/v2."},
		code: `import "github.com/go-json-experiment/json"
import "github.com/go-json-experiment/json/jsontext"
import jsonv1 "github.com/go-json-experiment/json/v1"
opts := json.JoinOptions(jsontext.EscapeForHTML(true), json.Deterministic(true),
	json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true),
	jsonv1.OmitEmptyWithLegacySemantics(true))
data, err := json.Marshal(&v, opts)
err = json.Unmarshal(data, &v)`},
	{name: "jsoniter", code: `import jsoniter "github.com/json-iterator/go"

var json = jsoniter.ConfigCompatibleWithStandardLibrary
` + calls("json")},
	{name: "goccy", avx2: true},
	{name: "sonic", jit: true, symbols: []string{"bytedance/sonic/"}, code: `import "github.com/bytedance/sonic"

var json = sonic.ConfigStd
` + calls("json")},
	{name: "sonic-default", jit: true, symbols: []string{"bytedance/sonic/"}},
	{name: "segmentio", avx2: true},
	{name: "shamaton", safe: true, tag: "msgpack"},
	{name: "shamaton-array", safe: true, tag: "msgpack", arrays: true, code: `import "github.com/shamaton/msgpack/v3"

data, err := msgpack.MarshalAsArray(&v)
err = msgpack.UnmarshalAsArray(data, &v)`},
	{name: "fastjson"},
	{name: "simdjson-go", avx2: true},
	{name: "easyjson", generator: "easyjson", symbols: []string{".easyjson"},
		code: `//go:generate easyjson -all -no_std_marshalers $GOFILE
import "github.com/mailru/easyjson"

` + calls("easyjson")},
	{name: "msgp", generator: "msgp", tag: "msg", symbols: []string{".MarshalMsg", ".UnmarshalMsg"},
		code: `//go:generate msgp -io=false -tests=false
//msgp:newtime
//msgp:timezone utc
data, err := v.MarshalMsg(nil) // tag slices and maps msg:"name,allownil"
_, err = v.UnmarshalMsg(data)`},
	{name: "vtprotobuf", generator: "protoc-gen-go-vtproto", symbols: []string{".MarshalVT", ".UnmarshalVT"},
		code: `// protoc --go_out=. --go-vtproto_out=. \
//   --go-vtproto_opt=features=marshal+unmarshal+size message.proto
data, err := v.MarshalVT()
err = v.UnmarshalVT(data)`},
	{name: "wirefit/json"},
	{name: "wirefit/proto-generated"},
	{name: "wirefit/proto"},
	{name: "wirefit/msgpack"},
	{name: "wirefit/msgpack-array", arrays: true, code: `import "github.com/wirefit/wirefit/msgpack"

codec, err := msgpack.New(msgpack.Config{StructAsArray: true}) // once
` + calls("codec")},
}

func calls(receiver string) string {
	return fmt.Sprintf("data, err := %[1]s.Marshal(&v)\nerr = %[1]s.Unmarshal(data, &v)", receiver)
}

// traitsOf returns the traits of a codec, and its place in the order that settles
// ties. One that is not known is taken to use unsafe, and yields only to peers.
func traitsOf(c lab.Codec) (t traits, place int) {
	place = slices.IndexFunc(known, func(t traits) bool { return t.name == c.Name })
	if place < 0 {
		t, place = traits{name: c.Name}, len(known)
	} else {
		t = known[place]
	}
	if c.Ours {
		place += len(known) + 1
	}
	if t.code == "" { // such packages are named as their format is
		t.code = fmt.Sprintf("import %q\n\n%s", c.Package, calls(c.Format))
	}
	return t, place
}

// tuning names what ties a measurement to the architecture on which it was made,
// if anything does.
func (t traits) tuning(m lab.Measurement, s lab.Setting) string {
	switch {
	case t.jit && !strings.HasPrefix(m.Engine, lab.Baseline): // to which sonic falls back
		return "a JIT"
	case m.Engine == "neon", m.Ours && m.Engine == "" && s.VectorPath == "neon":
		return "NEON"
	case m.Engine == "avx2", m.Ours && m.Engine == "" && s.VectorPath == "avx2",
		t.avx2 && measuredArch(s) == "amd64" && !strings.Contains(s.GOFLAGS, "purego") && s.Vectors[m.Name] != lab.VectorsOff:
		return "AVX2"
	}
	return ""
}

func measuredArch(s lab.Setting) string {
	_, arch, _ := strings.Cut(s.Platform, "/")
	return arch
}

// formatName is a format as prose spells it.
func formatName(format string) string {
	switch format {
	case lab.JSON:
		return "JSON"
	case lab.Protobuf:
		return "Protobuf"
	case lab.MessagePack:
		return "MessagePack"
	case lab.ProtoJSON:
		return "Protobuf's JSON"
	case lab.CBOR:
		return "CBOR"
	}
	return format
}

func isText(format string) bool   { return format == lab.JSON || format == lab.ProtoJSON }
func isGoOnly(format string) bool { return format == lab.Gob }
