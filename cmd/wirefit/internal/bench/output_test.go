package bench

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestOneFailedOutputDoesNotStopTheOthers(t *testing.T) {
	file, err := result.Open(t.Context(), "result/testdata/v1.json", nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	closed, stdout := io.Pipe()
	closed.Close()
	err = showBench(Console{Stdout: stdout}, file.Bench, Advice{}, Output{Save: "gone/s.json", HTML: "gone/r.html", CSV: "r.csv"})
	if _, statErr := os.Stat("r.csv"); statErr != nil || err == nil || errors.As(err, new(*InputError)) || errors.As(err, new(*UsageError)) {
		t.Fatalf("%v; %v", err, statErr)
	}
	for _, want := range []string{"gone/s.json", "gone/r.html", "closed pipe"} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in %v", want, err)
		}
	}
}

func TestOutputsDoNotOverwriteSamplesInAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("old.json", nil, 0o600), os.WriteFile("r.html", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for path, refused := range map[string]bool{"old.json": true, "r.html": false, "new.json": false} {
		if err := (Output{HTML: path}).checkInputs([]string{"-", "."}); (err != nil) != refused {
			t.Errorf("%s: %v", path, err)
		}
	}
}
