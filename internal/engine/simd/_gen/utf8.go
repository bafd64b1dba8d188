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

var firstHigh, firstLow, secondHigh, thirdByte, fourthByte, highBit, lastContinuation Mem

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
	lastContinuation = vector("lastContinuation", 0xbf)
}

// A window is a vector, then the same as seen one, two and three bytes earlier.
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

func validUTF8() {
	TEXT("ValidUTF8", NOSPLIT, "func(s string) bool")
	requireAVX2("fallback")
	p, end := Load(Param("s").Base(), GP64()).(reg.GPVirtual), GP64()
	Load(Param("s").Len(), end)
	CMPQ(end, U32(pieceSize))
	JA(LabelRef("pieces"))
	ADDQ(p, end)
	jumpIfWide("wide_ascii")
	passASCII(p, end)
	returnValidity(p, end)
	returnValidityWide(p, end, nil)
	Label("pieces")
	tailCall("validUTF8InPieces")
	Label("fallback")
	tailCall("validUTF8Go")
}

// passASCII moves p on by two vectors at a time, while those are all ASCII.
func passASCII(p, end reg.GPVirtual) {
	next := GP64()
	Label("ascii")
	LEAQ(Mem{Base: p, Disp: 64}, next)
	CMPQ(next, end)
	JA(LabelRef("passed"))
	high := bitsOf(or(Mem{Base: p, Disp: 32}, load(Mem{Base: p})))
	TESTL(high.As32(), high.As32())
	JNZ(LabelRef("passed"))
	MOVQ(next, p)
	JMP(LabelRef("ascii"))
	Label("passed")
}

// returnValidity ends a function with whether the bytes from p to end are UTF-8.
// The last vector always has padding, at which a cut-off sequence shows.
func returnValidity(p, end reg.GPVirtual) {
	previous, faults := zero(), zero()
	Label("validate")
	VPOR(utf8Faults(slide(previous, loadPadded(p, end))), faults, faults)
	ADDQ(U8(32), p)
	CMPQ(p, end)
	JBE(LabelRef("validate"))
	valid := GP8()
	VPTEST(faults, faults)
	SETEQ(valid)
	Store(valid, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// copyUTF8 moves the first and the last bytes in pieces that may overlap, as
// memmove does, and validates only if one of them has a high bit.
func copyUTF8() {
	TEXT("CopyUTF8", NOSPLIT, "func(dst *byte, s string) bool")
	dst, src, n := GP64(), GP64(), GP64()
	Load(Param("dst"), dst)
	Load(Param("s").Base(), src)
	Load(Param("s").Len(), n)
	jumpIfWide("wide")
	requireAVX2("fallback")
	seen := GP64()
	ends := func(base reg.Register, size int) (first, last Mem) {
		return Mem{Base: base}, Mem{Base: base, Index: n, Scale: 1, Disp: -size}
	}
	move := func(size int, op func(from, to Op), a, b reg.Register) {
		first, last := ends(src, size)
		op(first, a)
		op(last, b)
		first, last = ends(dst, size)
		op(a, first)
		op(b, last)
	}
	atLeast := func(size int, otherwise LabelRef) {
		CMPQ(n, U8(size))
		JB(otherwise)
	}
	unaligned := func(from, to Op) { VMOVDQU(from, to) }

	atLeast(16, "under_16")
	CMPQ(n, U8(32))
	JA(LabelRef("long"))
	x, y := XMM(), XMM()
	move(16, unaligned, x, y)
	VPOR(x, y, x)
	VPMOVMSKB(x, seen.As32())
	TESTL(seen.As32(), seen.As32())
	Label("decide")
	JNZ(LabelRef("not_ascii"))
	Label("ascii")
	valid := GP8()
	MOVB(U8(1), valid)
	Store(valid, ReturnIndex(0))
	RET()

	Label("under_16")
	atLeast(8, "under_8")
	other := GP64()
	move(8, MOVQ, seen, other)
	ORQ(other, seen)
	TESTQ(seen, highBit)
	JMP(LabelRef("decide"))

	Label("under_8")
	atLeast(4, "under_4")
	move(4, MOVL, seen.As32(), other.As32())
	ORL(other.As32(), seen.As32())
	TESTL(seen.As32(), highBit)
	JMP(LabelRef("decide"))

	Label("under_4")
	atLeast(1, "ascii")
	move(1, MOVB, seen.As8(), other.As8())
	ORB(other.As8(), seen.As8())
	middle := GP64()
	MOVQ(n, middle)
	SHRQ(U8(1), middle)
	MOVB(Mem{Base: src, Index: middle, Scale: 1}, other.As8())
	MOVB(other.As8(), Mem{Base: dst, Index: middle, Scale: 1})
	ORB(other.As8(), seen.As8())
	TESTB(seen.As8(), highBit)
	JMP(LabelRef("decide"))

	Label("long")
	CMPQ(n, U32(pieceSize))
	JA(LabelRef("pieces"))
	all, at := load(Mem{Base: src}), GP64()
	VMOVDQU(all, Mem{Base: dst})
	MOVQ(n, at)
	Label("backwards")
	v := load(Mem{Base: src, Index: at, Scale: 1, Disp: -32})
	VMOVDQU(v, Mem{Base: dst, Index: at, Scale: 1, Disp: -32})
	VPOR(v, all, all)
	SUBQ(U8(32), at)
	CMPQ(at, U8(32))
	JA(LabelRef("backwards"))
	VPMOVMSKB(all, seen.As32())
	VZEROUPPER()
	TESTL(seen.As32(), seen.As32())
	JMP(LabelRef("decide"))

	Label("not_ascii")
	ADDQ(src, n)
	returnValidity(src, n)

	Label("wide")
	CMPQ(n, U32(pieceSize))
	JA(LabelRef("pieces"))
	ADDQ(src, n)
	returnValidityWide(src, n, dst)

	Label("pieces")
	tailCall("copyUTF8InPieces")
	Label("fallback")
	tailCall("copyUTF8Go")
}
