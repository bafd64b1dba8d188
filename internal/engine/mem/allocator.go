package mem

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/wirefit/wirefit/ownership"
)

// These bound the memory that a call allocates from lengths that its input declares:
// budgetPerByte for each byte of input, plus minBudget.
const budgetPerByte, minBudget = 64, 4 << 10

// An Allocator supplies the memory of one call at a time, from the heap or from an [Arena].
// On the heap, text and tiny values without pointers go into blocks, all else gets its own
// allocation, and nothing is ever used again or shared with another call.
//
// The zero Allocator is ready for [Allocator.Begin]. Nothing keeps its address, so it may
// lie on the stack.
type Allocator struct {
	// The open block is filled from both ends: by Take up to front, and by all
	// else down to back.
	block             unsafe.Pointer
	front, back, size int

	// The first headersLeft of these are free; see header.go.
	headers                  unsafe.Pointer
	headersLeft, headersMade int32

	mode      ownership.Mode
	ownsLists bool
	rejected  bool

	// Check, if set, is given all the text that Take has placed, in as few parts as
	// possible. See [Allocator.Accepted].
	Check   func(string) bool
	checked int // of the open block

	arena    *Arena
	density  *Density
	input    int    // its length
	closed   int    // bytes in the closed blocks of this call
	wasted   int32  // bytes left in those
	missed   int32  // bytes of text that would have gone into a larger block
	declared uint64 // see [Allocator.CapacityFor]
	meter    *meter // nil without a limit
	lists    *Lists // nil until one is needed
}

// Begin starts a call whose input has the given length, which may be an estimate. The arena
// may be nil. A limit other than zero bounds the bytes of the result, and requires
// [Allocator.Bounded].
func (a *Allocator) Begin(arena *Arena, mode ownership.Mode, density *Density, input, limit int) {
	StoreIfChanged(&a.density, density)
	a.mode, a.input = mode, input
	if limit != 0 {
		a.meter = &a.Lists().meter
		*a.meter = meter{limit: uint64(limit)}
	}
	if mode == ownership.Aliased && !hasAliased.Load() {
		hasAliased.Store(true)
	}
	switch {
	case arena != nil:
		if a.arena = arena; mode != ownership.Aliased {
			a.mode = ownership.Shared
			a.block, a.size = arena.now.block(0, input)
			a.back = a.size
		}
	case mode == ownership.Shared && density.worthOpening.Load():
		a.newBlock(density.whole(input))
	}
}

var hasAliased atomic.Bool

// HasAliased reports whether any call so far has let strings point into its input. Any string
// may then lie in a buffer that the program writes to.
func HasAliased() bool { return hasAliased.Load() }

// End finishes a call that consumed the given number of bytes.
func (a *Allocator) End(input int) {
	if a.arena != nil {
		a.arena.now.text.free(a.block, a.front, a.back)
	} else if a.density.wantsSample(a.block, input) && a.mode == ownership.Shared {
		a.density.learn(input, a.closed+a.used()+int(a.missed), int(a.wasted), int(a.headersMade-a.headersLeft))
	}
	if a.lists != nil {
		a.releaseLists()
	}
}

// Reset follows End in an Allocator that is used again. It drops all references to the results.
func (a *Allocator) Reset() {
	if a.block = nil; a.arena != nil {
		a.arena = nil
	}
	if a.headers != nil {
		a.headers, a.headersLeft, a.headersMade = nil, 0, 0
	}
	a.front, a.back, a.size, a.closed, a.wasted, a.missed, a.declared = 0, 0, 0, 0, 0, 0, 0
}

// Aliases reports whether the values of the call may point into its input.
func (a *Allocator) Aliases() bool { return a.mode == ownership.Aliased }

// SharesText reports whether the text of the call goes into blocks.
func (a *Allocator) SharesText() bool { return a.mode == ownership.Shared }

var listsPool = sync.Pool{New: func() any { return new(Lists) }}

// OwnLists makes an Allocator that is pooled keep its lists from call to call.
func (a *Allocator) OwnLists() { a.ownsLists = true }

// Lists returns what lends the lists of this call.
func (a *Allocator) Lists() *Lists {
	if a.lists == nil {
		a.takeLists()
	}
	return a.lists
}

//go:noinline
func (a *Allocator) takeLists() { a.lists = listsPool.Get().(*Lists) }

func (a *Allocator) releaseLists() {
	if a.meter != nil {
		*a.meter, a.meter = meter{}, nil
	}
	if a.lists.Release(); !a.ownsLists {
		listsPool.Put(a.lists)
		a.lists = nil
	}
}

// Suspend makes a call in an arena allocate on the heap, for a value that the user's code
// will see and may keep. Its result is for [Allocator.Resume].
func (a *Allocator) Suspend() *Arena {
	arena := a.arena
	if arena != nil {
		a.closeBlock()
		a.dropHeaders()
		if a.arena = nil; a.mode == ownership.Shared {
			a.mode = ownership.Separate
		}
	}
	return arena
}

// Resume undoes the Suspend that returned arena.
func (a *Allocator) Resume(arena *Arena) {
	if arena != nil {
		if a.arena = arena; a.mode == ownership.Separate {
			a.mode = ownership.Shared
		}
	}
}
