package records

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
)

// A Scorer rates the messages of one reading, in order. Package tree has one for Protobuf
// and MessagePack, with or without a schema.
type Scorer interface {
	// Rate rates the frame's message. If partial, the message may go on past these bytes.
	Rate(f *Frame, partial bool) Rating
}

// A Rating is how well one message fits a format or a schema.
type Rating struct {
	// Score is roughly the number of bits by which the message is likelier in real data
	// than in random bytes. Validity alone says little, since most short inputs are valid
	// in several ways and a damaged one in none.
	Score float64

	Problems  int    // places that break the format or the schema, apart from a missing end
	Problem   string // the first of those, or else what is missing at the end
	Cut       bool   // its end is missing
	Exact     bool   // more than chance can explain, as when the schema has every one of its fields
	Suspicion string // why it may be several messages, or a piece of framing
	Tentative bool   // the next few messages may raise such a suspicion
}

// What damage takes from a score.
const (
	cutPenalty    = 8
	damagePenalty = 14
)

// A candidate is the head of an input, read in one way.
type candidate struct {
	Reading
	score     float64
	problem   string // the first damage
	suspicion string

	frames    int  // whose header is complete
	bytes     int  // of messages
	good, bad int  // messages; an empty one counts as neither, nor does one that is cut off
	zeros     int  // frames of nothing but zero bytes
	exact     bool // all ratings are Exact
	tentative bool // the latest rating is Tentative
	stuck     bool // the latest frame is bad whatever follows, and no later one is in sight
	ruledOut  bool // by another candidate
}

func rate(head []byte, complete bool, r Reading, scorer Scorer) *candidate {
	spec := r.Framing.spec()
	c := &candidate{Reading: r, score: -spec.cost, exact: true}
	if r.Format == Msgpack { // which needs no framing
		c.score -= spec.cost
	}
	frames := FrameReader{reading: r, window: window{buf: head, err: io.EOF}}
	for c.bytes <= max(len(head), headBytes) { // frames may decompress to far more
		f, damage := frames.Salvage()
		if f == nil {
			break
		}
		rating := Rating{Exact: true}
		partial := f.Cut || r.OneMessage() && !complete
		if f.HasMessage() {
			rating = scorer.Rate(f, partial)
			c.bytes += len(f.Message)
		}
		if f.Raw != nil && spec.score != nil {
			rating.Score += spec.score(f)
		}
		if damage != nil && !damage.Limit {
			rating.addDamage(damage)
		}
		c.add(f, rating, partial, complete)
		if f.Length > MaxMessageBytes {
			c.note(f, "the message is "+overLimit)
		}
		lastFrame := f.HeaderSize == 0 || damage != nil && !damage.Skippable
		c.stuck = f.Length > MaxMessageBytes || rating.Problems > 0 && lastFrame
	}
	const longestHeader = 5
	if c.frames == 0 && !c.intact() && len(head) > longestHeader { // finding nothing must not beat finding damage
		c.score = math.Inf(-1)
	}
	if len(head) > 1 && c.zeros > 2*(c.frames-c.zeros) {
		c.suspicion = "most messages are empty, so their zero bytes may be padding or part of another framing"
	}
	return c
}

// addDamage adds damage to the frame itself, unless the scorer has found it in the message.
func (r *Rating) addDamage(damage *FrameError) {
	r.Problem, r.Cut = cmp.Or(r.Problem, damage.Cause), r.Cut || damage.Cut
	if !damage.Cut && r.Problems == 0 {
		r.Problems = 1
	}
}

func (c *candidate) add(f *Frame, r Rating, partial, complete bool) {
	c.score += r.Score - damagePenalty*float64(r.Problems)
	c.exact, c.suspicion = c.exact && r.Exact, cmp.Or(c.suspicion, r.Suspicion)
	c.tentative = r.Tentative
	if r.Cut && complete {
		c.score -= cutPenalty
	}
	if r.Problems > 0 || r.Cut && complete {
		c.note(f, r.Problem)
	}
	if f.Raw != nil {
		c.frames++
	}
	switch {
	case r.Problems > 0:
		c.bad++
	case partial || r.Cut:
	case f.HeaderSize > 0 && slices.Max(f.Raw) == 0:
		c.zeros++
	case f.HasMessage():
		c.good++
	}
}

func (c *candidate) note(f *Frame, problem string) {
	if c.problem == "" && f.Number > 1 {
		problem = fmt.Sprintf("message %d: %s", f.Number, problem)
	}
	c.problem = cmp.Or(c.problem, problem)
}

func (c *candidate) intact() bool { return c.problem == "" }

// rulesOut reports whether other has a flaw that c lacks, and that no score makes up for.
func (c *candidate) rulesOut(other *candidate) bool {
	switch {
	case c.Format != other.Format || c.good == 0 || c.suspicion != "":
		return false
	case other.bytes == 0 && !other.intact():
		return true
	}
	return c.intact() && (other.bad > other.good || other.suspicion != "" || c.exact && !other.exact)
}

// compare orders candidates from the likeliest.
func (c *candidate) compare(other *candidate) int {
	switch {
	case c.ruledOut == other.ruledOut:
		return cmp.Compare(other.score, c.score)
	case c.ruledOut:
		return 1
	}
	return -1
}
