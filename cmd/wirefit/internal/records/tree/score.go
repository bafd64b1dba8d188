package tree

import "unicode/utf8"

// byteScore is what one byte of text, or of a value that the schema declares, is worth.
const byteScore = 1.4

// A nodeScorer adds up, for each node, roughly the number of bits by which it is likelier in
// real data than in random bytes.
type nodeScorer struct {
	score float64
	last  []sibling // the latest at each open level
	root  Kind      // of the latest MessagePack message
}

// A sibling is what the next node is expected to resemble.
type sibling struct {
	number int
	wire   string
	kind   Kind // of a key, or of an element
}

func (s *nodeScorer) Enter(n *Node) {
	switch n.Role {
	case Unread:
	case Field:
		s.score += s.field(n)
	default:
		s.score += s.value(n) + s.similarity(n) + contentScore(n)
	}
	s.last = append(s.last, sibling{})
}

func (s *nodeScorer) Leave(*Node) { s.last = s.last[:len(s.last)-1] }

// field scores a Protobuf field. Where the schema declares it, that counts for more than
// how its number or its value looks.
func (s *nodeScorer) field(n *Node) float64 {
	repeats := n.Number == s.last[len(s.last)-1].number
	tag, content := s.tag(n), contentScore(n)
	switch {
	case n.Type == "" || n.Marks&Invalid != 0:
		return tag + content
	case n.Singular && repeats: // no encoder writes it twice
		return -6
	case !n.Branch:
		content = max(content, 4+byteScore*float64(len(n.Value.Bytes)))
	}
	return max(tag, 2) + content
}

// tag scores a tag. Encoders write fields in the order of their numbers, which are small.
func (s *nodeScorer) tag(n *Node) (score float64) {
	last := &s.last[len(s.last)-1]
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
	case n.Marks&Overlong != 0:
		score -= 6
	case n.Wire == "group" && n.Type == "":
		score -= 3
	case n.Value.Kind == Message && len(n.Value.Bytes) > 0 && n.Marks&Cut == 0:
		score += 3
	case (n.Wire == "i32" || n.Wire == "i64") && !n.Value.IsTypicalFloat():
		score -= 2
	}
	return score
}

// value scores MessagePack, whose messages are mostly maps with strings for keys.
func (s *nodeScorer) value(n *Node) (score float64) {
	kind := n.Value.Kind
	switch {
	case n.Role == Root:
		score = s.rootValue(n)
	case n.Role == Entry && n.Key.Kind == String:
		score = 3 + textScore(n.Key.Bytes)
	case n.Role == Entry && n.Key.Kind == Uint:
		score = 1
	case n.Role == Entry || n.Role == Key && kind != String:
		score = -5
	}
	switch {
	case n.Marks&Cut != 0:
	case kind == Time:
		score += 10
	case kind == String && n.Marks&Invalid == 0:
		score += 2
	case kind == Nil || kind == Bool:
		score += 3
	case n.IsExt:
		score--
	}
	return score
}

// similarity scores a key or an element by the one before.
func (s *nodeScorer) similarity(n *Node) float64 {
	last := &s.last[len(s.last)-1]
	before := last.kind
	switch n.Role {
	case Entry:
		last.kind = n.Key.Kind
	case Key, Element:
		last.kind = n.Value.Kind
	}
	switch {
	case before == None && n.Role == Entry && last.kind != String: // as when a length is taken for a map
		return -6
	case before == None || before == last.kind:
		return 0
	case n.Role != Element:
		return -6
	case before == Uint && last.kind == Map: // as after a length that is taken for an array
		return -5
	}
	return -1
}

// rootValue scores a whole message. Most bytes are a small integer by themselves, so nearly
// anything is a stream of values; in a real one they are alike.
func (s *nodeScorer) rootValue(n *Node) (score float64) {
	kind, last := n.Value.Kind, s.root
	s.root = kind
	switch {
	case last == None && kind == Map:
		return 3
	case last == None:
		return 1
	case kind != last:
		return -5
	case n.Wire == "positive fixint" || n.Wire == "negative fixint":
		return -3
	}
	return 2
}

// contentScore scores what is alike in both formats.
func contentScore(n *Node) (score float64) {
	switch {
	case n.Marks&(Mistyped|Invalid) != 0:
		return -8
	case n.Marks&Unknown != 0:
		score = -1
	case n.Type != "":
		score = 4
	}
	switch {
	case n.Value.Kind == String:
		score += textScore(n.Value.Bytes)
	case n.Value.IsTypicalFloat():
		score += 3
	}
	return score
}

// textScore scores the bytes of a string.
func textScore(b []byte) (score float64) {
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		switch {
		case r == utf8.RuneError || r < ' ' && r != '\n' && r != '\t' && r != '\r':
			score -= 5
		default:
			score += byteScore * float64(size)
		}
		b = b[size:]
	}
	return score
}
