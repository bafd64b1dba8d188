//go:build e2e && unix

package e2e

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func (u user) loadCommand(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), u.binary, append([]string{"load", "--quick", "--slice=10ms", "--json"}, args...)...)
	cmd.Dir, cmd.Env = u.home, append(os.Environ(), u.environment()...)
	return cmd
}

// calls runs load, and returns its rows by their labels.
func (u user) calls(t *testing.T, args ...string) (*result.Load, map[string]result.CallRow) {
	t.Helper()
	var stderr strings.Builder
	cmd := u.loadCommand(t, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	got, parseErr := result.Parse(out, result.LoadKind)
	if err = errors.Join(err, parseErr); err != nil {
		t.Fatalf("load %v: %v\n%s", args, err, &stderr)
	}
	if left := append(u.processes(t), u.cached("work/*")...); len(left) > 0 {
		t.Errorf("load %v left %q", args, left)
	}
	rows := map[string]result.CallRow{}
	for _, row := range got.Load.Calls.Rows {
		rows[row.Label()] = row
	}
	return got.Load, rows
}

func expectNoFaults(t *testing.T, rows map[string]result.CallRow, labels ...string) {
	t.Helper()
	for _, label := range labels {
		if row := rows[label]; row.Flawed() || !row.Served() || row.Steady.Latency.P50 <= 0 {
			t.Fatalf("%s: %+v", label, row)
		}
	}
}

func TestLoadExample(t *testing.T) {
	u := isolatedUser(t)
	got, rows := u.calls(t, "--save=saved.json", "orders.ndjson")
	expectNoFaults(t, rows, "http encoding/json", "http wirefit/json", "http wirefit/msgpack", "http wirefit/proto", "grpc protobuf-go", "grpc wirefit/proto")
	for label, row := range rows {
		m, _ := got.Alone.Codec(row.Codec)
		if framing := row.Peak.RequestBytes - m.EncodedBytes; len(row.Steps) < 2 || row.Messages != 400 || framing < -100 || framing > 300 {
			t.Errorf("%s: messages of %v bytes, and %+v", label, m.EncodedBytes, row)
		}
	}
	if len(got.Gains()) != 4 || got.Alone.Setting.Modules["google.golang.org/grpc"] == "" {
		t.Errorf("gains %+v, setting %+v", got.Gains(), got.Alone.Setting)
	}
	if text := must(t, u.home, nil, u.binary, "report", "saved.json"); !strings.Contains(text, "Conclusion: Alone, wirefit/json is") {
		t.Errorf("the saved result reads:\n%s", text)
	}

	for signal, exit := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		cmd := u.loadCommand(t, "--rate=100", "--slice=10s", "orders.ndjson")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		eventually(t, "six servers and their clients", func() bool { return len(u.processes(t)) == 12 })
		if err := errors.Join(cmd.Process.Signal(signal), cmd.Wait()); cmd.ProcessState.ExitCode() != exit {
			t.Errorf("%v: %v, want exit %d", signal, err, exit)
		}
		if left := u.processes(t); signal == syscall.SIGINT && left != nil {
			t.Errorf("Ctrl-C left %q", left)
		}
		eventually(t, "the processes to end", func() bool { return u.processes(t) == nil })
	}
}

func TestLoadSchema(t *testing.T) {
	u := isolatedUser(t)
	_, rows := u.calls(t, "--via=grpc,connect", "--rate=500", "--proto=order.proto", "--message=shop.Order")
	expectNoFaults(t, rows, "grpc protobuf-go", "grpc wirefit/proto-generated", "connect protojson", "connect wirefit/protojson")
	if row := rows["grpc protobuf-go"]; len(rows) != 4 || row.Peak != nil || row.Steps != nil || row.Steady.Done+row.Steady.Unsent != 6*15 {
		t.Errorf("%+v", rows)
	}
}

// faultySource misbehaves only in an HTTP handler, and in each codec's program in its own way.
const faultySource = `package shop

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"
)

type Order struct{ Mood Mood }

type Mood struct{ text string }

var calls atomic.Int64

func (m Mood) MarshalText() ([]byte, error) { return []byte(m.text), nil }

func (m *Mood) UnmarshalText(text []byte) error {
	m.text = string(text)
	if !strings.Contains(string(debug.Stack()), "ServeHTTP") {
		return nil
	}
	switch program, n := filepath.Base(os.Args[0]), calls.Add(1); {
	case strings.HasPrefix(program, "stdjson") && n%20 == 0:
		m.text = "other"
	case strings.HasPrefix(program, "wirefitjson"):
		time.Sleep(20 * time.Millisecond)
	case strings.HasPrefix(program, "wirefitmsgpack") && n == 30:
		go panic("out of sorts")
	}
	return nil
}
`

func TestLoadWithFaultyServers(t *testing.T) {
	u := isolatedUser(t)
	err := os.CopyFS(u.home, fstest.MapFS{
		"go.mod":       {Data: []byte("module example.com/app\ngo 1.22\n")},
		"shop/shop.go": {Data: []byte(faultySource)},
		"moods.json":   {Data: []byte(`{"Mood":"calm"} {"Mood":"glad"}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	_, rows := u.calls(t, "--via=http", "--rate=500", "--type=./shop.Order", "moods.json")
	expectNoFaults(t, rows, "http wirefit/json", "http wirefit/proto")
	if row := rows["http encoding/json"]; !row.Flawed() || row.Steady == nil || row.Steady.Wrong == 0 {
		t.Errorf("the wrong server: %+v", row)
	}
	if latency := rows["http wirefit/json"].Steady.Latency; latency.P50 < 20e6 {
		t.Errorf("the slow server: %+v", latency)
	}
	if row := rows["http wirefit/msgpack"]; row.Status != result.Failed || row.Reason != "the server crashed or hung" || row.Problem != "panic: out of sorts" {
		t.Errorf("the dying server: %+v", row)
	}
}

// HTTP needs no download, and bench none of gRPC's.
func TestLoadOffline(t *testing.T) {
	u := isolatedUser(t)
	u.env = append(emptyModuleCache(t), "GOPROXY=off")
	_, rows := u.calls(t, "--rate=500", "orders.ndjson")
	expectNoFaults(t, rows, "http encoding/json", "http wirefit/json", "http wirefit/msgpack")
	if row := rows["grpc protobuf-go"]; row.Status != result.Skipped || !strings.HasPrefix(row.Reason, "could not download") {
		t.Errorf("%+v", row)
	}
	download(t, "./harness/peer/protobufgo")
	u.env = append(u.env, localProxy(t))
	o := u.bench(t, "--codecs=wirefit/json,protobuf-go", "orders.ndjson")
	if o.expect(t, result.OK, "protobuf-go"); strings.Contains(o.stderr, "grpc") {
		t.Errorf("bench says %q", o.stderr)
	}
}
