package msgpack

import (
	"math"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

func decodeBool(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	c := peek(d.src, i)
	if c&^1 != codeFalse {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[bool](p) = c == codeTrue
	return i + 1
}

func decodeInt[T typeinfo.Signed](d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	f, x, end := consumeHeader(d.src, i)
	if f != uintFamily && f != intFamily {
		f, x = wholeFloat(f, x)
	}
	// The sign must survive, as well as the bits.
	if end < 0 || f == neverUsed || (int64(x) < 0) != (f == intFamily) || int64(T(x)) != int64(x) {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[T](p) = T(x)
	return end
}

func decodeUint[T typeinfo.Unsigned](d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	f, x, end := consumeHeader(d.src, i)
	if f != uintFamily {
		f, x = wholeFloat(f, x)
	}
	if end < 0 || f != uintFamily || uint64(T(x)) != x {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[T](p) = T(x)
	return end
}

// wholeFloat returns the integer that a float equals, or else neverUsed.
func wholeFloat(f family, number uint64) (family, uint64) {
	x, ok := asFloat(f, number)
	switch {
	case !ok || f < float32Family || x != math.Trunc(x) || x < -1<<63 || x >= 1<<64:
		return neverUsed, 0
	case x < 0:
		return intFamily, uint64(int64(x))
	}
	return uintFamily, uint64(x)
}

// asFloat returns a number as a float64, if that holds it exactly.
func asFloat(f family, number uint64) (x float64, ok bool) {
	switch f {
	case float64Family:
		return math.Float64frombits(number), true
	case float32Family:
		return float64(math.Float32frombits(uint32(number))), true
	case uintFamily:
		x = float64(number)
		return x, x < 1<<64 && uint64(x) == number
	case intFamily:
		x = float64(int64(number))
		return x, int64(x) == int64(number)
	}
	return 0, false
}

func decodeFloat64(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	f, number, end := consumeHeader(d.src, i)
	x, ok := asFloat(f, number)
	if !ok || end < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[float64](p) = x
	return end
}

func decodeFloat32(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	f, number, end := consumeHeader(d.src, i)
	if f == float32Family && end >= 0 {
		*mem.As[uint32](p) = uint32(number)
		return end
	}
	// Other languages write 0.1 as a float 64 since they have no float 32, so that may be
	// rounded. It may not become infinite, or zero.
	x, ok := asFloat(f, number)
	narrow := float64(float32(x))
	inRange := math.IsInf(narrow, 0) == math.IsInf(x, 0) && (narrow == 0) == (x == 0)
	if !ok || end < 0 || !inRange || f != float64Family && narrow != x {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[float32](p) = float32(x)
	return end
}

func decodeString(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s, end := d.stringValue(i)
	if end < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[string](p) = s
	return end
}

// stringValue is like [decoder.text], and returns a string that the caller may keep.
func (d *decoder) stringValue(i int) (s string, end int) {
	if in := mem.ReaderOf(d.src); i+1+32 <= len(d.src) && d.alloc.Spare() >= 32 {
		if size := int(in.Byte(i)) - fixStr; uint(size-1) < maxFixStr {
			to := d.alloc.Take(size)
			mem.Copy32(to, in.At(i+1))
			return mem.StringAt(to, size), i + 1 + size
		}
	}
	from, end := d.text(i)
	if end < 0 {
		return "", failed
	}
	return d.alloc.String(d.src, from, end), end
}

// decodeNumber decodes a json.Number.
func decodeNumber(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	var text numtext.Space
	size := 0
	f, number, end := consumeHeader(d.src, i)
	switch f {
	case uintFamily:
		size = numtext.PutUint(&text, number)
	case intFamily:
		size = numtext.PutInt(&text, int64(number))
	case float32Family:
		size = numtext.PutFloat32(&text, math.Float32frombits(uint32(number)))
	case float64Family:
		size = numtext.PutFloat64(&text, math.Float64frombits(number))
	}
	if size == 0 || end < 0 {
		return decodeString(d, plan, p, i, depthLeft)
	}
	*mem.As[string](p) = mem.String(d.alloc.Copy(mem.String(text[:size]), len(d.src)-end))
	return end
}

func decodeStringKey(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if f := forms[peek(d.src, i)].family; f == uintFamily || f == intFamily {
		return decodeNumber(d, plan, p, i, depthLeft)
	}
	return decodeString(d, plan, p, i, depthLeft)
}

func decodeIntegerKey(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if from, end := d.text(i); end >= 0 && plan.typ.ParseInteger(p, d.src[from:end]) {
		return end
	}
	return plan.elem.decode(d, plan.elem, p, i, depthLeft)
}

func decodeBytes(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	from, end := d.text(i)
	if end < 0 {
		return decodeSlice(d, plan, p, i, depthLeft)
	}
	*mem.As[[]byte](p) = d.alloc.Bytes(d.src, from, end)
	return end
}

func decodeByteArray(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	from, end := d.text(i)
	if end < 0 || end-from > plan.length {
		return decodeArray(d, plan, p, i, depthLeft)
	}
	array := mem.AsSlice[byte](p, plan.length)
	clear(array[copy(array, d.src[from:end]):])
	return end
}

// extension returns the number of the extension at i, and where its payload starts and
// ends. The end is negative if there is no valid extension.
func (d *decoder) extension(i int) (number int8, from, end int) {
	f, length, next := consumeHeader(d.src, i)
	if f != extFamily || next < 0 || length >= uint64(len(d.src)-next) {
		return 0, 0, failed
	}
	return int8(d.src[next]), next + 1, next + 1 + int(length)
}

func decodeExt(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	number, from, end := d.extension(i)
	if end < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[Ext](p) = Ext{number, d.alloc.Bytes(d.src, from, end)}
	return end
}
