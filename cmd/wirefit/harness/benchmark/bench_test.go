// Package benchmark measures the standard workloads as plain Go benchmarks, for use with a
// profiler. Scores come from "wirefit suite", which runs every codec in its own process
// and also generates easyjson's code.
package benchmark

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/codec"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/corpus"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/gobench"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/goccy"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/jsoniter"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/jsonv2"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/segmentio"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/sonic"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/stdjson"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/peer/wirefitjson"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/protocol"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/runner"
	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
)

const seed = 1

type namedCodec struct {
	name string
	codec.Codec
}

var codecs = []namedCodec{
	{"wirefit", wirefitjson.Codec},
	{"std", stdjson.Codec},
	{"v2", jsonv2.Codec},
	{"jsoniter", jsoniter.Codec},
	{"sonic", sonic.Codec},
	{"goccy", goccy.Codec},
	{"segmentio", segmentio.Codec},
}

type operation struct {
	name       string
	roundRobin func(runner.Work, uint64) (*runner.RoundRobin, error)
}

var operations = []operation{
	{"decode", func(w runner.Work, seed uint64) (*runner.RoundRobin, error) { return w.Decoding(seed), nil }},
	{"encode", runner.Work.Encoding},
}

// A call is an operation, with the modes in which Wirefit and its peers do it.
type call struct {
	name         string
	operation    operation
	ours, theirs protocol.Mode
}

var calls = []call{
	{"decode", operations[0], protocol.Plain, protocol.Plain},
	{"encode", operations[1], protocol.Plain, protocol.Plain},
	{"arena", operations[0], protocol.Recycle, protocol.Plain},
	{"append", operations[1], protocol.Reuse, protocol.Reuse},
}

var defaultCalls = calls[:2]

// by returns a contender's way to make the call.
func (c call) by(who contender) (*runner.RoundRobin, error) {
	mode := c.theirs
	if who.ours() {
		mode = c.ours
	}
	w, err := who.In(mode)
	if err != nil {
		return nil, err
	}
	return c.operation.roundRobin(w, seed)
}

// BenchmarkJSON has sub-benchmarks named workload/operation/codec.
func BenchmarkJSON(b *testing.B) { benchmarkRows(b, jsonRows(), defaultCalls) }

// A row is a workload in one format. Its messages are made only if it is run.
type row struct {
	name       string
	extra      bool // it is outside the score
	contenders func(testing.TB) []contender
}

// A contender is one codec with the messages of a row.
type contender struct {
	name string
	runner.Work
}

func (c contender) ours() bool { return strings.HasPrefix(c.name, "wirefit") }

func jsonRows() []row { return rowsOf("json", workload.All(), contendersOf(codecs)) }

func contendersOf(codecs []namedCodec) func(testing.TB, workload.Extra) []contender {
	return func(tb testing.TB, w workload.Extra) (all []contender) {
		messages := load(tb, w.Workload)
		for _, c := range codecs {
			all = append(all, contender{c.name, work(w.Workload, c.Codec, messages)})
		}
		return all
	}
}

// rowsOf adds to the scored workloads those extra ones that differ only in their input.
func rowsOf(format string, scored []workload.Workload, contenders func(testing.TB, workload.Extra) []contender) (rows []row) {
	add := func(w workload.Extra, extra bool) {
		rows = append(rows, row{w.Name, extra, func(tb testing.TB) []contender { return contenders(tb, w) }})
	}
	for _, w := range scored {
		add(workload.Extra{Workload: w}, false)
	}
	for _, w := range workload.Extras() {
		if w.Mode == protocol.Plain && slices.Contains(w.Formats, format) {
			add(w, true)
		}
	}
	return rows
}

func benchmarkRows(b *testing.B, rows []row, calls []call) {
	ballast := runner.NewBallast(protocol.DefaultLiveHeap)
	for _, r := range rows {
		b.Run(r.name, func(b *testing.B) {
			contenders := r.contenders(b)
			for _, c := range calls {
				for _, who := range contenders {
					b.Run(c.name+"/"+who.name, func(b *testing.B) { benchmark(b, c, who) })
				}
			}
		})
	}
	runtime.KeepAlive(ballast)
}

func benchmark(b *testing.B, c call, who contender) {
	r, err := c.by(who)
	if err != nil {
		b.Fatal(err)
	}
	gobench.Loop(b, r)
}

// TestJSON runs the benchmark's bodies. Every codec must preserve the values in the
// messages, and Wirefit must write exactly the bytes that encoding/json writes.
func TestJSON(t *testing.T) {
	for _, w := range workload.All() {
		t.Run(w.Name, func(t *testing.T) {
			t.Parallel()
			messages := load(t, w)
			for _, c := range codecs {
				t.Run(c.name, func(t *testing.T) {
					testWork(t, work(w, c.Codec, messages), c.name == "wirefit")
				})
			}
		})
	}
}

func testWork(t *testing.T, w runner.Work, exact bool) {
	reference := runner.Work{Codec: stdjson.Codec, Type: w.Type}
	for i, message := range w.Sources {
		want, err := reference.Write(message)
		if err != nil {
			t.Fatal(err)
		}
		for operation, check := range map[string]func([]byte) (protocol.Output, error){"decode": w.Read, "encode": w.Write} {
			got, err := check(message)
			if err != nil || got.Aliases {
				t.Fatalf("%s of message %d: %v; aliases its input: %t", operation, i, err, got.Aliases)
			}
			if bytes.Equal(bytes.TrimSpace(got.Data), want.Data) {
				continue
			}
			if changes, err := jsondiff.Compare(want.Data, got.Data); exact || err != nil || len(changes) > 0 {
				t.Fatalf("%s of message %d differs from encoding/json: %v, %v", operation, i, changes[:min(len(changes), 3)], err)
			}
		}
	}
	for _, op := range operations {
		r, err := op.roundRobin(w, seed)
		if err == nil {
			_, err = r.Step()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func work(w workload.Workload, c codec.Codec, messages [][]byte) runner.Work {
	if w.Mode == protocol.Handler {
		c = c.Handling()
	}
	return runner.Work{Codec: c, Type: runner.Type{New: w.New}, Sources: messages, Wire: messages}
}

func load(tb testing.TB, w workload.Workload) [][]byte {
	goroot := os.Getenv("GOROOT") // callgrind fails on the signal from a child process
	if goroot == "" {
		out, err := exec.Command("go", "env", "GOROOT").Output()
		if err != nil {
			tb.Fatal(err)
		}
		goroot = strings.TrimSpace(string(out))
	}
	messages, err := corpus.Messages(w, goroot, seed)
	if err != nil {
		tb.Fatal(err)
	}
	return messages
}
