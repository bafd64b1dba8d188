//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"errors"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

const (
	fewCodecs = "--codecs=encoding/json,easyjson,wirefit/json"
	// generators are the codecs whose code depends on the types, and Wirefit's.
	generators = fewCodecs + ",protobuf-go,vtprotobuf,wirefit/proto,msgp,wirefit/msgpack"
)

func (u user) command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), u.binary, append([]string{"bench", "--quick", "--window=1ms", "--json"}, args...)...)
	cmd.Dir, cmd.Env = u.home, append(os.Environ(), u.environment()...)
	return cmd
}

type outcome struct {
	Setting result.Setting
	Codecs  []result.Measurement
	stderr  string
}

// bench requires encoding/json and Wirefit to be fine, and Wirefit to be on the
// best vector path of the machine.
func (u user) bench(t *testing.T, args ...string) outcome {
	t.Helper()
	var stderr strings.Builder
	cmd := u.command(t, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	o := outcome{stderr: stderr.String()}
	if err = errors.Join(err, json.Unmarshal(out, &o)); err != nil {
		t.Errorf("bench %v: %v\n%s", args, err, o.stderr)
	}
	o.expect(t, result.OK, "encoding/json", "wirefit/json")
	if o.Setting.VectorPath != simd.Path() {
		t.Errorf("vector path %q, want %q", o.Setting.VectorPath, simd.Path())
	}
	return o
}

func (o outcome) expect(t *testing.T, status result.Status, names ...string) {
	t.Helper()
	for _, name := range names {
		var got result.Measurement
		for _, m := range o.Codecs {
			if m.Name == name {
				got = m
			}
		}
		if got.Status != status {
			t.Errorf("%s is %q, want %s: %s %+v", name, got.Status, status, got.Reason, got.Changes)
		}
	}
}

func TestBenchExample(t *testing.T) {
	u := newUser(t)
	o := u.bench(t, "--all", "--reuse", "--stream", "--parallel", "--save=saved.json", "orders.ndjson")
	for _, c := range (codecs.Filter{Secondary: true}).Codecs() {
		if codecs.EntryOf(c).NeedsV2 && version.Compare(runtime.Version(), "go1.27") < 0 {
			o.expect(t, result.Skipped, c.Name)
		} else {
			o.expect(t, result.OK, c.Name)
		}
	}
	for _, m := range o.Codecs {
		for _, mode := range m.Modes {
			if mode.Status != result.OK || mode.Mode == result.ZeroCopy && !mode.Aliases {
				t.Errorf("%s is %s: %s %+v; aliases: %t", mode.Label(), mode.Status, mode.Reason, mode.Changes, mode.Aliases)
			}
		}
	}
	if text := must(t, u.home, nil, u.binary, "report", "--use=public-api", "saved.json"); !strings.Contains(text, "wirefit/json") || !strings.Contains(text, "+recycle") {
		t.Errorf("the saved result reads:\n%s", text)
	}
	must(t, u.home, nil, u.binary, "compare", "--fail-over=10%", "saved.json", "saved.json")
}

func TestBenchUntyped(t *testing.T) {
	u := newUser(t)
	o := u.bench(t, "--untyped", generators+",simdjson-go,fastjson", "orders.ndjson")
	o.expect(t, result.OK, "fastjson", "wirefit/proto", "msgp", "wirefit/msgpack")
	o.expect(t, result.Skipped, "easyjson")
	if strings.HasPrefix(simd.Path(), "avx") {
		o.expect(t, result.OK, "simdjson-go")
	}
}

func TestBenchSchema(t *testing.T) {
	u := newUser(t)
	for _, samples := range [][]string{{"orders.ndjson"}, nil} {
		o := u.bench(t, append(samples, "--proto=order.proto", "--message=shop.Order", "--codecs=wirefit/json,vtprotobuf,wirefit/proto-generated,protojson,wirefit/protojson")...)
		o.expect(t, result.OK, "vtprotobuf", "wirefit/proto-generated", "protojson", "wirefit/protojson")
	}
}

func TestBenchType(t *testing.T) {
	u := isolatedUser(t)
	err := os.CopyFS(u.home, fstest.MapFS{
		"go.mod":       {Data: []byte("module example.com/app\ngo 1.22\n")},
		"shop/shop.go": {Data: []byte("package shop\ntype Order struct { ID int; Tags []string; Next *Order }\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	// On macOS the usual folders for temporary files lie behind a link.
	if err := os.Symlink(t.TempDir(), u.cache); err != nil {
		t.Fatal(err)
	}
	u.bench(t, generators, "--type=./shop.Order").expect(t, result.OK, "easyjson", "vtprotobuf", "wirefit/proto", "msgp", "wirefit/msgpack")

	// The sample has no nil slice, but the type can hold one.
	if err := os.WriteFile(filepath.Join(u.home, "full.json"), []byte(`{"ID":1,"Tags":["a"],"Next":null}`), 0o600); err != nil {
		t.Fatal(err)
	}
	o := u.bench(t, "--codecs=encoding/json,wirefit/json", "--current=encoding/json/v2", "--type=./shop.Order", "--save=v2.json", "full.json")
	for _, m := range o.Codecs {
		if m.Exchange.SameBytes != m.Defaults {
			t.Errorf("%s beside json/v2's defaults: %+v", m.Name, m.Exchange)
		}
	}
	if text := must(t, u.home, nil, u.binary, "report", "--json", "v2.json"); !strings.Contains(text, "it writes null, or nothing, where") {
		t.Errorf("the verdict does not tell null from []:\n%s", text)
	}
}

// Peers may change these files, but each must at least build, and Wirefit must keep
// them in all three formats.
func TestBenchSamples(t *testing.T) {
	u := newUser(t)
	data := os.Getenv("WIREFIT_TESTDATA")
	if data == "" {
		t.Skip("WIREFIT_TESTDATA is not set")
	}
	files, err := filepath.Glob(filepath.Join(data, "samples", "*json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no samples in %s: %v", data, err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			o := u.bench(t, generators, file)
			o.expect(t, result.OK, "protobuf-go", "wirefit/proto", "wirefit/msgpack")
			for _, m := range o.Codecs {
				if m.Status == result.Skipped || strings.HasPrefix(m.Reason, "could not") {
					t.Errorf("%s: %s", m.Name, m.Reason)
				}
			}
		})
	}
}

func TestBenchGet(t *testing.T) {
	u := newUser(t)
	for _, path := range []string{"$.items[1].price", "$.address"} {
		var o outcome
		out, err := u.command(t, "--get", path, "orders.ndjson").Output()
		if err = errors.Join(err, json.Unmarshal(out, &o)); err != nil {
			t.Fatal(err)
		}
		o.expect(t, result.OK, "encoding/json", "wirefit/json.Get", "sonic.Get", "gjson")
		if strings.HasPrefix(simd.Path(), "avx") {
			o.expect(t, result.OK, "simdjson-go")
		}
	}
}
