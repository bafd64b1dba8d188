package keys

import (
	"math/bits"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Quoted finds a JSON key of the form `"name":` by a hash of its first 16 bytes. Unlike a
// [Guesser] it tells apart names with a common start, such as field1 and field2. It is a
// shortcut, and may miss a key that it holds.
type Quoted[F any] struct {
	slots [][]guess[F]
}

// NewQuoted returns an empty Quoted for about n keys.
func NewQuoted[F any](n int) Quoted[F] { return Quoted[F]{make([][]guess[F], 1<<bits.Len(uint(2*n)))} }

// quotedSpan is how many bytes slot reads.
const quotedSpan = 1 + 16

func (q *Quoted[F]) slot(s string, i int) *[]guess[F] {
	const lanes, mix = 0x0101010101010101, 0x9e3779b97f4a7c15
	upToQuote := func(w uint64) uint64 {
		x := w ^ '"'*lanes
		quotes := (x - lanes) &^ x & (0x80 * lanes)
		return quotes ^ (quotes - 1) // all ones if there is none
	}
	first, second := mem.Load64(s, i+1), mem.Load64(s, i+9)
	mask := upToQuote(first)
	if second &= upToQuote(second); mask != ^uint64(0) || first>>56 == '"' {
		second = 0
	}
	return &q.slots[((first&mask)*mix+second)*mix>>40&uint64(len(q.slots)-1)]
}

// Add enters a field's key.
func (q *Quoted[F]) Add(p *Pattern, field *F) {
	if slot := q.slot(p.Text+string(make([]byte, quotedSpan)), 0); p.Text != "" && len(*slot) < maxAlike {
		*slot = append(*slot, guess[F]{p, field})
	}
}

// Find returns the field whose key is at s[i] and the index after that, or nil.
func (q *Quoted[F]) Find(s string, i int) (field *F, end int) {
	if i+quotedSpan > len(s) {
		return nil, 0
	}
	return match(*q.slot(s, i), s, i)
}
