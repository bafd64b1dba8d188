package records

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/msgwalk"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// ErrJSON is the error of [FrameReader.CheckedGuess] for an input that is JSON text.
var ErrJSON = errors.New("this is JSON text")

// CheckedGuess is [FrameReader.Guess] with an error if following the guess could invent, merge
// or drop messages. The error gives the cause and names flag, which sets the framing. The
// subject is what the messages should be: the name of their type, or of their format.
//
// A guess rests on the start of the input, so Next then refuses a message that contradicts it.
func (r *FrameReader) CheckedGuess(newScorer func(Reading) Scorer, eager bool, subject, flag string) (Guess, error) {
	g := r.Guess(newScorer, eager)
	r.guessFlag = flag
	return g, g.check(subject, flag)
}

func (g Guess) check(subject, flag string) error {
	switch competitor := g.competitor(); {
	case len(g.Head) == 0:
		return nil
	case (g.Format == Msgpack || !g.Fits()) && startsAsJSON(g.Head): // all ASCII is valid MessagePack
		return ErrJSON
	case g.Reencoded != "":
		return fmt.Errorf("%s; give %s to read it as it is", g.Reencoded, flag)
	case g.cutBlock:
		return fmt.Errorf("this may be a snappy block that is cut off, and is a poor fit for %s; give %s to read it anyway", subject, flag)
	case !g.Fits() && g.Reading != Reading{Msgpack, Single}: // there, Next names the damage exactly
		return g.misfit(subject, flag)
	case g.Suspicion != "" && g.Foreign != "":
		return g.misfit(subject, flag)
	case g.Suspicion != "":
		return suspect(g.Reading, g.Suspicion, flag)
	case competitor != nil:
		return fmt.Errorf("the framing is ambiguous: this reads as %v and as %v; give %s %s or %[3]s %[5]s", g.Reading, competitor.Reading, flag, g.Framing, competitor.Framing)
	}
	return nil
}

// misfit is the error for an input that no reading fits.
func (g Guess) misfit(subject, flag string) error {
	cause := " " + g.mismatches()
	switch best, encoded := g.candidates[0], encodedRun(g.Head); {
	case g.Foreign != "":
		cause = ": " + g.Foreign
	case encoded != "" && g.Framing.IsText():
		cause = fmt.Sprintf(" %s (%s); %s", g.Framing.Phrase(), best.problem, encoded)
	case encoded != "":
		cause = "; " + encoded
	case best.bad == 0 && best.score >= clearLead:
		cause = fmt.Sprintf(" %s (%s), and looks cut off in its first message", g.Framing.Phrase(), best.problem)
	}
	return fmt.Errorf("this does not fit %s%s; check the format and the type, or give %s to read it anyway", subject, cause, flag)
}

func suspect(r Reading, suspicion, flag string) error {
	return fmt.Errorf("read as %v, %s; give %s %s if that is right", r, suspicion, flag, r.Framing)
}

// mismatches says what is wrong with the likeliest reading, and each common one that found a frame.
func (g Guess) mismatches() string {
	var reasons []string
	position := func(c *candidate) int { return slices.Index(framings, c.Framing.layers().framingSpec) }
	for _, c := range slices.SortedStableFunc(slices.Values(g.candidates), func(a, b *candidate) int { return position(a) - position(b) }) {
		l := c.Framing.layers()
		common := !l.rare && !l.confluent && l.snappy == g.Framing.layers().snappy
		if reason := cmp.Or(c.problem, c.suspicion); reason != "" && (c == g.candidates[0] || common && c.frames > 0) {
			reasons = append(reasons, fmt.Sprintf("%s (%s)", c.Framing.Phrase(), reason))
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

// checkGuess refuses a whole frame that puts the guessed reading in doubt.
func (r *FrameReader) checkGuess(f *Frame) *FrameError {
	if suspicion := r.suspicionOf(f); suspicion != "" {
		return f.damaged("%v", suspect(r.reading, suspicion, r.guessFlag))
	}
	return nil
}

// suspicionOf returns why a frame may be a piece of framing, or not one message. It must see
// the frames in order.
func (r *FrameReader) suspicionOf(f *Frame) string {
	switch {
	case r.reading.Format == Msgpack && r.reading.Framing.IsBare():
		return r.strayInteger(f)
	case r.reading.Format == Msgpack:
	case f.Blank: // editors leave these at the end, and spaces are not how an empty message is encoded
		r.sawBlank = r.sawBlank || !bytes.ContainsAny(f.Raw, " \t")
	case r.sawBlank:
		return "a blank line comes before a message, so it may be an empty message and would be left out"
	case f.HasMessage() && !f.Framed && r.Type != nil:
		return r.repeatedField(f)
	}
	return ""
}

// strayInteger notices lengths, separators and text that are taken for MessagePack values.
// Most bytes are a small integer by themselves.
func (r *FrameReader) strayInteger(f *Frame) string {
	if len(f.Raw) == 0 {
		return ""
	}
	const firstNegative = 0xe0
	small := f.Raw[0] < 0x80 || f.Raw[0] >= firstNegative
	switch {
	case f.Number == 1:
		r.startsSmall = small
	case r.startsSmall:
		return "a bare small integer comes before the other values, so it may be a length or text and not a record"
	case small && r.sawNonScalar && f.Raw[0] == '\n':
		return "the number 10 stands between the values, so it may be the separator of the framing newline and not a record"
	case small && r.sawNonScalar:
		return "a bare small integer stands between the values, so it may be a length or a separator and not a record"
	}
	if !r.sawNonScalar {
		h, _ := msgwalk.ReadHead(f.Raw) // damage is reported by itself
		r.sawNonScalar = h.Kind >= msgwalk.Str
	}
	return ""
}

// repeatedField notices Protobuf messages that are back to back. They parse as one message, in
// which later fields replace earlier ones.
func (r *FrameReader) repeatedField(f *Frame) string {
	typ := r.Type.Message
	if f.Confluent != nil {
		if typ, _ = r.Type.At(f.Confluent.Indexes); typ == nil {
			return ""
		}
	}
	seen := make([]bool, typ.Fields().Len()) // a oneof counts as its first field
	for b := f.Message; len(b) > 0; {
		number, wire, size := protowire.ConsumeField(b)
		if size < 0 {
			break
		}
		if d, v := judgeDeclaration(typ, number, wire); d != nil && !v.broken && !d.IsList() && !d.IsMap() {
			slot, kind, name := d, "field", d.Name()
			if oneof := d.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
				slot, kind, name = oneof.Fields().Get(0), "oneof", oneof.Name()
			}
			if seen[slot.Index()] {
				return fmt.Sprintf("the %s %s comes twice, so this may be several messages back to back, which would be merged", kind, name)
			}
			seen[slot.Index()] = true
		}
		b = b[size:]
	}
	return ""
}
