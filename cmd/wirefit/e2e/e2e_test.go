//go:build e2e && unix

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

const (
	fewCodecs = "--codecs=encoding/json,easyjson,wirefit/json"
	// generators are the codecs whose code depends on the types, and Wirefit's.
	generators = fewCodecs + ",protobuf-go,vtprotobuf,wirefit/proto,msgp,wirefit/msgpack"
)

// must runs a command in dir, with env added to the environment.
func must(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// checkout makes a repository of the files as they are now, committed or not.
func checkout(t *testing.T) string {
	dir := t.TempDir()
	for name := range strings.SplitSeq(must(t, ".", nil, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		data, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		to := filepath.Join(dir, name)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	must(t, dir, nil, "git", "init", "--quiet")
	must(t, dir, nil, "git", "add", ".")
	must(t, dir, nil, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false",
		"commit", "--quiet", "--message=Test")
	return dir
}

// A user has the binary, a folder with the example in it, and an empty cache.
type user struct {
	binary, home, cache string
	env                 []string
}

func newUser(t *testing.T, binary string) user {
	u := user{binary: binary, home: filepath.Join(t.TempDir(), "mes données"), cache: filepath.Join(t.TempDir(), "a cache")}
	if err := os.CopyFS(u.home, os.DirFS("examples")); err != nil {
		t.Fatal(err)
	}
	return u
}

// environment is what the user adds to that of the test.
func (u user) environment() []string {
	return append([]string{"WIREFIT_CACHE=" + u.cache}, u.env...)
}

func (u user) command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), u.binary, append([]string{"bench", "--quick", "--window=1ms", "--json"}, args...)...)
	cmd.Dir, cmd.Env = u.home, append(os.Environ(), u.environment()...)
	return cmd
}

type outcome struct {
	Setting lab.Setting
	Codecs  []lab.Measurement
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
	o.expect(t, lab.OK, "encoding/json", "wirefit/json")
	if o.Setting.VectorPath != simd.Path() {
		t.Errorf("vector path %q, want %q", o.Setting.VectorPath, simd.Path())
	}
	return o
}

func (o outcome) expect(t *testing.T, status lab.Status, names ...string) {
	t.Helper()
	for _, name := range names {
		var got lab.Measurement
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

func (u user) cached(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(u.cache), "wirefit/"+pattern)
	return names
}

// processes lists those whose command line mentions the user's cache: harnesses,
// the go command, compilers and linkers.
func (u user) processes(t *testing.T) (found []string) {
	for line := range strings.Lines(must(t, ".", nil, "ps", "-A", "-ww", "-o", "args=")) {
		if strings.Contains(line, u.cache) {
			found = append(found, line)
		}
	}
	return found
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for start := time.Now(); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func TestBuiltBinary(t *testing.T) {
	t.Parallel()
	source, binary := checkout(t), filepath.Join(t.TempDir(), "wirefit")
	must(t, source, nil, "go", "build", "-o", binary, ".")
	if err := os.RemoveAll(source); err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]func(*testing.T, user){
		"example": testExample, "untyped": testUntyped, "schema": testSchema, "type": testType,
		"samples": testSamples, "offline": testOffline,
		"interrupt": testInterrupt, "two at once": testTwoAtOnce, "proto": testProto, "msgpack": testMsgpack,
		"get": testGet, "extra": testExtra, "clear during a run": testClearDuringRun,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newUser(t, binary))
		})
	}
}

func testExample(t *testing.T, u user) {
	o := u.bench(t, "--all", "--reuse", "--stream", "--parallel", "--save=saved.json", "orders.ndjson")
	o.expect(t, lab.OK, lab.Names(lab.Field{Secondary: true}.Codecs())...)
	for _, m := range o.Codecs {
		for _, mode := range m.Modes {
			if mode.Status != lab.OK || mode.Mode == lab.ZeroCopy && !mode.Aliases {
				t.Errorf("%s is %s: %s %+v; aliases: %t", mode.Label(), mode.Status, mode.Reason, mode.Changes, mode.Aliases)
			}
		}
	}
	if text := must(t, u.home, nil, u.binary, "report", "--use=public-api", "saved.json"); !strings.Contains(text, "wirefit/json") {
		t.Errorf("the saved result reads:\n%s", text)
	}
	must(t, u.home, nil, u.binary, "compare", "--fail-over=10%", "saved.json", "saved.json")
}

func testUntyped(t *testing.T, u user) {
	o := u.bench(t, "--untyped", generators+",simdjson-go,fastjson", "orders.ndjson")
	o.expect(t, lab.OK, "fastjson", "wirefit/proto", "msgp", "wirefit/msgpack")
	o.expect(t, lab.Skipped, "easyjson")
	if simd.Path() == "avx2" {
		o.expect(t, lab.OK, "simdjson-go")
	}
}

func testSchema(t *testing.T, u user) {
	for _, samples := range [][]string{{"orders.ndjson"}, nil} {
		o := u.bench(t, append(samples, "--proto=order.proto", "--message=shop.Order", "--codecs=wirefit/json,vtprotobuf,wirefit/proto-generated,protojson")...)
		o.expect(t, lab.OK, "vtprotobuf", "wirefit/proto-generated", "protojson")
	}
}

func testType(t *testing.T, u user) {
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
	u.bench(t, generators, "--type=./shop.Order").expect(t, lab.OK, "easyjson", "vtprotobuf", "wirefit/proto", "msgp", "wirefit/msgpack")
}

// Peers may change these files, but each must at least build, and Wirefit must keep
// them in all three formats.
func testSamples(t *testing.T, u user) {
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
			o.expect(t, lab.OK, "protobuf-go", "wirefit/proto", "wirefit/msgpack")
			for _, m := range o.Codecs {
				if m.Status == lab.Skipped || strings.HasPrefix(m.Reason, "could not") {
					t.Errorf("%s: %s", m.Name, m.Reason)
				}
			}
		})
	}
}

// suite requires every codec of the format to be fine, and returns how many rows
// entered each score.
func (u user) suite(t *testing.T, format string, rows ...string) map[string]int {
	t.Helper()
	out := must(t, u.home, u.environment(), u.binary, append([]string{"suite", "--quick", "--window=1ms", "--json", "--format", format}, rows...)...)
	var doc struct {
		outcome
		Scores []advise.Score
	}
	if err := json.Unmarshal([]byte(out), &doc); err != nil {
		t.Fatal(err)
	}
	doc.expect(t, lab.OK, lab.Names(lab.Suite(format))...)
	scored := map[string]int{}
	for _, s := range doc.Scores {
		if s.Decode != nil && s.Absent == nil {
			scored[s.Codec] = len(s.Rows)
		}
	}
	return scored
}

func testProto(t *testing.T, u user) {
	rows, want := []string{"click", "status-enum"}, map[string]int{"wirefit/proto": 2, "wirefit/proto-generated": 2}
	if os.Getenv("WIREFIT_TESTDATA") == "" {
		t.Log("WIREFIT_TESTDATA is not set, so the payloads are left out")
	} else {
		rows, want = append(rows, "google-message1", "google-message2"), map[string]int{"wirefit/proto": 3, "wirefit/proto-generated": 4}
	}
	if got := u.suite(t, lab.Protobuf, rows...); !maps.Equal(got, want) {
		t.Errorf("scored %v rows, want %v", got, want)
	}
	u.expectWarm(t, lab.Protobuf)
}

func testMsgpack(t *testing.T, u user) {
	if got := u.suite(t, lab.MessagePack, "click", "log"); got["wirefit/msgpack"] != 2 {
		t.Errorf("scored %v rows, want 2", got)
	}
	u.expectWarm(t, lab.MessagePack)
}

// Every decoder must read the same reshaped bytes, and no peer may be lost to a mode.
func testExtra(t *testing.T, u user) {
	out := must(t, u.home, u.environment(), u.binary,
		"suite", "--quick", "--window=1ms", "--json", "--extra", "--codecs=wirefit/msgpack,msgp", "user")
	var doc struct {
		Scores    []advise.Score
		Workloads []lab.WorkloadResult
	}
	if err := json.Unmarshal([]byte(out), &doc); err != nil {
		t.Fatal(err)
	}
	if s := doc.Scores[0]; len(s.Rows) != 1 || len(s.Extras) != 9 {
		t.Errorf("%+v", s)
	}
	for _, w := range doc.Workloads {
		outcome{Codecs: w.Codecs}.expect(t, lab.OK, "wirefit/msgpack", "msgp")
		if w.OwnBytes || (w.Extra == "") != (w.Limits != nil && w.Limits.Value != nil && w.Limits.Bytes != nil) {
			t.Errorf("%s: on their own bytes: %t; limits %+v", w.Name, w.OwnBytes, w.Limits)
		}
	}
}

func testGet(t *testing.T, u user) {
	for _, path := range []string{"$.items[1].price", "$.address"} {
		var o outcome
		out, err := u.command(t, "--get", path, "orders.ndjson").Output()
		if err = errors.Join(err, json.Unmarshal(out, &o)); err != nil {
			t.Fatal(err)
		}
		o.expect(t, lab.OK, "encoding/json", "wirefit/json.Get", "sonic.Get", "gjson")
		if simd.Path() == "avx2" {
			o.expect(t, lab.OK, "simdjson-go")
		}
	}
}

// expectWarm runs another row where nothing can be built, for want of modules.
func (u user) expectWarm(t *testing.T, format string) {
	u.env = []string{"GOMODCACHE=" + t.TempDir(), "GOPROXY=off"}
	u.suite(t, format, "user")
}

// localProxy serves the modules that this machine already has.
func localProxy(t *testing.T) string {
	return "GOPROXY=file://" + must(t, ".", nil, "go", "env", "GOMODCACHE") + "/cache/download"
}

func emptyModuleCache(t *testing.T) []string {
	return []string{"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw", "GOSUMDB=off"}
}

func testOffline(t *testing.T, u user) {
	must(t, ".", nil, "go", "list", "-modfile=harness/peers.mod", "-deps", "./harness/peer/easyjson/generator", "./harness/peer/easyjson")
	u.env = append(emptyModuleCache(t), "GOPROXY=off")
	u.bench(t, "orders.ndjson").expect(t, lab.Skipped, "sonic", "goccy", "easyjson")

	u.env = append(u.env, localProxy(t))
	online := u.bench(t, fewCodecs, "orders.ndjson")
	online.expect(t, lab.OK, "easyjson")
	if !strings.Contains(online.stderr, "downloading github.com/mailru/easyjson v") {
		t.Errorf("the download was not announced: %q", online.stderr)
	}
}

func testInterrupt(t *testing.T, u user) {
	for _, test := range []struct {
		during string
		signal syscall.Signal
		exit   int
	}{
		{"/work/", syscall.SIGINT, 130},
		{"/programs/", syscall.SIGINT, 130},
		{"/programs/", syscall.SIGKILL, -1},
	} {
		cmd := u.command(t, fewCodecs, "orders.ndjson")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		eventually(t, "a process in "+test.during, func() bool { return strings.Contains(strings.Join(u.processes(t), ""), test.during) })
		if err := cmd.Process.Signal(test.signal); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != test.exit {
			t.Errorf("%v: %v, want exit %d", test.signal, err, test.exit)
		}
		if test.signal == syscall.SIGKILL {
			eventually(t, "the harness to notice", func() bool { return u.processes(t) == nil })
		} else if left := append(u.processes(t), u.cached("work/*")...); len(left) > 0 {
			t.Errorf("Ctrl-C left %q", left)
		}
	}
	if left := u.cached("work/*/module"); len(left) != 1 {
		t.Errorf("the killed run left %q, want its folder", left)
	}
	u.bench(t, fewCodecs, "orders.ndjson").expect(t, lab.OK, "easyjson")
	if left := u.cached("work/*"); len(left) > 0 {
		t.Errorf("the next run did not remove %q", left)
	}
}

func testClearDuringRun(t *testing.T, u user) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		u.bench(t, fewCodecs, "orders.ndjson").expect(t, lab.OK, "easyjson")
	}()
	var said strings.Builder
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(200 * time.Millisecond):
		}
		said.WriteString(must(t, u.home, u.environment(), u.binary, "cache", "clear"))
	}
	if !regexp.MustCompile(`Removed [1-3] program.*\nKept the files of 1 run`).MatchString(said.String()) || u.cached("*/*") != nil {
		t.Errorf("the cache holds %q after:\n%s", u.cached("*/*"), &said)
	}
}

func testTwoAtOnce(t *testing.T, u user) {
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() { u.bench(t, fewCodecs, "orders.ndjson").expect(t, lab.OK, "easyjson") })
	}
	wg.Wait()
	if programs := u.cached("programs/*"); len(programs) != 3 {
		t.Errorf("the cache holds %q, want three programs", programs)
	}
}

func TestBenchmarksOfBinaryFormats(t *testing.T) {
	t.Parallel()
	out := must(t, checkout(t), nil, "make", "bench-proto", "bench-msgpack", "BENCH=click", "FLAGS=-benchtime=1x")
	for _, want := range []string{"Proto/click/decode/vtprotobuf", "Proto/click/encode/wirefit-generated", "Msgpack/click/decode/msgp"} {
		if !strings.Contains(out, "Benchmark"+want) {
			t.Errorf("%s did not run:\n%s", want, out)
		}
	}
}

func TestInstalledBinary(t *testing.T) {
	t.Parallel()
	const module = "github.com/wirefit/wirefit"
	source, bin, modules := checkout(t), t.TempDir(), t.TempDir()
	must(t, bin, []string{
		"GOBIN=" + bin, "GOMODCACHE=" + modules, "GOFLAGS=-modcacherw", "GOPRIVATE=" + module,
		localProxy(t) + "," + must(t, ".", nil, "go", "env", "GOPROXY"),
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + source + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}, "go", "install", module+"@latest")
	if err := errors.Join(os.RemoveAll(source), os.RemoveAll(modules)); err != nil {
		t.Fatal(err)
	}
	newUser(t, filepath.Join(bin, "wirefit")).bench(t, fewCodecs, "orders.ndjson").expect(t, lab.OK, "easyjson")
}
