package protojson

import (
	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func init() { adapt.TryMessage = tryWithin }

// tryWithin is [adapt.TryMessage].
func tryWithin(outer adapt.Call, text string, message any) bool {
	m := message.(proto.Message)
	plan, p := planOf(m), mem.Target(m)
	if plan.form == foreignForm {
		return false
	}
	proto.Reset(m)
	arena, limit := outer.Alloc.Suspend(), outer.Alloc.Left()
	defer outer.Alloc.Resume(arena)

	d := decoderPool.Get().(*decoder)
	d.src, d.maxMemory, d.partial = text, limit, false
	d.discardKeys, d.discardNames = !outer.DisallowUnknown, false
	d.alloc.Begin(arena, outer.Ownership, &plan.density, len(text), limit)
	var end int
	if !d.alloc.Bounded(func() { end = d.message(plan, p, 0, fault.MaxDepth) }) {
		outer.Alloc.Charge(uint64(limit) + 1) // which ends the outer call
	}
	if end != len(text) || d.partial && proto.CheckInitialized(m) != nil {
		d.alloc.End(len(text)) // gives the arena back the rest of its block
		proto.Reset(m)
		return false
	}
	spent := d.alloc.Spent()
	d.release()
	outer.Alloc.Charge(spent)
	return true
}
