package json

import (
	"fmt"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeStruct(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s := d.src
	if peek(s, i) != '{' || depthLeft == 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	if i = skipSpace(s, i+1); peek(s, i) == '}' {
		return i + 1
	}
	for expected := plan.fields.first; ; {
		f := expected
		if f.key.StartsAt(s, i) && (len(f.key.Text) <= 16 || f.key.ContinuesAt(s, i)) {
			i += len(f.key.Text)
		} else if f, i = d.findField(plan.fields, expected, i); i < 0 {
			return failed
		}
		if peek(s, i) == ' ' {
			i++
		}
		if f != nil {
			expected = f.next
			i = f.plan.decode(d, f.plan, p.Add(f.offset), i, depthLeft-1)
		} else {
			i = d.skip(i, depthLeft-1)
		}
		if i = skipSpace(s, i); peek(s, i) != ',' {
			return closeWith('}', s, i)
		}
		i = skipSpace(s, i+1)
	}
}

// closeWith returns the index after the bracket if it is at s[i], or failed.
func closeWith(bracket byte, s string, i int) int {
	if peek(s, i) != bracket {
		return failed
	}
	return i + 1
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
	if peek(s, i) != '"' {
		return nil, failed
	}
	name, end := d.unquote(i)
	if end = closeWith(':', s, skipSpace(s, end)); end < 0 {
		return nil, failed
	}
	if f = fields.lookup(name); f == nil && d.config.DisallowUnknownFields && d.err == nil {
		d.err = fmt.Errorf("json: unknown field %q", name)
	}
	return f, end
}
