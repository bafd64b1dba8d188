package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// entries writes the map at p in the order of its keys.
func (e *encoder) entries(f *field, p mem.Pointer, start int) int {
	if f.pairs.OfStrings {
		if entries := *mem.As[map[string]string](p); len(entries) <= fewEntries {
			return e.fewStrings(entries, start)
		}
	}
	names, elems := e.Lists.Borrow(f.pairs.Key), e.Lists.Borrow(f.pairs.Elem)
	n, count := start, f.pairs.Extract(p, names, elems)
	order := e.Orders.Push(f.pairs.Key, names, count)
	for i := range count {
		index := e.Orders.Index(order, i)
		e.Out.Reserve(n, 2+mem.Slack)
		if n = e.mapKey(&f.mapKey, names.At(index), e.put(n, ',')); n >= 0 {
			e.Out.Reserve(n, 1+mem.Slack)
			n = e.value(&f.value, elems.At(index), e.put(n, ':'))
		}
		if n < 0 {
			return e.ErrPath.Key(f.pairs.Key.Value(names.At(index)))
		}
	}
	e.Orders.Pop(order)
	names.Drop(count)
	elems.Drop(count)
	return e.enclose(start, n, '{', '}')
}

// mapKey writes a value in quotes, if its kind has none.
func (e *encoder) mapKey(v *value, p mem.Pointer, n int) int {
	if v.kind == stringKind || v.kind == int64Kind || v.kind == uint64Kind {
		return e.value(v, p, n)
	}
	return e.put(e.value(v, p, e.put(n, '"')), '"')
}

// fewEntries is how many entries are sorted on the stack, where they need no write barriers
// and no clearing afterwards.
const fewEntries = 8

func (e *encoder) fewStrings(entries map[string]string, start int) int {
	var space [fewEntries]keys.Pair[string]
	sorted, n := space[:0], start
	for key, value := range entries {
		i := len(sorted)
		for sorted = sorted[:i+1]; i > 0 && keys.Before(key, sorted[i-1].Key); i-- {
			sorted[i] = sorted[i-1]
		}
		sorted[i] = keys.Pair[string]{Key: key, Value: value}
	}
	for _, entry := range sorted {
		e.Out.Reserve(n, 1)
		if n = e.string(entry.Key, e.put(n, ',')); n < 0 {
			return failed
		}
		e.Out.Reserve(n, 1)
		if n = e.string(entry.Value, e.put(n, ':')); n < 0 {
			return failed
		}
	}
	return e.enclose(start, n, '{', '}')
}
