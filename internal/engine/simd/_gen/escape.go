package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// escape copies a vector at a time and then steps back to the first byte that
// needs escaping. Invalid UTF-8, U+2028 and U+2029 make the twin start over.
func escape() {
	separator := [3]Mem{vector("separator0", 0xe2), vector("separator1", 0x80), vector("separator2", 0xa9)}
	one := vector("one", 1)

	TEXT("Escape", NOSPLIT, "func(dst *byte, s string, rules *struct{}) int")
	requireAVX2("twin")
	p, end := loadString("s")
	out, rules, c := GP64(), GP64(), GP64()
	Load(Param("dst"), out)
	Load(Param("rules"), rules)
	escaped := load(Mem{Base: rules})
	copyVector := func() (v, printable reg.VecVirtual) {
		v = loadPadded(p, end)
		VMOVDQU(v, Mem{Base: out})
		return v, or(equal(apply(VPSHUFB, v, escaped), v), equal(backslash, v))
	}

	Label("ascii")
	v, printable := copyVector()
	advance(bitsOf(or(printable, controlsOrHigh(v))), "ascii", p, out)
	Label("stopped")
	CMPQ(p, end)
	JNE(LabelRef("character"))
	SUBQ(Load(Param("dst"), GP64()), out)
	Store(out, ReturnIndex(0))
	VZEROUPPER()
	RET()

	Label("character")
	MOVBQSX(Mem{Base: p}, c)
	TESTQ(c, c)
	JS(LabelRef("not_ascii"))
	MOVQ(Mem{Base: rules, Disp: 32, Index: c, Scale: 8}, c)
	MOVQ(c, Mem{Base: out})
	SHRQ(U8(56), c)
	ADDQ(c, out)
	INCQ(p)
	JMP(LabelRef("ascii"))

	Label("not_ascii")
	previous := zero()
	Label("unicode")
	v, printable = copyVector()
	stops := bitsOf(or(printable, controls(v)))
	w := slide(previous, v)
	separators := and(and(equal(separator[0], w[2]), equal(separator[1], w[1])), equal(separator[2], or(one, v)))
	faultsUpTo(stops, or(separators, utf8Faults(w)))
	JNZ(LabelRef("rare"))
	advance(stops, "unicode", p, out)
	JMP(LabelRef("stopped"))

	Label("rare")
	VZEROUPPER()
	Label("twin")
	tailCall("escapeGo")
}
