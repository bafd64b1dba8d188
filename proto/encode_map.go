package proto

import (
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func (e *encoder) entries(w *writer, p mem.Pointer, n, room int) int {
	if p.HoldsNil() {
		return n
	}
	if room <= fault.CycleRoom { // its values are copied, so only the map itself shows a cycle
		v := fault.Visit{Plan: w, Data: p.HeldAddress()}
		if !e.visits.Enter(v) {
			return e.fail(errCycle)
		}
		defer e.visits.Leave(v)
	}
	names, elems := e.arena.Borrow(w.pairs.Key), e.arena.Borrow(w.pairs.Elem)
	count := w.pairs.Extract(p, names, elems)
	if count > 0 && room <= 0 {
		return e.fail(errTooDeep)
	}
	var order keys.Order
	if e.sorted {
		order = e.orders.Push(w.pairs.Key, names, count)
		defer e.orders.Pop(order)
	}
	for i := count - 1; i >= 0; i-- {
		index, start := i, n+e.payloads.Size
		if e.sorted {
			index = e.orders.Index(order, i)
		}
		if n = e.fields(w.parts[:1], elems.At(index), n, room-1); n >= 0 {
			n = e.fields(w.parts[1:], names.At(index), n, room-1)
		}
		if n < 0 {
			return e.trail.Key(w.pairs.Key.Value(names.At(index)))
		}
		n = e.header(n, start, w.tag)
	}
	names.Drop(count)
	elems.Drop(count)
	return n
}
