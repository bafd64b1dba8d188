//go:build generated

package benchmark

import (
	"os"
	"path/filepath"
	"testing"

	msgptypes "github.com/wirefit/wirefit/cmd/wirefit/harness/_run/msgp"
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
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
)

// An entry is a codec with its copy of the types, which "make bench-code" writes.
type entry struct {
	name  string
	codec codec.Codec
	types runner.Types
}

// BenchmarkProto has sub-benchmarks named workload/operation/codec.
func BenchmarkProto(b *testing.B) { benchmarkRows(b, protoRows()) }

// BenchmarkMsgpack has sub-benchmarks named workload/operation/codec.
func BenchmarkMsgpack(b *testing.B) { benchmarkRows(b, msgpackRows()) }

func protoRows() []row {
	entries := []entry{
		{"wirefit", wirefitproto.Codec, plaintypes.Types},
		{"wirefit-generated", wirefitproto.Codec, protobuftypes.Types},
		{"vtprotobuf", vtprotobuf.Codec, vttypes.Types},
		{"protobuf-go", protobufgo.Codec, protobuftypes.Types},
	}
	rows := binaryRows("proto", entries[3], entries)
	for _, p := range workload.Payloads() {
		rows = append(rows, row{name: p.Name, contenders: func(tb testing.TB) []contender {
			dir := os.Getenv("WIREFIT_TESTDATA")
			if dir == "" || protobuftypes.Types[p.Type].New == nil {
				tb.Skip("WIREFIT_TESTDATA must be set, now and for make bench-code")
			}
			message, err := os.ReadFile(filepath.Join(dir, p.Data))
			if err != nil {
				tb.Fatal(err)
			}
			return contendersFor(entries, p.Type, [][]byte{message}, [][]byte{message})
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
		var wire [][]byte
		for _, source := range sources {
			out, err := runner.Work{Codec: reference.codec, Type: reference.types[w.Type()]}.Write(source)
			if err != nil {
				tb.Fatal(err)
			}
			wire = append(wire, out.Data)
		}
		return contendersFor(entries, w.Type(), sources, wire)
	})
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
