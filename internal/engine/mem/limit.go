package mem

import "unsafe"

// An Allocator counts the bytes of a call's result as it allocates them, and panics when they
// exceed the limit. So the decoders' loops need no check of their own.

// Bounded runs the decoding of a call that has a limit, and reports whether it stayed
// within that. If not, it was cut short and the Allocator must not be used again.
func (a *Allocator) Bounded(decode func()) (ok bool) {
	defer func() {
		if a.exceeded {
			_ = recover()
		}
	}()
	decode()
	a.Expect(uint64(a.used))
	return true
}

// Charge counts n bytes that the result is about to take.
func (a *Allocator) Charge(n uint64) {
	if a.limit != 0 {
		a.Expect(n)
		a.spent += n
	}
}

// Expect ends the call at once if n more bytes would pass its limit.
func (a *Allocator) Expect(n uint64) {
	if a.limit != 0 && n > a.limit-a.spent {
		a.exceeded = true
		panic("wirefit: MaxMemory is exceeded")
	}
}

// Exceeded reports whether the limit has ended a call.
func (a *Allocator) Exceeded() bool { return a.exceeded }

// Limited reports whether the call has a limit.
func (a *Allocator) Limited() bool { return a.limit != 0 }

// MapCost estimates the bytes that n more entries take in a map, given the sizes of a key
// and a value. Go's maps have groups of eight slots, are about half full, and keep a large
// value behind a pointer.
func MapCost(key, elem uintptr, n int, isNew bool) (cost uint64) {
	const header, group, maxInline = 48, 8, 128
	if elem > maxInline {
		cost, elem = uint64(n)*uint64(elem), unsafe.Sizeof(elem)
	}
	slots := 2 * n
	if isNew {
		if cost += header; n > 0 && n <= group {
			slots = group
		}
	}
	return cost + uint64(slots)*uint64(1+key+elem)
}
