package shop

import (
	"slices"
	"sync"

	"github.com/google/uuid"
)

// PageSize is the number of orders on a full page.
const PageSize = 50

// A Store keeps orders in memory, the oldest first. Its zero value is empty, and it is
// safe for concurrent use.
type Store struct {
	mu     sync.RWMutex
	orders []Order
	index  map[uuid.UUID]int
}

// Put adds orders, or replaces those with the same IDs.
func (s *Store) Put(orders []Order) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.index == nil {
		s.index = map[uuid.UUID]int{}
	}
	for _, order := range orders {
		if i, ok := s.index[order.ID]; ok {
			s.orders[i] = order
		} else {
			s.index[order.ID], s.orders = len(s.orders), append(s.orders, order)
		}
	}
}

// Page returns the nth page, counted from 0, or nil if there is none.
func (s *Store) Page(n int) []Order {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if n < 0 || n >= (len(s.orders)+PageSize-1)/PageSize {
		return nil
	}
	return slices.Clone(s.orders[n*PageSize : min((n+1)*PageSize, len(s.orders))])
}
