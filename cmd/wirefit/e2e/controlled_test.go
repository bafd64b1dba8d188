//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestControlled(t *testing.T) {
	u := newUser(t)

	// This leaves a program with vector code in the cache, which the next run must not take.
	forced := u.bench(t, "--codecs=wirefit/json", "--gc=forced", "--live-heap=0", "orders.ndjson")
	for _, m := range forced.Codecs {
		if forced.Setting.GC != result.GCForced || forced.Setting.LiveHeap != 0 || m.Decode.Collections < 1 {
			t.Errorf("%s forced: %+v in %+v", m.Name, m.Decode, forced.Setting)
		}
	}
	t.Run("all at once", func(t *testing.T) { testAllControls(t, u) })
	t.Run("cap", func(t *testing.T) { testMemoryCap(t, u) })
	t.Run("refusals", func(t *testing.T) {
		for flag, want := range map[string]string{
			"--cpus=60000": "may not use CPU 60000", "--gc=maybe": "the modes are on, off, forced", "--live-heap=8": "with its unit",
			"--memory-cap=1GiB": "needs --gc", "--pprof=.": "new or empty folder",
		} {
			cmd := u.command(t, flag, "orders.ndjson")
			if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), want) {
				t.Errorf("%s: %v: %s", flag, cmd.ProcessState, out)
			}
		}
	})
}

// controlled is bench with no demand on its outcome.
func (u user) controlled(t *testing.T, args ...string) (o outcome) {
	t.Helper()
	out, err := u.command(t, args...).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		o.stderr = string(exit.Stderr)
	}
	if err := json.Unmarshal(out, &o); err != nil {
		t.Fatalf("bench %v: %v\n%s", args, err, o.stderr)
	}
	return o
}

func testAllControls(t *testing.T, u user) {
	cpu := machine.Local().Allowed()[:1].String()
	o := u.controlled(t, "--codecs=wirefit/json", "--gc=off", "--memory-cap=64MiB", "--no-simd", "--cpus="+cpu, "--pprof=profiles", "orders.ndjson")
	o.expect(t, result.OK, "encoding/json", "wirefit/json")
	s := o.Setting
	if s.GOGC != "off" || s.MemoryCap != 64<<20 || s.GOMAXPROCS != 1 || s.Pinning != "CPUs "+cpu || s.VectorPath != "go" || len(s.Profiles) != 4 {
		t.Fatalf("setting %+v", s)
	}
	want := map[string]codecs.Vectors{"encoding/json": codecs.VectorsNone, "wirefit/json": codecs.VectorsOffVerified}
	if (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64") && !maps.Equal(s.Vectors, want) {
		t.Errorf("vectors %v, want %v", s.Vectors, want)
	}
	for _, m := range o.Codecs {
		if m.Decode.Collections+m.Encode.Collections > 0 {
			t.Errorf("%s was timed with collections", m.Name)
		}
	}
	for _, p := range s.Profiles {
		if p.Problem != "" || p.Profiled.Bytes == 0 {
			t.Errorf("profile %+v", p)
		}
		for _, kind := range []string{".cpu.pprof", ".heap.pprof"} {
			top := must(t, u.home, nil, "go", "tool", "pprof", "-top", filepath.Join("profiles", p.Files+kind))
			own, other := strings.Contains(top, "Decoding.func"), strings.Contains(top, "Encoding.func")
			if p.Operation == "encode" {
				own, other = other, own
			}
			// So short a CPU profile may have no samples.
			if other || !own && kind == ".heap.pprof" {
				t.Errorf("%s%s is not of that operation alone:\n%s", p.Files, kind, top)
			}
		}
	}
}

// testMemoryCap gives the codecs messages that do not fit under the cap.
func testMemoryCap(t *testing.T, u user) {
	orders, err := os.ReadFile(filepath.Join(u.home, "orders.ndjson"))
	if err == nil {
		err = os.WriteFile(filepath.Join(u.home, "many.ndjson"), []byte(strings.Repeat(string(orders), 1+(12<<20)/len(orders))), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	o := u.controlled(t, "--codecs=encoding/json", "--gc=off", "--live-heap=0", "--memory-cap=16MiB", "--sample=100000", "many.ndjson")
	if m := o.Codecs[0]; m.Status != result.Failed || !strings.Contains(m.Reason, "memory cap of 16 MiB") || !strings.Contains(o.stderr, "no codec") {
		t.Errorf("%s: %s\n%s", m.Status, m.Reason, o.stderr)
	}
}
