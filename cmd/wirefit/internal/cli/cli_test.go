package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/process/gocmd"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

func run(ctx context.Context, stdin io.Reader, args string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = Run(ctx, Env{Stdin: stdin, Stdout: &out, Stderr: &errs}, strings.Fields(args))
	return code, out.String(), errs.String()
}

func TestMistakes(t *testing.T) {
	t.Setenv("WIREFIT_TESTDATA", "")
	for _, test := range []struct{ args, stdin, want string }{
		{"bench --fast", "", "unknown flag --fast"},
		{"bench --codecs sonik", "", `unknown codec "sonik"; did you mean sonic? The codecs are encoding/json,`},
		{"bench --sample 0", "", "--sample must be at least 1"},
		{"bench no-such\x1b.json", "", `no-such\x1b.json`},
		{"bench", "", "standard input"},
		{"bench -", "{}\n{\"a\":1,}", ":2:"},
		{"bench --map $.absent", `{"a":1}`, "$.absent"},
		{"suite orders", "", `unknown workload "orders"; did you mean order? The workloads are user,`},
		{"suite --format xml", "", `unknown format "xml"; the formats are json, proto, msgpack`},
		{"bench --codecs fastjson", "", "fastjson is not available in this run"},
		{"bench --current xml", "", `--current: unknown codec "xml"`},
		{"bench --type a.B --untyped", "", "give only one of --type, --proto and --untyped"},
		{"bench --message shop.Order", "", "need --proto"},
		{"bench --type .Absent", "", "Absent"},
		{"bench --proto absent.proto", "", "absent.proto"},
		{"bench --keep .", "", "--keep needs a new or empty folder"},
		{"bench --get $.a[].b", "", "leads to many values"},
		{"bench --get $.a.b.c", `{"a":{"c":1}}`, "no sample has $.a.b\n"},
		{"bench --get $.a --html a.html", "", "--get does not go with --html"},
		{"bench --get $.a --codecs goccy", "", "goccy is not available with --get"},
		{"bench --get $.a --current msgp", "", "--current: msgp is not available"},
		{"suite --format proto order-any", "", `unknown workload "order-any"`},
		{"suite --format proto --codecs goccy", "", "goccy is not available in this run, whose codecs are protobuf-go,"},
		{"suite --format msgpack twitter", "", `unknown workload "twitter"`},
		{"suite pprof", "", "workload pprof needs --testdata or WIREFIT_TESTDATA"},
		{"suite --format proto --testdata absent", "", "workload pprof: open absent"},
	} {
		code, stdout, stderr := run(t.Context(), strings.NewReader(test.stdin), test.args)
		if code != exitUsage || stdout != "" || !strings.Contains(stderr, test.want) || strings.Contains(stderr, "\x1b") {
			t.Errorf("%q: exit %d, output %q, errors %q; want exit 2 and %q", test.args, code, stdout, stderr, test.want)
		}
	}
}

func TestWithoutGo(t *testing.T) {
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	code, _, stderr := run(t.Context(), strings.NewReader("{}"), "bench")
	if code != exitFailure || !strings.Contains(stderr, "install Go 1.26 or later") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestInterruptWhileWaitingForInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stdin, feed := io.Pipe()
	defer feed.Close()
	go func() {
		_, _ = feed.Write([]byte("{")) // returns once the command is reading
		cancel()
	}()
	if code, _, stderr := run(ctx, stdin, "bench"); code != exitInterrupted {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestTypes(t *testing.T) {
	code, stdout, stderr := run(t.Context(), strings.NewReader(`{"id":1,"id":2,"\u001b[2J":null}`), "bench --types")
	if code != exitOK || !strings.Contains(stdout, "type Message ") || !strings.Contains(stderr, "Lost at $") ||
		strings.Contains(stdout+stderr, "\x1b") {
		t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
	}
}

func TestBench(t *testing.T) {
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	code, stdout, stderr := run(t.Context(), nil, "bench --quick --window 5ms --json --sample 50 --codecs wirefit/json,goccy/go-json ../../../../examples/orders.ndjson")
	if code != exitOK {
		t.Fatalf("exit %d: %s", code, stderr)
	}
	var doc struct {
		Input   struct{ Messages int }
		Noise   struct{ Codec string }
		Verdict struct{ Pick struct{ Move string } }
		Codecs  []struct {
			Name, Status string
			Decode       struct {
				CPU struct {
					Median, Low, High float64
					Rounds            []float64
				} `json:"cpu_ns"`
			}
		}
	}
	if err := json.Unmarshal([]byte(stdout), &doc); err != nil {
		t.Fatal(err)
	}
	if doc.Input.Messages != 50 || doc.Noise.Codec != "wirefit/json" || doc.Verdict.Pick.Move == "" || len(doc.Codecs) != 3 {
		t.Fatalf("%+v", doc)
	}
	for _, c := range doc.Codecs {
		if cpu := c.Decode.CPU; c.Status != "ok" || len(cpu.Rounds) != 6 || cpu.Low <= 0 || cpu.Low > cpu.Median || cpu.Median > cpu.High {
			t.Errorf("%+v", c)
		}
	}
}

func TestProtobufOffline(t *testing.T) {
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	t.Setenv("WIREFIT_TESTDATA", "")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOPROXY", "off")
	code, stdout, stderr := run(t.Context(), nil, "suite --format proto --quick")
	for _, want := range []string{
		"vtprotobuf skipped: could not download", "No proto score",
		"The rows and the score are incomplete: pprof, google-message1, google-message2",
	} {
		if code != exitFailure || !strings.Contains(stdout, want) {
			t.Fatalf("exit %d, want 1 and %q:\n%s%s", code, want, stdout, stderr)
		}
	}
}

func TestSuite(t *testing.T) {
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	code, stdout, stderr := run(t.Context(), nil, "suite --format json --quick --window 1ms --codecs wirefit/json,easyjson order-stream twitter order-refill")
	if code != exitOK || !strings.Contains(stdout, "Score for json, the geometric mean of 2 rows") || strings.Contains(stdout+stderr, "\x1b") {
		t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
	}
	for _, row := range []string{`twitter .*easyjson +[\d.]+ .s .*easyjson +[\d.]+ .s`, `order-refill .*easyjson +-`} {
		if !regexp.MustCompile("(?m)^" + row + "$").MatchString(stdout) {
			t.Errorf("no row %s in:\n%s", row, stdout)
		}
	}
}

func TestGet(t *testing.T) {
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	// Of repeated keys encoding/json keeps the last, and the getters the first.
	const messages = `{"a.b":[0,{"c":1.0}]} {"a.b":[]} {"a.b":[0,{"c":1,"c":2}]}`
	code, stdout, stderr := run(t.Context(), strings.NewReader(messages), `bench --quick --window 1ms --json --codecs wirefit/json,gjson --get $["a.b"][1].c`)
	var doc struct {
		Found  int
		Codecs []result.Measurement
	}
	if err := json.Unmarshal([]byte(stdout), &doc); err != nil || code != exitOK || doc.Found != 2 || len(doc.Codecs) != 3 {
		t.Fatalf("exit %d, %v:\n%s%s", code, err, stdout, stderr)
	}
	for i, want := range [][3]bool{{false, false, true}, {true, true, true}} {
		m := doc.Codecs[i]
		if m.Status != result.Changed || m.Changes.Messages != 1 || m.Changes.Examples[0].Before != "2" || m.Decode.CPU.Median <= 0 {
			t.Errorf("%+v", m)
		}
		for place, misses := range want {
			if v := m.Validates[place]; len(v.Missed) > 0 != misses {
				t.Errorf("%s: %+v", m.Name, v)
			}
		}
	}
}

func TestPagesHoldNoKeysOfOpenValues(t *testing.T) {
	t.Setenv("WIREFIT_CACHE", t.TempDir())
	saved := filepath.Join(t.TempDir(), "saved.json")
	code, page, stderr := run(t.Context(), strings.NewReader(`{"ann@example.com":9007199254740993}`),
		"bench --quick --window 1ms --untyped --codecs encoding/json --html - --save "+saved)
	if code != exitOK || !strings.Contains(page, "$.*") || strings.Contains(page, "ann@") {
		t.Errorf("exit %d: %s%s", code, stderr, page)
	}
	for flags, want := range map[string]bool{"--full --markdown -": false, "--full --markdown - --show-values": true, "--full": true} {
		if _, text, _ := run(t.Context(), nil, "report "+saved+" "+flags); text == "" || strings.Contains(text, "ann@") != want {
			t.Errorf("%s:\n%s", flags, text)
		}
	}
}

func TestErrorsOfGoKeepTheirLines(t *testing.T) {
	err := badInput(fmt.Errorf("it does not compile: %w", gocmd.Reported("# p\na.go:1: one\nb.go:2: \x1b\n")))
	if got, want := errorText(err), "it does not compile: a.go:1: one\n  b.go:2: "+text.Escape("\x1b"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
