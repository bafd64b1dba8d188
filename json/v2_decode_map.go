//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// decodeMapV2 lets the entries of a new, plain map wait, as the other rules do. A name that
// repeats shows only at the end then, so any other map takes its entries one at a time.
func decodeMapV2(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s := d.src
	switch {
	case jsonwire.Peek(s, i) != '{' || depthLeft == 0:
		return d.unexpected(plan, p, i, depthLeft)
	case plan.plain && p.HoldsNil():
		return d.attempt(plan.unmerged, plan, p, i, depthLeft)
	}
	entry, open := d.openEntry(plan, p), openStruct{names: d.checker.Names.Open()}
	var seen map[any]bool // for keys that different names may give
	if plan.key != stringKey && !d.checker.AllowDuplicates {
		seen = map[any]bool{}
	}
	i = jsonwire.SkipSpace(s, i+1)
	for more := jsonwire.Peek(s, i) != '}'; more; {
		i = jsonwire.SkipSpace(s, d.entryV2(&entry, &open, seen, i, depthLeft-1))
		if more = jsonwire.Peek(s, i) == ','; more {
			i = jsonwire.SkipSpace(s, i+1)
		}
	}
	d.checker.Names.Close(&open.names)
	entry.close()
	return jsonwire.Expect('}', s, i)
}

// entryV2 decodes the member at i into the map.
func (d *decoder) entryV2(entry *mapEntry, open *openStruct, seen map[any]bool, i, depthLeft int) int {
	if jsonwire.Peek(d.src, i) != '"' {
		return failed
	}
	name, end := d.text.Unquote(d.src, i)
	if end < 0 {
		return failed
	}
	if !d.isNewName(open, jsonwire.Lasting(name, d.src, i, end)) {
		return d.duplicateName(i)
	}
	if entry.decodeKey(d, i, depthLeft) < 0 {
		return failed
	}
	if seen != nil {
		key := entry.key.Interface()
		if seen[key] {
			return d.duplicateName(i)
		}
		seen[key] = true
	}
	return entry.decodeValue(d, d.valueAfter(end), depthLeft)
}

// A mapEntry is room for one key and its value on their way into a map.
type mapEntry struct {
	plan              *decodePlan
	at                mem.Pointer // of the map
	keys, elems       *mem.List
	target, key, elem reflect.Value
}

// openEntry makes the map at p if that is nil.
func (d *decoder) openEntry(plan *decodePlan, p mem.Pointer) mapEntry {
	d.alloc.MakeMap(plan.pairs, p, 0)
	lists, pairs := d.alloc.Lists(), plan.pairs
	keys, elems := lists.List(pairs.Key, plan.keyPlan.exposed), lists.List(pairs.Elem, plan.elem.exposed)
	return mapEntry{plan, p, keys, elems, plan.typ.Value(p), pairs.Key.Value(keys.At(0)), pairs.Elem.Value(elems.At(0))}
}

func (e *mapEntry) close() {
	e.keys.Drop(1)
	e.elems.Drop(1)
}

func (e *mapEntry) decodeKey(d *decoder, i, depthLeft int) int {
	e.key.SetZero()
	return e.plan.keyPlan.decode(d, e.plan.keyPlan, e.keys.At(0), i, depthLeft)
}

// decodeValue merges the value at i with that of the key, and stores it even if it fails.
func (e *mapEntry) decodeValue(d *decoder, i, depthLeft int) int {
	if i < 0 {
		return failed
	}
	e.elem.SetZero()
	if d.merges {
		if old := e.target.MapIndex(e.key); old.IsValid() {
			e.elem.Set(old)
		}
	}
	end := e.plan.elem.decode(d, e.plan.elem, e.elems.At(0), i, depthLeft)
	d.alloc.MakeMap(e.plan.pairs, e.at, 1) // to count the entry
	e.target.SetMapIndex(e.key, e.elem)
	return end
}

// decodeAnyV2 decodes into an empty interface.
func decodeAnyV2(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if !p.HoldsNil() { // its value is merged with the input
		return d.unexpected(plan, p, i, depthLeft)
	}
	return d.attempt(decodeAny, plan, p, i, depthLeft)
}
