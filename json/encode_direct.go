package json

import (
	"slices"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Append writes a small message without an encoder, as package marshal describes, if its
// buffer has the room that the kernel needs. Marshal always takes an encoder: zeroing that
// much of the stack takes longer than the pool does.

// planDirect allows that for a pointer to a value that the kernel can write whole. Such a
// value has no bytes, which might lie in the buffer.
func (root *encodeRoot) planDirect() {
	whole := root.plan.op == simd.StepPointer && root.plan.elem.loop != nil && root.plan.elem.program != nil
	root.plan.walk(map[*encodePlan]bool{}, func(plan *encodePlan) {
		whole = whole && plan.op != simd.StepOther && plan.op != simd.StepNullable && plan.op != simd.StepAny &&
			!slices.ContainsFunc(plan.fields, func(f *encodeField) bool { return f.needsTest })
	})
	if whole {
		root.hint.Allow()
	}
}

// appendDirect is Append without an encoder. It returns nil if that does not work.
func (root *encodeRoot) appendDirect(dst []byte, v any, st *style) []byte {
	p := mem.Target(v)
	if root.hint.Space() <= 0 || cap(dst)-len(dst) < marshal.Medium+simd.StepSpace || p.IsNil() || mem.HasAliased() {
		return nil
	}
	var cursor simd.Cursor
	cursor.Start(root.plan.elem.program, p, 1, 0)
	end := simd.WriteSteps(dst[:len(dst)+min(cap(dst)-len(dst), jsonwire.KernelWindow)], len(dst), &cursor, st.text)
	if cursor.State != simd.Finished {
		root.hint.Failed(marshal.Medium)
		return nil
	}
	return dst[:end-len(",")]
}
