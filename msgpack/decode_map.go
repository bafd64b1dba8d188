package msgpack

import (
	"errors"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeMap(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	count, next := d.open(mapFamily, i, depthLeft)
	if next < 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	if plan.ofStrings {
		return d.stringEntries(plan, p, count, next, depthLeft-1)
	}
	entries := d.alloc.Entries(plan.pairs, p, plan.key.exposed, plan.elem.exposed)
	for range count {
		key, elem := entries.Add()
		if next = plan.key.decode(d, plan.key, key, next, depthLeft-1); next < 0 {
			return failed
		}
		if next = plan.elem.decode(d, plan.elem, elem, next, depthLeft-1); next < 0 {
			return d.errPath.Key(plan.pairs.Key.Value(key))
		}
	}
	entries.Finish()
	return next
}

// stringEntries fills a map[string]string directly.
func (d *decoder) stringEntries(plan *decodePlan, p mem.Pointer, count, i, depthLeft int) int {
	d.alloc.MakeMap(plan.pairs, p, count)
	for target := *mem.As[map[string]string](p); count > 0; count-- {
		key, next := d.stringValue(i)
		if next < 0 {
			if key, next = d.otherString(plan.key, i, depthLeft); next < 0 {
				return failed
			}
		}
		var value string
		if value, i = d.stringValue(next); i < 0 {
			if value, i = d.otherString(plan.elem, next, depthLeft); i < 0 {
				return d.errPath.Key(key)
			}
		}
		target[key] = value
	}
	return i
}

// otherString returns what the plan of a string makes of a value that is no text.
func (d *decoder) otherString(plan *decodePlan, i, depthLeft int) (s string, end int) {
	list := d.alloc.Lists().Borrow(stringType)
	end = plan.decode(d, plan, list.At(0), i, depthLeft)
	s = *mem.As[string](list.At(0))
	list.Drop(1)
	return s, end
}

var errUnhashable = errors.New("it cannot be the key of a Go map")

// decodeInterfaceKey decodes a key that is or has an interface, in which only some
// values can be hashed. Bin becomes a string for that reason.
func decodeInterfaceKey(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	end := plan.elem.decode(d, plan.elem, p, i, depthLeft)
	if end < 0 {
		return failed
	}
	key := plan.typ.Value(p)
	if bytes, ok := reflect.TypeAssert[[]byte](key); ok {
		*mem.As[any](p) = string(bytes)
	}
	if !key.Comparable() {
		return d.typeError(plan.typ, i, depthLeft, errUnhashable)
	}
	return end
}
