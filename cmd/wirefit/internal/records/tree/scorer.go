package tree

import (
	"cmp"
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
)

// Scorers returns the source of scorers for [records.FrameReader.Guess]. The schema may be nil.
func Scorers(schema *protocheck.Type) func(records.Reading) records.Scorer {
	return func(r records.Reading) records.Scorer { return NewScorer(&Parser{Schema: schema}, r.Format) }
}

// NewScorer returns a scorer that parses messages with p. It replaces p's Visitor and OnDamage.
func NewScorer(p *Parser, format records.Format) records.Scorer {
	s := &scorer{parser: p, format: format, seen: map[int]bool{}}
	p.Visitor, p.OnDamage = s, s.damage
	return s
}

// A scorer rates messages, and looks for signs that their framing was misread.
type scorer struct {
	nodeScorer
	parser *Parser
	format records.Format

	firstIsSmall bool // the first MessagePack value could be a length

	// These are about the current message.
	frame          *records.Frame
	rating         records.Rating
	known, unknown int          // fields at its top level
	seen           map[int]bool // the numbers of those that are singular
}

func (s *scorer) Rate(f *records.Frame, partial bool) records.Rating {
	typed := s.format == records.Proto && s.parser.Schema != nil
	s.frame, s.rating = f, records.Rating{Exact: typed}
	s.score, s.last, s.known, s.unknown = 0, append(s.last[:0], sibling{}), 0, 0
	clear(s.seen)
	s.parser.Parse(s.format, f)
	switch {
	case s.rating.Problems > 0:
	case typed && !partial && s.known == 0 && s.unknown > 0:
		s.damage(Damage{Cause: "all of its fields are unknown, by number or by type"})
	case s.format == records.Msgpack && f.Cut && !f.Compressed && !s.rating.Cut && f.HeaderSize > 0:
		s.damage(Damage{Cause: "the value ends before its message does"})
	}
	s.rating.Score = s.score
	return s.rating
}

func (s *scorer) damage(d Damage) {
	switch r := &s.rating; {
	case d.Limit: // the reading may still be right
	case d.Cut:
		r.Cut, r.Problem = true, cmp.Or(r.Problem, d.Cause)
	default:
		if r.Problems++; r.Problems == 1 {
			r.Problem = d.Cause
		}
	}
}

func (s *scorer) Enter(n *Node) {
	switch n.Role {
	case Field:
		s.checkField(n)
	case Root:
		s.checkRoot(n)
	}
	s.nodeScorer.Enter(n)
}

// checkField notices Protobuf messages that are back to back. They parse as one message, in
// which later fields replace earlier ones.
func (s *scorer) checkField(n *Node) {
	known := n.Name != "" && n.Marks&Mistyped == 0
	if !known && n.Marks&(Unknown|Mistyped) != 0 {
		s.rating.Exact = false
	}
	switch {
	case len(s.last) > 1: // nested
	case !known:
		s.unknown++
	default:
		s.known++
		if s.seen[n.Number] && s.frame.HeaderSize == 0 && s.rating.Suspicion == "" {
			s.rating.Suspicion = fmt.Sprintf("the field %s comes twice, so this may be several messages back to back, which would be merged", n.Name)
		}
		s.seen[n.Number] = n.Singular
	}
}

// checkRoot notices lengths that are taken for MessagePack values, and the reverse. Any
// byte below 128 is both.
func (s *scorer) checkRoot(n *Node) {
	// A length seldom comes before a container of just that size by chance.
	s.rating.Exact = s.frame.HeaderSize > 0 && (n.Value.Kind == Map || n.Value.Kind == Array)
	if s.frame.Number == 1 {
		s.firstIsSmall = n.Wire == "positive fixint"
	}
	switch kind := n.Value.Kind; {
	case !s.firstIsSmall:
	case s.frame.HeaderSize > 0:
		s.rating.Suspicion = "the first message is a bare small integer, so the framing may be part of the data"
	case kind == Map || kind == Array || kind == String || kind == Bytes:
		s.rating.Suspicion = "a bare small integer comes before the other values, so it may be a length and not a record"
	default:
		const longerThanAnyHeader = 8
		s.rating.Tentative = s.frame.Number < longerThanAnyHeader
	}
}
