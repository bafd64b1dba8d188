package tree

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
)

// isID reports whether b has the size of an id or a hash, and the high bits of a random one.
func isID(b []byte) bool {
	return slices.Contains([]int{8, 12, 16, 20, 32, 64}, len(b)) && slices.Max(b) >= 0x80
}

// isText reports whether the data from start to end is UTF-8 without control codes.
// Payloads are asked about in the order of their starts, and each starts after the last
// byte of a varint, which no character goes on from. So no byte is looked at twice, however
// deep it lies.
func (p *Parser) isText(start, end int, cut bool) bool {
	p.textEnd = max(p.textEnd, start)
	for p.textEnd < end {
		r, size := utf8.DecodeRune(p.data[p.textEnd:end])
		if !isCharacter(r, size) {
			return cut && !utf8.FullRune(p.data[p.textEnd:end])
		}
		p.textEnd += size
	}
	return p.textEnd == end || utf8.RuneStart(p.data[end])
}

func isCharacter(r rune, size int) bool {
	return (r != utf8.RuneError || size > 1) && (!unicode.IsControl(r) || r == '\n' || r == '\r' || r == '\t')
}

// isMostlyText allows a few control codes, as in a line of a coloured log.
func isMostlyText(b []byte) bool {
	if !utf8.Valid(b) {
		return false
	}
	controls := 0
	for _, c := range b {
		if c < ' ' {
			controls++
		}
	}
	return 4*controls < len(b) && len(b) >= 8
}

// highestLikelyNumber leaves room for the numbers that extensions take.
const highestLikelyNumber = 1 << 18

// isMessage reports whether b is fields as an encoder writes them, with no more than depthLeft
// levels of groups. It does not look into payloads; flat is whether there are none.
func isMessage(b []byte, cut bool, depthLeft int) (ok, flat bool) {
	var groups []protowire.Number
	for flat = true; len(b) > 0 && len(groups) <= depthLeft; {
		f, err := readField(b)
		flat = flat && f.wire != protowire.BytesType
		switch {
		case f.number > highestLikelyNumber || f.overlong && f.wire != protowire.BytesType: // some reserve room for a length
			return false, false
		case err != nil:
			return cut && isCut(err), flat
		case f.wire == protowire.StartGroupType:
			groups = append(groups, f.number)
		case f.wire == protowire.EndGroupType:
			if len(groups) == 0 || groups[len(groups)-1] != f.number {
				return false, false
			}
			groups = groups[:len(groups)-1]
		}
		b = b[f.size:]
	}
	return len(groups) <= depthLeft && (len(groups) == 0 || cut), flat
}

func areVarints(b []byte, cut bool) bool {
	for len(b) > 0 {
		v, n := protowire.ConsumeVarint(b)
		if n != protowire.SizeVarint(v) {
			return cut && n < 0 && isCut(numberError(b, errCutNumber))
		}
		b = b[n:]
	}
	return true
}

func areFloats(s shape, b []byte) bool {
	if len(b) < 8 || len(b)%4 != 0 || s == asDoubles && len(b)%8 != 0 {
		return false
	}
	for v := range s.read(b).Items() {
		if v.Bits != 0 && !v.IsTypicalFloat() {
			return false
		}
	}
	return slices.Max(b) > 0
}
