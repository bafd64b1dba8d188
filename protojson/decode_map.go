package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// entries reads the map at p. A key that repeats shows in the size of the result.
func (d *decoder) entries(f *field, p mem.Pointer, i, depthLeft int) int {
	if f.pairs.OfStrings && !d.alloc.Limited() {
		return d.stringEntries(f, p, i)
	}
	waiting, count := d.alloc.Entries(f.pairs, p, false, false), 0
	i = d.members(i, func(name string, at int) int {
		key, elem := waiting.Add()
		if !d.mapKey(&f.mapKey, key, name, at) {
			return failed
		}
		if at = d.value(&f.value, elem, at, depthLeft); d.kept() {
			count++
			return at
		}
		// The entry is left out, but its key may not be one that came before either.
		dropped := f.pairs.Key.Value(f.pairs.Key.Clone(key))
		waiting.Undo()
		waiting.Finish()
		if waiting = d.alloc.Entries(f.pairs, p, false, false); f.Holder.Value(p).MapIndex(dropped).IsValid() {
			return failed
		}
		return at
	})
	if waiting.Finish(); mem.MapLen(f.Holder, p) != count {
		return failed
	}
	return i
}

// stringEntries is entries for a map[string]string. The first few wait on the stack, so that a
// small map is made at its size.
func (d *decoder) stringEntries(f *field, p mem.Pointer, i int) int {
	var waiting [2 * fewEntries]keys.Pair[string]
	s, count := d.src, 0
	i = jsonwire.SkipSpace(s, jsonwire.Expect('{', s, i))
	for more := jsonwire.Peek(s, i) != '}'; more; {
		n := 0
		for ; more && n < len(waiting); n++ {
			i = jsonwire.Expect(':', s, jsonwire.SkipSpace(s, d.keepString(&waiting[n].Key, i)))
			i = jsonwire.SkipSpace(s, d.keepString(&waiting[n].Value, jsonwire.SkipSpace(s, i)))
			if more = jsonwire.Peek(s, i) == ','; more {
				i = jsonwire.SkipSpace(s, i+1)
			}
		}
		d.alloc.MakeMapFor(f.pairs, p, n)
		entries := *mem.As[map[string]string](p)
		for _, entry := range waiting[:n] {
			entries[entry.Key] = entry.Value
		}
		if count += n; len(entries) != count {
			return failed
		}
	}
	return jsonwire.Expect('}', s, i)
}

// mapKey stores a name that was read up to src[end].
func (d *decoder) mapKey(v *value, p mem.Pointer, name string, end int) bool {
	switch v.kind {
	case stringKind:
		*mem.As[string](p) = d.alloc.CopyString(name, len(d.src)-end)
		return true
	case boolKind:
		*mem.As[bool](p) = name == "true"
		return name == "true" || name == "false"
	default:
		return v.typ.ParseInteger(p, name)
	}
}
