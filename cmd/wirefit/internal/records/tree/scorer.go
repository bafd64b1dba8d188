package tree

import (
	"cmp"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
)

// Scorers returns the source of scorers for [records.FrameReader.Guess]. The schema may be nil.
func Scorers(schema *protocheck.Type) func(records.Reading) records.Scorer {
	return func(r records.Reading) records.Scorer { return NewScorer(&Parser{Schema: schema}, r.Format) }
}

// NewScorer returns a scorer that parses messages with p. It replaces p's Visitor and OnDamage.
func NewScorer(p *Parser, format records.Format) records.Scorer {
	s := &scorer{parser: p, format: format}
	p.Visitor, p.OnDamage = s, s.damage
	return s
}

// A scorer rates messages, and looks for signs that their framing was misread.
type scorer struct {
	nodeScorer
	parser *Parser
	format records.Format

	// These are about the current message.
	frame          *records.Frame
	rating         records.Rating
	known, unknown int // fields at its top level
}

func (s *scorer) Rate(f *records.Frame, partial bool) records.Rating {
	typed := s.format == records.Proto && s.parser.Schema != nil
	s.frame, s.rating = f, records.Rating{Exact: typed}
	s.score, s.last, s.known, s.unknown = 0, append(s.last[:0], sibling{}), 0, 0
	s.parser.Parse(s.format, f)
	switch {
	case s.rating.Problems > 0:
	case typed && !partial && s.known == 0 && s.unknown > 0:
		s.damage(Damage{Cause: "all of its fields are unknown, by number or by type"})
	case s.format == records.Msgpack && f.Cut && !f.Decoded && !s.rating.Cut && f.Framed:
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

// checkField counts the fields that the schema has and lacks.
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
	}
}

// checkRoot notices MessagePack values that are taken for framing. Any byte below 128 is both a
// value and a length.
func (s *scorer) checkRoot(n *Node) {
	// Framing seldom fits around a container by chance.
	framed := s.frame.Framed || s.frame.Confluent != nil
	s.rating.Exact = framed && (n.Value.Kind == Map || n.Value.Kind == Array)
	if framed && s.frame.Number == 1 && n.Wire == "positive fixint" {
		s.rating.Suspicion = "the first message is a bare small integer, so the framing may be part of the data"
	}
}
