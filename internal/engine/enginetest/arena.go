package enginetest

import (
	"sync"

	"github.com/wirefit/wirefit/arena"
)

var arenas = sync.Pool{New: func() any { return new(arena.Arena) }}

// WithArena lends use an arena that other tests have used before, and then resets it.
func WithArena(use func(*arena.Arena) error) error {
	a := arenas.Get().(*arena.Arena)
	err := use(a)
	a.Reset()
	arenas.Put(a)
	return err
}
