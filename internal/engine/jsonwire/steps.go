package jsonwire

import (
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// KernelWindow bounds the text that one call of a kernel reads or writes, since it cannot be preempted.
const KernelWindow = 32 << 10

// PutSteps has [simd.WriteSteps] go on until the cursor is finished, or leaves a value to the caller.
func PutSteps(out *mem.Buffer, n int, cursor *simd.Cursor, rules *simd.Escapes) int {
	for ; ; simd.Yield() {
		out.Reserve(n, simd.StepSpace)
		if n = simd.WriteSteps(out.B[:n+min(len(out.B)-n, KernelWindow)], n, cursor, rules); cursor.State != simd.BeforeStep {
			return n
		}
	}
}
