package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The check is that of Keiser and Lemire, "Validating UTF-8 in less than one
// instruction per byte". Every fault shows in three nibbles of two adjacent
// bytes. Each kind of fault has a bit, set in three tables at the nibbles that
// take part in it, so the AND of three lookups leaves the faults.
var pairFaults = [8]struct{ firstHigh, firstLow, secondHigh []byte }{
	{span(0xc, 0xf), span(0, 0xf), append(span(0, 7), span(0xc, 0xf)...)}, // a lead byte alone
	{span(0, 7), span(0, 0xf), span(8, 0xb)},                              // a continuation after ASCII
	{[]byte{0xc}, []byte{0, 1}, span(8, 0xb)},                             // overlong, two bytes
	{[]byte{0xe}, []byte{0}, []byte{8, 9}},                                // overlong, three bytes
	{[]byte{0xe}, []byte{0xd}, []byte{0xa, 0xb}},                          // a surrogate
	{[]byte{0xf}, span(4, 0xf), span(9, 0xb)},                             // past U+10FFFF
	{[]byte{0xf}, append(span(5, 0xf), 0), []byte{8}},                     // the same, or overlong, four bytes
	{span(8, 0xb), span(0, 0xf), span(8, 0xb)},                            // two continuations: right only as byte 3 or 4
}

func span(from, to byte) (nibbles []byte) {
	for n := from; n <= to; n++ {
		nibbles = append(nibbles, n)
	}
	return nibbles
}

var firstHigh, firstLow, secondHigh, thirdByte, fourthByte, highBit Mem

func declareUTF8Tables() {
	faults := func(name string, nibbles func(fault int) []byte) Mem {
		return byNibble(name, func(nibble byte) (bits byte) {
			for fault := range pairFaults {
				if slices.Contains(nibbles(fault), nibble) {
					bits |= 1 << fault
				}
			}
			return bits
		})
	}
	firstHigh = faults("firstHigh", func(f int) []byte { return pairFaults[f].firstHigh })
	firstLow = faults("firstLow", func(f int) []byte { return pairFaults[f].firstLow })
	secondHigh = faults("secondHigh", func(f int) []byte { return pairFaults[f].secondHigh })
	thirdByte = vector("thirdByte", 0xe0-0x80)
	fourthByte = vector("fourthByte", 0xf0-0x80)
	highBit = vector("highBit", 0x80)
}

// A window is 32 bytes, then the same as seen one, two and three bytes earlier.
type window [4]reg.VecVirtual

// slide makes the window of v, and then makes v the previous vector.
func slide(previous, v reg.VecVirtual) window {
	w, straddle := window{v}, YMM()
	VPERM2I128(U8(0x21), v, previous, straddle)
	for back := 1; back < len(w); back++ {
		w[back] = YMM()
		VPALIGNR(U8(16-back), straddle, v, w[back])
	}
	VMOVDQA(v, previous)
	return w
}

// utf8Faults returns a vector that is not zero where the text goes wrong.
func utf8Faults(w window) reg.VecVirtual {
	faults := and(lookup(highNibbles(w[1]), firstHigh), lookup(and(lowNibble, w[1]), firstLow))
	faults = and(faults, lookup(highNibbles(w[0]), secondHigh))
	mustContinue := or(apply(VPSUBUSB, thirdByte, w[2]), apply(VPSUBUSB, fourthByte, w[3]))
	VPXOR(and(highBit, mustContinue), faults, faults)
	return faults
}

// faultsUpTo returns a bit for each fault at or before the lowest bit of stops,
// and sets the zero flag if there is none. A sequence that is cut short shows
// at the byte after it.
func faultsUpTo(stops reg.GPVirtual, faults reg.VecVirtual) reg.GPVirtual {
	sound, reach := bitsOf(equal(zero(), faults)), GP64()
	BLSMSKL(stops.As32(), reach.As32())
	ANDNL(reach.As32(), sound.As32(), reach.As32())
	return reach
}
