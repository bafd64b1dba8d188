//go:build generated

package benchmark

import (
	"os"
	"path/filepath"
	"runtime"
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
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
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
func BenchmarkProto(b *testing.B) {
	entries := []entry{
		{"wirefit", wirefitproto.Codec, plaintypes.Types},
		{"wirefit-generated", wirefitproto.Codec, protobuftypes.Types},
		{"vtprotobuf", vtprotobuf.Codec, vttypes.Types},
		{"protobuf-go", protobufgo.Codec, protobuftypes.Types},
	}
	benchmarkWorkloads(b, entries[3], entries)
	for _, p := range workload.Payloads() {
		b.Run(p.Name, func(b *testing.B) {
			dir := os.Getenv("WIREFIT_TESTDATA")
			if dir == "" || protobuftypes.Types[p.Type].New == nil {
				b.Skip("WIREFIT_TESTDATA must be set, now and for make bench-code")
			}
			message, err := os.ReadFile(filepath.Join(dir, p.Data))
			if err != nil {
				b.Fatal(err)
			}
			benchmarkRow(b, entries, p.Type, [][]byte{message}, [][]byte{message})
		})
	}
}

// BenchmarkMsgpack has sub-benchmarks named workload/operation/codec.
func BenchmarkMsgpack(b *testing.B) {
	benchmarkWorkloads(b, entry{codec: vmihailenco.Reference, types: msgpacktypes.Types}, []entry{
		{"wirefit", wirefitmsgpack.Codec, msgpacktypes.Types},
		{"msgp", msgp.Codec, msgptypes.Types},
		{"shamaton", shamaton.Codec, msgpacktypes.Types},
		{"vmihailenco", vmihailenco.Codec, msgpacktypes.Types},
	})
}

// benchmarkWorkloads gives every decoder the bytes that the reference implementation
// wrote.
func benchmarkWorkloads(b *testing.B, reference entry, entries []entry) {
	for _, w := range workload.Binary() {
		b.Run(w.Name, func(b *testing.B) {
			sources := w.Messages(seed)
			var wire [][]byte
			for _, source := range sources {
				out, err := runner.Work{Codec: reference.codec, Type: reference.types[w.Type()]}.Write(source)
				if err != nil {
					b.Fatal(err)
				}
				wire = append(wire, out.Data)
			}
			benchmarkRow(b, entries, w.Type(), sources, wire)
		})
	}
}

// benchmarkRow does not check the results, because the reference implementation would
// dominate the profile. "wirefit suite" checks them.
func benchmarkRow(b *testing.B, entries []entry, typeName string, sources, wire [][]byte) {
	ballast := runner.NewBallast(protocol.DefaultLiveHeap)
	for _, op := range operations {
		for _, e := range entries {
			b.Run(op.name+"/"+e.name, func(b *testing.B) {
				w := runner.Work{Codec: e.codec, Type: e.types[typeName], Sources: sources, Wire: wire}
				if w.New == nil {
					b.Skip("no plain struct can express the message")
				}
				benchmark(b, op, w)
			})
		}
	}
	runtime.KeepAlive(ballast)
}
