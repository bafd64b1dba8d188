package keys

import (
	"math/bits"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Quoted finds a JSON key of the form `"name":` by a hash of its first 16 bytes. Unlike a
// [Guesser] it tells apart names with a common start, such as field1 and field2. It is a
// shortcut, and may miss a key that it holds.
type Quoted[F any] struct {
	slots []*quotedKey[F]
}

type quotedKey[F any] struct {
	Pattern
	field *F
	alike *quotedKey[F] // the next in its slot
}

// NewQuoted returns an empty Quoted for about n keys.
func NewQuoted[F any](n int) Quoted[F] {
	return Quoted[F]{make([]*quotedKey[F], 1<<bits.Len(uint(2*n)))}
}

// quotedSpan is how many bytes of the input are hashed, with the opening quote.
const quotedSpan = 1 + 16

// quotes sets the high bit of the first byte of w that is a quote, and maybe of later ones.
func quotes(w uint64) uint64 {
	const lanes = 0x0101010101010101
	w ^= '"' * lanes
	return (w - lanes) &^ w & (0x80 * lanes)
}

// hashQuoted takes the 16 bytes after an opening quote, and ignores those past the closing one.
func hashQuoted(first, second uint64) uint {
	const mix = 0x9e3779b97f4a7c15
	found := quotes(first)
	if found == 0 {
		found, first, second = quotes(second), second, first*mix
	} else {
		second = 0
	}
	return uint((first&(found^(found-1)) + second) * mix >> 40)
}

// Add enters a field's key, after those that it has.
func (q *Quoted[F]) Add(p *Pattern, field *F) {
	text := p.Text + string(make([]byte, quotedSpan))
	slot := &q.slots[hashQuoted(mem.Load64(text, 1), mem.Load64(text, 9))&uint(len(q.slots)-1)]
	alike := 0
	for ; *slot != nil; slot = &(*slot).alike {
		alike++
	}
	if p.Text != "" && alike < maxAlike {
		*slot = &quotedKey[F]{Pattern: *p, field: field}
	}
}

// Find returns the field whose key is at s[i] and the index after that, or nil.
func (q *Quoted[F]) Find(s string, i int) (field *F, end int) {
	if i+quotedSpan > len(s) {
		return nil, 0
	}
	for k := q.slots[hashQuoted(mem.Load64(s, i+1), mem.Load64(s, i+9))&uint(len(q.slots)-1)]; k != nil; k = k.alike {
		if k.StartsAt(s, i) && (len(k.Text) <= 16 || k.ContinuesAt(s, i)) {
			return k.field, i + len(k.Text)
		}
	}
	return nil, 0
}
