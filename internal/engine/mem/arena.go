package mem

import (
	"slices"
	"sync"
	"unsafe"
	"weak"
)

// maxIdleArena is what an arena may hold whatever its use.
const maxIdleArena = 1 << 20

// An Arena is the memory behind package arena. The zero Arena is empty.
type Arena struct {
	_ [0]sync.Mutex // so that go vet reports a copy

	targets region // what New hands out
	now     region // what decoders take

	// A target outside the arena outlives Reset with references into it, and may be decoded
	// into again. So that those can be told from newer ones, Reset then leaves the region
	// idle, and changes to the other. See arena_void.go.
	idle       region
	lastTarget unsafe.Pointer // the last such target since Reset, or nil
	abandoned  []span         // memory that such a target may refer to, and that is not used again
	mapPlaces  map[uintptr]mapPlace

	recent uintptr // bytes, in the largest of the last few rounds

	lastID   TypeID // of a pointer to lastType
	lastType *Type
}

// A span is an allocation that the arena does not keep alive.
type span struct {
	alive       weak.Pointer[byte] // once that is nil, the addresses may be another's
	start, size uintptr
}

// NewIn returns a zero value in the arena.
func NewIn[T any](a *Arena) *T {
	if id := Unpack((*T)(nil)).Type; id != a.lastID {
		a.lastID, a.lastType = id, TypeFor[T]()
	}
	return As[T](a.New(a.lastType))
}

// New is NewIn for a type that is known only at run time.
func (a *Arena) New(t *Type) Pointer { return Pointer{boundOf(t.Size), a.targets.array(t, 1)} }

// Reset takes back all that the arena has handed out.
func (a *Arena) Reset() {
	if Poisons {
		a.targets.poison()
		a.now.poison()
	}
	if Poisons || a.isTooLarge() {
		a.release()
		return
	}
	if a.lastTarget != nil {
		a.abandon(a.now.replaced)
	}
	a.targets.reset()
	if a.now.reset(); a.lastTarget != nil {
		a.now, a.idle, a.lastTarget = a.idle, a.now, nil
	}
}

// isTooLarge lets large memory stay only if the rounds before this one needed it too.
func (a *Arena) isTooLarge() bool {
	size := a.targets.held + a.now.held + a.idle.held
	if size <= maxIdleArena {
		return false
	}
	before := a.recent
	a.recent = max(a.targets.inUse()+a.now.inUse(), before/2)
	return size/16 > before
}

// release leaves all memory to the collector.
func (a *Arena) release() {
	if a.lastTarget != nil || a.idle.held > 0 {
		a.abandon(slices.Concat(a.now.chunks(), a.idle.chunks()))
		a.now.emptyMaps()
	}
	a.targets, a.now, a.idle, a.lastTarget, a.mapPlaces = region{}, region{}, region{}, nil, nil
}

func (a *Arena) abandon(chunks []chunk) {
	for _, c := range chunks {
		if len(a.abandoned) == cap(a.abandoned) {
			a.abandoned = slices.DeleteFunc(a.abandoned, func(s span) bool { return s.alive.Value() == nil })
			a.abandoned = slices.Grow(a.abandoned, len(a.abandoned))
		}
		a.abandoned = append(a.abandoned, span{weak.Make((*byte)(c.data)), uintptr(c.data), uintptr(c.Cap) * c.typ.Size})
	}
}
