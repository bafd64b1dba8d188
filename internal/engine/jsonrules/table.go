package jsonrules

import (
	"maps"
	"sync"
	"sync/atomic"
)

// A Table is a small map that is read without a lock. The zero Table is empty.
type Table[K comparable, V any] struct {
	entries atomic.Pointer[map[K]*V]
	mu      sync.Mutex
}

// maxEntries bounds a Table, since a program may make new options for every call.
const maxEntries = 64

// Get returns the value for a key, which create makes if there is none. A Table that is full
// starts again from empty.
func (t *Table[K, V]) Get(key K, create func(K) *V) *V {
	if v := t.load()[key]; v != nil {
		return v
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	old := t.load()
	if v := old[key]; v != nil {
		return v
	}
	entries := map[K]*V{key: create(key)}
	if len(old) < maxEntries {
		maps.Copy(entries, old)
	}
	t.entries.Store(&entries)
	return entries[key]
}

func (t *Table[K, V]) load() map[K]*V {
	if entries := t.entries.Load(); entries != nil {
		return *entries
	}
	return nil
}
