//go:build ignore

// Generate writes orders.ndjson from the standard workload "order".
// It finds the workloads, which are in the command's module, through go.work.
package main

import (
	"bytes"
	"log"
	"os"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/harness/workload"
)

const (
	seed   = 1
	orders = 400
)

func main() {
	all := workload.All()
	row := all[slices.IndexFunc(all, func(w workload.Workload) bool { return w.Name == "order" })]
	lines := bytes.Join(row.Messages(seed)[:orders], []byte("\n"))
	if err := os.WriteFile("orders.ndjson", append(lines, '\n'), 0o644); err != nil {
		log.Fatal(err)
	}
}
