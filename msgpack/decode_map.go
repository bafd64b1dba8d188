package msgpack

import (
	"errors"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func decodeMap(d *decoder, plan *decodePlan, p mem.Pointer, i, room int) int {
	count, next := d.open(mapFamily, i, room)
	if next < 0 {
		return d.unexpected(plan, p, i, room)
	}
	entries := d.arena.Entries(plan.pairs, p, plan.key.exposed, plan.elem.exposed)
	for range count {
		key, elem := entries.Add()
		if next = plan.key.decode(d, plan.key, key, next, room-1); next < 0 {
			return failed
		}
		if next = plan.elem.decode(d, plan.elem, elem, next, room-1); next < 0 {
			return d.trail.Key(plan.pairs.Key.Value(key))
		}
	}
	entries.Finish()
	return next
}

var errUnhashable = errors.New("Go cannot have it as the key of a map") //nolint:staticcheck // Go is a name

// decodeOpenKey decodes a key that is or has an interface, in which only some
// values can be hashed. Bin becomes a string for that reason.
func decodeOpenKey(d *decoder, plan *decodePlan, p mem.Pointer, i, room int) int {
	end := plan.elem.decode(d, plan.elem, p, i, room)
	if end < 0 {
		return failed
	}
	key := plan.typ.Value(p)
	if bytes, ok := reflect.TypeAssert[[]byte](key); ok {
		*mem.As[any](p) = string(bytes)
	}
	if !key.Comparable() {
		return d.misfit(plan.typ, i, room, errUnhashable)
	}
	return end
}
