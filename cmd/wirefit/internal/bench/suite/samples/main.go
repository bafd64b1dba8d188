// Command samples writes the messages of standard workloads into a folder, as
// NAME.ndjson, so that bench and load can take them.
//
//	go run ./cmd/wirefit/internal/bench/suite/samples FOLDER NAME...
package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
)

const seed = 1 // the suite's default

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "samples:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("name a folder, and then workloads such as order")
	}
	if err := os.MkdirAll(args[0], 0o755); err != nil {
		return err
	}
	all := workload.All()
	for _, name := range args[1:] {
		i := slices.IndexFunc(all, func(w workload.Workload) bool { return w.Name == name && w.Messages != nil })
		if i < 0 {
			return fmt.Errorf("no generated workload is named %q", name)
		}
		lines := append(bytes.Join(all[i].Messages(seed), []byte("\n")), '\n')
		if err := os.WriteFile(filepath.Join(args[0], name+".ndjson"), lines, 0o644); err != nil {
			return err
		}
	}
	return nil
}
