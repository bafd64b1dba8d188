package inspect

import (
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/tree"
)

// A judge scores a reading. Validity says little, since most short inputs are valid in
// several ways and a damaged one in none. So each node adds roughly the number of bits by
// which it is likelier in real data than in random bytes.
type judge struct {
	Reading
	complete bool // the end of the bytes is that of the input
	score    float64
	damaged  bool
	read     int       // bytes of messages
	last     []sibling // the latest at each open level
	root     tree.Kind
}

// A sibling is what the next node is expected to resemble.
type sibling struct {
	number int
	wire   string
	kind   tree.Kind // of a key, or of an element
}

func newJudge(r Reading, complete bool) *judge {
	j := &judge{Reading: r, complete: complete}
	if r.Framing == Delimited {
		j.score -= 2
		if r.Format == MessagePack { // which needs no framing
			j.score -= 2
		}
	}
	return j
}

func (j *judge) damage(d tree.Damage) {
	switch {
	case d.Cut && !j.complete, d.Limit:
		return
	case d.Cut:
		j.score -= 8
	default:
		j.score -= 14
	}
	j.damaged = true
}

func (j *judge) Enter(n *tree.Node) {
	switch n.Role {
	case tree.Unread:
	case tree.Record:
		j.read += len(n.Value.Bytes)
		j.score += j.record(n)
	case tree.Field:
		j.score += j.field(n) + content(n)
	default:
		j.score += j.value(n) + j.likeness(n) + content(n)
	}
	j.last = append(j.last, sibling{})
}

func (j *judge) Leave(*tree.Node) { j.last = j.last[:len(j.last)-1] }

func (j *judge) record(n *tree.Node) float64 {
	switch {
	case j.Framing == GRPC && n.Marks&tree.Cut != 0 && !n.Branch:
		return -16 // a first byte proves nothing
	case j.Framing == GRPC && (n.Marks&tree.Cut == 0 || n.Size > frameHead):
		return 16
	case j.Framing != Delimited || n.Marks&tree.Cut != 0:
		return 0
	case n.Size == n.Head: // as any zero byte is
		return -3
	}
	return 2
}

// field judges a tag. Encoders write fields in the order of their numbers, which are small.
func (j *judge) field(n *tree.Node) (score float64) {
	last := &j.last[len(j.last)-1]
	switch step := n.Number - last.number; {
	case step == 0 && n.Wire != last.wire:
		score = -6
	case step == 0 || step == 1:
		score = 4
	case step > 0 && step <= 4:
		score = 2
	case n.Number > 2047:
		score = -5
	case step < 0 || step > 15:
		score = -2
	}
	*last = sibling{number: n.Number, wire: n.Wire}
	switch {
	case n.Marks&tree.Overlong != 0:
		score -= 6
	case n.Wire == "group" && n.Type == "":
		score -= 3
	case n.Value.Kind == tree.Message && len(n.Value.Bytes) > 0 && n.Marks&tree.Cut == 0:
		score += 3
	case (n.Wire == "i32" || n.Wire == "i64") && !n.Value.Everyday():
		score -= 2
	}
	return score
}

// value judges MessagePack, whose messages are mostly maps with strings for keys.
func (j *judge) value(n *tree.Node) (score float64) {
	kind := n.Value.Kind
	switch {
	case n.Role == tree.Root:
		score = j.rootValue(n)
	case n.Role == tree.Entry && n.Key.Kind == tree.String:
		score = 3 + text(n.Key.Bytes)
	case n.Role == tree.Entry && n.Key.Kind == tree.Uint:
		score = 1
	case n.Role == tree.Entry || n.Role == tree.Key && kind != tree.String:
		score = -5
	}
	switch {
	case n.Marks&tree.Cut != 0:
	case kind == tree.Time:
		score += 10
	case kind == tree.String && n.Marks&tree.Invalid == 0:
		score += 2
	case kind == tree.Nil || kind == tree.Bool:
		score += 3
	case n.IsExt:
		score--
	}
	return score
}

// likeness judges a key or an element by the one before.
func (j *judge) likeness(n *tree.Node) float64 {
	last := &j.last[len(j.last)-1]
	before := last.kind
	switch n.Role {
	case tree.Entry:
		last.kind = n.Key.Kind
	case tree.Key, tree.Element:
		last.kind = n.Value.Kind
	}
	switch {
	case before == tree.None && n.Role == tree.Entry && last.kind != tree.String: // as when a length is taken for a map
		return -6
	case before == tree.None || before == last.kind:
		return 0
	case n.Role != tree.Element:
		return -6
	case before == tree.Uint && last.kind == tree.Map: // as after a length that is taken for an array
		return -5
	}
	return -1
}

// rootValue judges a whole message. Most bytes are a small integer by themselves, so nearly
// anything is a stream of values; in a real one they are alike.
func (j *judge) rootValue(n *tree.Node) (score float64) {
	kind, last := n.Value.Kind, j.root
	j.root = kind
	switch {
	case last == tree.None && kind == tree.Map:
		return 3
	case last == tree.None:
		return 1
	case kind != last:
		return -5
	case n.Wire == "positive fixint" || n.Wire == "negative fixint":
		return -3
	}
	return 2
}

// content judges what is alike in both formats.
func content(n *tree.Node) (score float64) {
	switch {
	case n.Marks&(tree.Mistyped|tree.Invalid) != 0:
		return -8
	case n.Marks&tree.Unknown != 0:
		score = -1
	case n.Type != "":
		score = 4
	}
	switch {
	case n.Value.Kind == tree.String:
		score += text(n.Value.Bytes)
	case n.Value.Everyday():
		score += 3
	}
	return score
}

// text judges the bytes of a string.
func text(b []byte) (score float64) {
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		switch {
		case r == utf8.RuneError || r < ' ' && r != '\n' && r != '\t' && r != '\r':
			score -= 5
		default:
			score += 1.4 * float64(size)
		}
		b = b[size:]
	}
	return score
}
