package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// stepTextTables find U+2028 and U+2029, which are E2 80 A8 and E2 80 A9.
type stepTextTables struct{ first, second, third, lowestBit Mem }

func declareStepTextTables() stepTextTables {
	return stepTextTables{vector("stepE2", 0xe2), vector("step80", 0x80), vector("stepA9", 0xa9), vector("step01", 1)}
}

// text writes the string at p, or stops. It copies a vector at a time, and then steps
// back to the first byte that needs escaping.
func (k stepper) text(t stepTextTables) {
	end, start, stops, v := GP64(), GP64(), GP64(), YMM()
	copyVector := func() {
		VMOVDQA(loadPadded(k.p, end), v)
		VMOVDQU(v, Mem{Base: k.out})
		VPMOVMSKB(or(printableStops(v, k.escaped), controls(v)), stops.As32())
	}
	passVector := func() {
		TESTL(stops.As32(), stops.As32())
		JNZ(LabelRef("text_stop"))
		ADDQ(U8(32), k.p)
		ADDQ(U8(32), k.out)
	}
	MOVQ(Mem{Base: k.p, Disp: 8}, end)
	CMPQ(end, U32(maxStepString))
	JA(LabelRef("stop"))
	MOVQ(Mem{Base: k.p}, k.p)
	ADDQ(k.p, end)
	MOVQ(k.out, start)
	MOVB(U8('"'), Mem{Base: k.out})
	INCQ(k.out)

	Label("ascii")
	copyVector()
	high := bitsOf(v).As32()
	TESTL(high, high)
	JNZ(LabelRef("not_ascii"))
	passVector()
	JMP(LabelRef("ascii"))

	Label("not_ascii")
	previous := zero()
	Label("unicode")
	w := slide(previous, v)
	separators := and(and(equal(t.first, w[2]), equal(t.second, w[1])), equal(t.third, or(t.lowestBit, w[0])))
	faults := or(separators, utf8Faults(w))
	VPTEST(faults, faults)
	JNZ(LabelRef("rare"))
	passVector()
	copyVector()
	JMP(LabelRef("unicode"))

	Label("rare")
	MOVQ(start, k.out)
	JMP(LabelRef("stop"))

	Label("escape")
	c := GP64()
	MOVBLZX(Mem{Base: k.p}, c.As32())
	MOVQ(Mem{Base: Load(Param("rules"), GP64()), Disp: escapesASCII, Index: c, Scale: 8}, c)
	MOVQ(c, Mem{Base: k.out})
	SHRQ(U8(56), c)
	ADDQ(c, k.out)
	INCQ(k.p)
	JMP(LabelRef("ascii"))

	Label("text_stop")
	TZCNTL(stops.As32(), stops.As32())
	ADDQ(stops, k.p)
	ADDQ(stops, k.out)
	CMPQ(k.p, end)
	JNE(LabelRef("escape"))
	MOVW(U16('"'|','<<8), Mem{Base: k.out})
	ADDQ(U8(2), k.out)
}
