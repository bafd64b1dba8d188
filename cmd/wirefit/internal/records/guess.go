package records

import (
	"bytes"
	"cmp"
	"io"
	"slices"
)

const (
	// HeadBytes is how much of an input a guess normally looks at.
	HeadBytes = 256 << 10
	// eagerBudget bounds the bytes that are rated again and again while a pipe trickles in.
	eagerBudget = 4 << 20
	// longestHeader is the size of gRPC's. In fewer bytes a framing may not show.
	longestHeader = grpcHeaderSize
)

// Thresholds and bonuses, in the units of [Rating.Score].
const (
	closeLead   = 4   // a smaller lead does not tell two damaged readings apart
	clearLead   = 16  // a smaller lead does not rule out a reading that fits
	absurdScore = -30 // a reading below this is valid only in the way that most bytes are
	validBonus  = 32  // a damaged reading needs this lead to come before a valid one
	namedBonus  = 24  // for the format that the name of the input suggests
	blockBonus  = 12  // for bytes that are a whole snappy block
)

// A Guess is the likeliest reading of an input.
type Guess struct {
	Reading
	Alternatives []Reading // others that also fit, the likeliest first
	Intact       bool      // the head has no damage
	Doubtful     bool      // no reading fits much better than it would fit random bytes
	Suspicion    string    // why this reading may invent or merge messages; usually empty
	Wrapped      bool      // the suspicion is that the lines of text are one message
	Reencoded    string    // how the bytes seem to have been changed as text; usually empty
	Foreign      string    // what a registry's records that fit no reading may be; usually empty
	// Head is the start of the input, on which the guess rests. It is valid until a frame is read.
	Head   []byte
	Scorer Scorer // the one that rated this reading

	candidates []*candidate // the likeliest first
	cutBlock   bool         // the input is likelier the start of a snappy block
}

// A guesser ranks the readings that agree with the one given.
type guesser struct {
	*FrameReader
	given     Reading
	newScorer func(Reading) Scorer
	inBlock   bool // the bytes are those of a decoded snappy block
}

// Guess rates the start of the input under each reading that agrees with what was given,
// and makes the reader use the likeliest. It calls newScorer once for each attempt at a
// reading. If eager, it decides as soon as the bytes so far leave no doubt, so that a slow
// pipe is not held up. An empty input has no frames.
//
// The likeliest reading may still be a bad one. [FrameReader.CheckedGuess] refuses that.
func (r *FrameReader) Guess(newScorer func(Reading) Scorer, eager bool) (g Guess) {
	w, k := &r.window, guesser{FrameReader: r, given: r.reading, newScorer: newScorer}
	if k.given.Framing != "" {
		r.start()
	} else if w.need(1) && w.bytes()[0] >= 0xfe && startsAsUTF16Text(w) {
		w.decodeUTF16()
	}
	if k.given.Format != "" && k.given.Framing != "" { // the scorer still sees what has arrived
		w.need(1)
		g = k.rankStart(w, HeadBytes)
	} else {
		r.done = r.done || !w.need(1)
		g = k.read(w, eager)
	}
	if k.given.Framing == "" {
		g = k.trySnappy(k.tryNewline(g), eager)
	}
	g.Reencoded = k.reencoding(g, w.err != nil && len(g.Head) == len(w.bytes()))
	if !g.Fits() && g.candidates[0].bad > 0 || g.Doubtful || g.Format == Msgpack && g.Suspicion != "" {
		g.Foreign = foreignRecords(g.Head)
	}
	r.reading = g.Reading
	return g
}

// read reads as much of w as a decision takes.
func (k guesser) read(w *window, eager bool) (g Guess) {
	for rated := 0; eager && len(w.bytes()) <= HeadBytes && rated < eagerBudget; rated += len(w.bytes()) {
		if g = k.rankStart(w, HeadBytes); g.isSettled() {
			return g
		}
		eager = w.fill()
	}
	// A tie on part of a long first message needs more of it.
	for size := HeadBytes; ; size *= 4 {
		more := w.need(size + 1)
		g = k.rankStart(w, size)
		if c := g.competitor(); !more || size >= MaxMessageBytes || c == nil || c.good > 0 && g.candidates[0].good > 0 {
			return g
		}
	}
}

// tryNewline looks for a newline after a first MessagePack value that is longer than the head.
func (k guesser) tryNewline(g Guess) Guess {
	best, w := g.candidates[0], &k.window
	if g.Reading != (Reading{Msgpack, Single}) || best.good > 0 || !best.intact() || len(g.Head) < HeadBytes {
		return g
	}
	g.Head = bytes.Clone(g.Head) // the window may move
	if end, err := scanValue(w, new(Frame), 0); err != nil || !w.need(end+1) || w.bytes()[end] != '\n' {
		return g
	}
	k.given = Reading{Msgpack, Newline}
	return k.rankHead(g.Head, false)
}

// trySnappy adds the readings of the input as a snappy block, if it is one.
func (k guesser) trySnappy(plain Guess, eager bool) Guess {
	w := &k.window
	state := scanBlock(w.bytes())
	const convincing = 8 // a score that the first bytes of a block do not reach by chance
	best := plain.candidates[0]
	switch {
	case state == notBlock, state == blockStart && startsWithTwoLiterals(w.bytes()):
		return plain
	case state == blockStart && eager && plain.isSettled() && best.frames == 1 && best.score >= convincing && (k.Type == nil || best.exact):
		return plain
	}
	plain.Head = bytes.Clone(plain.Head) // the window may move
	for state == blockStart && w.need(len(w.bytes())+1) {
		w.need(2 * len(w.bytes()))
		state = scanBlock(w.bytes())
	}
	if state != wholeBlock || w.need(len(w.bytes())+1) {
		plain.cutBlock = state == blockStart && isCutBlock(w.bytes(), plain)
		return plain
	}
	block, err := decodeBlock(w.bytes())
	if err != nil {
		return plain
	}
	k.inBlock = true
	inner := k.read(&window{buf: block, err: io.EOF}, false)
	return rank(append(plain.candidates, inner.candidates...))
}

// isCutBlock reports whether an input that starts a snappy block is likelier that than plain.
func isCutBlock(input []byte, plain Guess) bool {
	const telling = 128 // bytes; one literal may be all of a shorter input
	switch best := plain.candidates[0]; {
	case !plain.Fits() || plain.Suspicion != "":
		return len(input) >= telling || startsWithLongLiteral(input)
	case plain.Format == Msgpack:
		return !best.exact && best.frames > 1 && startsWithLongLiteral(input)
	default:
		return !best.exact
	}
}

// rankStart ranks the readings of at most size bytes of w.
func (k guesser) rankStart(w *window, size int) Guess {
	head := w.bytes()[:min(len(w.bytes()), size)]
	return k.rankHead(head, w.err != nil && len(head) == len(w.bytes()))
}

// rankHead ranks the readings of head, which is all of the input if complete.
func (k guesser) rankHead(head []byte, complete bool) Guess {
	var all []*candidate
	for _, framing := range k.framings() {
		for _, format := range []Format{Proto, Msgpack} {
			r := Reading{format, framing}
			if cmp.Or(k.given.Format, format) != format || k.given.Framing == "" && !k.hasSignOf(r, head, complete) {
				continue
			}
			// Readings that give the same messages, as gRPC's and Confluent's may, are one.
			if c := k.rate(head, complete, r); !slices.ContainsFunc(all, c.sameMessages) {
				all = append(all, c)
			}
		}
	}
	return rank(all)
}

func (k guesser) framings() (names []Framing) {
	if k.given.Framing != "" {
		return []Framing{k.given.Framing}
	}
	for _, confluent := range []bool{false, true} {
		for _, spec := range framings {
			names = append(names, layers{k.inBlock, spec, confluent}.framing())
		}
	}
	return names
}

func rank(all []*candidate) Guess {
	for _, c := range all {
		c.ruledOut = slices.ContainsFunc(all, func(other *candidate) bool { return other.rulesOut(c) })
	}
	slices.SortStableFunc(all, (*candidate).compare)
	best := all[0]
	g := Guess{
		Reading: best.Reading, Intact: best.intact(), Suspicion: best.suspicion, Wrapped: best.wrapped,
		Head: best.head, Scorer: best.scorer, candidates: all,
	}
	g.Doubtful = len(all) > 1 && (best.score < absurdScore || !g.Intact && best.score < 0)
	for _, c := range all[1:] {
		fits := c.intact() && c.score > absurdScore && (c.suspicion == "" || best.score-c.score < 2*clearLead)
		if len(g.Head) > 0 && (fits || (!g.Intact || c.score > best.score) && c.score > 0 && best.score-c.score < closeLead) {
			g.Alternatives = append(g.Alternatives, c.Reading)
		}
	}
	return g
}

// isSettled reports whether there is no need to wait for more of the input.
func (g Guess) isSettled() bool {
	allStuck := len(g.Head) >= longestHeader && !slices.ContainsFunc(g.candidates, func(c *candidate) bool { return !c.stuck })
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
		case best.good > 0 && (!best.exact || c.explainsZerosOf(best)) && c.exact && c.bad == 0 && lead < clearLead: // c is only cut off
			return c
		case c.hasLengthForHeaderOf(best):
			return c
		case lead < 0: // c is damaged, and otherwise the likelier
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
