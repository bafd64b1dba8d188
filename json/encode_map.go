package json

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/numtext"
)

func encodeKeyKind(t reflect.Type) keyKind {
	switch {
	case t.Kind() == reflect.String:
		return stringKey
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface:
		return otherKey
	case encodesAsText(t, false):
		return textKey
	case isInteger(t):
		return integerKey
	}
	return otherKey
}

func encodeMap(e *encoder, plan *encodePlan, p unsafe.Pointer, n, level int) int {
	switch {
	case *(*unsafe.Pointer)(p) == nil:
		return e.null(n)
	case mayCycle(level):
		return e.descend(mapEntries, plan, p, n, level)
	}
	return mapEntries(e, plan, p, n, level)
}

func mapEntries(e *encoder, plan *encodePlan, p unsafe.Pointer, n, level int) int {
	keys, elems := e.arena.Borrow(plan.pairs.Key), e.arena.Borrow(plan.pairs.Elem)
	count := plan.pairs.Extract(p, keys, elems)
	if level++; count > 0 && tooDeep(level) {
		return e.fail(depthError(n))
	}
	names := keys
	if plan.key != stringKey {
		if names = e.keyNames(plan, keys, count); names == nil {
			return failed
		}
		keys.Drop(count)
	}

	start, base := n, len(e.members)
	e.members = appendSorted(e.members, mem.Elements[string](names, count))
	for i := range count {
		index := e.members[base+i].index // an inner map may have moved the slice
		e.out.Reserve(n, 1+slack)
		e.out.B[n] = ','
		n = encodeString(e, nil, names.At(index), n+1, level)
		e.out.Reserve(n, 1+slack)
		e.out.B[n] = ':'
		if n = plan.elem.encode(e, plan.elem, elems.At(index), n+1, level); n < 0 {
			return failed
		}
	}
	e.members = e.members[:base]
	names.Drop(count)
	elems.Drop(count)
	return e.enclose(start, n, '{', '}')
}

var stringType = mem.TypeFor[string]()

// keyNames returns the text of keys that are not strings, or nil on an error.
func (e *encoder) keyNames(plan *encodePlan, keys *mem.List, count int) *mem.List {
	t, names := plan.pairs.Key, e.arena.Borrow(stringType)
	var all strings.Builder // growing it leaves earlier strings as they are
	for i := range count {
		start := all.Len()
		if plan.key == integerKey {
			var digits numtext.Space
			all.Write(integerText(&digits, t, keys.At(i)))
		} else if text, standIn := e.marshalText(t, keys.At(i), false); standIn != nil {
			e.keyFailed(plan, standIn)
			return nil
		} else if v2 && !utf8.Valid(text) {
			all.WriteString(replaceInvalid(string(text))) // sorted as it will read
		} else {
			all.Write(text)
		}
		*(*string)(names.At(i)) = all.String()[start:]
	}
	return names
}

func (e *encoder) keyFailed(plan *encodePlan, standIn any) {
	if text, ok := standIn.(*textStandIn); ok && !v2 {
		e.err = fmt.Errorf("json: encoding error for type %q: %q", plan.typ.Reflect.String(), text.err.Error())
		return
	}
	e.methodFailed(standIn, plan.pairs.Key, 0)
}

// A member is a map entry in the order of its key. Most keys differ within
// their first eight bytes, which compare as one integer.
type member struct {
	prefix uint64
	index  int
}

const maxPooledMembers = 1 << 16

func appendSorted(members []member, names []string) []member {
	base := len(members)
	for i, name := range names {
		members = append(members, member{prefixOf(name), i})
	}
	added := members[base:]
	if len(added) > 32 {
		slices.SortFunc(added, func(a, b member) int {
			if a.before(b, names) {
				return -1
			}
			return 1
		})
		return members
	}
	for i, m := range added {
		for ; i > 0 && m.before(added[i-1], names); i-- {
			added[i] = added[i-1]
		}
		added[i] = m
	}
	return members
}

func (m member) before(other member, names []string) bool {
	return m.prefix < other.prefix || m.prefix == other.prefix && names[m.index] < names[other.index]
}

func prefixOf(s string) uint64 {
	var word uint64
	switch n := len(s); {
	case n >= 8:
		word = mem.Load64(s, 0)
	case n >= 4:
		word = uint64(mem.Load32(s, 0)) | uint64(mem.Load32(s, n-4))<<(8*(n-4))
	case n > 0:
		word = uint64(s[0]) | uint64(s[n/2])<<(8*(n/2)) | uint64(s[n-1])<<(8*(n-1))
	}
	return bits.ReverseBytes64(word)
}
