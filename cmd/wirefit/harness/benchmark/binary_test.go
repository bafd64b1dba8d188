//go:build generated

package benchmark

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"testing"

	msgptypes "github.com/wirefit/wirefit/cmd/wirefit/harness/_run/msgp"
	opaquetypes "github.com/wirefit/wirefit/cmd/wirefit/harness/_run/opaque"
	msgpacktypes "github.com/wirefit/wirefit/cmd/wirefit/harness/_run/own"
	protobuftypes "github.com/wirefit/wirefit/cmd/wirefit/harness/_run/protobuf"
	plaintypes "github.com/wirefit/wirefit/cmd/wirefit/harness/_run/protoplain"
	vttypes "github.com/wirefit/wirefit/cmd/wirefit/harness/_run/vtprotobuf"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/msgp"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/protobufgo"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/shamaton"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/vmihailenco"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/vtprotobuf"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitmsgpack"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitproto"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitprotojson"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
)

// An entry is a codec with its copy of the types, which "make bench-code" writes.
type entry struct {
	name  string
	codec codec.Codec
	types runner.Types
}

// BenchmarkProto has sub-benchmarks named workload/operation/codec. Beneath protojson and
// opaque it has those again, with all four calls.
func BenchmarkProto(b *testing.B) {
	benchmarkRows(b, protoRows(), defaultCalls)
	b.Run("protojson", func(b *testing.B) { benchmarkRows(b, protoJSONRows(), calls) })
	b.Run("opaque", func(b *testing.B) { benchmarkRows(b, opaqueRows(), calls) })
}

// BenchmarkMsgpack has sub-benchmarks named workload/operation/codec.
func BenchmarkMsgpack(b *testing.B) { benchmarkRows(b, msgpackRows(), defaultCalls) }

func protoRows() []row {
	entries := []entry{
		{"wirefit", wirefitproto.Codec, plaintypes.Types},
		{"wirefit-generated", wirefitproto.Codec, protobuftypes.Types},
		{"vtprotobuf", vtprotobuf.Codec, vttypes.Types},
		{"protobuf-go", protobufgo.Codec, protobuftypes.Types},
	}
	return append(binaryRows("proto", entries[3], entries), payloadRows(workload.Payloads(), nil, entries)...)
}

func protoJSONRows() []row {
	reference := entry{"protojson", protobufgo.JSON, protobuftypes.Types}
	entries := []entry{{"wirefit", wirefitprotojson.Codec, protobuftypes.Types}, reference}
	// Whether protojson writes spaces depends on the build, so the decoders get none.
	reference.codec.Marshal = func(v any) ([]byte, error) {
		spaced, err := protobufgo.JSON.Marshal(v)
		var compact bytes.Buffer
		err = cmp.Or(err, json.Compact(&compact, spaced))
		return compact.Bytes(), err
	}
	return append(binaryRows("protojson", reference, entries), payloadRows(workload.AllPayloads(), &reference, entries)...)
}

func opaqueRows() []row {
	entries := []entry{{"wirefit", wirefitproto.Codec, opaquetypes.Types}, {"protobuf-go-opaque", protobufgo.Codec, opaquetypes.Types}}
	return append(binaryRows("opaque", entries[1], entries), payloadRows(workload.AllPayloads(), nil, entries)...)
}

// payloadRows gives the decoders the payloads' own bytes, or else what a reference makes of them.
func payloadRows(payloads []workload.Payload, reference *entry, entries []entry) (rows []row) {
	for _, p := range payloads {
		rows = append(rows, row{name: p.Name, contenders: func(tb testing.TB) []contender {
			dir := os.Getenv("WIREFIT_TESTDATA")
			if dir == "" || protobuftypes.Types[p.Type].New == nil {
				tb.Skip("WIREFIT_TESTDATA must be set, now and for make bench-code")
			}
			sources, err := p.Messages(dir)
			if err != nil {
				tb.Fatal(err)
			}
			wire := sources
			if reference != nil {
				wire = reference.write(tb, p.Type, sources)
			}
			return contendersFor(entries, p.Type, sources, wire)
		}})
	}
	return rows
}

func msgpackRows() []row {
	return binaryRows("msgpack", entry{codec: vmihailenco.Reference, types: msgpacktypes.Types}, []entry{
		{"wirefit", wirefitmsgpack.Codec, msgpacktypes.Types},
		{"msgp", msgp.Codec, msgptypes.Types},
		{"shamaton", shamaton.Codec, msgpacktypes.Types},
		{"vmihailenco", vmihailenco.Codec, msgpacktypes.Types},
	})
}

// binaryRows gives every decoder the bytes that the reference implementation wrote. The
// results are not checked, because that would dominate a profile. "wirefit suite" checks them.
func binaryRows(format string, reference entry, entries []entry) []row {
	return rowsOf(format, workload.Binary(), func(tb testing.TB, w workload.Extra) []contender {
		for _, e := range entries { // any and a plain map need no generated type
			if e.types[w.Type()].New == nil && format == "msgpack" {
				e.types[w.Type()] = runner.Type{New: w.New}
			}
		}
		sources := w.Messages(seed)
		if format == "msgpack" && w.Packed != nil {
			return contendersFor(entries, w.Type(), sources, w.Packed(seed))
		}
		return contendersFor(entries, w.Type(), sources, reference.write(tb, w.Type(), sources))
	})
}

func (e entry) write(tb testing.TB, typeName string, sources [][]byte) (wire [][]byte) {
	for _, source := range sources {
		out, err := runner.Work{Codec: e.codec, Type: e.types[typeName]}.Write(source)
		if err != nil {
			tb.Fatal(err)
		}
		wire = append(wire, out.Data)
	}
	return wire
}

// contendersFor leaves out a codec that has no type for the messages.
func contendersFor(entries []entry, typeName string, sources, wire [][]byte) (all []contender) {
	for _, e := range entries {
		if t := e.types[typeName]; t.New != nil {
			all = append(all, contender{e.name, runner.Work{Codec: e.codec, Type: t, Sources: sources, Wire: wire}})
		}
	}
	return all
}
