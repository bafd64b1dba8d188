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
