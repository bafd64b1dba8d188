package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// runBounded decodes the root under a MaxMemory. Input that is malformed as well as too
// large counts as malformed.
func (d *decoder) runBounded(plan *decodePlan, p mem.Pointer) (end int) {
	if d.alloc.Bounded(func() { end = plan.decode(d, plan, p, 0, d.config.MaxDepth) }) {
		return end
	}
	if d.stopped = false; !d.check() {
		return failed
	}
	return d.record(memoryError(d.config.MaxMemory), true, failed)
}

// checkEstimate applies a MaxMemory to valid text that encoding/json is to decode into a target.
func checkEstimate(target reflect.Type, text string, limit int) error {
	if target != nil && estimate.Worthwhile(len(text), limit) && estimate.JSON(estimate.OfType(target), text) > uint64(limit) {
		return memoryError(limit)
	}
	return nil
}

// chargeEstimate counts against MaxMemory the value from i to end, which other code is to decode.
func (d *decoder) chargeEstimate(plan *decodePlan, i, end int) {
	if c := d.src[i]; (c == '{' || c == '[') && end > i && estimate.Worthwhile(len(d.src), d.config.MaxMemory) {
		d.alloc.Charge(estimate.JSON(estimate.OfType(plan.typ.Reflect), d.src[i:end]))
	}
}
