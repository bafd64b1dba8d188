package stress_test

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/cputime"
	"github.com/wirefit/wirefit/json"
)

// A costCase is one call on hostile input, at any size.
type costCase struct {
	name    string
	n       int // the usual size, in repetitions
	prepare func(n int) (size int, call func() error)
	outcome
}

// An outcome is how a call must end, and what it may cost.
type outcome struct {
	refusal string // a part of its error; empty if it must succeed
	perByte int    // the most that it may allocate for each byte of input
	extra   int    // and at any size, beyond fixedCost
}

func taken(perByte int) outcome                   { return outcome{"", perByte, 0} }
func refused(refusal string, perByte int) outcome { return outcome{refusal, perByte, 0} }

// run makes the call, checks how it ends, and returns its CPU time and the bytes that it allocated.
func (o outcome) run(tb testing.TB, call func() error) (took time.Duration, allocated uint64) {
	tb.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := cputime.Now()
	err := call()
	took = cputime.Now() - start
	runtime.ReadMemStats(&after)
	if (err == nil) != (o.refusal == "") || err != nil && !strings.Contains(err.Error(), o.refusal) {
		tb.Errorf("got the error %.300v, want %q", err, o.refusal)
	}
	return took, after.TotalAlloc - before.TotalAlloc
}

const (
	million = 1_000_000

	// fixedCost covers plans, fresh pools and the way down to the limit on depth.
	fixedCost = 6 << 20
	maxStack  = 64 << 20

	// A costCase takes under a second, and a quadratic one would take many minutes.
	hangLimit = 2 * time.Minute
)

// An input makes the bytes for n repetitions.
type input func(n int) []byte

// repeated is an input of n units between a head and a tail.
func repeated(head, unit, tail string) input {
	return func(n int) []byte { return []byte(head + strings.Repeat(unit, n) + tail) }
}

// numbered is like repeated, and puts a number of its own in the verb of each unit.
func numbered(head, unit, tail string) input {
	return func(n int) []byte {
		data := []byte(head)
		for i := range n {
			data = fmt.Appendf(data, unit, i)
		}
		return append(data, tail...)
	}
}

// A decoding is an input for a format, and a sample of each type to decode it into.
type decoding struct {
	name  string
	n     int
	input input
	into  []any
	outcome
}

func into(samples ...any) []any { return samples }

// A level is encoded as a string, by a conversion.
type level int

var levelAsText = json.Convert(
	func(l level) (string, error) { return strings.Repeat("*", int(l)), nil },
	func(s string) (level, error) { return level(len(s)), nil },
)

// A wide value is large in memory, and tiny on the wire while it is zero.
type wide struct {
	Room [1024]byte `protobuf:"1"`
}

// bufferCost is what a Decoder's buffer adds for each byte, as it doubles.
const bufferCost = 5

// decodeCases gives each input to Unmarshal for each of its types, and for the
// first also to a Decoder, one byte at a time and up to about 2 MB.
func decodeCases(format string, decodings []decoding) (cases []costCase) {
	c := newCodec(format, json.Shared, levelAsText)
	for _, d := range decodings {
		for _, sample := range d.into {
			t := reflect.TypeOf(sample).Elem()
			cases = append(cases, costCase{fmt.Sprintf("%s/%s/%.30v", format, d.name, t), d.n, func(n int) (int, func() error) {
				data := d.input(n)
				return len(data), func() error { return c.Unmarshal(data, reflect.New(t).Interface()) }
			}, d.outcome})
		}
		unit := max(len(d.input(1000))/1000, 1)
		cases = append(cases, costCase{format + "/" + d.name + "/byte by byte", min(d.n, 2*million/unit), func(n int) (int, func() error) {
			data := d.input(n)
			if format == "proto" {
				data = protowire.AppendBytes(nil, data)
			}
			return len(data), func() error {
				return c.decoder(trickle(data))(reflect.New(reflect.TypeOf(d.into[0]).Elem()).Interface())
			}
		}, outcome{d.refusal, d.perByte + bufferCost, d.extra}})
	}
	return cases
}

func trickle(data []byte) io.Reader { return iotest.OneByteReader(bytes.NewReader(data)) }

func allCases() []costCase {
	return slices.Concat(
		decodeCases("json", jsonDecodings), jsonTextCases(),
		decodeCases("msgpack", msgpackDecodings), decodeCases("proto", protoDecodings), decodeCases("protojson", protojsonDecodings),
		falseFrameCases(), encodeCases(),
	)
}

func TestHostileInputCostsInProportion(t *testing.T) { requireCosts(t, allCases()) }

func requireCosts(t *testing.T, cases []costCase) {
	defer debug.SetMaxStack(debug.SetMaxStack(maxStack))
	for _, costCase := range cases {
		t.Run(costCase.name, func(t *testing.T) {
			size, call := costCase.prepare(scaled(costCase.n, 20))
			// Only a panic can stop a call that hangs.
			defer time.AfterFunc(hangLimit, func() { panic(t.Name() + " does not end") }).Stop()
			if _, used := costCase.run(t, call); used > fixedCost+uint64(costCase.extra)+uint64(costCase.perByte)*uint64(size) {
				t.Errorf("allocated %d bytes for %d, want at most %d for each", used, size, costCase.perByte)
			}
		})
	}
}

// BenchmarkHostileInput runs each costCase at its usual size and at ten times that.
// The growth of its CPU time is about 10 if the cost is in proportion, and about 1
// if the input is refused at its start. Run it with -benchtime 1x.
func BenchmarkHostileInput(b *testing.B) {
	for _, costCase := range allCases() {
		b.Run(costCase.name, func(b *testing.B) {
			costCase.measure(b, costCase.n) // compiles the plans
			_, usual, _ := costCase.measure(b, costCase.n)
			size, tenfold, allocated := costCase.measure(b, 10*costCase.n)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(usual/1e6, "cpu-ms")
			b.ReportMetric(tenfold/1e6, "cpu-ms@10x")
			b.ReportMetric(tenfold/max(usual, 1), "growth")
			b.ReportMetric(tenfold/size, "cpu-ns/B")
			b.ReportMetric(allocated/size, "allocated-B/B")
		})
	}
}

// measure returns the size of the input, and the CPU nanoseconds and the bytes that
// one call takes. Each call starts without free memory, or the smaller would be favoured.
func (t costCase) measure(b *testing.B, n int) (size, cpu, allocated float64) {
	length, call := t.prepare(n)
	for range b.N {
		debug.FreeOSMemory()
		took, used := t.run(b, call)
		cpu, allocated = cpu+float64(took), allocated+float64(used)
	}
	return float64(length), cpu / float64(b.N), allocated / float64(b.N)
}
