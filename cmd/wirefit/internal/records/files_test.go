package records

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func gzipped(t *testing.T, text string) string {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	_, err := io.WriteString(z, text)
	if err := errors.Join(err, z.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// enterFolder makes a folder of the given files the working directory.
func enterFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFolderGivesItsJSONFiles(t *testing.T) {
	enterFolder(t, map[string]string{
		"my logs/a.JSON":          `{"n":1}`,
		"my logs/été/b.ndjson.gz": gzipped(t, "{\"n\":2}\n") + gzipped(t, "{\"n\":3}\n"),
		"my logs/README.md":       "# Logs",
		"my logs/.git/c.json":     "hidden",
		"named.txt":               `{"n":4}`,
	})
	set, err := Load(t.Context(), []string{"my logs", "named.txt"}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := string(bytes.Join(set.Messages, nil)); got != `{"n":1}{"n":2}{"n":3}{"n":4}` {
		t.Fatalf("got %s", got)
	}
	if want := (Origin{filepath.FromSlash("my logs/été/b.ndjson.gz"), 2}); set.Origins[2] != want {
		t.Errorf("got %v, want %v", set.Origins[2], want)
	}
	if len(set.Notes) != 1 || !strings.Contains(set.Notes[0], "Left out 1 file in my logs") {
		t.Errorf("got notes %q", set.Notes)
	}
}

func TestInputsThatCannotBeRead(t *testing.T) {
	enterFolder(t, map[string]string{"blank.json": " \n", "docs/README.md": "", "cut.gz": gzipped(t, `{"n":1}`)[:20]})
	for path, want := range map[string]string{
		"blank.json":  "blank.json is empty",
		"docs":        "docs has no JSON file",
		"cut.gz":      "gzip data is damaged or cut off",
		"gone\x1b[2J": `cannot read "gone\x1b[2J"`,
	} {
		if _, err := Load(t.Context(), []string{path}, Options{SkipBad: true}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCancellingEndsAWaitOnASilentPipe(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	defer w.Close()
	go func() {
		defer cancel()
		_, _ = io.WriteString(w, "{\"n\":1}\n{\"n\":") // returns once Load has taken it
	}()
	if _, err := Load(ctx, []string{"-"}, Options{Stdin: r, SkipBad: true}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}
