package protojson

import (
	"math"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// value writes the value that is at p, or behind a pointer there. Only that of a message may be nil.
func (e *encoder) value(v *value, p mem.Pointer, n int) int {
	if v.pointer {
		p = p.Deref(v.typ)
	}
	switch v.kind {
	case stringKind:
		return e.string(*mem.As[string](p), n)
	case messageKind:
		return e.message(v.message, p, n)
	case int32Kind:
		return n + numtext.PutInt(e.space(n), int64(*mem.As[int32](p)))
	case uint32Kind:
		return n + numtext.PutUint(e.space(n), uint64(*mem.As[uint32](p)))
	case int64Kind: // in quotes, since JavaScript would round it
		n = e.put(n, '"')
		return e.put(n+numtext.PutInt(e.space(n), *mem.As[int64](p)), '"')
	case uint64Kind:
		n = e.put(n, '"')
		return e.put(n+numtext.PutUint(e.space(n), *mem.As[uint64](p)), '"')
	case boolKind:
		return jsonwire.PutBool(&e.Out, n, p)
	case doubleKind:
		if size := numtext.PutFloat64(e.space(n), *mem.As[float64](p)); size > 0 {
			return n + size
		}
		return e.notFinite(*mem.As[float64](p), n)
	case floatKind:
		if size := numtext.PutFloat32(e.space(n), *mem.As[float32](p)); size > 0 {
			return n + size
		}
		return e.notFinite(float64(*mem.As[float32](p)), n)
	case enumKind:
		return e.enum(v.enum, *mem.As[int32](p), n)
	default:
		return jsonwire.PutBase64(&e.Out, n, *mem.As[[]byte](p))
	}
}

// string needs no slack.
func (e *encoder) string(s string, n int) int {
	room := simd.EscapeRoom(len(s))
	if len(s) > jsonwire.EscapePiece || len(e.Out.B)-n < room+len(`""`) {
		return jsonwire.PutString(&e.Out, n, s, escapes)
	}
	e.Out.B[n] = '"'
	size := simd.Escape(&e.Out.B[n+1], s, escapes)
	if size < 0 {
		return failed
	}
	e.Out.B[n+1+size] = '"'
	return n + size + len(`""`)
}

func (e *encoder) notFinite(f float64, n int) int {
	switch {
	case math.IsNaN(f):
		return e.write(n, `"NaN"`)
	case f > 0:
		return e.write(n, `"Infinity"`)
	}
	return e.write(n, `"-Infinity"`)
}
