package json

import (
	"reflect"
	"time"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

func decodeBool(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	switch {
	case jsonwire.HasWord(d.src, i, "true"):
		*mem.As[bool](p) = true
		return i + len("true")
	case jsonwire.HasWord(d.src, i, "false"):
		*mem.As[bool](p) = false
		return i + len("false")
	}
	return d.unexpected(plan, p, i, depthLeft)
}

func decodeInt[T typeinfo.Signed](d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	minus := 0
	if jsonwire.Peek(d.src, i) == '-' {
		minus = 1
	}
	size, end := numtext.ConsumeUint(d.src, i+minus)
	n := (int64(size) ^ -int64(minus)) + int64(minus)
	if end < 0 || size > 1<<63-1+uint64(minus) || int64(T(n)) != n {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[T](p) = T(n)
	return end
}

func decodeUint[T typeinfo.Unsigned](d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	n, end := numtext.ConsumeUint(d.src, i)
	if end < 0 || uint64(T(n)) != n {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[T](p) = T(n)
	return end
}

func decodeFloat64(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	f, end := numtext.ConsumeFloat64(d.src, i)
	if end < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[float64](p) = f
	return end
}

func decodeFloat32(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	f, end := numtext.ConsumeFloat32(d.src, i)
	if end < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	*mem.As[float32](p) = f
	return end
}

func decodeNumber(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) == '"' {
		if text, end := d.text.Unquote(d.src, i); end >= 0 && numtext.IsNumber(text) {
			*mem.As[string](p) = mem.String(d.alloc.Copy(text, len(d.src)-end))
			return end
		}
	} else if end, ok := numtext.SkipNumber(d.src, i); ok {
		*mem.As[string](p) = d.alloc.String(d.src, i, end)
		return end
	}
	return d.unexpected(plan, p, i, depthLeft)
}

func decodeTime(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) == '"' {
		if end, _ := simd.ScanString(d.src, i+1); jsonwire.Peek(d.src, end) == '"' {
			var t time.Time
			if t.UnmarshalText(mem.Bytes(d.src[i+1:end])) == nil {
				*mem.As[time.Time](p) = t
				return end + 1
			}
		}
	}
	return d.unexpected(plan, p, i, depthLeft)
}

// quotedHolder returns a struct laid out as t is, whose one field is a t with
// the string option.
func quotedHolder(t reflect.Type) *mem.Type {
	return mem.TypeOf(reflect.StructOf([]reflect.StructField{{Name: "V", Type: t, Tag: `json:",string"`}}))
}

// decodeQuoted decodes a field with the string option.
func decodeQuoted(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s := d.src
	i = jsonwire.SkipSpace(s, i)
	if jsonwire.Peek(s, i) == 'n' {
		return d.unexpected(plan.elem, p, i, depthLeft)
	}
	if end := quotedLiteral(s, i); end >= 0 {
		d.inQuotes = true
		fits := plan.elem.decode(d, plan.elem, p, i+1, depthLeft) >= 0
		d.inQuotes = false
		if fits {
			return end
		}
	}
	end := d.skip(i, depthLeft)
	if end < 0 {
		return failed
	}
	const key = `{"V":`
	return d.handOver(key+s[i:end]+"}", plan.typ, p, handover{origin: i - len(key), at: i, end: end, wrapper: ".V"})
}

// quotedLiteral returns the index after a string that holds just a number or a
// boolean, or failed.
func quotedLiteral(s string, i int) int {
	if jsonwire.Peek(s, i) != '"' {
		return failed
	}
	for _, word := range [...]string{`"true"`, `"false"`} {
		if jsonwire.HasWord(s, i, word) {
			return i + len(word)
		}
	}
	if end, ok := numtext.SkipNumber(s, i+1); ok && jsonwire.Peek(s, end) == '"' {
		return end + 1
	}
	return failed
}
