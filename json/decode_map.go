package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

func decodeMap(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	s := d.src
	if jsonwire.Peek(s, i) != '{' || depthLeft == 0 {
		return d.unexpected(plan, p, i, depthLeft)
	}
	start, entries := i, d.alloc.Entries(plan.pairs, p, plan.key == textKey, plan.elem.exposed)
	i = jsonwire.SkipSpace(s, i+1)
	n := 0
	for more := jsonwire.Peek(s, i) != '}'; more; n++ {
		key, value := entries.Add()
		end, keep := d.entry(plan, key, value, start, i, depthLeft-1)
		if !keep {
			entries.Undo()
		}
		i = jsonwire.SkipSpace(s, end)
		if more = jsonwire.Peek(s, i) == ','; more {
			i = jsonwire.SkipSpace(s, i+1)
		}
	}
	if entries.Finish(); v2 && plan.uniqueKeys && mem.MapLen(plan.typ, p) < n {
		return failed
	}
	return jsonwire.Expect('}', s, i)
}

// entry decodes the member at i of the object at start, and says whether it
// belongs in the map.
func (d *decoder) entry(plan *decodePlan, key, value mem.Pointer, start, i, depthLeft int) (end int, keep bool) {
	s := d.src
	if jsonwire.Peek(s, i) != '"' {
		return failed, false
	}
	// encoding/json v1 reads the key after the value, which is observable unless the key is
	// a plain string.
	keyFirst, fits := v2 || plan.key == stringKey, true
	if keyFirst {
		end, fits = d.mapKey(plan, key, start, i)
	} else {
		_, end = d.text.Unquote(d.src, i)
	}
	if end = jsonwire.Expect(':', s, jsonwire.SkipSpace(s, end)); end < 0 {
		return failed, false
	}
	if jsonwire.Peek(s, end) == ' ' {
		end++
	}
	if !fits {
		return d.skip(end, depthLeft), false
	}
	if end = plan.elem.decode(d, plan.elem, value, end, depthLeft); end < 0 {
		return failed, v2 // v2 keeps even the value at which it stops
	}
	if !keyFirst {
		if keyEnd, fits := d.mapKey(plan, key, start, i); keyEnd < 0 {
			return failed, false
		} else if !fits {
			return end, false
		}
	}
	return end, true
}

// A keyKind says how the text of a key becomes a Go value.
type keyKind uint8

const (
	otherKey keyKind = iota
	stringKey
	integerKey
	textKey
	plannedKey  // by the keyPlan of the map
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

// mapKey decodes the key at i, of the object at start.
func (d *decoder) mapKey(plan *decodePlan, p mem.Pointer, start, i int) (end int, fits bool) {
	if plan.key == stringKey {
		return decodeString(d, nil, p, i, 0), true
	}
	if v2 && plan.key == plannedKey {
		return plan.keyPlan.decode(d, plan.keyPlan, p, i, 0), true
	}
	text, end := d.text.Unquote(d.src, i)
	t := plan.pairs.Key
	switch {
	case end < 0:
		return failed, false
	case plan.key == textKey:
		return d.unmarshalText(t, p, text, i, end)
	}
	if t.ParseInteger(p, text) {
		return end, true
	}
	// encoding/json produces the error for the key, or decodes it as zero.
	probe := mem.TypeOf(reflect.MapOf(t.Reflect, reflect.TypeFor[any]()))
	result := d.alloc.New(probe)
	end = d.handOver("{"+d.src[i:end]+":null}", probe, result, handover{origin: i - 1, at: start, end: end})
	return end, mem.MapLen(probe, result) > 0
}
