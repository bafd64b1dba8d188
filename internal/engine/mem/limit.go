package mem

import "unsafe"

// A meter counts the bytes of a call's result as they are allocated, and panics when they
// exceed the limit. So the decoders' loops need no check of their own.
type meter struct {
	limit, spent uint64
	exceeded     bool
}

func (m *meter) charge(n uint64) {
	m.expect(n)
	m.spent += n
}

// chargeMap counts n more entries of the map at p.
func (m *meter) chargeMap(pairs *Map, p Pointer, n int) {
	m.charge(MapCost(pairs.Key.Size, pairs.Elem.Size, n, p.HoldsNil()))
}

func (m *meter) expect(n uint64) {
	if n > m.limit-m.spent {
		m.exceeded = true
		panic("wirefit: MaxMemory is exceeded")
	}
}

// Bounded runs the decoding of a call that has a limit, and reports whether it stayed
// within that. If not, it was cut short and the Allocator must not be used again.
func (a *Allocator) Bounded(decode func()) (ok bool) {
	defer func() {
		if a.Exceeded() {
			_ = recover()
		}
	}()
	decode()
	a.Expect(uint64(a.used()))
	return true
}

// Charge counts n bytes that the result is about to take.
func (a *Allocator) Charge(n uint64) {
	if a.meter != nil {
		a.meter.charge(n)
	}
}

// Expect ends the call at once if n more bytes would pass its limit.
func (a *Allocator) Expect(n uint64) {
	if a.meter != nil {
		a.meter.expect(n)
	}
}

// Exceeded reports whether the limit has ended a call.
func (a *Allocator) Exceeded() bool { return a.meter != nil && a.meter.exceeded }

// Limited reports whether the call has a limit.
func (a *Allocator) Limited() bool { return a.meter != nil }

// Spent returns the bytes that a call with a limit has taken so far.
func (a *Allocator) Spent() uint64 { return a.meter.spent + uint64(a.used()) }

// Left returns the limit for a call within this one, which must have a limit. It is at least
// 1, since zero would mean none.
func (a *Allocator) Left() int { return int(max(a.meter.limit, a.Spent()+1) - a.Spent()) }

// MapCost estimates the bytes that n more entries take in a map, given the sizes of a key
// and a value. Go's maps have groups of eight slots, are about half full, and keep a large
// value behind a pointer.
func MapCost(key, elem uintptr, n int, isNew bool) (cost uint64) {
	const header, maxInline = 48, 128
	if elem > maxInline {
		cost, elem = uint64(n)*uint64(elem), unsafe.Sizeof(elem)
	}
	slots := 2 * n
	if isNew {
		if cost += header; n > 0 && n <= smallMap {
			slots = smallMap
		}
	}
	return cost + uint64(slots)*uint64(1+key+elem)
}
