package protomap

import "hash/maphash"

// A keyTable finds the entry of a map that has a key. It holds only the positions
// of entries, where a Go map of the keys would take ten times the size of small ones.
type keyTable struct {
	slots   []uint32 // one more than a position; at least half are zero
	keyAt   func(at int) string
	repeats bool // some key was put twice
}

var keySeed = maphash.MakeSeed()

func newKeyTable(entries int, keyAt func(at int) string) keyTable {
	return keyTable{slots: make([]uint32, 2*entries+1), keyAt: keyAt}
}

func (t *keyTable) slot(key string) *uint32 {
	i := int(maphash.String(keySeed, key) % uint64(len(t.slots)))
	for t.slots[i] != 0 && t.keyAt(int(t.slots[i]-1)) != key {
		i = (i + 1) % len(t.slots)
	}
	return &t.slots[i]
}

// get returns the position of a key, or -1.
func (t *keyTable) get(key string) int { return int(*t.slot(key)) - 1 }

func (t *keyTable) put(key string, at int) {
	slot := t.slot(key)
	t.repeats = t.repeats || *slot != 0
	*slot = uint32(at + 1)
}
