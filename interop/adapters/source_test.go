package adapters

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestScanAndCapture(t *testing.T) {
	run := func(name string, args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Stderr = t.Output()
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(name, args, err)
		}
		return string(out)
	}
	wirefit, folder := filepath.Join(t.TempDir(), "wirefit"), filepath.Join(t.TempDir(), "samples")
	run("go", "-C", "../../cmd/wirefit", "build", "-o", wirefit)

	scanned := run(wirefit, "scan", "./service")
	for want, count := range map[string]int{
		"decodes main.request\n": 3, "encodes main.reply in gin.H\n": 1, "encodes main.reply\n": 1, "encodes []main.reply\n": 1,
		"6 calls": 1, "wirefit bench --type ./service.re": 1,
	} {
		if strings.Count(scanned, want) != count {
			t.Errorf("want %q %d times in:\n%s", want, count, scanned)
		}
	}

	if got, want := run(wirefit, "capture", "-o", folder, "--", "go", "run", "./service"), run("go", "run", "./service"); got != want {
		t.Errorf("the service answers\n%s\nand without capture\n%s", got, want)
	}
	for name, want := range map[string][]string{
		"main.request.ndjson": {`{"name":"0"}`, `{"name":"1"}`, `{"name":"2"}`},
		"main.reply.ndjson":   {`{"from":"0"}`, `{"from":"1"}`, `{"from":"2"}`, `{"from":"form"}`, `{"from":"form"}`, `{"from":"form"}`},
	} {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if got := slices.Sorted(strings.FieldsSeq(string(data))); !slices.Equal(got, want) {
			t.Errorf("%s has %q (%v), want %q", name, got, err, want)
		}
	}
}
