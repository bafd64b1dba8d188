//go:build interop

package buf

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/cli"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/pairs"
)

// installed is where interop/Makefile puts buf, in a folder for the platform.
const installed = "../../.build/interop/buf/node_modules/@bufbuild/buf-*/bin/buf"

// exitFindings is buf's code for broken rules, and also for a file that does not compile.
const exitFindings = 100

func TestVerdicts(t *testing.T) {
	found, _ := filepath.Glob(installed)
	if len(found) != 1 {
		t.Fatalf("found %d copies of buf; run make -C interop buf", len(found))
	}
	for _, p := range pairs.All {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			before, after, err := p.Write(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range []struct{ rules, formats, reason string }{{"WIRE", "proto", p.Wire}, {"WIRE_JSON", "proto,json", p.WireJSON}} {
				theirs, findings := bufBreaks(t, found[0], c.rules, before, after)
				switch ours, report := compatBreaks(t, c.formats, before, after); {
				case ours != theirs && c.reason == "":
					t.Errorf("%s: the table gives no reason why we differ.\nbuf: %s\nwirefit: %s", c.rules, findings, report)
				case ours == theirs && c.reason != "":
					t.Errorf("%s: we agree, so this reason is stale: %s", c.rules, c.reason)
				}
			}
		})
	}
}

func bufBreaks(t *testing.T, buf, rules, before, after string) (bool, string) {
	t.Helper()
	config := `{"version": "v2", "modules": [{"path": "."}], "breaking": {"use": ["` + rules + `"]}}`
	if err := os.WriteFile(filepath.Join(after, "buf.yaml"), []byte(config), 0o666); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), buf, "breaking", after, "--against", before, "--error-format", "json")
	cmd.Env = append(os.Environ(), "BUF_CACHE_DIR="+t.TempDir())
	out, err := cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != exitFindings) || strings.Contains(string(out), `"COMPILE"`) {
		t.Fatalf("buf: %v\n%s", err, out)
	}
	return err != nil, string(out)
}

func compatBreaks(t *testing.T, formats, before, after string) (bool, string) {
	t.Helper()
	var out strings.Builder
	code := cli.Run(t.Context(), cli.Env{Stdout: &out, Stderr: &out}, []string{"compat", "--format", formats, before, after})
	if !slices.Contains([]int{0, 1}, code) {
		t.Fatalf("exit %d: %s", code, &out)
	}
	return code == 1, out.String()
}
