//go:build ignore

// Generate writes orders.ndjson from the standard workload "order".
//
// The harness has no go.mod in a checkout, so its workloads, which need only
// the standard library, can be imported from this module.
package main

import (
	"bytes"
	"log"
	"os"
	"slices"

	"github.com/wirefit/wirefit/harness/workload"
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
