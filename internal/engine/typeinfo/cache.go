// Package typeinfo describes Go types to the codecs, and caches the plans that
// they compile from them.
package typeinfo

import (
	"sync"
	"sync/atomic"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// A Cache maps types to plans. Looking one up takes no lock and writes
// nothing. The zero Cache is empty.
type Cache[P any] struct {
	table atomic.Pointer[[]atomic.Pointer[entry[P]]] // open addressing, at most half full

	mu    sync.Mutex
	count int
}

type entry[P any] struct {
	id   mem.TypeID
	plan *P
}

// Load returns the plan for a type, or nil.
func (c *Cache[P]) Load(id mem.TypeID) *P {
	table := c.table.Load()
	if table == nil {
		return nil
	}
	for i := hash(id); ; i++ {
		e := (*table)[i&uint(len(*table)-1)].Load()
		if e == nil {
			return nil
		}
		if e.id == id {
			return e.plan
		}
	}
}

// Compile returns the plan for a type, calling compile if there is none yet.
// No two calls of compile run at the same time.
func (c *Cache[P]) Compile(id mem.TypeID, compile func() *P) *P {
	c.mu.Lock()
	defer c.mu.Unlock()
	if plan := c.Load(id); plan != nil {
		return plan
	}
	e := &entry[P]{id, compile()}
	c.count++
	if table := c.table.Load(); table == nil || 2*c.count > len(*table) {
		c.grow(table)
	}
	insert(*c.table.Load(), e)
	return e.plan
}

func (c *Cache[P]) grow(old *[]atomic.Pointer[entry[P]]) {
	size := 16
	for size < 4*c.count {
		size *= 2
	}
	table := make([]atomic.Pointer[entry[P]], size)
	for i := 0; old != nil && i < len(*old); i++ {
		if e := (*old)[i].Load(); e != nil {
			insert(table, e)
		}
	}
	c.table.Store(&table)
}

func insert[P any](table []atomic.Pointer[entry[P]], e *entry[P]) {
	i := hash(e.id)
	for !table[i&uint(len(table)-1)].CompareAndSwap(nil, e) {
		i++
	}
}

func hash(id mem.TypeID) uint { return uint(uint64(uintptr(id)) * 0x9e3779b97f4a7c15 >> 32) }
