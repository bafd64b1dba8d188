package records

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/simd"
)

const (
	// headBytes is how much of an input a guess normally looks at.
	headBytes = 256 << 10
	// eagerBudget bounds the bytes that are rated again and again while a pipe trickles in.
	eagerBudget = 4 << 20
)

// Thresholds, in the units of [Rating.Score].
const (
	closeLead   = 4   // a smaller lead does not tell two damaged readings apart
	clearLead   = 16  // a smaller lead does not rule out a reading that fits
	absurdScore = -30 // a reading below this is valid only in the way that most bytes are
)

// A Guess is the likeliest reading of an input.
type Guess struct {
	Reading
	Alternatives []Reading // others that also fit, the likeliest first
	Intact       bool      // the head has no damage
	Doubtful     bool      // no reading fits much better than it would fit random bytes
	Suspicion    string    // why this reading may invent or merge messages; usually empty
	// Head is the start of the input, on which the guess rests. It is valid until a frame is read.
	Head []byte

	candidates []*candidate // the likeliest first
}

// Guess rates the start of the input under each reading that agrees with what was given,
// and makes the reader use the likeliest. It calls newScorer once for each attempt at a
// reading. If eager, it decides as soon as the bytes so far leave no doubt, so that a slow
// pipe is not held up. An empty input has no frames.
//
// The likeliest reading may still be a bad one. Call [Guess.Check] before trusting it.
func (r *FrameReader) Guess(newScorer func(Reading) Scorer, eager bool) (g Guess) {
	w, given := &r.window, r.reading
	guess := func(size int) Guess {
		head := w.bytes()[:min(len(w.bytes()), size)]
		return rank(head, w.err != nil && len(head) == len(w.bytes()), given, newScorer)
	}
	defer func() { r.reading = g.Reading }()
	if given.Format != "" && given.Framing != "" { // the scorer still sees what has arrived
		w.need(1)
		return guess(headBytes)
	}
	r.done = !w.need(1)
	for rated := 0; eager && len(w.bytes()) <= headBytes && rated < eagerBudget; rated += len(w.bytes()) {
		if g = guess(headBytes); g.isSettled() {
			return g
		}
		eager = w.fill()
	}
	// A tie on part of a long first message needs more of it.
	for size := headBytes; ; size *= 4 {
		more := w.need(size + 1)
		g = guess(size)
		if c := g.competitor(); !more || size >= MaxMessageBytes || c == nil || c.good > 0 && g.candidates[0].good > 0 {
			return g
		}
	}
}

// rank rates head, which is all of the input if complete, in each way that agrees with given.
func rank(head []byte, complete bool, given Reading, newScorer func(Reading) Scorer) Guess {
	var all []*candidate
	for _, framing := range Framings() {
		for _, format := range []Format{Proto, Msgpack} {
			if r := (Reading{format, framing}); cmp.Or(given.Format, format) == format && cmp.Or(given.Framing, framing) == framing {
				all = append(all, rate(head, complete, r, newScorer(r)))
			}
		}
	}
	for _, c := range all {
		c.ruledOut = slices.ContainsFunc(all, func(other *candidate) bool { return other.rulesOut(c) })
	}
	slices.SortStableFunc(all, (*candidate).compare)
	best := all[0]
	g := Guess{Reading: best.Reading, Intact: best.intact(), Suspicion: best.suspicion, Head: head, candidates: all}
	g.Doubtful = len(all) > 1 && (best.score < absurdScore || !g.Intact && best.score < 0)
	for _, c := range all[1:] {
		if len(head) > 0 && (c.intact() && c.score > absurdScore || !g.Intact && c.score > 0 && best.score-c.score < closeLead) {
			g.Alternatives = append(g.Alternatives, c.Reading)
		}
	}
	return g
}

// isSettled reports whether there is no need to wait for more of the input.
func (g Guess) isSettled() bool {
	allStuck := !slices.ContainsFunc(g.candidates, func(c *candidate) bool { return !c.stuck })
	best := g.candidates[0]
	return allStuck || best.good > 0 && !best.tentative && g.Fits() && g.Suspicion == "" && g.competitor() == nil
}

// competitor returns a reading that the evidence cannot tell apart from the likeliest, or nil.
func (g Guess) competitor() *candidate {
	best := g.candidates[0]
	for _, c := range g.candidates[1:] {
		switch lead := best.score - c.score; {
		case c.Format != best.Format || c.ruledOut || c.suspicion != "" || c.frames == 0:
		case c.intact() && (c.exact || lead < clearLead || !best.intact()):
			return c
		case !best.intact() && c.good > 0 && lead < closeLead: // both are damaged
			return c
		case best.good > 0 && !best.exact && c.exact && c.bad == 0 && lead < clearLead: // c is only cut off
			return c
		}
	}
	return nil
}

// Fits reports whether the likeliest reading has no damage, or at least as many good
// messages as bad ones.
func (g Guess) Fits() bool {
	best := g.candidates[0]
	return best.intact() || best.good > 0 && best.good >= best.bad
}

// ErrJSON is the error of [Guess.Check] for an input that is JSON text.
var ErrJSON = errors.New("this is JSON text")

// Check returns an error if following the guess could invent, merge or drop messages. The
// error gives the cause and names flag, which sets the framing. The subject is what the
// messages should be: the name of their type, or of their format.
func (g Guess) Check(subject, flag string) error {
	best := g.candidates[0]
	switch competitor := g.competitor(); {
	case len(g.Head) == 0:
		return nil
	case (g.Format == Msgpack || !g.Fits()) && startsAsJSON(g.Head): // all ASCII is valid MessagePack
		return ErrJSON
	case !g.Fits() && g.Reading != Reading{Msgpack, Single}: // there, Next names the damage exactly
		return fmt.Errorf("this does not fit %s %s; check the format and the type, or give %s to read it anyway", subject, g.mismatches(), flag)
	case g.Suspicion != "":
		return fmt.Errorf("read as %v, %s; give %s %s if that is right", g.Reading, g.Suspicion, flag, g.Framing)
	case competitor != nil:
		return fmt.Errorf("the framing is ambiguous: this reads as %v and as %v; give %s %s or %[3]s %[5]s", best.Reading, competitor.Reading, flag, best.Framing, competitor.Framing)
	}
	return nil
}

// mismatches says what is wrong with each reading that found a frame at all.
func (g Guess) mismatches() string {
	var reasons []string
	for _, framing := range Framings() {
		for _, c := range g.candidates {
			if reason := cmp.Or(c.problem, c.suspicion); c.Framing == framing && c.frames > 0 && reason != "" {
				reasons = append(reasons, fmt.Sprintf("%s (%s)", framing.Phrase(), reason))
			}
		}
	}
	return strings.Join(reasons, " or ")
}

// startsAsJSON reports whether head starts as an object or an array with a string in it.
func startsAsJSON(head []byte) bool {
	text := strings.TrimLeft(string(head[:min(len(head), 512)]), "\uFEFF \t\r\n")
	k := simd.Skipper{MaxDepth: MaxDepth}
	return strings.IndexAny(text, "{[") == 0 && k.Run(text, false) != simd.Malformed && strings.Count(text[:k.Pos], `"`) >= 2
}
