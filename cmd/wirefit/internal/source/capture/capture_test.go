//go:build unix

package capture

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/process"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/captured"
)

// record captures a command in the test's service, whose tree must stay as it is.
func record(ctx context.Context, t *testing.T, folder string, stdout io.Writer, args ...string) *Report {
	t.Helper()
	before := tree(t, ".")
	var stderr bytes.Buffer
	c, err := Prepare(ctx, Options{Command: Command{Args: args, Stdout: stdout, Stderr: &stderr}, Folder: folder, Messages: 100, Bytes: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	report, err := c.Run(ctx)
	if t.Log(&stderr); err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(before, tree(t, ".")) {
		t.Error("the service's files have changed")
	}
	return report
}

func enterService(t *testing.T) (folder string) {
	scratch := filepath.Join(t.TempDir(), "with space")
	if err := os.Mkdir(scratch, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Chdir("testdata/service")
	t.Setenv("GOWORK", "off")
	t.Setenv("TMPDIR", scratch)
	return filepath.Join(scratch, "samples")
}

// tree returns the files under a folder, each with its lines sorted.
func tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = strings.Join(slices.Sorted(strings.FieldsSeq(string(data))), " ")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestTests(t *testing.T) {
	folder := enterService(t)
	want := map[string]string{
		"model.Order.ndjson":   `{"id":1} {"id":2} {"id":3,"note":"<é>"} {"id":4} {"id":5} {"id":6}`,
		"model.Order-2.ndjson": `{"Local":true}`,
		"model.Reply.ndjson":   `{"data":[{"id":1},null]}`,
		"model.Counter.ndjson": `1`,
		".gitignore":           "*",
	}
	// The second run could be cached, and replaces the first.
	for _, test := range []struct {
		script string
		code   int
	}{
		{"go test ./...", 0},
		{"go test -vet=all ./... && exit 7", 7},
		{`export GOFLAGS="$OWN"; cd model && go vet && go test -cover -coverpkg=../... ../...`, 0},
	} {
		t.Setenv("OWN", os.Getenv("GOFLAGS"))
		report := record(t.Context(), t, folder, t.Output(), "sh", "-c", test.script)
		got := tree(t, folder)
		delete(got, captured.IndexName)
		if report.ExitCode != test.code || len(report.Files) != 4 || !maps.Equal(got, want) {
			t.Fatalf("%s: exit %d, %d types, and the files %q", test.script, report.ExitCode, len(report.Files), got)
		}
	}
	for name, want := range map[string]string{"model.Order.ndjson": "example.com/service/model.Order", "model.Order-2.ndjson": ""} {
		if _, file := captured.Find(filepath.Join(folder, name)); file == nil || file.Type != want || file.Codec != "encoding/json" {
			t.Errorf("%s: the index has %+v, want the type %q", name, file, want)
		}
	}
	for name, want := range map[string]fs.FileMode{".": 0o700, "model.Order.ndjson": 0o600, captured.IndexName: 0o600} {
		if info, err := os.Stat(filepath.Join(folder, name)); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: got %v and %v, want the mode %v", name, info, err, want)
		}
	}
	if report := record(t.Context(), t, folder, nil, "false"); report.ExitCode != 1 || len(report.Files) > 0 || len(tree(t, folder)) != len(want)+1 {
		t.Errorf("recording nothing gave %+v, and left %q", report, tree(t, folder))
	}
}

func TestStoppedServer(t *testing.T) {
	folder := enterService(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	report := record(ctx, t, folder, process.Lines(func(string) { stop() }), "go", "run", "./cmd/server")
	if report.ExitCode != 128+15 || len(report.Files) != 2 {
		t.Fatalf("got %+v", report)
	}
	if last := report.Files[1]; last.Type != "example.com/service/cmd/server.farewell" || tree(t, folder)[last.Name] != `{"Clean":true}` {
		t.Errorf("the last message is %+v", last)
	}
	// Each bound is more than six standard deviations from the mean.
	orders, late := report.Files[0], 0
	for line := range strings.FieldsSeq(tree(t, folder)[orders.Name]) {
		var order struct{ ID int }
		if err := json.Unmarshal([]byte(line), &order); err != nil {
			t.Fatal(err)
		}
		late += order.ID / 5000
	}
	if orders.Messages != 100 || orders.Seen < 5000 || orders.Seen > 15000 || late < 15 || late > 85 {
		t.Errorf("got %+v, with %d from the second half", orders, late)
	}
}

func TestRefusals(t *testing.T) {
	folder := enterService(t)
	for _, test := range []struct{ folder, command, want string }{
		{".", "true", "which is not from a capture"},
		{"go.mod", "true", "cannot use the folder go.mod"},
		{folder, "no-such-command", "cannot run the command"},
	} {
		_, err := Prepare(t.Context(), Options{Command: Command{Args: []string{test.command}}, Folder: test.folder})
		if !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
