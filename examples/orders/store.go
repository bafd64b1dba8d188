package main

import (
	"fmt"
	"sync"
	"time"
)

// A store keeps orders in memory. An order never changes once it is there.
type store struct {
	mu     sync.RWMutex
	orders map[string]*Order
}

// newStore returns a store that has the order A-1.
func newStore() *store {
	s := &store{orders: map[string]*Order{}}
	s.add(Order{
		Customer:  "Corner Cafe",
		Items:     []Item{{Name: "green tea", Quantity: 2, Cents: 450}},
		CreatedAt: time.Date(2025, time.March, 1, 9, 30, 0, 0, time.UTC),
	})
	return s
}

func (s *store) get(id string) (*Order, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	order, ok := s.orders[id]
	return order, ok
}

// add assigns the order an ID and stores it.
func (s *store) add(order Order) *Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	order.ID = fmt.Sprintf("A-%d", len(s.orders)+1)
	s.orders[order.ID] = &order
	return &order
}
