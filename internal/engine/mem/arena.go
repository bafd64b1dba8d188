package mem

import (
	"sync"
	"unsafe"
)

// maxIdleArena is what an arena may hold whatever its use.
const maxIdleArena = 1 << 20

// An Arena is the memory behind package arena. The zero Arena is empty.
type Arena struct {
	_ [0]sync.Mutex // so that go vet reports a copy

	// A target outside the arena outlives Reset with references into it, and may be decoded
	// into again. So that those can be told from newer ones, Reset then leaves the region
	// idle for one round, and changes to the other.
	now, idle     region
	outsideTarget bool
	voidMaps      map[Address]struct{} // those of the idle region, once they are asked for

	recent uintptr // bytes, in the largest of the last few rounds

	lastID   TypeID // of a pointer to lastType
	lastType *Type
}

// NewIn returns a zero value in the arena.
func NewIn[T any](a *Arena) *T {
	if id := Unpack((*T)(nil)).Type; id != a.lastID {
		a.lastID, a.lastType = id, TypeFor[T]()
	}
	return As[T](a.New(a.lastType))
}

// New is NewIn for a type that is known only at run time.
func (a *Arena) New(t *Type) Pointer { return Pointer{boundOf(t.Size), a.now.array(t, 1)} }

// Reset takes back all that the arena has handed out.
func (a *Arena) Reset() {
	if len(a.voidMaps) > 0 {
		clear(a.voidMaps)
	}
	if Poisons {
		a.now.poison()
	}
	if size := a.now.size() + a.idle.size(); size > maxIdleArena {
		// Large memory stays only if the rounds before this one needed it too.
		used := a.now.inUse()
		if size/16 > a.recent {
			*a = Arena{recent: used}
			return
		}
		a.recent = max(used, a.recent/2)
	}
	if !Poisons {
		a.now.reset()
	}
	if a.outsideTarget {
		a.now, a.idle, a.outsideTarget = a.idle, a.now, false
	}
	if a.now.forgetFull(); Poisons {
		a.now = region{}
	}
}

// holds reports whether p points into the array that a region has for the type.
func (r *region) holds(t *Type, p unsafe.Pointer) bool {
	return t.index < len(r.slabs) && r.slabs[t.index] != nil && r.slabs[t.index].chunk.holds(t, p)
}

func (s Slice) holds(t *Type, p unsafe.Pointer) bool {
	return uintptr(p)-uintptr(s.data) < uintptr(s.Cap)*t.Size
}
