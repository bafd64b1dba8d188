package tree

import (
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

// guessNumber lists the readings of a number that has no declared type.
func guessNumber(n *Node, f field) {
	unsigned, signed, other := Value{Kind: Uint, Bits: f.bits}, Value{Kind: Int, Bits: f.bits}, Value{Kind: Double, Bits: f.bits}
	switch f.wire {
	case protowire.VarintType:
		other = number(protoreflect.Sint64Kind, nil, f.bits)
	case protowire.Fixed32Type:
		signed.Bits, other.Kind = uint64(int32(f.bits)), Float
	}
	n.Value = unsigned
	if negative := int64(signed.Bits); negative < 0 {
		// Hashes and ids fill all their bits, and negative numbers are mostly small.
		if n.Also = append(n.Also, signed); negative > math.MinInt32>>6 || f.wire != protowire.Fixed32Type && negative > math.MinInt64>>16 {
			n.Value, n.Also[0] = signed, unsigned
		}
	}
	switch {
	case other.IsTypicalFloat():
		n.Value, n.Also = other, slices.Insert(n.Also, 0, n.Value)
	case f.bits != 0:
		n.Also = append(n.Also, other)
	}
}

// A shape is something that a payload may be.
type shape uint8

const (
	asText shape = iota
	asMessage
	asDoubles
	asFloats
	asVarints
	asBytes
)

func (s shape) read(payload []byte) Value {
	v := [...]Value{
		asText:    {Kind: String},
		asMessage: {Kind: Message},
		asDoubles: {Kind: Packed, item: protoreflect.DoubleKind},
		asFloats:  {Kind: Packed, item: protoreflect.FloatKind},
		asVarints: {Kind: Packed, item: protoreflect.Int64Kind},
		asBytes:   {Kind: Bytes},
	}[s]
	v.Bytes = payload
	return v
}

// A fieldHistory counts the shapes that the payloads at one path could have had. A field has one
// type, so a shape that most of them lack fits the others by chance.
type fieldHistory struct {
	seen   int
	fits   [asBytes]int
	fields map[protowire.Number]*fieldHistory
}

const maxHistories = 10_000

// historyOf returns nil for a path that is not followed.
func (p *Parser) historyOf(parent *fieldHistory, number protowire.Number) *fieldHistory {
	if parent == nil {
		return nil
	}
	h := parent.fields[number]
	if h == nil && p.historySize < maxHistories {
		if parent.fields == nil {
			parent.fields = map[protowire.Number]*fieldHistory{}
		}
		h = new(fieldHistory)
		parent.fields[number] = h
		p.historySize++
	}
	return h
}

func (h *fieldHistory) add(fits [asBytes]bool) {
	h.seen++
	for s, fit := range fits {
		if fit {
			h.fits[s]++
		}
	}
}

func (h *fieldHistory) allows(s shape) bool {
	if s == asText || s == asMessage {
		return 2*h.fits[s] >= h.seen
	}
	return 10*h.fits[s] >= 9*h.seen // half of all random bytes are packed varints
}

// sureSize is the size from which bytes hardly ever are text, or fields, by chance.
const sureSize = 24

// guessPayload reads a payload without a declared type, which is at start in the data.
func (p *Parser) guessPayload(n *Node, payload []byte, start int, h *fieldHistory) {
	if h == nil {
		h = new(fieldHistory)
	}
	if len(payload) == 0 {
		guessEmpty(n, h)
		return
	}
	cut := n.Marks&Cut != 0
	var fits [asBytes]bool
	var flat bool
	fits[asText] = p.isText(start, start+len(payload), cut)
	fits[asMessage], flat = isMessage(payload, cut, records.MaxDepth-p.depth)
	// These checks take time for every byte, so they are kept from what has nested payloads.
	if !fits[asMessage] || flat || len(payload) <= 2*sureSize {
		fits[asText] = fits[asText] || !fits[asMessage] && isMostlyText(payload)
		fits[asDoubles], fits[asFloats], fits[asVarints] = areFloats(asDoubles, payload), areFloats(asFloats, payload), areVarints(payload, cut)
	}
	if !cut {
		h.add(fits)
	}
	shapes := rank(make([]shape, 0, asBytes+1), fits, payload, h)
	n.Value, n.Branch = shapes[0].read(payload), shapes[0] == asMessage
	for _, s := range shapes[1:] {
		// All ASCII and most messages are packed varints too, and anything is bytes.
		ofVarints := n.Branch && flat && protowire.Type(payload[0]&7) == protowire.VarintType
		if s <= asMessage || shapes[0] > asMessage || s == asVarints && ofVarints {
			n.Also = append(n.Also, s.read(payload))
		}
	}
	if !fits[asMessage] && h.fits[asMessage] >= 4 && h.fits[asMessage] > h.fits[asText] && 5*h.fits[asMessage] >= 4*h.seen && n.Value.Kind != Packed {
		n.Note = "most others of this field are messages"
	}
}

func guessEmpty(n *Node, h *fieldHistory) {
	n.Value = Value{Kind: String}
	switch {
	case h.seen == 0 && n.Marks&Cut == 0:
		n.Also = append(n.Also, Value{Kind: Message})
	case h.fits[asMessage] > h.fits[asText] && h.allows(asMessage):
		n.Value, n.Branch = Value{Kind: Message}, true
	}
}

// rank appends the shapes worth showing, the likeliest first.
func rank(shapes []shape, fits [asBytes]bool, payload []byte, h *fieldHistory) []shape {
	order := [...]shape{asText, asMessage, asDoubles, asFloats, asVarints, asBytes}
	if h.fits[asMessage] > h.fits[asText] || h.fits[asMessage] == h.fits[asText] && payload[0] == '\n' { // the tag of field 1
		order[0], order[1] = asMessage, asText
	}
	if h.seen >= 8 && h.fits[asVarints] == h.seen && 10*max(h.fits[asText], h.fits[asMessage]) < 9*h.seen {
		order = [...]shape{asDoubles, asFloats, asVarints, asText, asMessage, asBytes}
	}
	if h.seen < 8 && fits[asDoubles] && fits[asFloats] && len(asFloats.read(payload[:8]).String()) < len(asDoubles.read(payload[:8]).String()) {
		order[2], order[3] = order[3], order[2] // the wrong size gives numbers of many digits
	}
	if h.seen < 8 && isID(payload) {
		order[4], order[5] = order[5], order[4]
	}
	for _, s := range order {
		if s == asBytes || fits[s] && (h.allows(s) || s <= asMessage && len(payload) >= sureSize) {
			shapes = append(shapes, s)
		}
	}
	return shapes
}
