package msgpack

import (
	"math"
	"reflect"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// runKernel has [simd.PackFields] write as many fields as it will of a struct whose header is
// at that index. If it stops within a slice, part is the size in memory of the elements
// that it has written.
func (e *encoder) runKernel(packs *simd.Pack, base mem.Pointer, header, n, depthLeft int) (written, fields, part int) {
	levels := e.Levels(n, depthLeft)
	if e.Hops >= marshal.CycleLevel {
		levels = 0
	}
	n, fields, part, abandoned := simd.PackFields(e.Out.At(0).Raw(0), len(e.Out.B), n, header, base.Raw(0), packs, levels)
	if abandoned > 0 {
		e.Abandoned += abandoned
		e.Out.Reserve(n, abandoned+simd.PackSpace) // in case it lacked room, as it would in every call
	}
	return n, fields, part
}

// kindPacks has the op for each kind of value that is written by its kind.
var kindPacks = map[reflect.Kind]simd.PackOp{
	reflect.String: simd.PackString, reflect.Bool: simd.PackBool, reflect.Float32: simd.PackFloat32, reflect.Float64: simd.PackFloat64,
	reflect.Int: simd.PackInt64, reflect.Uint: simd.PackUint64, reflect.Int64: simd.PackInt64, reflect.Uint64: simd.PackUint64,
	reflect.Int32: simd.PackInt32, reflect.Uint32: simd.PackUint32, reflect.Int16: simd.PackInt16, reflect.Uint16: simd.PackUint16,
	reflect.Int8: simd.PackInt8, reflect.Uint8: simd.PackUint8, reflect.Pointer: simd.PackPointer, reflect.Slice: simd.PackList,
}

// addPacks prepares complete plans for the kernel. That goes only into the structs that it
// can write whole, which for recursive types takes several rounds to find.
func addPacks(plans []*encodePlan) {
	if !simd.HasFieldKernels {
		return
	}
	for _, plan := range plans {
		if plan.fields != nil || plan.pack == simd.PackStruct {
			plan.packs = make([]simd.Pack, len(plan.fields)+2)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, plan := range plans {
			if plan.pack == simd.PackStruct && slices.ContainsFunc(plan.fields, func(f *encodeField) bool { return f.pack().Op == simd.PackNever }) {
				plan.pack, changed = simd.PackNever, true
			}
		}
	}
	for _, plan := range plans {
		if plan.packs != nil {
			plan.fillPacks()
		}
		if list := plan.listPack(); list.Op == simd.PackList {
			list.Op = simd.PackElements
			plan.listPacks = &[]simd.Pack{list, {Op: simd.PackEnd}}[0]
		}
		plan.planDirect()
	}
}

func (plan *encodePlan) fillPacks() {
	plan.packs[0].KeySize = uint8(copy(plan.packs[0].Key[:], plan.header))
	for i, f := range plan.fields {
		if plan.packs[1+i] = f.pack(); plan.packs[1+i].Op != simd.PackNever {
			f.packs = &plan.packs[1+i]
		}
	}
	plan.packs[len(plan.packs)-1].Op = simd.PackEnd
}

func (f *encodeField) pack() simd.Pack {
	pack := simd.Pack{Op: simd.PackNever}
	if f.plan == nil || uint64(max(f.Offset, f.EmptyWord)) > math.MaxUint32 {
		return pack
	}
	if len(f.key.Text) <= len(pack.Key) {
		pack = f.plan.valuePack()
		pack.Offset, pack.KeySize = uint32(f.Offset), uint8(copy(pack.Key[:], f.key.Text))
	}
	switch {
	case f.When == typeinfo.UnlessWordIsZero:
		pack.EmptyAt, pack.EmptySize = uint32(f.EmptyWord), uint8(mem.WordSize)
	case f.emptySize > 0:
		pack.EmptyAt, pack.EmptySize = uint32(f.Offset), f.emptySize
	case f.When == typeinfo.IfFound:
		pack.Op = simd.PackNever
	}
	return pack
}

// narrowEmptySize returns the size of a bool or an integer that the kernel can test for zero,
// and that is smaller than a word.
func narrowEmptySize(t reflect.Type) uint8 {
	if (t.Kind() == reflect.Bool || typeinfo.IsInteger(t)) && (t.Size() == 1 || t.Size() == 4) {
		return uint8(t.Size())
	}
	return 0
}

// valuePack returns the Pack for a value of the plan's type.
func (plan *encodePlan) valuePack() simd.Pack {
	switch plan.pack {
	case simd.PackStruct:
		return simd.Pack{Op: simd.PackStruct, Nested: &plan.packs[0]}
	case simd.PackList:
		return plan.elem.listPack()
	case simd.PackPointer:
		if op := plan.elem.pack; op == simd.PackNever || op == simd.PackList || op == simd.PackPointer {
			return simd.Pack{Op: simd.PackNever}
		}
		pack := plan.elem.valuePack()
		pack.Op, pack.Then = simd.PackPointer, pack.Op
		return pack
	}
	return simd.Pack{Op: plan.pack}
}

// listPack returns the Pack for a slice of the plan's type.
func (plan *encodePlan) listPack() simd.Pack {
	size, indirect := plan.typ.Size, plan.pack == simd.PackPointer && plan.elem.pack == simd.PackStruct
	if indirect {
		plan = plan.elem
	}
	if !plan.pack.Listable() || size == 0 || uint64(size) > math.MaxUint32 {
		return simd.Pack{Op: simd.PackNever}
	}
	pack := plan.valuePack()
	pack.Op, pack.Then, pack.Stride, pack.Indirect = simd.PackList, pack.Op, uint32(size), indirect
	return pack
}
