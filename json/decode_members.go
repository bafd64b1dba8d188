package json

import (
	"math"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Where there is a kernel for it, it reads structs, with the structs in them, and runs of
// elements. It stops for the plans of all else, and for all input that is unusual or wrong.

// A kernelMember adds to the kernel's description of a value what is needed when it stops there.
type kernelMember struct {
	simd.Member // first, so that its address leads here
	plan        *decodePlan
	planOffset  uintptr // of what that decodes into
	level       int     // the objects around it
}

// A kernelObject is the same for a struct.
type kernelObject struct {
	simd.Object
	fields  *fieldTable
	members []kernelMember // in the order of the fields
	level   int            // of those

	objectV2 //nolint:unused,nolintlint // only Go 1.27 builds what uses it
}

func decodeByKernel(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if depthLeft <= kernelLevels {
		return decodeStruct(d, plan, p, i, depthLeft)
	}
	end, _ := d.runKernel(plan, p, 1, i, depthLeft)
	return end
}

// runKernel decodes the value at i and those that follow it after commas, into the array at
// p, which has room > 0 elements. It counts those that it has started on.
func (d *decoder) runKernel(plan *decodePlan, p mem.Pointer, room, i, depthLeft int) (end, count int) {
	if v2 && plan.uniqueKeys {
		return d.runKernelV2(plan, p, room, i, depthLeft)
	}
	if d.stores == nil {
		d.stores = new(simd.Stores)
	}
	var r simd.Reader
	r.Root, r.Member = &plan.member.Member, &plan.member.Member
	r.Stride, r.Left, r.KnownKeysOnly = plan.typ.Size, room-1, d.config.DisallowUnknownFields
	r.SharesText = d.alloc.SharesText()
	for i >= 0 {
		var text []byte
		if r.SharesText {
			text = d.alloc.Room()
		}
		window := d.src[:i+min(len(d.src)-i, jsonwire.KernelWindow)]
		i = simd.ReadMembers(window, i, p.Raw(0), &r, d.stores, text)
		if d.stores.Count > 0 {
			jsonwire.Store(d.stores, &d.alloc, d.src, p)
		}
		switch r.State {
		case simd.AtEnd:
			return i, room - r.Left
		case simd.AtValue:
			m := memberOf(r.Member)
			decode := m.plan.decode
			if m.Op == simd.ReadStruct {
				decode = decodeStruct
			}
			i = decode(d, m.plan, p.Add(r.Element+m.planOffset), i, depthLeft-m.level)
		case simd.AtUnknown:
			i = d.skip(i, depthLeft-openObject(&r).level)
		case simd.AtKey:
			i = d.member(&r, p.Add(r.Element), i, depthLeft)
		case simd.AfterValue:
			i = d.nextWindow(len(window), i)
		case simd.AfterString: // Store has had its chance to open a new block
		case simd.BeforeValue:
			continue
		}
		r.State = simd.AfterValue
	}
	return failed, room - r.Left
}

// nextWindow goes on from a stop after a value, which is right only at the end of a window.
func (d *decoder) nextWindow(windowEnd, i int) int {
	if i < windowEnd || i == len(d.src) {
		return failed
	}
	simd.Yield()
	return jsonwire.SkipSpace(d.src, i)
}

func memberOf(m *simd.Member) *kernelMember { return mem.As[kernelMember](mem.PointerTo(m)) }

func openObject(r *simd.Reader) *kernelObject { return mem.As[kernelObject](mem.PointerTo(r.Object)) }

// member decodes a key and its value, within the outermost value at p.
func (d *decoder) member(r *simd.Reader, p mem.Pointer, i, depthLeft int) int {
	if r.Object == nil { // the key of a pair is done
		if i = jsonwire.Expect(':', d.src, jsonwire.SkipSpace(d.src, i)); i < 0 {
			return failed
		}
		r.Member = r.Member.Next()
		m := memberOf(r.Member)
		return m.plan.decode(d, m.plan, p.Add(m.planOffset), i, depthLeft)
	}
	o := openObject(r)
	f, i := d.findField(o.fields, &noField, jsonwire.SkipSpace(d.src, i))
	switch {
	case i < 0:
		return failed
	case f == nil:
		return d.skip(i, depthLeft-o.level)
	}
	m := &o.members[f.index]
	r.Member = &m.Member
	return m.plan.decode(d, m.plan, p.Add(m.planOffset), i, depthLeft-o.level)
}

// kernelLevels bounds the levels that the kernel opens: its structs, and an empty array.
const kernelLevels = maxInlined + 1

var scalarReads = map[reflect.Kind]simd.MemberOp{
	reflect.Bool: simd.ReadBool, reflect.String: simd.ReadString, reflect.Float64: simd.ReadFloat64,
	reflect.Int: simd.ReadInt, reflect.Int8: simd.ReadInt, reflect.Int16: simd.ReadInt, reflect.Int32: simd.ReadInt, reflect.Int64: simd.ReadInt,
	reflect.Uint: simd.ReadUint, reflect.Uint8: simd.ReadUint, reflect.Uint16: simd.ReadUint, reflect.Uint32: simd.ReadUint,
	reflect.Uint64: simd.ReadUint, reflect.Uintptr: simd.ReadUint,
}

// useKernel changes a complete plan over to the kernel, if that reads its type.
func (plan *decodePlan) useKernel() {
	if plan.kind == reflect.Map {
		plan.usePairs()
	}
	if plan.member != nil {
		return
	}
	m := new(kernelMember)
	if m.describe(plan, 0, 0); m.Op == simd.ReadOther || m.Op == simd.ReadSlice {
		return
	}
	if plan.member = m; m.Op == simd.ReadStruct {
		plan.decode = decodeByKernel
	}
}

// describe sets m for a value at an offset within the outermost one.
func (m *kernelMember) describe(plan *decodePlan, offset uintptr, level int) {
	m.plan, m.planOffset, m.level, m.Offset, m.Op = plan, offset, level, offset, simd.ReadOther
	op, isScalar := scalarReads[plan.kind]
	switch {
	case isScalar:
		m.Op, m.OnNull, m.Size = op, simd.NullIsIgnored, uint8(plan.typ.Size)
		if m.Max = math.MaxUint64 >> (64 - 8*min(m.Size, 8)); op == simd.ReadInt {
			m.Max /= 2
		}
	case plan.kind == reflect.Slice:
		m.Op = simd.ReadSlice
	case plan.kind == reflect.Pointer || plan.kind == reflect.Map || plan.kind == reflect.Interface:
		m.OnNull = simd.NullClears
	case plan.kind == reflect.Struct && level < maxInlined && plan.fields.allPlain() && plan.fields.suitKernel():
		m.Op, m.OnNull = simd.ReadStruct, simd.NullIsIgnored
		m.describeFields(plan.fields)
	}
}

// suitKernel reports whether at most half of the fields are scalars that the kernel stops
// for. A stop costs more than a turn of the loop in Go, but little next to a nested value.
func (t *fieldTable) suitKernel() bool {
	stops := 0
	for _, f := range t.list {
		switch plan := f.plan; plan.kind {
		case reflect.Invalid, reflect.Float32:
			stops++
		case reflect.Pointer:
			if plan.elem.kind != reflect.Struct {
				stops++
			}
		default:
		}
	}
	return 2*stops <= len(t.list)
}

func (m *kernelMember) describeFields(fields *fieldTable) {
	n := len(fields.list)
	o := &kernelObject{fields: fields, members: make([]kernelMember, n), level: m.level + 1}
	members, keys := make([]*simd.Member, n), make([]string, n)
	for i, f := range fields.list {
		o.members[i].describe(f.plan, m.Offset+f.offset, o.level)
		members[i], keys[i] = &o.members[i].Member, f.key.Text
	}
	o.Link(&m.Member, members, keys)
}
