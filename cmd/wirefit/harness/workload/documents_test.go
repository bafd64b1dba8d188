package workload

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func TestDocumentsRoundTrip(t *testing.T) {
	for _, w := range All() {
		if w.Document == "" {
			continue
		}
		t.Run(w.Name, func(t *testing.T) {
			data := readDocument(t, w.Document)
			typed := w.New()
			decode(t, data, typed)

			var got, want any
			decode(t, encode(typed), &got)
			decode(t, data, &want)
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s changes in a round trip through %T", w.Document, typed)
			}
		})
	}
}

func readDocument(t *testing.T, name string) []byte {
	t.Helper()
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	// The folder is testdata in Go 1.26 and _embed in Go 1.27.
	pattern := filepath.Join(strings.TrimSpace(string(root)), "src/encoding/json/internal/jsontest/*", name)
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Skipf("this toolchain has no %s", pattern)
	}
	packed, err := os.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	r, err := zstd.NewReader(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	data, err := r.DecodeAll(packed, nil)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
