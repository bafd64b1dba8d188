package benchmark

import (
	"encoding/json"
	"runtime"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitjson"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitmsgpack"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitproto"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"
)

var (
	scales = []struct {
		name  string
		bytes int // as JSON
	}{{"10KB", 1e4}, {"100KB", 1e5}, {"1MB", 1e6}, {"10MB", 1e7}, {"100MB", 1e8}}

	ours = []struct {
		name string
		codec.Codec
	}{{"json", wirefitjson.Codec}, {"msgpack", wirefitmsgpack.Codec}, {"proto", wirefitproto.Codec}}
)

// BenchmarkScale shows the cost of a byte of each format as one message grows. Its
// sub-benchmarks are named size/format/operation.
func BenchmarkScale(b *testing.B) {
	ballast := runner.NewBallast(protocol.DefaultLiveHeap)
	for _, scale := range scales {
		b.Run(scale.name, func(b *testing.B) {
			sources := pages(b, scale.bytes)
			for _, c := range ours {
				b.Run(c.name, func(b *testing.B) {
					w, size := scaleWork(b, c.Codec, sources)
					for _, op := range operations {
						b.Run(op.name, func(b *testing.B) {
							benchmark(b, call{operation: op}, contender{Work: w})
							b.SetBytes(int64(size))
							b.ReportMetric(float64(b.Elapsed())/float64(b.N)/size, "ns/B")
						})
					}
				})
			}
		})
	}
	runtime.KeepAlive(ballast)
}

func TestScale(t *testing.T) {
	sources := pages(t, 1e5)
	if size := len(sources[0]); size < 9e4 || size > 11e4 {
		t.Errorf("a page has %d bytes", size)
	}
	for _, c := range ours {
		w, _ := scaleWork(t, c.Codec, sources)
		got, err := w.Read(w.Wire[0])
		// Protobuf does not distinguish an empty list from a nil one.
		if err != nil || c.name != "proto" && string(got.Data) != string(sources[0]) {
			t.Errorf("%s does not give the page back: %v", c.name, err)
		}
	}
}

func scaleWork(tb testing.TB, c codec.Codec, sources [][]byte) (w runner.Work, size float64) {
	return roundTripWork(tb, c, runner.Type{New: func() any { return new(model.Users) }}, sources)
}

// roundTripWork returns work in which a codec decodes its own output, and the mean size of
// that output.
func roundTripWork(tb testing.TB, c codec.Codec, t runner.Type, sources [][]byte) (w runner.Work, size float64) {
	w = runner.Work{Codec: c, Type: t, Sources: sources}
	for _, source := range sources {
		out, err := w.Write(source)
		if err != nil {
			tb.Fatal(err)
		}
		w.Wire = append(w.Wire, out.Data)
	}
	return w, w.Decoding(seed).MeanSize()
}

// pages returns lists of profiles, each about size bytes of JSON, and about a megabyte in
// total unless one list is larger.
func pages(tb testing.TB, size int) (sources [][]byte) {
	var profiles [][]byte
	for _, w := range workload.All() {
		if w.Name == "profile" {
			profiles = w.Messages(seed)
		}
	}
	next := 0
	for range max(1, 1e6/size) {
		var users []json.RawMessage
		for used := 0; used < size; next++ {
			users = append(users, profiles[next%len(profiles)])
			used += len(users[len(users)-1]) + 1
		}
		page, err := json.Marshal(map[string]any{"total": len(users), "users": users})
		if err != nil {
			tb.Fatal(err)
		}
		sources = append(sources, page)
	}
	return sources
}
