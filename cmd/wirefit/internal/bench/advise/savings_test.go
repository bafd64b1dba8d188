package advise

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"math"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cpuprofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-6*math.Abs(want) }

func TestSavings(t *testing.T) {
	s := newBench(quiet, codecs.Baseline, nil)
	codecOf(s, codecs.Baseline).Compressed = []result.Compression{{Name: "zstd", Alone: result.Packed{Bytes: 300, CPU: 5000}}}
	codecOf(s, "wirefit/proto").Compressed = []result.Compression{{Name: "zstd", Alone: result.Packed{Bytes: 200, CPU: 3100}}}
	v := Decide(s, rpc, Service{CPUShare: 0.6, Rate: 1e5, Prices: Prices{CoreHour: 0.05, Gigabyte: 0.01, LinkMbps: 100}})
	saved := v.Options[2].Savings
	if !near(*saved.ServiceCPU, 0.54) || len(saved.Traffic) != 2 ||
		saved.Summary != "54% less CPU, $8.24k less a year, 0.81 fewer cores, 2.16 TB less a day" {
		t.Fatalf("%+v", saved)
	}
	for i, want := range []Traffic{{"none", 0.81, 2160e9, 20000, 354.78 + 7884}, {"zstd", 1, 864e9, 8000, 438 + 3153.6}} {
		if got := saved.Traffic[i]; got.Compression != want.Compression || !near(got.Cores, want.Cores) ||
			!near(got.BytesPerDay, want.BytesPerDay) || !near(got.TransferNS, want.TransferNS) || !near(got.CostPerYear, want.CostPerYear) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	for _, want := range []string{"60% × (1 - 900 ns / 9 µs) = 54%", "100000/s × 250 B × 86400 s = 2.16 TB", "× $0.05 + 2160 GB × 365 × $0.01 = $8.24k"} {
		if formulas := strings.Join(v.Formulas, "\n"); !strings.Contains(formulas, want) {
			t.Errorf("no %q in\n%s", want, formulas)
		}
	}
}

func TestSavingsMayBeCosts(t *testing.T) {
	v := Decide(newBench(quiet, "goccy", ns{"encoding/json/v2": 5600}), Needs{NoUnsafe: true}, Service{CPUShare: 0.2})
	if saved := v.Options[1].Savings; !near(*saved.ServiceCPU, -0.2) || saved.Summary != "20% more CPU" {
		t.Errorf("%+v", saved)
	}
}

// record profiles a service that decodes for half of its time and never encodes.
func record(t *testing.T) []byte {
	var recording bytes.Buffer
	if err := pprof.StartCPUProfile(&recording); err != nil {
		t.Skip(err)
	}
	message := []byte("[" + strings.Repeat("1.5,", 1000) + "2]")
	var numbers []float64
	for _, work := range []func(){func() { _ = json.Unmarshal(message, &numbers) }, func() { sha256.Sum256(message) }} {
		for start := time.Now(); time.Since(start) < 400*time.Millisecond; {
			work()
		}
	}
	pprof.StopCPUProfile()
	return recording.Bytes()
}

func TestRecordedProfile(t *testing.T) {
	recording := record(t)
	profile, err := cpuprofile.Read(bytes.NewReader(recording))
	if err != nil {
		t.Fatal(err)
	}
	s := newBench(quiet, codecs.Baseline, nil)
	codecOf(s, codecs.Baseline).Package = codecs.Baseline
	sonic := codecOf(s, "sonic") // the fastest to decode, and the slowest to encode
	_, sonic.Decode = computer(quiet).measure(900)
	sonic.Encode, _ = computer(quiet).measure(30000)
	v := Decide(s, Needs{}, Service{Profile: profile})
	if o := v.Options[1]; v.Pick.Codec != "sonic" || !near(o.Speedup, 10) || *o.Savings.ServiceCPU < 0.05 || *o.Savings.ServiceCPU > 0.85 {
		t.Errorf("%+v, %+v", o, o.Savings)
	}

	s.Current = "goccy"
	if v := Decide(s, Needs{}, Service{Profile: profile}); v.Options[1].Savings != nil || !strings.Contains(v.Caveats[0], "no time in goccy") {
		t.Errorf("a profile of another codec: %+v", v)
	}

	var heap bytes.Buffer
	if err := pprof.WriteHeapProfile(&heap); err != nil {
		t.Fatal(err)
	}
	for want, data := range map[string][]byte{"not a CPU": heap.Bytes(), "cut off": recording[:len(recording)/2], "not a pprof": []byte("{}")} {
		if _, err := cpuprofile.Read(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestProfileStacks(t *testing.T) {
	std := codecs.Codec{Name: codecs.Baseline, Package: codecs.Baseline}
	pair := codecs.Suite(codecs.ProtoJSON)
	theirs, ours := pair[0], pair[1]
	generated, _ := codecs.Select(codecs.All(), "msgp", "vtprotobuf")
	msgp, vt := generated[0], generated[1]
	for _, test := range []struct {
		codec          codecs.Codec
		stack          string
		decode, encode float64
	}{
		{std, "net/http.(*conn).serve encoding/json.(*Decoder).Decode runtime.mallocgc", 1, 0},
		{std, "encoding/json.Marshal main.T.MarshalJSON encoding/json.Unmarshal", 0, 1},
		{std, "encoding/json.(*Encoder).Encode net/http.(*response).Write", 0, 0},
		{std, "encoding/json.Valid", 0, 0},
		{msgp, "example.com/p.(*Order).DecodeMsg", 1, 0},
		{msgp, "example.com/p.(*DecodeRequest).EncodeMsg", 0, 1},
		{msgp, "example.com/p.Page[...].Msgsize", 0, 1},
		{msgp, "github.com/tinylib/msgp/msgp.Decode runtime.mallocgc", 1, 0},
		{msgp, "github.com/tinylib/msgp/msgp.ReadStringBytes", 1, 0},
		{msgp, "github.com/tinylib/msgp/msgp.AppendIntf", 0, 1},
		{msgp, "github.com/tinylib/msgp/msgp.(*Writer).Flush internal/poll.(*FD).Write", 0, 0},
		{msgp, "example.com/p.(*Order).MarshalMsgpack", 0, 0},
		{vt, "example.com/p.(*Order).SizeVT", 0, 1},
		{vt, "example.com/p.(*Order).MarshalToSizedBufferVTStrict", 0, 1},
		{vt, "example.com/p.(*EncodeRequest).UnmarshalVTUnsafe", 1, 0},
		{vt, "github.com/planetscale/vtprotobuf/codec/grpc.Codec.Marshal", 0, 1},
		{vt, "example.com/p.(*DecodeRequest).CloneVT", 0, 0},
		{std, "github.com/segmentio/encoding/json.Unmarshal", 0, 0},
		{codecs.Codec{Name: "vtprotobuf"}, "example.com/encoding/pb.(*Order).UnmarshalVT", 1, 0},
		{theirs, "connectrpc.com/connect.(*protoJSONCodec).Unmarshal " + theirs.Package + ".UnmarshalOptions.Unmarshal", 1, 0},
		{theirs, theirs.Package + ".MarshalOptions.MarshalAppend google.golang.org/protobuf/proto.Unmarshal", 0, 1},
		{theirs, theirs.Package + ".Format", 0, 1},
		{theirs, ours.Package + ".Marshal", 0, 0},
		{ours, ours.Package + ".Append runtime.memmove", 0, 1},
		{ours, ours.Package + ".(*Codec).UnmarshalIn", 1, 0},
		{ours, ours.Package + ".Unmarshal " + theirs.Package + ".Unmarshal", 1, 0},
		{ours, theirs.Package + ".Unmarshal", 0, 0},
	} {
		s := cpuprofile.Stack{CPU: 1}
		for function := range strings.FieldsSeq(test.stack) {
			s.Frames = append(s.Frames, cpuprofile.Frame{Function: function})
		}
		if decode, encode := shares(&cpuprofile.Profile{Total: 1, Stacks: []cpuprofile.Stack{s}}, test.codec); decode != test.decode || encode != test.encode {
			t.Errorf("%s: decode %v, encode %v", test.stack, decode, encode)
		}
	}
}
