package keys

import "github.com/wirefit/wirefit/internal/engine/mem"

// maxAlike bounds the keys that are tried for one start.
const maxAlike = 4

// A Guesser finds an unexpected key by its first bytes, without finding its end or hashing
// it. It is a shortcut, and may miss a key that it holds.
type Guesser[F any] struct {
	slots [][]guess[F]
}

type guess[F any] struct {
	pattern *Pattern
	field   *F
}

// NewGuesser returns an empty Guesser for about n keys, each of at least four bytes.
func NewGuesser[F any](n int) Guesser[F] {
	size := 1
	for size < 4*n {
		size *= 2
	}
	return Guesser[F]{slots: make([][]guess[F], size)}
}

func (g *Guesser[F]) slot(start uint32) *[]guess[F] {
	return &g.slots[uint64(start)*0x9e3779b97f4a7c15>>40&uint64(len(g.slots)-1)]
}

// Add enters a field's key.
func (g *Guesser[F]) Add(p *Pattern, field *F) {
	if slot := g.slot(uint32(p.words[0])); p.Text != "" && len(*slot) < maxAlike {
		*slot = append(*slot, guess[F]{p, field})
	}
}

// Find returns the field whose key is at s[i] and the index after that, or nil.
func (g *Guesser[F]) Find(s string, i int) (field *F, end int) {
	if i+4 > len(s) {
		return nil, 0
	}
	for _, guess := range *g.slot(mem.Load32(s, i)) {
		if p := guess.pattern; p.StartsAt(s, i) && (len(p.Text) <= 16 || p.ContinuesAt(s, i)) {
			return guess.field, i + len(p.Text)
		}
	}
	return nil, 0
}
