package records

import (
	"cmp"
	"fmt"
	"hash/maphash"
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
}

// What damage takes from a score.
const (
	cutPenalty    = 8
	damagePenalty = 14
	doubtPenalty  = 4 // for a suspicion
)

// A candidate is the head of an input, read in one way.
type candidate struct {
	Reading
	head      []byte
	scorer    Scorer
	score     float64
	problem   string // the first damage
	suspicion string

	frames    int  // whose header is complete
	bytes     int  // of messages
	good, bad int  // messages; an empty one counts as neither, nor does one that is cut off
	zeros     int  // frames of an empty message, which padding or a header may pass for
	padded    int  // good messages that come right after one of those
	afterZero bool // the latest frame is one of those
	exact     bool // all ratings are Exact
	tentative bool // the next message may raise a suspicion
	stuck     bool // the latest frame is bad whatever follows, and no later one is in sight
	ruledOut  bool // by another candidate
	wrapped   bool // the suspicion is that its lines are one message
	named     bool // the name of the input suggests its format

	digest uint64 // of the whole messages
}

// hasSignOf reports whether one of the first frames speaks for a rare reading.
func (k guesser) hasSignOf(r Reading, head []byte, complete bool) bool {
	const enough = 16 // frames
	frames := newHeadReader(head, complete, r, k.Type)
	if l := frames.layers; !l.rare && !l.confluent {
		return true
	}
	for range enough {
		f, _ := frames.Salvage()
		if f == nil {
			break
		}
		l := frames.layers
		if f.Raw != nil && (!l.rare || l.score(f) > 0) && (!l.confluent || f.Confluent != nil && f.Confluent.score() > 0) {
			return true
		}
	}
	return false
}

// scoreFrame is how much a frame speaks for the framing, whatever its message is.
func (l layers) scoreFrame(f *Frame) (score float64) {
	if f.Raw != nil && l.score != nil {
		score = l.score(f)
	}
	if f.Confluent != nil {
		score += f.Confluent.score()
	}
	return score
}

func (k guesser) rate(head []byte, complete bool, r Reading) *candidate {
	frames := newHeadReader(head, complete, r, k.Type)
	l := frames.layers
	c := &candidate{Reading: r, head: head, scorer: k.newScorer(r), score: -l.cost, exact: true, named: r.Format == k.Named}
	if r.Format == Msgpack { // which needs no framing
		c.score -= l.cost
	}
	if k.inBlock {
		c.score += blockBonus
	}
	for c.bytes <= max(len(head), HeadBytes) { // frames may decompress to far more
		f, damage := frames.Salvage()
		if f == nil {
			break
		}
		rating := Rating{Exact: true}
		partial := f.Cut || !complete && r.Format == Proto && !f.Framed && frames.Offset() == int64(len(head))
		if f.HasMessage() {
			rating = c.scorer.Rate(f, partial)
			c.bytes += len(f.Message)
		}
		rating.Score += l.scoreFrame(f)
		rating.Suspicion = cmp.Or(rating.Suspicion, frames.suspicionOf(f))
		if damage != nil && !damage.Limit {
			rating.addDamage(damage)
		}
		c.add(f, rating, partial, complete)
		if f.Length > MaxMessageBytes {
			c.note(f, "the message is "+overLimit)
		}
		lastFrame := !f.Framed || damage != nil && !damage.Skippable
		c.stuck = f.Length > MaxMessageBytes || rating.Problems > 0 && lastFrame
	}
	if c.frames == 0 && !c.intact() && len(head) > longestHeader { // finding nothing must not beat finding damage
		c.score = math.Inf(-1)
	}
	// After a scalar, the number 10 raises no suspicion, so a newline must have had its turn.
	c.tentative = frames.startsSmall || r == Reading{Msgpack, Single} && c.good == 1 && !frames.sawNonScalar
	switch {
	case len(head) > 1 && c.zeros > 2*(c.frames-c.zeros):
		c.suspicion = "most messages are empty, so their bytes may be padding or part of another framing"
	case (l.name == Delimited || l.name == BigEndian) && c.good > 0 && c.padded == c.good:
		c.suspicion = "each message follows an empty one, which may be the start of a wider length, as of two or eight bytes"
	case l.encoder != nil && k.isWrapped(c, complete):
		c.suspicion, c.wrapped = "the lines are as long as those of a wrapped text and also fit as one, so they may be parts of one message", true
	}
	if c.suspicion != "" {
		c.score -= doubtPenalty
	}
	return c
}

// isWrapped reports whether the lines of a candidate may be one message.
func (k guesser) isWrapped(c *candidate, complete bool) bool {
	joined := unwrap(c.head, c.Reading, k.Type != nil)
	if joined == nil {
		return false
	}
	l := c.Framing.layers()
	l.framingSpec = &singleSpec
	one := k.rate(joined, complete, Reading{c.Format, l.framing()})
	return one.frames == 1 && one.valid()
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
	if r.Cut && complete {
		c.score -= cutPenalty
	}
	if r.Problems > 0 || r.Cut && complete {
		c.note(f, r.Problem)
	}
	if f.Raw != nil {
		c.frames++
	}
	afterZero := c.afterZero
	switch c.afterZero = false; {
	case r.Problems > 0:
		c.bad++
	case partial || r.Cut:
	case f.Framed && (slices.Max(f.Raw) == 0 || string(f.Raw) == "\n"), f.Confluent != nil && len(f.Message) == 0 && !f.Framed:
		c.zeros, c.afterZero = c.zeros+1, true
	case f.HasMessage():
		if afterZero {
			c.padded++
		}
		c.good++
		c.digest = maphash.Comparable(digestSeed, [2]uint64{c.digest, maphash.Bytes(digestSeed, f.Message)})
	}
}

func (c *candidate) note(f *Frame, problem string) {
	if c.problem == "" && f.Number > 1 {
		problem = fmt.Sprintf("message %d: %s", f.Number, problem)
	}
	c.problem = cmp.Or(c.problem, problem)
}

func (c *candidate) intact() bool { return c.problem == "" }

// valid reports whether nothing speaks against the candidate.
func (c *candidate) valid() bool {
	return c.intact() && c.suspicion == "" && c.score > absurdScore && c.bytes > 0
}

var digestSeed = maphash.MakeSeed()

func (c *candidate) sameMessages(other *candidate) bool {
	return c.good > 0 && c.digest == other.digest && c.Format == other.Format &&
		c.frames == other.frames && c.bad == other.bad && c.intact() == other.intact() && c.suspicion == other.suspicion
}

// rulesOut reports whether other has a flaw that c lacks, and that no score makes up for.
func (c *candidate) rulesOut(other *candidate) bool {
	switch {
	case c.good == 0 || c.suspicion != "":
		return false
	case c.Format != other.Format: // text scores by its letters, also if it spells no message
		return c.intact() && other.Framing.IsText() && other.bad > other.good
	case other.bytes == 0 && !other.intact():
		return true
	}
	return c.intact() && (other.bad > other.good || other.suspicion != "" || c.exact && !other.exact)
}

// explainsZerosOf reports whether the empty messages of other may be the headers of c.
func (c *candidate) explainsZerosOf(other *candidate) bool {
	return other.zeros > c.zeros && c.good > 0 && c.Framing != Newline
}

// hasLengthForHeaderOf reports whether the Confluent headers of other may be the lengths of c,
// whose last message is cut off. Both start with zero bytes.
func (c *candidate) hasLengthForHeaderOf(other *candidate) bool {
	l := other.Framing.layers()
	return l.confluent && l.appendHeader == nil && c.Framing == BigEndian && c.exact && c.bad == 0 && c.bytes > other.bytes
}

// compare orders candidates from the likeliest.
func (c *candidate) compare(other *candidate) int {
	switch {
	case c.ruledOut == other.ruledOut:
		return cmp.Compare(other.standing(), c.standing())
	case c.ruledOut:
		return 1
	}
	return -1
}

// standing is the score with what else counts in the order of candidates.
func (c *candidate) standing() float64 {
	score := c.score
	if c.valid() && c.good > 0 {
		score += validBonus
	}
	if c.named && c.suspicion == "" {
		score += namedBonus
	}
	return score
}
