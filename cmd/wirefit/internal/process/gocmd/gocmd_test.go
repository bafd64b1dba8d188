package gocmd

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestErrorKeepsTheWholeOutput(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"go.mod": {Data: []byte("module m\ngo 1.26\n")},
		"m.go":   {Data: []byte("package m\nvar _ = one\nvar _ = two\nvar _ = three\nvar _ = four\n")},
	}); err != nil {
		t.Fatal(err)
	}
	_, err := Runner{Dir: dir, Env: []string{"GOWORK=off"}}.Run(t.Context(), "build")
	failed, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	if message := err.Error(); !strings.HasPrefix(message, "go build: .") || !strings.HasSuffix(message, "undefined: four") {
		t.Errorf("the message is %q", message)
	}
	if !strings.HasSuffix(failed.FirstLine(), "undefined: one") || !strings.Contains(failed.Stderr, "undefined: four") {
		t.Errorf("the first line is %q, of:\n%s", failed.FirstLine(), failed.Stderr)
	}
}

func TestErrorSkipsNotices(t *testing.T) {
	if got := Reported("go: downloading a v1\n# b\n\ngo: c:\n\td\n").Error(); got != "c:\nd" {
		t.Errorf("got %q", got)
	}
}

func TestWithoutGo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := (Runner{}).Run(t.Context(), "version"); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
