//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// nameRules say what becomes of a name that is not exactly that of a field.
type nameRules struct {
	folded   map[string][]*decodeField // the fields that ignore case, by their folded names
	fallback decodeField               // its plan, if any, starts at the name
	rejects  bool
}

func (ps *decodePlansV2) nameRules(fields []jsonrules.Field, list []decodeField) *nameRules {
	names := &nameRules{folded: map[string][]*decodeField{}, rejects: ps.Has(jsonrules.RejectUnknownMembers)}
	for i, f := range fields {
		if f.IgnoreCase || ps.Has(jsonrules.MatchCaseInsensitiveNames) && !f.StrictCase {
			key := string(appendFolded(nil, f.Name))
			names.folded[key] = append(names.folded[key], &list[i])
		}
	}
	return names
}

// skipsUnknown reports whether the value of every such name is simply skipped.
func (n *nameRules) skipsUnknown() bool {
	return len(n.folded) == 0 && n.fallback.plan == nil && !n.rejects
}

// appendFolded appends the same for all names that differ only in case, dashes and underscores.
func appendFolded(b []byte, name string) []byte {
	for _, r := range name {
		switch {
		case r >= utf8.RuneSelf:
			b = utf8.AppendRune(b, leastFold(r))
		case 'a' <= r && r <= 'z':
			b = append(b, byte(r-'a'+'A'))
		case r != '-' && r != '_':
			b = append(b, byte(r))
		}
	}
	return b
}

// foldedFields returns the fields that a name matches without regard to case.
func (d *decoder) foldedFields(names *nameRules, name string) []*decodeField {
	if len(names.folded) == 0 {
		return nil
	}
	var space [64]byte
	found := names.folded[string(appendFolded(space[:0], name))]
	if d.rules.Has(jsonrules.MatchCaseSensitiveDelimiter) {
		found = slices.DeleteFunc(slices.Clone(found), func(f *decodeField) bool { return !strings.EqualFold(f.info.Name, name) })
	}
	return found
}

// An openStruct is what is known of an object, and of those that the kernel reads within it.
type openStruct struct {
	names jsonwire.NameSet // those that have no bit
	scope int              // of the innermost object
}

// decodeStructV2 is decodeStruct for the rules of encoding/json/v2.
func decodeStructV2(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s := d.src
	if jsonwire.Peek(s, i) != '{' || depthLeft == 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	if d.merges && plan.names.fallback.plan != nil {
		return decodeByReference(d, plan, p, i, depthLeft)
	}
	if i = jsonwire.SkipSpace(s, i+1); jsonwire.Peek(s, i) == '}' {
		return i + 1
	}
	var seen uint64
	open := openStruct{names: d.checker.Names.Open()}
	for expected := plan.fields.first; ; {
		f, start := expected, i
		if f.key.StartsAt(s, i) && (len(f.key.Text) <= 16 || f.key.ContinuesAt(s, i)) {
			i += len(f.key.Text)
		} else {
			f, i = d.findFieldV2(plan, &open, p, i, depthLeft-1)
		}
		if f != nil {
			bit := uint64(1) << uint(f.index) // zero past the first 64
			if (seen&bit != 0 || bit == 0 && !d.checker.Names.Add(&open.names, 0, f.info.Name)) && !d.checker.AllowDuplicates {
				i = d.duplicateName(start)
				break
			}
			if jsonwire.Peek(s, i) == ' ' {
				i++
			}
			seen, expected = seen|bit, f.next
			i = f.plan.decode(d, f.plan, p.Add(f.offset), i, depthLeft-1)
		}
		if i = jsonwire.SkipSpace(s, i); jsonwire.Peek(s, i) != ',' {
			break
		}
		i = jsonwire.SkipSpace(s, i+1)
	}
	d.checker.Names.Close(&open.names)
	return jsonwire.Expect('}', s, i)
}

// findFieldV2 reads the name at i and its colon, in the struct at p. If that leads to no
// field, it reads the value too.
func (d *decoder) findFieldV2(plan *decodePlan, open *openStruct, p mem.Pointer, i, depthLeft int) (f *decodeField, end int) {
	s, names := d.src, plan.names
	if f, end = plan.fields.guesser.Find(s, i); f != nil {
		return f, end
	}
	if jsonwire.Peek(s, i) != '"' {
		return nil, failed
	}
	name, nameEnd := d.text.Unquote(s, i)
	if end = jsonwire.Expect(':', s, jsonwire.SkipSpace(s, nameEnd)); end < 0 {
		return nil, failed
	}
	if f = plan.fields.lookup(name); f != nil && f.info.Name == name {
		return f, end
	}
	switch found := d.foldedFields(names, name); {
	case len(found) == 1:
		return found[0], end
	case len(found) > 1 || names.rejects && names.fallback.plan == nil:
		return nil, d.refuseName(plan, i, nameEnd)
	case !d.isNewName(open, jsonwire.Lasting(name, s, i, nameEnd)):
		return nil, d.duplicateName(i)
	case names.fallback.plan != nil:
		return nil, names.fallback.plan.decode(d, names.fallback.plan, p.Add(names.fallback.offset), i, depthLeft)
	}
	return nil, d.skipV2(end, depthLeft)
}

func (d *decoder) isNewName(open *openStruct, name string) bool {
	return d.checker.AllowDuplicates || d.checker.Names.Add(&open.names, open.scope, name)
}

// skipV2 returns the index after the value at i, which has no target.
func (d *decoder) skipV2(i, depthLeft int) int {
	if end := d.checker.Skip(d.src, i, depthLeft); end >= 0 {
		return end
	}
	return d.refuseValue(i)
}

// valueAfter returns where the value starts whose name ends at i.
func (d *decoder) valueAfter(i int) int {
	return jsonwire.SkipSpace(d.src, jsonwire.Expect(':', d.src, jsonwire.SkipSpace(d.src, i)))
}

// decodeIntoValue adds the member at i to a fallback field of the type jsontext.Value, which
// holds only what this call has put there.
func decodeIntoValue(d *decoder, _ *decodePlan, p mem.Pointer, i, depthLeft int) int {
	_, nameEnd := d.text.Unquote(d.src, i)
	object, start := mem.As[[]byte](p), d.valueAfter(nameEnd)
	if last := len(*object) - 1; last < 0 {
		*object = append(*object, '{')
	} else {
		(*object)[last] = ','
	}
	*object = append(append(*object, d.src[i:nameEnd]...), ':')
	end := d.skipV2(start, depthLeft)
	if end >= 0 {
		d.alloc.Charge(uint64(end - i))
		*object = append(append(*object, d.src[start:end]...), '}')
	}
	return end
}

// decodeIntoMap adds the member at i to a fallback field that is a map.
func decodeIntoMap(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	entry := d.openEntry(plan, p)
	end := entry.decodeValue(d, d.valueAfter(entry.decodeKey(d, i, depthLeft)), depthLeft)
	entry.close()
	return end
}
