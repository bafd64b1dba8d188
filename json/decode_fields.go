package json

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A decodeField is a struct field, ready to be recognised in the input.
type decodeField struct {
	key    keys.Pattern // `"name":`
	plan   *decodePlan
	offset uintptr
	next   *decodeField // the field most likely to follow
	index  int
	info   *typeinfo.Field
}

// A fieldTable finds the fields of a struct by name.
type fieldTable struct {
	first   *decodeField
	list    []decodeField
	guesser keys.Guesser[decodeField]
	slots   []fieldSlot // open addressing, by the hash of the folded name
}

type fieldSlot struct {
	hash  uint64
	name  string
	field *decodeField
}

var noField = decodeField{key: keys.NewPattern("")}

func newFieldTable(list []decodeField) *fieldTable {
	size := 1
	for size < 4*len(list) {
		size *= 2
	}
	t := &fieldTable{first: &noField, list: list, slots: make([]fieldSlot, size), guesser: keys.NewGuesser[decodeField](len(list))}
	order := make([]*decodeField, len(list))
	for i := range list {
		t.first, order[i] = &list[0], &list[i]
		list[i].next = &list[(i+1)%len(list)]
		list[i].key = keyPattern(list[i].info.Name)
		t.guesser.Add(&list[i].key, &list[i])
	}
	// Of names that differ only in case, the first to be entered is preferred.
	if v2 {
		slices.SortStableFunc(order, func(a, b *decodeField) int { return len(a.info.Within) - len(b.info.Within) })
	}
	for _, f := range order {
		hash := foldedHash(f.info.Name)
		i := hash
		for t.slot(i).field != nil {
			i++
		}
		*t.slot(i) = fieldSlot{hash, f.info.Name, f}
	}
	return t
}

func keyPattern(name string) keys.Pattern {
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }) {
		return noField.key // it needs escapes
	}
	return keys.NewPattern(`"` + name + `":`)
}

// allPlain reports whether there are fields, and no key of theirs needs escapes.
func (t *fieldTable) allPlain() bool {
	return len(t.list) > 0 && !slices.ContainsFunc(t.list, func(f decodeField) bool { return f.key.Text == "" })
}

func (t *fieldTable) slot(i uint64) *fieldSlot { return &t.slots[i&uint64(len(t.slots)-1)] }

// lookup returns the field with that name, or else with that name in another
// case, or nil.
func (t *fieldTable) lookup(name string) (found *decodeField) {
	hash := foldedHash(name)
	for i := hash; ; i++ {
		switch slot := t.slot(i); {
		case slot.field == nil:
			return found
		case slot.hash != hash:
		case slot.name == name:
			return slot.field
		case found == nil && strings.EqualFold(slot.name, name):
			found = slot.field
		}
	}
}

// foldedHash returns the same for all names that differ only in case.
func foldedHash(name string) uint64 {
	hash, ascii := hashIgnoringCase(name)
	if !ascii {
		var space [64]byte
		folded := space[:0]
		for _, r := range name {
			folded = utf8.AppendRune(folded, leastFold(r))
		}
		hash, _ = hashIgnoringCase(mem.String(folded))
	}
	return hash
}

func hashIgnoringCase(s string) (hash uint64, ascii bool) {
	const caseBits, highBits, mix = 0x2020202020202020, 0x8080808080808080, 0x9e3779b97f4a7c15
	var seen, last uint64
	switch n := len(s); {
	case n >= 8:
		for i := 0; i < n-8; i += 8 {
			w := mem.Load64(s, i)
			seen, hash = seen|w, (hash^(w|caseBits))*mix
		}
		last = mem.Load64(s, n-8)
	case n >= 4:
		last = uint64(mem.Load32(s, 0)) | uint64(mem.Load32(s, n-4))<<32
	case n > 0:
		last = uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
	}
	hash = (hash>>29 ^ hash ^ (last | caseBits) + uint64(len(s))) * mix
	return hash>>40 | hash<<24, (seen|last)&highBits == 0
}

// leastFold returns the lowest rune that equals r except for case.
func leastFold(r rune) rune {
	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}
