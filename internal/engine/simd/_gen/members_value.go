package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// text reads a string without escapes.
func (k memberReader) text() {
	CMPB(Mem{Base: k.p}, U8('"'))
	JNE(LabelRef("mismatch"))
	q, v, stops := GP64(), YMM(), GP64()
	scanVector := func() {
		k.loadTo(v, q)
		VPMOVMSKB(or(delimiters(v), controls(v)), stops.As32())
	}
	passVector := func() {
		TESTL(stops.As32(), stops.As32())
		JNZ(LabelRef("text_stop"))
		ADDQ(U8(32), q)
	}
	LEAQ(Mem{Base: k.p, Disp: 1}, q)
	Label("ascii")
	scanVector()
	high, reach := bitsOf(v).As32(), GP32()
	BLSMSKL(stops.As32(), reach)
	TESTL(reach, high)
	JNZ(LabelRef("not_ascii"))
	passVector()
	JMP(LabelRef("ascii"))

	Label("not_ascii")
	previous := zero()
	Label("unicode")
	faultsUpTo(stops, utf8Faults(slide(previous, v)))
	JNZ(LabelRef("at_value"))
	passVector()
	scanVector()
	JMP(LabelRef("unicode"))

	Label("text_stop")
	TZCNTL(stops.As32(), stops.As32())
	ADDQ(stops, q)
	CMPQ(q, k.end)
	JAE(LabelRef("at_value"))
	CMPB(Mem{Base: q}, U8('"'))
	JNE(LabelRef("at_value"))
	start, end := k.store()
	input := Load(Param("s").Base(), GP64())
	SUBQ(input, k.p)
	INCQ(k.p)
	MOVQ(k.p, start)
	LEAQ(Mem{Base: q, Disp: 1}, k.p)
	SUBQ(input, q)
	MOVQ(q, end)
	JMP(LabelRef("separator"))
}

// need jumps to the label unless n bytes are left.
func (k memberReader) need(n int, otherwise LabelRef) {
	reach := GP64()
	LEAQ(Mem{Base: k.p, Disp: n}, reach)
	CMPQ(reach, k.end)
	JA(otherwise)
}

func fourBytes(text string) U32 { return U32(binary.LittleEndian.Uint32([]byte(text))) }

// literals reads booleans, null and empty arrays.
func (k memberReader) literals() {
	pass := func(n int) {
		ADDQ(U8(n), k.p)
		JMP(LabelRef("separator"))
	}
	// Both booleans end in four bytes that one comparison can check, so no branch depends
	// on the value.
	Label("bool")
	k.need(len("false"), "at_value")
	isFalse, want, other := GP64(), GP32(), GP32()
	XORL(isFalse.As32(), isFalse.As32())
	MOVL(fourBytes("true"), want)
	MOVL(fourBytes("alse"), other)
	CMPB(Mem{Base: k.p}, U8('f'))
	SETEQ(isFalse.As8())
	CMOVLEQ(other, want)
	CMPL(Mem{Base: k.p, Index: isFalse, Scale: 1}, want)
	JNE(LabelRef("mismatch"))
	ADDQ(isFalse, k.p)
	XORL(U8(1), isFalse.As32())
	MOVB(isFalse.As8(), k.target())
	pass(len("true"))

	Label("slice")
	k.need(len("null"), "at_value")
	CMPW(Mem{Base: k.p}, U16('['|']'<<8))
	JNE(LabelRef("null_slice"))
	start, _ := k.store()
	MOVQ(I32(storeEmpty), start)
	pass(len("[]"))
	Label("null_slice")
	CMPL(Mem{Base: k.p}, fourBytes("null"))
	JNE(LabelRef("at_value"))
	start, _ = k.store()
	MOVQ(I32(storeNil), start)
	pass(len("null"))

	Label("mismatch")
	k.need(len("null"), "at_value")
	CMPL(Mem{Base: k.p}, fourBytes("null"))
	JNE(LabelRef("at_value"))
	CMPB(k.field(memberOnNull), U8(nullIsIgnored))
	JB(LabelRef("at_value"))
	JE(LabelRef("null"))
	CMPQ(k.target(), U8(0))
	JNE(LabelRef("at_value"))
	Label("null")
	pass(len("null"))
}

// unknownValue passes a string without escapes, whose UTF-8 does not matter, or an integer
// without a sign. It leaves all else to the caller.
func (k memberReader) unknownValue() {
	q := GP64()
	passUntil := func(stops func(reg.VecVirtual) reg.GPVirtual) {
		again := newLabel("unknown_vector")
		LEAQ(Mem{Base: k.p, Disp: 1}, q)
		mark(again)
		advance(stops(k.load(q)), loop{again: again}, q)
		CMPQ(q, k.end)
		JAE(LabelRef("at_unknown"))
	}
	k.token('"', "unknown_number", "at_unknown")
	passUntil(func(v reg.VecVirtual) reg.GPVirtual { return bitsOf(or(delimiters(v), controls(v))) })
	CMPB(Mem{Base: q}, U8('"'))
	JNE(LabelRef("at_unknown"))
	LEAQ(Mem{Base: q, Disp: 1}, k.p)
	JMP(LabelRef("separator"))

	Label("unknown_number")
	MOVBLZX(Mem{Base: k.p}, q.As32())
	SUBL(U8('1'), q.As32())
	CMPL(q.As32(), U8('9'-'1'))
	JA(LabelRef("at_unknown"))
	passUntil(func(v reg.VecVirtual) reg.GPVirtual { _, stops := k.tables.digitValues(v); return stops })
	endOfNumber(q, "at_unknown")
	MOVQ(q, k.p)
	JMP(LabelRef("separator"))
}
