package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of a simd.Escapes.
const (
	escapesASCII   = 32
	escapesLetters = escapesASCII + 128*8
)

// A wideEscaper takes 64 bytes at a time, whatever they hold. The last block has
// padding, at which a cut-off character shows.
type wideEscaper struct {
	p, end, out, rules reg.GPVirtual
	size               reg.GPVirtual // of the block
	separator          [3]Mem
	one                Mem
}

func (e wideEscaper) emit() {
	e.size = distance(e.p, e.end)
	e.shortAndPlain()
	table, previous := loadASCIITable(Mem{Base: e.rules, Disp: escapesLetters}), zeroWide()

	Label("wide_block")
	MOVQ(distance(e.p, e.end), e.size)
	most := GP64()
	MOVL(U32(wideSize), most.As32())
	CMPQ(e.size, most)
	CMOVQHI(most, e.size)
	within := toMask(lowBits(e.size))
	v := ZMM()
	VMOVDQU8_Z(Mem{Base: e.p}, within, v)
	jumpIfAny(highMask(applyWide(VPORD, v, previous)), "wide_unicode")
	Label("wide_checked")
	letters, ascii := table.lookup(v), K()
	KANDNQ(within, highMask(v), ascii)
	stops := maskOf(VPTESTMB, letters, letters, ascii)
	jumpIfAny(stops, "wide_escapes")
	VMOVDQU64(v, Mem{Base: e.out})
	ADDQ(e.size, e.out)
	Label("wide_next")
	ADDQ(U8(wideSize), e.p)
	CMPQ(e.p, e.end)
	JBE(LabelRef("wide_block"))
	JMP(LabelRef("done"))

	Label("wide_unicode")
	e.refuseRare(slideWide(previous, v))
	JMP(LabelRef("wide_checked"))

	Label("wide_escapes")
	jumpIfAny(maskOf(VPCMPEQB, broadcast(letterU), letters, stops), "wide_long_escapes")
	text := applyWide(VPBLENDMB, letters, v, stops)
	e.insertBackslashes(text, toBits(stops))
	JMP(LabelRef("wide_next"))

	Label("wide_long_escapes")
	e.oneByOne(v, toBits(stops))
	JMP(LabelRef("wide_next"))
}

// shortAndPlain returns if the text is ASCII that needs no escape, and fits in half a
// block. That takes no table, and half the loads and stores that cross a cache line.
func (e wideEscaper) shortAndPlain() {
	CMPQ(e.size, U8(wideSize/2))
	JA(LabelRef("wide_start"))
	bits, v := lowBits(e.size), YMM()
	JZ(LabelRef("done"))
	VMOVDQU8_Z(Mem{Base: e.p}, toMask(bits), v)
	TESTL(bitsOf(or(printableStops(v, load(Mem{Base: e.rules})), controlsOrHigh(v))).As32(), bits.As32())
	JNZ(LabelRef("wide_start"))
	VMOVDQU(v, Mem{Base: e.out})
	Store(e.size, ReturnIndex(0))
	VZEROUPPER()
	RET()
	Label("wide_start")
}

// refuseRare leaves invalid UTF-8, U+2028 and U+2029 to the Go fallback.
func (e wideEscaper) refuseRare(w window) {
	separators := equalMask(w[2], e.separator[0])
	separators = maskOf(VPCMPEQB, broadcast(e.separator[1]), w[1], separators)
	separators = maskOf(VPCMPEQB, broadcast(e.separator[2]), applyWide(VPORD, broadcast(e.one), w[0]), separators)
	KORTESTQ(separators, nonzeroMask(newWideChecker().faults(w)))
	JNZ(LabelRef("rare"))
}

// insertBackslashes writes the text with a backslash before each stop. In each half it
// puts one before every byte, and compresses away those that are not wanted.
func (e wideEscaper) insertBackslashes(text reg.VecVirtual, stops reg.GPVirtual) {
	even, odd, backslashes := GP64(), GP64(), broadcast(backslash)
	MOVQ(U64(0x5555555555555555), even)
	LEAQ(Mem{Base: even, Index: even, Scale: 1}, odd)
	evenMask := toMask(even)
	write := func(half reg.Register, stops reg.GPVirtual, to Mem) {
		pairs, keep := applyWide(VPSLLW, U8(8), applyWide(VPMOVZXBW, half)), GP64()
		VMOVDQU8(backslashes, evenMask, pairs)
		PDEPQ(even, stops, keep)
		ORQ(odd, keep)
		VPCOMPRESSB(pairs, toMask(keep), pairs)
		VMOVDQU64(pairs, to)
	}
	write(text.AsY(), stops, Mem{Base: e.out})

	// If the second half is all padding, it goes after the end of the text.
	first, count, upper := GP64(), GP64(), YMM()
	MOVL(U32(wideSize/2), first.As32())
	CMPQ(e.size, first)
	CMOVQCS(e.size, first)
	POPCNTL(stops.As32(), count.As32())
	ADDQ(count, first)
	POPCNTQ(stops, count)
	SHRQ(U8(32), stops)
	VEXTRACTI64X4(U8(1), text, upper)
	write(upper, stops, Mem{Base: e.out, Index: first, Scale: 1})
	ADDQ(e.size, count)
	ADDQ(count, e.out)
}

// oneByOne writes the text of each stop, and then the rest of the block after it.
func (e wideEscaper) oneByOne(v reg.VecVirtual, stops reg.GPVirtual) {
	at, text, rest := GP64(), GP64(), GP64()
	VMOVDQU64(v, Mem{Base: e.out})
	// Meanwhile, out is where the block would start if the rest of it had no escapes.
	Label("wide_stop")
	TZCNTQ(stops, at)
	MOVBLZX(Mem{Base: e.p, Index: at, Scale: 1}, text.As32())
	MOVQ(Mem{Base: e.rules, Disp: escapesASCII, Index: text, Scale: 8}, text)
	MOVQ(text, Mem{Base: e.out, Index: at, Scale: 1})
	SHRQ(U8(56), text)
	LEAQ(Mem{Base: e.out, Index: text, Scale: 1, Disp: -1}, e.out)
	BLSMSKQ(stops, rest)
	NOTQ(rest)
	after := ZMM()
	VPCOMPRESSB_Z(v, toMask(rest), after)
	VMOVDQU64(after, Mem{Base: e.out, Index: at, Scale: 1, Disp: 1})
	BLSRQ(stops, stops)
	JNZ(LabelRef("wide_stop"))
	ADDQ(e.size, e.out)
}
