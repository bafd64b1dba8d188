//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"reflect"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// objectV2 is what a kernelObject needs for the rules of encoding/json/v2.
type objectV2 struct {
	parent *kernelMember
	scope  int // tells its names from those of the other objects
}

// useKernelV2 is useKernel for the rules of encoding/json/v2. A struct gets the variant of
// the kernel that notes each member in a bitmap.
func (plan *decodePlan) useKernelV2() {
	if plan.kind == reflect.Map && !plan.keyPlan.callsOut {
		plan.usePairs()
	}
	m := new(kernelMember)
	m.describe(plan, 0, 0)
	if m.refine(new(0)); m.Op == simd.ReadOther || m.Op == simd.ReadSlice {
		return
	}
	if plan.member = m; m.Op == simd.ReadStruct {
		plan.decode, plan.uniqueKeys = decodeByKernelV2, true
	}
}

// refine changes a description to those rules. Bits counts the members of the outermost value
// that have one, and a struct for which too few are left gets a run of the kernel to itself.
func (m *kernelMember) refine(bits *int) {
	if m.plan.quoted && m.Op != simd.ReadOther {
		m.Op = simd.ReadQuoted
	}
	if m.Op != simd.ReadStruct {
		return
	}
	o := mem.As[kernelObject](mem.PointerTo(m.Inner))
	m.OnNull = simd.NullIsUnknown // it clears hidden fields too
	if *bits+len(o.members) > 64 || m.plan.names.fallback.plan != nil {
		m.Op = simd.ReadOther
		return
	}
	if o.parent = m; !m.plan.names.skipsUnknown() {
		o.LeaveUnknownKeys()
	}
	o.scope = *bits
	for i := range o.members {
		o.members[i].Bit = 1 << *bits
		*bits++
	}
	for i := range o.members {
		o.members[i].refine(bits)
	}
}

func decodeByKernelV2(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if depthLeft <= kernelLevels {
		return decodeStructV2(d, plan, p, i, depthLeft)
	}
	end, _ := d.runKernelV2(plan, p, 1, i, depthLeft)
	return end
}

// runKernelV2 is runKernel for structs.
func (d *decoder) runKernelV2(plan *decodePlan, p mem.Pointer, room, i, depthLeft int) (end, count int) {
	if d.stores == nil {
		d.stores = new(simd.Stores)
	}
	var r simd.Reader
	r.Root, r.Member = &plan.member.Member, &plan.member.Member
	r.Stride, r.Left, r.Merges, r.SharesText = plan.typ.Size, room-1, d.merges, d.alloc.SharesText()
	open, element := openStruct{names: d.checker.Names.Open()}, r.Left
	for i >= 0 {
		var text []byte
		if r.SharesText {
			text = d.alloc.Room()
		}
		window := d.src[:i+min(len(d.src)-i, jsonwire.KernelWindow)]
		i = simd.ReadUniqueMembers(window, i, p.Raw(0), &r, d.stores, text)
		if d.stores.Count > 0 {
			jsonwire.Store(d.stores, &d.alloc, d.src, p)
		}
		switch r.State {
		case simd.AtEnd:
			d.checker.Names.Close(&open.names)
			return i, room - r.Left
		case simd.AtValue:
			m := memberOf(r.Member)
			decode := m.plan.decode
			if m.Op == simd.ReadStruct {
				decode = decodeStructV2
			}
			i = decode(d, m.plan, p.Add(r.Element+m.planOffset), i, depthLeft-m.level)
		case simd.AtUnknown, simd.AtKey:
			if element != r.Left {
				d.checker.Names.Close(&open.names)
				element = r.Left
			}
			i = d.memberV2(&r, &open, p.Add(r.Element), i, depthLeft)
		case simd.AfterValue:
			i = d.nextWindow(len(window), i)
		case simd.AfterString:
		case simd.BeforeValue:
			continue
		}
		r.State = simd.AfterValue
	}
	d.checker.Names.Close(&open.names)
	return failed, room - r.Left
}

// memberV2 decodes the member at which the kernel has stopped, within the outermost value at p.
func (d *decoder) memberV2(r *simd.Reader, open *openStruct, p mem.Pointer, i, depthLeft int) int {
	o := openObject(r)
	open.scope, depthLeft = o.scope, depthLeft-o.level
	if r.State == simd.AtUnknown {
		nameEnd := i - len(`":`)
		start := strings.LastIndexByte(d.src[:nameEnd], '"')
		if !d.isNewName(open, d.src[start+1:nameEnd]) {
			return d.duplicateName(start)
		}
		return d.skipV2(i, depthLeft)
	}
	start := jsonwire.SkipSpace(d.src, i)
	f, i := d.findFieldV2(o.parent.plan, open, p.Add(o.parent.planOffset), start, depthLeft)
	if f == nil {
		return i
	}
	m := &o.members[f.index]
	if r.Seen&m.Bit != 0 && !d.checker.AllowDuplicates {
		return d.duplicateName(start)
	}
	r.Member, r.Seen = &m.Member, r.Seen|m.Bit
	return m.plan.decode(d, m.plan, p.Add(m.planOffset), i, depthLeft)
}
