package protojson

import (
	"math"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Where JSON's kernel for reading is there, it takes lists of scalars, and the messages that
// are mostly scalars without presence. It reads a message for as long as the keys come in the
// order of the fields, so that none can repeat. The loop in Go does the rest.

// A kernelMember leads from the kernel's description of a value back to its field.
type kernelMember struct {
	simd.Member // first, so that its address leads here
	field       *field
}

var kernelReads = [bytesKind + 1]simd.Member{
	stringKind: {Op: simd.ReadString}, boolKind: {Op: simd.ReadBool}, doubleKind: {Op: simd.ReadFloat64},
	int32Kind: {Op: simd.ReadInt, Size: 4, Max: math.MaxInt32}, uint32Kind: {Op: simd.ReadUint, Size: 4, Max: math.MaxUint32},
	int64Kind: {Op: simd.ReadQuoted, Max: math.MaxInt64}, uint64Kind: {Op: simd.ReadQuoted, Max: math.MaxUint64},
	messageKind: {Op: simd.ReadOther}, floatKind: {Op: simd.ReadOther}, enumKind: {Op: simd.ReadOther}, bytesKind: {Op: simd.ReadOther},
}

// minForKernelFields is the fewest fields that are worth its call.
const minForKernelFields = 3

// useKernel sets m.kernel if that pays. A stop costs more than a turn of the loop in Go.
func (m *message) useKernel() {
	members, keys := make([]*simd.Member, len(m.fields)), make([]string, len(m.fields))
	taken, through := 0, uint64(0)
	for i := range m.fields {
		f := &m.fields[i]
		keys[i] = f.pattern.Text
		if f.seenMask == alwaysSeen || keys[i] == "" || len(keys[i]) > simd.MaxShortKey {
			return
		}
		member := &kernelMember{simd.Member{Op: simd.ReadOther}, f}
		if f.label == protomodel.Implicit {
			member.Member = kernelReads[f.value.kind]
		}
		if member.Op != simd.ReadOther {
			taken++
		}
		through |= 1 << f.bit
		member.Offset, member.Bit, member.Through, members[i] = f.offset, 1<<f.bit, through, &member.Member
	}
	if taken >= minForKernelFields && 2*taken >= len(m.fields) {
		m.kernel = &simd.Member{Op: simd.ReadStruct}
		new(simd.Object).Link(m.kernel, members, keys)
	}
}

// runKernel goes on from the reader's state at src[i], until there is something for the caller
// to do: it returns in the state AtValue, AtKey or AtEnd, or fails.
func (d *decoder) runKernel(r *simd.Reader, p mem.Pointer, i int) int {
	for i >= 0 {
		var text []byte
		if r.SharesText {
			text = d.alloc.Room()
		}
		window := d.src[:i+min(len(d.src)-i, jsonwire.KernelWindow)]
		if i = simd.ReadMembers(window, i, p.Raw(0), r, &d.stores, text); d.stores.Count > 0 {
			jsonwire.Store(&d.stores, &d.alloc, d.src, p)
		}
		switch r.State {
		case simd.BeforeValue:
		case simd.AfterString:
			r.State = simd.AfterValue
		case simd.AfterValue: // which is right only at the end of a window
			if i < len(window) || i == len(d.src) {
				return failed
			}
			simd.Yield()
			i = jsonwire.SkipSpace(d.src, i)
		default:
			return i
		}
	}
	return failed
}

// objectByKernel is [decoder.object] for a message with a kernel.
func (d *decoder) objectByKernel(m *message, base mem.Pointer, i, depthLeft int) int {
	var r simd.Reader
	r.Root, r.Member, r.KnownKeysOnly, r.SharesText = m.kernel, m.kernel, true, d.alloc.SharesText()
	o := objectState{seen: alwaysSeen}
	for ; ; r.State = simd.AfterValue {
		switch i = d.runKernel(&r, base, i); {
		case i < 0 || r.State == simd.AtEnd:
			d.noteRequired(m, base)
			return i
		case r.Member == m.kernel: // it has not opened the object
			return d.fields(m, base, jsonwire.Expect('{', d.src, i)-1, depthLeft, &o)
		case r.State == simd.AtKey:
			o.seen |= r.Member.Through &^ r.Skipped
			return d.fields(m, base, i-1, depthLeft, &o)
		}
		i = d.member(m, mem.As[kernelMember](mem.PointerTo(r.Member)).field, base, 0, i, depthLeft, &o)
	}
}

// elementsByKernel reads scalars with commas between them into a list, from its element n on
// and as far as that has room. It returns how many elements the list then has.
func (d *decoder) elementsByKernel(v *value, waiting *mem.List, n, i int) (count, end int) {
	first, room := waiting.At(n), waiting.Room(n)
	var r simd.Reader
	r.Root, r.Member, r.Stride, r.Left, r.SharesText = &kernelReads[v.kind], &kernelReads[v.kind], v.typ.Size, room-1, d.alloc.SharesText()
	for ; ; r.State = simd.AfterValue {
		if i = d.runKernel(&r, first, i); i < 0 || r.State == simd.AtEnd {
			return n + room - r.Left, i
		}
		i = d.value(v, first.Add(r.Element), jsonwire.SkipSpace(d.src, i), 0)
	}
}
