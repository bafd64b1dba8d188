package json

import (
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// An encodeField is a struct field with its key ready to be copied.
type encodeField struct {
	head   [2][16]byte // the start of key, which is copied whatever its length
	key    string      // `,"name":`
	plan   *encodePlan
	offset uintptr
	omit   typeinfo.Test
	hops   []typeinfo.Hop
}

func (f *encodeField) setKey(quoted string) {
	f.key = "," + quoted + ":"
	copy(f.head[1][:], f.key[copy(f.head[0][:], f.key):])
}

func encodeStruct(e *encoder, plan *encodePlan, p unsafe.Pointer, n, level int) int {
	if level += bracketLevel; tooDeep(level) {
		return e.fail(depthError(n))
	}
	start := n
	for i := range plan.fields {
		f, holder := &plan.fields[i], p
		if len(f.hops) > 0 {
			if holder = f.holder(p); holder == nil {
				continue
			}
		}
		value := unsafe.Add(holder, f.offset)
		if f.omit != nil && f.omit(value) {
			continue
		}
		e.out.Reserve(n, len(f.key)+slack)
		head := (*[32]byte)(e.out.B[n:])
		*(*[16]byte)(head[:]), *(*[16]byte)(head[16:]) = f.head[0], f.head[1]
		if len(f.key) > len(head) {
			copy(e.out.B[n:], f.key)
		}
		if n = f.plan.encode(e, f.plan, value, n+len(f.key), level); n < 0 {
			return failed
		}
	}
	return e.enclose(start, n, '{', '}')
}

// holder returns the embedded struct that has the field, or nil.
func (f *encodeField) holder(p unsafe.Pointer) unsafe.Pointer {
	for _, hop := range f.hops {
		if p = *(*unsafe.Pointer)(unsafe.Add(p, hop.Offset)); p == nil {
			break
		}
	}
	return p
}

// enclose puts brackets around what was written from start to n. Each member
// brought its own comma, so the first of these becomes the opening bracket.
func (e *encoder) enclose(start, n int, opening, closing byte) int {
	n = max(n, start+1)
	e.out.Reserve(n, 1)
	e.out.B[start], e.out.B[n] = opening, closing
	return n + 1
}
