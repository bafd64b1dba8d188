package report

import (
	"testing"

	"github.com/wirefit/wirefit/internal/tool/lab"
)

func TestBench(t *testing.T) {
	b := Bench{Result: &lab.Result{Setting: madeUpSetting, Workloads: []lab.WorkloadResult{madeUp(t, hostile)}}}
	checkContains(t, terminalText(t, b.WriteText), "Fastest with the data intact: wirefit/json", "The inferred Go type changes 1 of 2")
	checkContains(t, rendered(t, b.WriteJSON), `"fastest"`)
}
