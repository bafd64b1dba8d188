// Package arena provides memory that decoded values use one after another, so that a
// loop over messages allocates nothing and gives the garbage collector no work:
//
//	var a arena.Arena
//	for record := range records {
//		order := arena.New[Order](&a)
//		err := proto.UnmarshalIn(&a, record, order) // or json, msgpack or protojson
//		handle(order, err)
//		a.Reset() // order, and all that it refers to, is now invalid
//	}
//
// UnmarshalIn gives the same values and errors as Unmarshal. Strings, slices, maps, the
// targets of pointers and the values in interfaces come from the arena. You may change
// them and store any pointer in them: the collector sees it.
//
// # After Reset
//
// Copy what must outlive [Arena.Reset], as with [strings.Clone]. That includes a string
// that becomes the key of a map, or that goes to another goroutine or a buffered logger.
// A value that is used after Reset holds parts of later messages. It stays a valid value
// of its type, so memory safety holds.
//
// Under -race, or with the build tag checkarena, Reset overwrites all values and never uses
// their memory again. Strings then read "used after arena.Reset!", so that such a use
// fails in your tests.
//
// The target need not come from [New], and one variable can take a message after each Reset
// of the same arena. As with Unmarshal, zero it first if a message may lack a field, or if it
// has maps: what a message does not set is otherwise zero, or left from another message.
//
// # What stays on the heap
//
// Your code may keep what a decoder passes to it, so these are allocated as by Unmarshal:
// the arguments of unmarshaling methods and of conversions, and the slices and pointers'
// targets that hold the receiver of such a method. A receiver within the target itself
// lies where you put the target. Values that a codec hands to encoding/json or
// protobuf-go, and unknown Protobuf fields, are on the heap too.
//
// # Size
//
// An arena grows in proportion to the most that was decoded between two Resets, in failed
// calls too. Above 1 MiB, Reset releases the memory unless recent messages needed it too.
package arena

import "github.com/wirefit/wirefit/internal/engine/mem"

// An Arena holds decoded values until it is reset. The zero Arena is ready to use. It is
// for one goroutine at a time, and must not be copied after its first use. To share
// arenas among goroutines, reset them and keep them in a [sync.Pool].
type Arena mem.Arena

// New returns a pointer to a zero value in a.
func New[T any](a *Arena) *T { return mem.NewIn[T]((*mem.Arena)(a)) }

// Reset makes all values in the arena invalid, and their memory free for the next ones.
func (a *Arena) Reset() { (*mem.Arena)(a).Reset() }
