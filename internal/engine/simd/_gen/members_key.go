package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// compareKey sets the zero flag if the bytes that are equal include all of the member's key.
func (k memberReader) compareKey(equalBytes reg.VecVirtual) {
	same := bitsOf(equalBytes).As32()
	ANDNL(k.field(memberKeyMask), same, same)
}

// expectedKey passes the key of the expected member, or jumps to "other_key".
func (k memberReader) expectedKey() {
	size := GP64()
	MOVQ(k.state(readerExpected), k.member)
	k.compareKey(equal(k.field(memberKey), k.load(k.p)))
	JNZ(LabelRef("other_key"))
	Label("found_key")
	MOVQ(k.field(memberTextSize), size)
	CMPQ(size, U8(32))
	JA(LabelRef("long_key"))
	Label("whole_key")
	ADDQ(size, k.p)
	k.passMember()

	*k.later = append(*k.later, func() {
		Label("long_key")
		text, at := GP64(), GP64()
		LEAQ(Mem{Base: k.p, Index: size, Scale: 1}, at)
		CMPQ(at, k.end)
		JA(LabelRef("at_key"))
		MOVQ(k.field(memberText), text)
		MOVQ(size, at)
		Label("key_piece")
		piece := func(base reg.Register) Mem { return Mem{Base: base, Index: at, Scale: 1, Disp: -32} }
		same := bitsOf(equal(piece(text), load(piece(k.p)))).As32()
		INCL(same)
		JNZ(LabelRef("at_key"))
		SUBQ(U8(32), at)
		CMPQ(at, U8(32))
		JA(LabelRef("key_piece"))
		JMP(LabelRef("whole_key"))
	})
}

// otherKey looks up a key of plain ASCII that fits in a vector with its colon.
func (k memberReader) otherKey(caseBits Mem) {
	Label("other_key")
	size, object := GP64(), GP64()
	LEAQ(Mem{Base: k.p, Disp: 8}, size)
	CMPQ(size, k.end)
	JA(LabelRef("at_key"))
	CMPB(Mem{Base: k.p}, U8('"'))
	JNE(LabelRef("space_before_key"))
	v := k.load(k.p)
	stops := bitsOf(or(delimiters(v), controlsOrHigh(v))).As32()
	ANDL(U32(1<<31-2), stops)
	JZ(LabelRef("at_key"))
	TZCNTL(stops, size.As32())
	LEAQ(Mem{Base: k.p, Index: size, Scale: 1, Disp: 2}, object)
	CMPQ(object, k.end)
	JA(LabelRef("at_key"))
	CMPW(Mem{Base: object, Disp: -2}, U16('"'|':'<<8))
	JNE(LabelRef("at_key"))
	INCL(size.As32())

	hash := k.hashKey(size)
	MOVQ(k.state(readerObject), object)
	MOVQ(Mem{Base: object, Disp: objectShift}, k.member)
	SHRXQ(k.member, hash, hash)
	MOVQ(Mem{Base: object, Disp: objectSlots}, k.member)
	MOVQ(Mem{Base: k.member, Index: hash, Scale: 8}, k.member)
	Label("candidate")
	TESTQ(k.member, k.member)
	JZ(LabelRef("unknown_key"))
	k.compareKey(equal(k.field(memberKey), v))
	JZ(LabelRef("found_key"))
	k.compareKey(equal(or(caseBits, load(k.field(memberKey))), or(caseBits, v)))
	JZ(LabelRef("at_key"))
	MOVQ(k.field(memberAlike), k.member)
	JMP(LabelRef("candidate"))

	Label("unknown_key")
	CMPB(Mem{Base: object, Disp: objectAllASCII}, U8(0))
	JE(LabelRef("at_key"))
	CMPB(k.state(readerKnownKeysOnly), U8(0))
	JNE(LabelRef("at_key"))
	LEAQ(Mem{Base: k.p, Index: size, Scale: 1, Disp: 1}, k.p)
	k.unknownValue()

	Label("space_before_key")
	CMPB(Mem{Base: k.p}, U8(' '))
	JA(LabelRef("at_key"))
	k.token('"', "at_key", "at_key")
	JMP(LabelRef("key"))
}

// hashKey is simd.hashKey for the size bytes at p, where there are at least eight.
func (k memberReader) hashKey(size reg.GPVirtual) reg.GPVirtual {
	first, last, t := GP64(), GP64(), GP64()
	XORL(t.As32(), t.As32())
	MOVQ(size, last)
	SUBQ(U8(8), last)
	CMOVQCS(t, last)
	LEAQ(Mem{Base: t, Index: size, Scale: 8}, t)
	BZHIQ(t, Mem{Base: k.p}, first)
	BZHIQ(t, Mem{Base: k.p, Index: last, Scale: 1}, last)
	MOVQ(U64(0x2020202020202020), t)
	ORQ(t, first)
	ORQ(t, last)
	MOVQ(U64(0x9e3779b97f4a7c15), t)
	IMULQ(t, first)
	ADDQ(last, first)
	IMULQ(t, first)
	return first
}
