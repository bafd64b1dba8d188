package proto

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

func (e *encoder) entries(w *writer, p mem.Pointer, n, depthLeft int) int {
	if p.HoldsNil() {
		return n
	}
	if w.ofStrings() && !e.sorted && depthLeft > marshal.CycleDepthLeft {
		return e.stringEntries(w, *mem.As[map[string]string](p), n, depthLeft)
	}
	if depthLeft <= marshal.CycleDepthLeft { // its values are copied, so only the map itself shows a cycle
		v := marshal.Visit{Plan: mem.PointerTo(w).Address(), Data: p.HeldAddress()}
		if !e.Enter(v) {
			return e.fail(errCycle)
		}
		defer e.Leave(v)
	}
	names, elems := e.Lists.Borrow(w.pairs.Key), e.Lists.Borrow(w.pairs.Elem)
	count := w.pairs.Extract(p, names, elems)
	if count > 0 && depthLeft <= 0 {
		return e.fail(errTooDeep)
	}
	var order keys.Order
	if e.sorted {
		order = e.Orders.Push(w.pairs.Key, names, count)
		defer e.Orders.Pop(order)
	}
	for i := count - 1; i >= 0; i-- {
		index, start := i, n+e.Payloads.Size
		if e.sorted {
			index = e.Orders.Index(order, i)
		}
		if n = e.fields(w.parts[:1], elems.At(index), n, depthLeft-1); n >= 0 {
			n = e.fields(w.parts[1:], names.At(index), n, depthLeft-1)
		}
		if n < 0 {
			return e.ErrPath.Key(w.pairs.Key.Value(names.At(index)))
		}
		n = e.header(n, start, w.tag)
	}
	names.Drop(count)
	elems.Drop(count)
	return n
}

func (w *writer) ofStrings() bool { return w.pairs.OfStrings && w.parts[0].op != opConverted }

// A stringEntry is a key and its value.
type stringEntry [2]string

// stringEntries passes the entries to the kernel a few at a time. On the stack they need no
// write barriers, and no clearing afterwards.
func (e *encoder) stringEntries(w *writer, m map[string]string, n, depthLeft int) int {
	var batch [8]stringEntry
	count, left := 0, len(m)
	for key, value := range m {
		batch[count] = stringEntry{key, value}
		if count, left = count+1, left-1; count < len(batch) && left > 0 {
			continue
		}
		if n = e.stringBatch(w, batch[:count], n, depthLeft); n < 0 || left == 0 {
			break
		}
		count = 0
	}
	return n
}

func (e *encoder) stringBatch(w *writer, batch []stringEntry, n, depthLeft int) int {
	var done, part int
	if simd.HasFieldKernels {
		if n, done, part = e.runKernel(w.listPuts, mem.PointerTo(&batch), n, depthLeft); done > 0 {
			return n
		}
	}
	for _, entry := range batch[:len(batch)-part/int(2*stringSize)] {
		start := n + e.Payloads.Size
		for i, s := range [...]string{entry[1], entry[0]} {
			before := n + e.Payloads.Size
			if n = e.text(&w.parts[i], s, n); n < 0 {
				return e.ErrPath.Key(reflect.ValueOf(entry[0]))
			}
			n = e.header(n, before, w.parts[i].tag)
		}
		n = e.header(n, start, w.tag)
	}
	return n
}
