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
func checkEstimate(target any, text string, limit int) error {
	if target != nil && estimate.Worthwhile(len(text), limit) && estimate.JSONInto(reflect.ValueOf(target), text) > uint64(limit) {
		return memoryError(limit)
	}
	return nil
}

// chargeEstimate counts against MaxMemory the value from i to end, which other code is to decode into p.
func (d *decoder) chargeEstimate(plan *decodePlan, p mem.Pointer, i, end int) {
	if c := d.src[i]; (c == '{' || c == '[') && end > i && estimate.Worthwhile(len(d.src), d.config.MaxMemory) {
		d.alloc.Charge(estimate.JSONInto(plan.typ.Value(p), d.src[i:end]))
	}
}
