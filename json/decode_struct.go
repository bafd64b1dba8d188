package json

import (
	"fmt"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeStruct(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s := d.src
	if jsonwire.Peek(s, i) != '{' || depthLeft == 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	if i = jsonwire.SkipSpace(s, i+1); jsonwire.Peek(s, i) == '}' {
		return i + 1
	}
	for expected := plan.fields.first; ; {
		f := expected
		if f.key.StartsAt(s, i) && (len(f.key.Text) <= 16 || f.key.ContinuesAt(s, i)) {
			i += len(f.key.Text)
		} else if f, i = d.findField(plan.fields, expected, i); i < 0 {
			return failed
		}
		if jsonwire.Peek(s, i) == ' ' {
			i++
		}
		if f != nil {
			expected = f.next
			i = f.plan.decode(d, f.plan, p.Add(f.offset), i, depthLeft-1)
		} else {
			i = d.skip(i, depthLeft-1)
		}
		if i = jsonwire.SkipSpace(s, i); jsonwire.Peek(s, i) != ',' {
			return jsonwire.Expect('}', s, i)
		}
		i = jsonwire.SkipSpace(s, i+1)
	}
}

// findField reads the key at i and its colon. The field is nil if there is none
// of that name.
func (d *decoder) findField(fields *fieldTable, expected *decodeField, i int) (f *decodeField, end int) {
	s := d.src
	if f, end = fields.guesser.Find(s, i); f != nil {
		return f, end
	}
	if expected.key.NearEnd(s, i) {
		return expected, i + len(expected.key.Text)
	}
	if jsonwire.Peek(s, i) != '"' {
		return nil, failed
	}
	name, end := d.text.Unquote(d.src, i)
	if end = jsonwire.Expect(':', s, jsonwire.SkipSpace(s, end)); end < 0 {
		return nil, failed
	}
	if f = fields.lookup(name); f == nil && d.config.DisallowUnknownFields && d.err == nil {
		d.err = fmt.Errorf("json: unknown field %q", name)
	}
	return f, end
}
