package proto

import (
	"google.golang.org/protobuf/encoding/protowire"
	protobuf "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/estimate/protoshape"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// chargeForeign counts what other code will allocate for the message at p from data, and
// reports whether it nests at most depthLeft levels.
func (d *decoder) chargeForeign(m *message, p mem.Pointer, data []byte, depthLeft int) bool {
	if !estimate.Worthwhile(len(d.src), d.config.MaxMemory) {
		return true
	}
	if current, ok := m.typ.Pointer(p).(protobuf.Message); ok {
		return d.charge(protoshape.Of(current.ProtoReflect().Descriptor()), data, depthLeft)
	}
	return d.charge(estimate.OfType(m.typ.Reflect), data, depthLeft)
}

// charge stops at malformed data, as the decoder after it will.
func (d *decoder) charge(s *estimate.Shape, data []byte, depthLeft int) bool {
	for depthLeft > 0 && len(data) > 0 {
		number, wire, start := protowire.ConsumeTag(data)
		if start < 0 {
			break
		}
		slot, count := s.ByNumber[int32(number)], 1
		value, size := []byte(nil), 0
		switch wire {
		case protowire.BytesType:
			if value, size = protowire.ConsumeBytes(data[start:]); slot.Packed {
				count = estimatedNumbers(value, slot.Width)
			}
		case protowire.StartGroupType:
			value, size = protowire.ConsumeGroup(number, data[start:])
		default:
			size = protowire.ConsumeFieldValue(number, wire, data[start:])
		}
		if size < 0 {
			break
		}
		d.alloc.Charge(uint64(count) * slot.Size)
		if slot.Shape == nil || slot.Shape.ByNumber == nil {
			d.alloc.Charge(uint64(len(value)))
		} else if !d.charge(slot.Shape, value, depthLeft-1) {
			return false
		}
		data = data[start+size:]
	}
	return depthLeft > 0
}

func estimatedNumbers(packed []byte, width int) int {
	if width > 0 {
		return len(packed) / width
	}
	return countVarints(mem.String(packed))
}
