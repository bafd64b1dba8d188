package marshal

import (
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

const (
	// CycleLevel is how deep a binary encoder goes before it looks for cycles. So ordinary
	// values pay nothing, and a cycle is written about this often, not MaxDepth times.
	CycleLevel = 100

	// CycleDepthLeft is how many more levels may open at CycleLevel.
	CycleDepthLeft = fault.MaxDepth - CycleLevel
)

// A Visit identifies a value by the plan that writes it and the memory that it refers to.
type Visit struct {
	Plan, Data mem.Address
	Len        int // of a slice
}

// Enter notes that the encoder starts on a value. It reports false if the encoder is
// already within that value, which means a cycle.
func (s *State) Enter(v Visit) bool {
	if s.visits == nil {
		s.visits = map[Visit]struct{}{}
	}
	before := len(s.visits)
	s.visits[v] = struct{}{}
	return len(s.visits) > before
}

// Leave notes that the value is written.
func (s *State) Leave(v Visit) { delete(s.visits, v) }
