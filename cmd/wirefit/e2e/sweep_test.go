//go:build e2e && unix

package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestSweep(t *testing.T) {
	u := isolatedUser(t)
	testSweepFormats(t, u)
	programs := u.cached("programs/*")
	testSweepInterrupted(t, u)
	if now := u.cached("programs/*"); !slices.Equal(now, programs) {
		t.Errorf("other dimensions built more programs: %q after %q", now, programs)
	}
}

func (u user) sweepCommand(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), u.binary, append([]string{"sweep", "--quick", "--window=1ms", "--save=sweep.json"}, args...)...)
	cmd.Dir, cmd.Env = u.home, append(os.Environ(), u.environment()...)
	return cmd
}

// savedSweep reads what a run saved, and checks that report shows it as the run did.
func (u user) savedSweep(t *testing.T, shown string) *result.Sweep {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(u.home, "sweep.json"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := result.Parse(data, result.SweepKind)
	if err != nil {
		t.Fatal(err)
	}
	if again := must(t, u.home, nil, u.binary, "report", "sweep.json"); strings.TrimSpace(again) != strings.TrimSpace(shown) {
		t.Errorf("report shows\n%s\nafter\n%s", again, shown)
	}
	if left := append(u.processes(t), u.cached("work/*")...); len(left) > 0 {
		t.Errorf("sweep left %q", left)
	}
	return got.Sweep
}

func testSweepFormats(t *testing.T, u user) {
	out, err := u.sweepCommand(t, "--codecs=wirefit/json,wirefit/proto,wirefit/msgpack", "absent").Output()
	if err != nil {
		t.Fatal(err)
	}
	got := u.savedSweep(t, string(out))
	if d := got.Dimensions[0]; got.Partial || d.Rounds != 6 || len(d.Points) != 3 || len(d.Trends()) != 6 {
		t.Errorf("partial is %v, with %d rounds, %d points and %d trends", got.Partial, d.Rounds, len(d.Points), len(d.Trends()))
	}
	for _, p := range got.Dimensions[0].Points {
		for _, w := range p.Formats {
			if m := w.Codecs[0]; m.Status != result.OK {
				t.Errorf("%s at %s is %s: %s", m.Name, p.Label, m.Status, m.Reason)
			}
		}
	}
}

func testSweepInterrupted(t *testing.T, u user) {
	var out strings.Builder
	cmd := u.sweepCommand(t, "--codecs=wirefit/json", "float-digits", "depth", "size")
	cmd.Stdout = &out
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if strings.Contains(lines.Text(), "finished float-digits") {
			_ = cmd.Process.Signal(syscall.SIGINT) // the exit code tells
		}
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Fatalf("%v, want exit 130", err)
	}
	got := u.savedSweep(t, out.String())
	if !got.Partial || got.Dimensions[0].Rounds != 6 || !slices.Contains(got.Unmeasured, "size") || !strings.Contains(out.String(), "Partial") {
		t.Errorf("partial is %v, with %q unmeasured:\n%s", got.Partial, got.Unmeasured, &out)
	}
}
