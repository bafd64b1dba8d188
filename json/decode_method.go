package json

import (
	"encoding"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeRaw(d *decoder, _ *decodePlan, p mem.Pointer, i, depthLeft int) int {
	i = jsonwire.SkipSpace(d.src, i)
	return d.keepRaw(p, i, d.skip(i, depthLeft))
}

// keepRaw copies the value from i to end, which may be failed, to the RawMessage at p.
func (d *decoder) keepRaw(p mem.Pointer, i, end int) int {
	if end < 0 {
		return failed
	}
	if raw := mem.As[[]byte](p); cap(*raw) >= end-i {
		*raw = append((*raw)[:0], d.src[i:end]...)
	} else {
		*raw = d.alloc.Copy(d.src[i:end], len(d.src)-end)
	}
	return end
}

func decodeByMethod(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	i = jsonwire.SkipSpace(d.src, i)
	return d.unmarshalJSON(plan, p, i, d.skip(i, depthLeft))
}

// unmarshalJSON gives the value at p the text from i to end, which may be failed.
func (d *decoder) unmarshalJSON(plan *decodePlan, p mem.Pointer, i, end int) int {
	if end < 0 || !d.check() {
		return failed
	}
	if d.alloc.Limited() {
		d.chargeEstimate(plan, p, i, end)
	}
	d.exposed = true
	if err := plan.typ.Pointer(p).(Unmarshaler).UnmarshalJSON(mem.Bytes(d.src[i:end])); err != nil {
		return d.methodFailed(&jsonStub{outcome{err: err}}, plan.typ, err, i, end)
	}
	return end
}

func decodeText(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) != '"' {
		return d.unexpected(plan, p, i, depthLeft)
	}
	text, end := d.text.Unquote(d.src, i)
	if end >= 0 {
		end, _ = d.unmarshalText(plan.typ, p, text, i, end)
	}
	return end
}

// unmarshalText gives the value at p the text of the string from i to end.
func (d *decoder) unmarshalText(t *mem.Type, p mem.Pointer, text string, i, end int) (next int, ok bool) {
	if !d.check() {
		return failed, false
	}
	d.exposed = true
	arg := mem.Bytes(text)
	if text != d.src[i+1:end-1] {
		arg = []byte(text) // methods that keep it, though they must not, keep working
	}
	if err := t.Pointer(p).(encoding.TextUnmarshaler).UnmarshalText(arg); err != nil {
		return d.methodFailed(&textStub{outcome{err: err}}, t, err, i, end), false
	}
	return end, true
}
