//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// suite requires every codec of the format to be fine, and returns how many rows
// entered each score, default and recycled.
func (u user) suite(t *testing.T, format string, rows ...string) map[string]int {
	t.Helper()
	out := must(t, u.home, u.environment(), u.binary, append([]string{"suite", "--quick", "--window=1ms", "--json", "--format", format}, rows...)...)
	var doc struct {
		outcome
		Scores    []advise.Score
		Workloads []result.Workload
	}
	if err := json.Unmarshal([]byte(out), &doc); err != nil {
		t.Fatal(err)
	}
	doc.expect(t, result.OK, codecs.Names(codecs.Suite(format))...)
	for _, w := range doc.Workloads {
		for _, m := range w.Codecs {
			for _, mode := range m.Modes {
				if mode.Status != result.OK {
					t.Errorf("%s is %s in %s: %s %+v", mode.Label(), mode.Status, w.Name, mode.Reason, mode.Changes)
				}
			}
		}
	}
	scored := map[string]int{}
	for _, s := range doc.Scores {
		if r := s.Recycled; s.Decode != nil && s.Absent == nil && r != nil && r.Arena != nil && r.Against != nil && r.Absent == nil {
			scored[s.Codec] = len(s.Rows)
		}
	}
	return scored
}

func TestSuiteProto(t *testing.T) {
	u := newUser(t)
	rows, want := []string{"click", "status-enum"}, map[string]int{"wirefit/proto": 2, "wirefit/proto-generated": 2}
	if os.Getenv("WIREFIT_TESTDATA") == "" {
		t.Log("WIREFIT_TESTDATA is not set, so the payloads are left out")
	} else {
		rows, want = append(rows, "google-message1", "google-message2"), map[string]int{"wirefit/proto": 3, "wirefit/proto-generated": 4}
	}
	if got := u.suite(t, codecs.Protobuf, rows...); !maps.Equal(got, want) {
		t.Errorf("scored %v rows, want %v", got, want)
	}
	u.expectWarm(t, codecs.Protobuf)
}

func TestSuiteOnGeneratedMessages(t *testing.T) {
	u := newUser(t)
	rows := []string{"click"}
	if os.Getenv("WIREFIT_TESTDATA") != "" {
		rows = append(rows, "otlp-logs")
	}
	for format, codec := range map[string]string{codecs.ProtoJSON: "wirefit/protojson", codecs.Opaque: "wirefit/proto-opaque"} {
		if got := u.suite(t, format, rows...); !maps.Equal(got, map[string]int{codec: len(rows)}) {
			t.Errorf("scored %v rows, want %d for %s", got, len(rows), codec)
		}
	}
}

func TestSuiteMsgpack(t *testing.T) {
	u := newUser(t)
	if got := u.suite(t, codecs.MessagePack, "click", "log"); got["wirefit/msgpack"] != 2 {
		t.Errorf("scored %v rows, want 2", got)
	}
	u.expectWarm(t, codecs.MessagePack)
}

// Every decoder must read the same reshaped bytes, and no peer may be lost to a mode.
func TestSuiteExtra(t *testing.T) {
	u := newUser(t)
	out := must(t, u.home, u.environment(), u.binary,
		"suite", "--quick", "--window=1ms", "--json", "--extra", "--codecs=wirefit/msgpack,msgp", "user")
	var doc struct {
		Scores    []advise.Score
		Workloads []result.Workload
	}
	if err := json.Unmarshal([]byte(out), &doc); err != nil {
		t.Fatal(err)
	}
	if s := doc.Scores[0]; len(s.Rows) != 1 || len(s.Extras) != 9 {
		t.Errorf("%+v", s)
	}
	for _, w := range doc.Workloads {
		outcome{Codecs: w.Codecs}.expect(t, result.OK, "wirefit/msgpack", "msgp")
		if w.OwnBytes || (w.Extra == "") != (w.Limits != nil && w.Limits.Value != nil && w.Limits.Bytes != nil) {
			t.Errorf("%s: on their own bytes: %t; limits %+v", w.Name, w.OwnBytes, w.Limits)
		}
	}
}

// expectWarm runs another row where nothing can be built, for want of modules.
func (u user) expectWarm(t *testing.T, format string) {
	u.env = []string{"GOMODCACHE=" + t.TempDir(), "GOPROXY=off"}
	u.suite(t, format, "user")
}

func TestBenchmarksOfBinaryFormats(t *testing.T) {
	t.Parallel()
	out := must(t, checkout(t), nil, "make", "bench-proto", "bench-msgpack", "BENCH=(click|protojson|opaque)/(click|code)", "FLAGS=-benchtime=1x")
	for _, want := range []string{
		"Proto/click/decode/vtprotobuf", "Proto/click/encode/wirefit-generated", "Msgpack/click/decode/msgp",
		"Proto/protojson/click/arena/wirefit", "Proto/protojson/click/decode/protojson", "Proto/opaque/click/append/protobuf-go-opaque",
	} {
		if !strings.Contains(out, "Benchmark"+want) {
			t.Errorf("%s did not run:\n%s", want, out)
		}
	}
}
