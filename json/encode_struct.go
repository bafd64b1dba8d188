package json

import (
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// An encodeField is a struct field with its key ready to be copied.
type encodeField struct {
	when      condition
	emptyWord uintptr
	offset    uintptr
	plan      *encodePlan
	head      [2][16]byte // the start of key, which is copied whatever its length
	key       string      // `,"name":`

	omit typeinfo.Test
	hops []typeinfo.Hop
}

// A condition says when a field is written.
type condition uint8

const (
	always           condition = iota
	unlessWordIsZero           // the one at emptyWord
	ifPresent                  // by hops and omit
)

func (f *encodeField) setKey(quoted string) {
	f.key = "," + quoted + ":"
	copy(f.head[1][:], f.key[copy(f.head[0][:], f.key):])
}

func encodeStruct(e *encoder, plan *encodePlan, p unsafe.Pointer, n, level int) int {
	if level += bracketLevel; tooDeep(level) {
		return e.fail(depthError(n))
	}
	start, fields := n, plan.fields
	for i := range fields {
		f := &fields[i]
		var value unsafe.Pointer
		switch {
		case f.when == unlessWordIsZero && *(*uintptr)(unsafe.Add(p, f.emptyWord)) == 0:
			continue
		case f.when != ifPresent:
			value = unsafe.Add(p, f.offset)
		default:
			if value = f.find(p); value == nil {
				continue
			}
		}
		e.out.Reserve(n, len(f.key)+slack)
		head := (*[2][16]byte)(e.out.At(n))
		head[0], head[1] = f.head[0], f.head[1]
		if len(f.key) > int(unsafe.Sizeof(f.head)) {
			copy(e.out.B[n:], f.key)
		}
		if n = f.plan.encode(e, f.plan, value, n+len(f.key), level); n < 0 {
			return failed
		}
	}
	return e.enclose(start, n, '{', '}')
}

// find returns the address of the field in the struct at p, or nil if it is
// left out or lies behind an embedded pointer that is nil.
func (f *encodeField) find(p unsafe.Pointer) unsafe.Pointer {
	for _, hop := range f.hops {
		if p = *(*unsafe.Pointer)(unsafe.Add(p, hop.Offset)); p == nil {
			return nil
		}
	}
	if p = unsafe.Add(p, f.offset); f.omit != nil && f.omit(p) {
		return nil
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
