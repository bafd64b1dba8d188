package msgpack

import (
	"math"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/marshal"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

func encodeMap(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	switch {
	case p.HoldsNil():
		return e.code(n, codeNil)
	case depthLeft == 0:
		return e.fail(errTooDeep)
	case plan.pairs.OfStrings && plan.key.pack == simd.PackString && !e.codec.config.Deterministic:
		return e.stringEntries(plan.key, *mem.As[map[string]string](p), n, depthLeft)
	case depthLeft <= marshal.CycleDepthLeft:
		return e.descend(mapEntries, plan, p, 0, n, depthLeft)
	case plan.ofAny && !e.codec.config.Deterministic:
		return e.anyEntries(plan, p, n, depthLeft)
	}
	return mapEntries(e, plan, p, n, depthLeft)
}

func mapEntries(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	names, elems := e.Lists.List(plan.pairs.Key, plan.key.exposed), e.Lists.List(plan.pairs.Elem, plan.elem.exposed)
	count := plan.pairs.Extract(p, names, elems)
	n = e.count(n, fixMap, map16, count)

	var order keys.Order
	var encoded *mem.List
	sorted := e.codec.config.Deterministic && n >= 0
	if kind := plan.key.typ.Reflect; sorted && kind.Kind() > reflect.Uintptr && kind.Kind() != reflect.String {
		if encoded = e.encodedKeys(plan, names, count, depthLeft-1); encoded == nil {
			return failed
		}
		order = e.Orders.Push(stringType, encoded, count)
	} else if sorted {
		order = e.Orders.Push(plan.pairs.Key, names, count)
	}
	for i := 0; i < count && n >= 0; i++ {
		index := i
		if sorted {
			index = e.Orders.Index(order, i)
		}
		if e.Out.Reserve(n, mem.Slack); encoded != nil {
			n = e.copy(n, *mem.As[string](encoded.At(index)))
		} else {
			n = plan.key.encode(e, plan.key, names.At(index), n, depthLeft-1)
		}
		if n >= 0 {
			e.Out.Reserve(n, mem.Slack)
			n = plan.elem.encode(e, plan.elem, elems.At(index), n, depthLeft-1)
		}
		if n < 0 {
			return e.ErrPath.Key(plan.pairs.Key.Value(names.At(index)))
		}
	}
	if sorted {
		e.Orders.Pop(order)
	}
	names.Drop(count)
	elems.Drop(count)
	return n
}

// stringEntries passes the keys and values to the kernel a few at a time. On the stack they
// need no write barriers, and no clearing afterwards.
func (e *encoder) stringEntries(text *encodePlan, m map[string]string, n, depthLeft int) int {
	var batch [16]string
	count, left := 0, len(m)
	if n = e.count(n, fixMap, map16, left); n < 0 {
		return failed
	}
	for key, value := range m {
		batch[count], batch[count+1] = key, value
		if count, left = count+2, left-1; count < len(batch) && left > 0 {
			continue
		}
		if n = e.stringBatch(text, batch[:count], n, depthLeft); n < 0 || left == 0 {
			break
		}
		count = 0
	}
	return n
}

func (e *encoder) stringBatch(text *encodePlan, batch []string, n, depthLeft int) int {
	var done, part int
	if simd.HasFieldKernels {
		if n, done, part = e.runKernel(text.listPacks, mem.PointerTo(&batch), 0, n, depthLeft); done > 0 {
			return n
		}
	}
	for i := part / int(text.typ.Size); i < len(batch); i++ {
		if n = e.text(n, batch[i]); n < 0 {
			return e.ErrPath.Key(reflect.ValueOf(batch[i&^1]))
		}
	}
	return n
}

// anyEntries writes the scalars of a map[string]any as it meets them. The other entries
// wait until the range is over, since they may run a user's method, which could change the map.
func (e *encoder) anyEntries(plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	m := *mem.As[map[string]any](p)
	if n = e.count(n, fixMap, map16, len(m)); n < 0 {
		return failed
	}
	var names, elems *mem.List
	waiting := 0
	for key, value := range m {
		switch value.(type) {
		case string, float64, bool, int, int64, nil:
			if n = e.scalarEntry(key, value, n); n < 0 {
				return e.ErrPath.Key(reflect.ValueOf(key))
			}
		default:
			if waiting == 0 {
				names, elems = e.Lists.Borrow(plan.pairs.Key), e.Lists.Borrow(plan.pairs.Elem)
			}
			*mem.As[string](names.At(waiting)), *mem.As[any](elems.At(waiting)) = key, value
			waiting++
		}
	}
	if waiting == 0 {
		return n
	}
	for i, key := range mem.Elements[string](names, waiting) {
		if n = e.text(n, key); n >= 0 {
			e.Out.Reserve(n, mem.Slack)
			n = encodeAny(e, nil, elems.At(i), n, depthLeft-1)
		}
		if n < 0 {
			return e.ErrPath.Key(reflect.ValueOf(key))
		}
	}
	names.Drop(waiting)
	elems.Drop(waiting)
	return n
}

func (e *encoder) scalarEntry(key string, value any, n int) int {
	if n = e.text(n, key); n < 0 {
		return failed
	}
	e.Out.Reserve(n, mem.Slack)
	switch x := value.(type) {
	case string:
		return e.text(n, x)
	case float64:
		return e.sized(n, codeFloat64, 3, math.Float64bits(x))
	case bool:
		return encodeBool(e, nil, mem.PointerTo(&x), n, 0)
	case int:
		return e.signed(n, int64(x))
	case int64:
		return e.signed(n, x)
	}
	return e.code(n, codeNil)
}

var stringType = mem.TypeFor[string]()

// encodedKeys returns the bytes of each key, by which keys that have no order
// of their own are sorted. It returns nil after an error.
func (e *encoder) encodedKeys(plan *encodePlan, names *mem.List, count, depthLeft int) *mem.List {
	encoded := e.Lists.NewList(stringType, mem.Slice{})
	for i := range count {
		inner, n := e.codec.encode(plan.pairs.Key.Pointer(names.At(i)), depthLeft)
		if n < 0 {
			e.ErrPath = inner.ErrPath
			return nil
		}
		key, _ := inner.Result(n)
		*mem.As[string](encoded.At(i)) = mem.String(key)
	}
	return encoded
}
