package inspect

import (
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/tree"
)

// headSize is how much of an input the guess rests on.
const headSize = 256 << 10

// A Guess is the likeliest reading of an input.
type Guess struct {
	Reading
	Rivals  []Reading // others that the bytes bear out too, the likeliest first
	Whole   bool      // the head has no damage
	Doubted bool      // no reading fits much better than it would fit random bytes
}

// A trial is the head, read in one way.
type trial struct {
	Reading
	parser *tree.Parser
	score  float64
	whole  bool
}

const (
	closeCall = 4   // scores that differ by less do not tell readings apart
	absurd    = -30 // a reading below this is valid only as most bytes are
)

// guess reads head in each way that agrees with given. It also returns the parser of the
// best, which has learned the habits of the fields.
func guess(head []byte, complete bool, given Reading, schema *tree.Schema) (Guess, *tree.Parser) {
	var trials []trial
	for _, framing := range []Framing{Single, Delimited, GRPC} {
		for _, format := range []Format{Proto, MessagePack} {
			if cmp.Or(given.Format, format) == format && cmp.Or(given.Framing, framing) == framing {
				trials = append(trials, try(head, complete, Reading{format, framing}, schema))
			}
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return cmp.Compare(b.score, a.score) })
	best := trials[0]
	g := Guess{Reading: best.Reading, Whole: best.whole, Doubted: len(trials) > 1 && (best.score < absurd || !best.whole && best.score < 0)}
	for _, t := range trials[1:] {
		if t.whole && t.score > absurd || !best.whole && t.score > 0 && best.score-t.score < closeCall {
			g.Rivals = append(g.Rivals, t.Reading)
		}
	}
	return g, best.parser
}

func try(head []byte, complete bool, r Reading, schema *tree.Schema) trial {
	j := newJudge(r, complete)
	w := &walk{Reading: r, in: &window{buf: head, err: io.EOF}, parser: &tree.Parser{Schema: schema}, visitor: j, onDamage: j.damage}
	w.run(func() bool { return j.read <= headSize })          // frames may decompress to far more
	if w.Records == 0 && j.damaged && len(head) > frameHead { // to read nothing is no way to avoid mistakes
		j.score = math.Inf(-1)
	}
	return trial{r, w.parser, j.score, !j.damaged}
}
