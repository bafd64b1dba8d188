package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// list reads a repeated field whose holder is at p. The elements wait in a borrowed list, so
// that the slice is allocated once and at its size.
func (d *decoder) list(f *field, p mem.Pointer, i, depthLeft int) int {
	s := d.src
	if i = jsonwire.SkipSpace(s, jsonwire.Expect('[', s, i)); i < 0 || jsonwire.Peek(s, i) == ']' {
		return jsonwire.Expect(']', s, i)
	}
	waiting, n := d.alloc.Lists().Borrow(f.element), 0
	for {
		if i = jsonwire.SkipSpace(s, d.value(&f.value, waiting.At(n), i, depthLeft)); d.kept() {
			n++
		}
		if jsonwire.Peek(s, i) != ',' {
			break
		}
		i = jsonwire.SkipSpace(s, i+1)
	}
	if n == 0 {
		waiting.Return()
		return jsonwire.Expect(']', s, i)
	}
	if f.List != nil {
		p = d.alloc.Pointee(f.List, p)
	}
	d.alloc.Keep(waiting, n, mem.As[mem.Slice](p))
	return jsonwire.Expect(']', s, i)
}

// entries reads the map at p. A key that repeats shows in the size of the result.
func (d *decoder) entries(f *field, p mem.Pointer, i, depthLeft int) int {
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
