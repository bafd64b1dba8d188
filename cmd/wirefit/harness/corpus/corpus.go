// Package corpus supplies the messages of the standard workloads.
package corpus

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
)

// Messages generates a workload's messages, or reads its document from the Go
// toolchain at goroot.
func Messages(w workload.Workload, goroot string, seed uint64) ([][]byte, error) {
	if w.Document == "" {
		return w.Messages(seed), nil
	}
	document, err := readDocument(goroot, w.Document)
	if err != nil {
		return nil, fmt.Errorf("workload %s reads a document that ships with Go: %w", w.Name, err)
	}
	return [][]byte{document}, nil
}

func readDocument(goroot, name string) ([]byte, error) {
	dir := filepath.Join(goroot, "src", "encoding", "json", "internal", "jsontest")
	compressed, err := os.ReadFile(filepath.Join(dir, "_embed", name)) // Go 1.27
	if err != nil {
		compressed, err = os.ReadFile(filepath.Join(dir, "testdata", name)) // Go 1.26
	}
	if err != nil {
		return nil, err
	}
	decoder, err := zstd.NewReader(nil)
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	return decoder.DecodeAll(compressed, nil)
}
