//go:build (linux || darwin) && !purego

package simd

import (
	"strings"
	"testing"
	"unsafe"
)

// As in [TestAssemblyTakesOrdinaryInput], a fault shows who read the end.
func TestAssemblyFindsInOrdinaryInput(t *testing.T) {
	if Path() == "go" {
		t.Skip("no assembly runs here")
	}
	b := newFixture(t)
	input := `{"k":0,"key":[` + strings.Repeat(document+",", 3)
	last := b.in[len(b.in)-len(input):]
	copy(last, input)
	onEachPath(func() {
		reader := faultingFunction(func() {
			Find(unsafe.String(&last[0], len(last)+128), 0, 10, []Step{key("key"), {Index: 5}})
		})
		if !strings.HasSuffix(reader, "/simd.Find") {
			t.Errorf("Find left the end of its input to %q", reader)
		}
	})
}
