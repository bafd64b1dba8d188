package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// printableStops marks the backslashes, and the characters in Escapes.byNibble.
func printableStops(v, byNibble reg.VecVirtual) reg.VecVirtual {
	return or(equal(apply(VPSHUFB, v, byNibble), v), equal(backslash, v))
}

// escape copies a vector at a time and then steps back to the first byte that
// needs escaping. Long text goes by blocks if it is ASCII, or once it has had one.
// Invalid UTF-8, U+2028 and U+2029 make the Go fallback start over.
func escape() {
	separator := [3]Mem{vector("separator0", 0xe2), vector("separator1", 0x80), vector("separator2", 0xa9)}
	one := vector("one", 1)

	TEXT("Escape", NOSPLIT, "func(dst *byte, s string, rules *struct{}) int")
	p, end := loadString("s")
	out, rules, c := GP64(), GP64(), GP64()
	Load(Param("dst"), out)
	Load(Param("rules"), rules)
	jumpIfWide("wide")
	requireAVX2("fallback")
	escaped := load(Mem{Base: rules})
	printable := func(v reg.VecVirtual) reg.VecVirtual { return printableStops(v, escaped) }
	asciiStops := func(v reg.VecVirtual) reg.GPVirtual { return bitsOf(or(printable(v), controlsOrHigh(v))) }
	unicodeStops := func(v reg.VecVirtual) reg.GPVirtual { return bitsOf(or(printable(v), controls(v))) }
	rareBytes := func(w window) reg.VecVirtual {
		separators := and(and(equal(separator[0], w[2]), equal(separator[1], w[1])), equal(separator[2], or(one, w[0])))
		return or(separators, utf8Faults(w))
	}
	copyVector := func() reg.VecVirtual {
		v := loadPadded(p, end)
		VMOVDQU(v, Mem{Base: out})
		return v
	}
	character := func() {
		MOVBQSX(Mem{Base: p}, c)
		TESTQ(c, c)
		JS(LabelRef("not_ascii"))
		MOVQ(Mem{Base: rules, Disp: escapesASCII, Index: c, Scale: 8}, c)
		MOVQ(c, Mem{Base: out})
		SHRQ(U8(56), c)
		ADDQ(c, out)
		INCQ(p)
	}

	Label("ascii")
	compareForBlock(p, end)
	JB(LabelRef("block"))
	Label("tail")
	advance(asciiStops(copyVector()), loop{again: "tail"}, p, out)
	Label("stopped")
	CMPQ(p, end)
	JNE(LabelRef("character"))
	Label("done")
	SUBQ(Load(Param("dst"), GP64()), out)
	Store(out, ReturnIndex(0))
	VZEROUPPER()
	RET()

	Label("character")
	character()
	JMP(LabelRef("ascii"))

	atStop := func(stops reg.GPVirtual) {
		character()
		BLSRL(stops.As32(), stops.As32())
	}
	Label("block")
	v := load(Mem{Base: p})
	asciiBlock(v, asciiStops(v)).copy(p, out, "ascii", atStop)

	Label("not_ascii")
	previous := zero()
	Label("unicode")
	v = copyVector()
	stops := unicodeStops(v)
	faultsUpTo(stops, rareBytes(slide(previous, v)))
	JNZ(LabelRef("rare"))
	advance(stops, loop{again: "unicode"}, p, out)
	compareForBlock(p, end)
	JAE(LabelRef("stopped"))

	Label("unicode_block")
	v = load(Mem{Base: p})
	jumpIfASCII(v, "block")
	unicodeBlock(v, unicodeStops(v), rareBytes, "rare").copy(p, out, "next_block", atStop)
	Label("next_block")
	compareForBlock(p, end)
	JB(LabelRef("unicode_block"))
	JMP(LabelRef("tail"))

	Label("wide")
	wideEscaper{p: p, end: end, out: out, rules: rules, separator: separator, one: one}.emit()

	Label("rare")
	VZEROUPPER()
	Label("fallback")
	tailCall("escapeGo")
}
