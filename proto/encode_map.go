package proto

import (
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func (e *encoder) entries(w *writer, p mem.Pointer, n, depthLeft int) int {
	if p.HoldsNil() {
		return n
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
