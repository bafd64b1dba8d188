package json

import (
	"reflect"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// decodeMap collects the entries first, so that a new map is made at its size.
func decodeMap(d *decoder, plan *decodePlan, p unsafe.Pointer, i, room int) int {
	s := d.src
	if peek(s, i) != '{' || room == 0 {
		return d.unexpected(plan, p, i, room)
	}
	m := entries{plan: plan, start: i}
	m.keys = d.arena.List(plan.pairs.Key, plan.key == textKey)
	m.elems = d.arena.List(plan.pairs.Elem, plan.elem.exposed)
	i = skipSpace(s, i+1)
	for more := peek(s, i) != '}'; more; {
		i = skipSpace(s, d.entry(&m, i, room-1))
		if more = peek(s, i) == ','; more {
			i = skipSpace(s, i+1)
		}
	}
	plan.pairs.Insert(p, m.keys, m.elems, m.n)
	m.keys.Drop(m.n)
	m.elems.Drop(m.n)
	return closeWith('}', s, i)
}

// entries is a map that is being decoded.
type entries struct {
	plan        *decodePlan
	start       int // of the object in the input
	keys, elems *mem.List
	n           int
}

func (d *decoder) entry(m *entries, i, room int) int {
	s, elem := d.src, m.plan.elem
	if peek(s, i) != '"' {
		return failed
	}
	key, value := m.keys.At(m.n), m.elems.At(m.n)
	// The first version of encoding/json reads the key after the value, which
	// shows unless the key is a plain string.
	keyFirst := v2 || m.plan.key == stringKey
	end, fits := d.mapKey(m, key, i, keyFirst)
	if end = closeWith(':', s, skipSpace(s, end)); end >= 0 {
		if peek(s, end) == ' ' {
			end++
		}
		if fits {
			end = elem.decode(d, elem, value, end, room)
		} else {
			end = skipValue(d, nil, nil, end, room)
		}
	}
	if end >= 0 && !keyFirst {
		if _, fits = d.mapKey(m, key, i, true); d.stopped || !fits && !d.check() {
			end = failed
		}
	}
	if fits && (end >= 0 || v2 && d.stopped) {
		m.n++
	} else {
		m.plan.pairs.Key.Clear(key)
		elem.typ.Clear(value)
	}
	return end
}

// A keyKind says how the text of a key becomes a Go value.
type keyKind uint8

const (
	otherKey keyKind = iota
	stringKey
	integerKey
	textKey
	repairedKey // a string that is sorted with its invalid UTF-8 replaced
)

func decodeKeyKind(t reflect.Type) keyKind {
	switch {
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface:
		return otherKey
	case implements(t, true, textUnmarshaler):
		if implements(t, true, unmarshaler) || t.Name() == "" {
			return otherKey
		}
		return textKey
	case t.Kind() == reflect.String:
		return stringKey
	case typeinfo.IsInteger(t):
		return integerKey
	}
	return otherKey
}

// mapKey reads the key at i, and stores it at p if asked to.
func (d *decoder) mapKey(m *entries, p unsafe.Pointer, i int, store bool) (end int, fits bool) {
	if m.plan.key == stringKey {
		return decodeString(d, nil, p, i, 0), true
	}
	text, end := d.unquote(i)
	if end < 0 || !store {
		return end, true
	}
	t := m.plan.pairs.Key
	if m.plan.key == textKey {
		end, fits = d.unmarshalText(t, p, text, i, end)
		return end, fits
	}
	if t.ParseInteger(p, text) {
		return end, true
	}
	// The referee says what is wrong with the key, or takes it for zero.
	probe := mem.TypeOf(reflect.MapOf(t.Reflect, reflect.TypeFor[any]()))
	result := d.arena.New(probe)
	end = d.handOver("{"+d.src[i:end]+":null}", probe, result, handover{origin: i - 1, at: m.start, end: end})
	return end, mem.MapLen(probe, result) > 0
}
