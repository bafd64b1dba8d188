package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func controls(v reg.VecVirtual) reg.VecVirtual { return equal(apply(VPMINUB, lastControl, v), v) }

// controlsOrHigh takes one comparison, since bytes past ASCII are negative.
func controlsOrHigh(v reg.VecVirtual) reg.VecVirtual { return apply(VPCMPGTB, v, load(space)) }

func delimiters(v reg.VecVirtual) reg.VecVirtual { return or(equal(quote, v), equal(backslash, v)) }

// advance moves the pointers to the lowest bit of stops, or on by a whole
// vector and around the loop if there is none.
func advance(stops reg.GPVirtual, l loop, pointers ...reg.GPVirtual) {
	found := newLabel("found")
	TESTL(stops.As32(), stops.As32())
	JNZ(found)
	for _, p := range pointers {
		ADDQ(U8(32), p)
	}
	l.repeat(pointers[0])
	mark(found)
	TZCNTL(stops.As32(), stops.As32())
	for _, p := range pointers {
		ADDQ(stops, p)
	}
}

// cursor returns the address of s[i].
func cursor(start reg.GPVirtual) reg.GPVirtual {
	p := GP64()
	Load(Param("i"), p)
	ADDQ(start, p)
	return p
}

func scanString() {
	TEXT("ScanString", NOSPLIT, "func(s string, i int) (end int, validUTF8 bool)")
	requireAVX2("fallback")
	start, end := loadString("s")
	p, faults := cursor(start), GP64()
	XORL(faults.As32(), faults.As32())
	limit := GP64()
	limitTo := func(size int) { LEAQ(Mem{Base: p, Disp: size}, limit) }

	// Most strings end in their first few vectors, and AVX2 has the answer for those sooner.
	ascii := func(l loop) {
		mark(l.again)
		v := loadPadded(p, end)
		advance(bitsOf(or(delimiters(v), controlsOrHigh(v))), l, p)
	}
	limitTo(96)
	ascii(loop{"short", limit, "not_short"})
	Label("stopped")
	CMPQ(p, end)
	JE(LabelRef("done"))
	CMPB(Mem{Base: p}, U8(0))
	JL(LabelRef("not_ascii"))

	Label("done")
	SUBQ(start, p)
	Store(p, Return("end"))
	valid := GP8()
	TESTQ(faults, faults)
	SETEQ(valid)
	Store(valid, Return("validUTF8"))
	VZEROUPPER()
	RET()

	Label("not_short")
	limitTo(pieceSize)
	jumpIfWide("wide_ascii")
	ascii(loop{"ascii", limit, "long"})
	JMP(LabelRef("stopped"))

	Label("not_ascii")
	limitTo(pieceSize)
	jumpIfWide("wide_not_ascii")
	previous := zero()
	Label("unicode")
	v := loadPadded(p, end)
	stops := bitsOf(or(delimiters(v), controls(v)))
	ORL(faultsUpTo(stops, utf8Faults(slide(previous, v))).As32(), faults.As32())
	advance(stops, loop{"unicode", limit, "long"}, p)
	JMP(LabelRef("done"))

	scanStringWide(p, end, limit, faults)

	Label("long")
	TESTQ(faults, faults)
	JNZ(LabelRef("rare"))
	resumeIn("resumeScanString", start, p)

	Label("rare")
	VZEROUPPER()
	Label("fallback")
	tailCall("scanStringGo")
}

// passSpace moves p to the first byte that is not white space, or to end.
func passSpace(p, end reg.GPVirtual, l loop) {
	mark(l.again)
	v := loadPadded(p, end)
	stops := bitsOf(equal(lookup(v, spaces), v))
	NOTL(stops.As32())
	advance(stops, l, p)
}

func skipSpace() {
	TEXT("SkipSpace", NOSPLIT, "func(s string, i int) int")
	requireAVX2("fallback")
	start, end := loadString("s")
	p := cursor(start)
	passSpace(p, end, loop{"space", pieceAfter(p), "long"})
	SUBQ(start, p)
	Store(p, ReturnIndex(0))
	VZEROUPPER()
	RET()

	Label("long")
	resumeIn("resumeSkipSpace", start, p)

	Label("fallback")
	tailCall("skipSpaceGo")
}
