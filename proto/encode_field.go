package proto

import (
	"errors"
	"fmt"
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

var errNilElement = errors.New(`a nil message in a slice or map would come back empty: to keep it, put the slice or map in a field tagged "nullable"`)

// find returns the address of a writer's value, or nil if there is nothing more to write.
func (e *encoder) find(w *writer, base mem.Pointer, n int) (p mem.Pointer, written int) {
	p = base.Add(w.offset)
	switch w.presence {
	case byFlag:
		switch set := w.field.flag.IsSet(base); {
		case !set && w.field.required && !e.partial:
			return mem.Pointer{}, e.missing(nil)
		case !set:
			return mem.Pointer{}, n
		case w.value.pointer:
			return p.Deref(w.value.typ), n
		}
		return p, n
	case byNonZeroTime:
		if mem.As[time.Time](p).IsZero() {
			return mem.Pointer{}, n
		}
		return p, n
	}
	switch isNil := p.HoldsNil(); {
	case isNil && w.presence == byElement:
		return mem.Pointer{}, e.nilElement(w, n)
	case isNil && w.presence == byRequired && !e.partial:
		return mem.Pointer{}, e.missing(nil)
	case isNil:
		return mem.Pointer{}, n
	case w.presence == byMember && !e.alone(w.field, base):
		return mem.Pointer{}, failed
	case w.value.pointer:
		return p.Deref(w.value.typ), n
	}
	return p, n
}

func (e *encoder) nilElement(w *writer, n int) int {
	if !w.value.nilIsZero {
		return e.fail(errNilElement)
	}
	if e.absent(w.message, n) < 0 {
		return failed
	}
	e.Out.ReserveFront(n, mem.Slack)
	if w.op == opGroup {
		return e.put(e.put(n, endTag(w.field)), w.tag)
	}
	return e.put(e.varint(n, 0), w.tag)
}

// alone reports whether f is the only member of its oneof that is set.
func (e *encoder) alone(f *field, base mem.Pointer) bool {
	for _, other := range f.oneof.members {
		if other != f && !base.Add(other.offset).HoldsNil() {
			e.fail(fmt.Errorf("%s is set too, and both are in the oneof %s", other.name, f.oneof.name))
			return false
		}
	}
	return true
}

func endTag(f *field) varintWord { return tagWord(f.number, protowire.EndGroupType) }

// composite writes all that the hot loop does not.
func (e *encoder) composite(w *writer, p mem.Pointer, n, depthLeft int) int {
	switch w.op {
	case opList:
		s := mem.As[mem.Slice](p)
		return e.list(w, s, s.Len, n, depthLeft)
	case opPacked:
		if w.parts[0].op == opConverted {
			return e.packedConverted(w, mem.As[mem.Slice](p), n, depthLeft)
		}
		return e.packed(w, mem.As[mem.Slice](p), n)
	case opConverted:
		return e.converted(w, p, n, depthLeft)
	case opMap:
		return e.entries(w, p, n, depthLeft)
	case opOneof:
		return e.oneof(w, mem.As[mem.Interface](p), n, depthLeft)
	case opUnknown:
		return e.bytes(n, *mem.As[string](p))
	case opHiddenState:
		return e.hiddenState(w.message, p, n)
	case opMethodText:
		if w.skipZero && w.value.typ.Value(p).IsZero() {
			return n
		}
		if n = e.methodText(w, p, n); n < 0 {
			return failed
		}
	case opGroup:
		if n = e.message(w.message, p, e.put(n, endTag(w.field)), depthLeft); n < 0 {
			return failed
		}
		e.Out.ReserveFront(n, mem.Slack)
	case opNull:
		if !p.HoldsNil() {
			return n
		}
		n = e.varint(n, 1)
	case opByteArray:
		if w.skipZero && w.value.typ.IsClear(p) {
			return n
		}
		size := w.value.typ.Size // copied, since it may lie in a borrowed list
		n = e.varint(e.copy(n, mem.StringAt(p, int(size))), uint64(size))
	case opNarrow:
		if w.skipZero && w.value.typ.IsClear(p) {
			return n
		}
		n = e.narrow(w.value, p, n)
	}
	return e.put(n, w.tag)
}

// narrow writes a number whose Go type is smaller than its kind, without a tag.
func (e *encoder) narrow(v value, p mem.Pointer, n int) int {
	var x uint64
	switch number := v.typ.Value(p); {
	case number.CanInt():
		x = uint64(number.Int())
	case number.CanUint():
		x = number.Uint()
	default:
		x = math.Float64bits(number.Float())
	}
	switch opsByKind[v.kind].op {
	case opFixed64:
		return e.put(n, varintWord{x, 8})
	case opFixed32:
		return e.put(n, varintWord{x << 32, 4})
	case opZigzag64, opZigzag32:
		x = protowire.EncodeZigZag(int64(x))
	}
	return e.varint(n, x)
}

func (e *encoder) oneof(w *writer, holder *mem.Interface, n, depthLeft int) int {
	if holder.Type == nil {
		return n
	}
	for i := range w.parts {
		switch v := &w.parts[i].field.variant; {
		case v.word != holder.Type:
		case v.box == nil:
			return e.fields(w.parts[i:i+1], holder.DataWord(), n, depthLeft)
		case holder.DataWord().HoldsNil(): // a nil pointer to the wrapper
			return n
		default:
			return e.fields(w.parts[i:i+1], holder.DataWord().Deref(v.box), n, depthLeft)
		}
	}
	held := w.field.holder.Value(mem.PointerTo(holder)).Elem().Type()
	if rule := w.field.oneof.conversions[held]; rule != nil {
		return e.convertedAny(w, rule, holder, n, depthLeft)
	}
	if !isOpen(w.field.holder.Reflect) {
		return e.fail(fmt.Errorf("%v is not a member of the oneof %s", held, w.field.oneof.name))
	}
	return e.fail(fmt.Errorf("an interface holds %v, and may hold only scalars, []byte, []any and map[string]any", held))
}
