package tree

import (
	"cmp"
	"fmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
)

// Judges returns the source of judges for [records.FrameReader.Guess]. The schema may be nil.
func Judges(schema *protocheck.Type) func(records.Reading) records.Judge {
	return func(r records.Reading) records.Judge { return NewJudge(&Parser{Schema: schema}, r.Format) }
}

// NewJudge returns a judge that parses messages with p. It replaces p's Visitor and OnDamage.
func NewJudge(p *Parser, format records.Format) records.Judge {
	j := &judge{parser: p, format: format, seen: map[int]bool{}}
	p.Visitor, p.OnDamage = j, j.damage
	return j
}

// A judge scores messages, and looks for signs that their framing was misread.
type judge struct {
	scorer
	parser *Parser
	format records.Format

	firstIsSmall bool // the first MessagePack value could be a length

	// These are about the current message.
	frame          *records.Frame
	verdict        records.Verdict
	known, unknown int          // fields at its top level
	seen           map[int]bool // the numbers of those that are singular
}

func (j *judge) Judge(f *records.Frame, partial bool) records.Verdict {
	typed := j.format == records.Proto && j.parser.Schema != nil
	j.frame, j.verdict = f, records.Verdict{Exact: typed}
	j.score, j.last, j.known, j.unknown = 0, append(j.last[:0], sibling{}), 0, 0
	clear(j.seen)
	j.parser.Parse(j.format, f)
	switch {
	case j.verdict.Problems > 0:
	case typed && !partial && j.known == 0 && j.unknown > 0:
		j.damage(Damage{Cause: "all of its fields are unknown, by number or by type"})
	case j.format == records.Msgpack && f.Cut && !f.Compressed && !j.verdict.Cut && f.HeaderSize > 0:
		j.damage(Damage{Cause: "the value ends before its message does"})
	}
	j.verdict.Score = j.score
	return j.verdict
}

func (j *judge) damage(d Damage) {
	switch v := &j.verdict; {
	case d.Limit: // the reading may still be right
	case d.Cut:
		v.Cut, v.Problem = true, cmp.Or(v.Problem, d.Cause)
	default:
		if v.Problems++; v.Problems == 1 {
			v.Problem = d.Cause
		}
	}
}

func (j *judge) Enter(n *Node) {
	switch n.Role {
	case Field:
		j.checkField(n)
	case Root:
		j.checkRoot(n)
	}
	j.scorer.Enter(n)
}

// checkField notices Protobuf messages that are back to back. They parse as one message, in
// which later fields replace earlier ones.
func (j *judge) checkField(n *Node) {
	known := n.Name != "" && n.Marks&Mistyped == 0
	if !known && n.Marks&(Unknown|Mistyped) != 0 {
		j.verdict.Exact = false
	}
	switch {
	case len(j.last) > 1: // nested
	case !known:
		j.unknown++
	default:
		j.known++
		if j.seen[n.Number] && j.frame.HeaderSize == 0 && j.verdict.Suspicion == "" {
			j.verdict.Suspicion = fmt.Sprintf("the field %s comes twice, so this may be several messages back to back, which would be merged", n.Name)
		}
		j.seen[n.Number] = n.Singular
	}
}

// checkRoot notices lengths that are taken for MessagePack values, and the reverse. Any
// byte below 128 is both.
func (j *judge) checkRoot(n *Node) {
	// A length seldom comes before a container of just that size by chance.
	j.verdict.Exact = j.frame.HeaderSize > 0 && (n.Value.Kind == Map || n.Value.Kind == Array)
	if j.frame.Number == 1 {
		j.firstIsSmall = n.Wire == "positive fixint"
	}
	switch kind := n.Value.Kind; {
	case !j.firstIsSmall:
	case j.frame.HeaderSize > 0:
		j.verdict.Suspicion = "the first message is a bare small integer, so the framing may be part of the data"
	case kind == Map || kind == Array || kind == String || kind == Bytes:
		j.verdict.Suspicion = "a bare small integer comes before the other values, so it may be a length and not a record"
	default:
		const longerThanAnyHeader = 8
		j.verdict.Tentative = j.frame.Number < longerThanAnyHeader
	}
}
