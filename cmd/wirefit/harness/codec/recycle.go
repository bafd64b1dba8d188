package codec

import (
	"io"
	"reflect"
	"strings"
)

// A Recycler decodes each message into the memory of the one before, on one goroutine.
type Recycler struct {
	// New returns the next target, and makes the last one invalid.
	New func() any

	// Unmarshal and Decode replace those of the [Codec], if they are set.
	Unmarshal func(data []byte, v any) error
	Decode    func(r io.Reader, v any) error

	// Export is set if the targets are not of the type that was asked for. It copies one
	// into that type, for the checks.
	Export func(v any) (any, error)
}

// ResettingAll is [Codec.Recycling] for a library that keeps what its target holds, in a
// format whose senders may leave out any field. It resets one value before each message,
// as a user's own Reset method would: slices and maps keep their memory.
func ResettingAll(t reflect.Type, _ [][]byte) Recycler { return resetting(t, true) }

// ResettingOmitted is like [ResettingAll], for a library that overwrites all that a message
// holds, in a format whose senders leave out only the fields tagged omitempty.
func ResettingOmitted(t reflect.Type, _ [][]byte) Recycler { return resetting(t, false) }

func resetting(t reflect.Type, all bool) Recycler {
	pointer := reflect.New(t)
	target, value, reset := pointer.Interface(), pointer.Elem(), resetters{}.of(t, all)
	if reset == nil {
		return Recycler{New: func() any { return target }}
	}
	return Recycler{New: func() any {
		reset(value)
		return target
	}}
}

// A resetter prepares a value for the next message. It is nil if there is nothing to do.
type resetter func(reflect.Value)

// resetters has those of the types that are being compiled, which may refer to themselves.
type resetters map[resetKey]*resetter

type resetKey struct {
	reflect.Type
	all bool
}

// of returns a resetter for the whole of a value, or else for the omitempty fields within it.
func (rs resetters) of(t reflect.Type, all bool) resetter {
	key := resetKey{t, all}
	if later := rs[key]; later != nil {
		return func(v reflect.Value) {
			if *later != nil {
				(*later)(v)
			}
		}
	}
	var reset resetter
	rs[key] = &reset
	defer delete(rs, key)
	switch kind := t.Kind(); {
	case all && !keepsMemory(t):
		reset = reflect.Value.SetZero
	case all && kind == reflect.Map:
		reset = reflect.Value.Clear
	case all && kind == reflect.Slice:
		reset = rs.truncating(t.Elem())
	case kind == reflect.Struct:
		reset = rs.ofFields(t, all)
	case kind == reflect.Slice, kind == reflect.Array:
		reset = eachElement(rs.of(t.Elem(), all))
	case kind == reflect.Pointer:
		reset = throughPointer(rs.of(t.Elem(), all))
	}
	return reset
}

// keepsMemory reports whether a reset value of the type has memory for the next message. A
// pointer has none, since only nil shows that its field was absent.
func keepsMemory(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return t.Kind() == reflect.Slice || t.Kind() == reflect.Map
	}
	keeps := false
	for f := range t.Fields() {
		if !f.IsExported() {
			return false
		}
		keeps = keeps || keepsMemory(f.Type)
	}
	return keeps
}

// truncating resets the elements too, since decoders fill them without zeroing them first.
func (rs resetters) truncating(elem reflect.Type) resetter {
	elements := reflect.Value.Clear
	switch {
	case elem.Kind() == reflect.Uint8:
		return func(v reflect.Value) { v.SetLen(0) }
	case elem.Kind() == reflect.Pointer:
		elements = eachElement(throughPointer(rs.of(elem.Elem(), true)))
	case keepsMemory(elem):
		elements = eachElement(rs.of(elem, true))
	}
	return func(v reflect.Value) {
		elements(v)
		v.SetLen(0)
	}
}

func (rs resetters) ofFields(t reflect.Type, all bool) resetter {
	var indexes []int
	var resets []resetter
	for f := range t.Fields() {
		if !f.IsExported() {
			continue
		}
		tag := f.Tag.Get("json")
		reset := reflect.Value.SetZero // under omitzero, empty differs from absent
		if !strings.Contains(tag, ",omitzero") {
			reset = rs.of(f.Type, all || strings.Contains(tag, ",omitempty"))
		}
		if reset != nil {
			indexes, resets = append(indexes, f.Index[0]), append(resets, reset)
		}
	}
	if resets == nil {
		return nil
	}
	return func(v reflect.Value) {
		for i, reset := range resets {
			reset(v.Field(indexes[i]))
		}
	}
}

func eachElement(reset resetter) resetter {
	if reset == nil {
		return nil
	}
	return func(v reflect.Value) {
		for i := range v.Len() {
			reset(v.Index(i))
		}
	}
}

func throughPointer(reset resetter) resetter {
	if reset == nil {
		return nil
	}
	return func(v reflect.Value) {
		if !v.IsNil() {
			reset(v.Elem())
		}
	}
}
