package fault

import "github.com/wirefit/wirefit/internal/engine/mem"

// CycleLevel is how deep a binary encoder goes before it looks for cycles. Ordinary
// values so pay nothing, and a cycle is written about this often, not MaxDepth times.
const CycleLevel = 100

// CycleRoom is the room for nesting that is left at CycleLevel.
const CycleRoom = MaxDepth - CycleLevel

// A Visit identifies a value by the plan that writes it and the memory that it refers to.
type Visit struct {
	Plan any
	Data mem.Address
	Len  int // of a slice
}

// Visits holds the values that an encoder is within. The zero Visits is empty.
type Visits map[Visit]struct{}

// Enter adds v, or reports false if it is there already, which means a cycle.
func (s *Visits) Enter(v Visit) bool {
	if *s == nil {
		*s = Visits{}
	}
	before := len(*s)
	(*s)[v] = struct{}{}
	return len(*s) > before
}

// Leave takes v out again.
func (s Visits) Leave(v Visit) { delete(s, v) }
