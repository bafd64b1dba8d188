package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A member's key starts with the comma before it. Where that is not known to be there, the
// kernel still compares from the byte before the quote, and ignores that byte.

// compareKey sets the zero flag if v starts with the key of a member, but for its first byte.
func compareKey(v reg.VecVirtual, key Op, member reg.GPVirtual) {
	same := bitsOf(equal(key, v)).As32()
	ORL(U8(1), same)
	ANDNL(Mem{Base: member, Disp: memberKeyMask}, same, same)
}

func (k memberReader) loadKey() reg.VecVirtual {
	before := GP64()
	LEAQ(Mem{Base: k.p, Disp: -1}, before)
	return k.load(before)
}

// expectedKey passes a comma and the key of the next member, or jumps to "punctuation". At
// "key" it passes that key alone, or jumps to "other_key".
func (k memberReader) expectedKey() {
	size, next := GP64(), GP64()
	loadNext := func(none LabelRef) {
		MOVQ(k.field(memberNext), next)
		TESTQ(next, next)
		JZ(none)
	}
	loadNext("punctuation")
	same := bitsOf(equal(Mem{Base: next, Disp: memberKey}, k.load(k.p))).As32()
	ANDNL(Mem{Base: next, Disp: memberKeyMask}, same, same)
	JNZ(LabelRef("punctuation"))
	MOVQ(next, k.member)
	Label("found_key")
	MOVQ(k.field(memberTextSize), size)
	CMPQ(size, U8(32))
	JA(LabelRef("long_key"))
	Label("whole_key")
	if k.unique {
		k.markSeen(k.member, "other_long_key")
	}
	ADDQ(size, k.p)

	*k.later = append(*k.later, func() {
		Label("key")
		loadNext("other_key")
		compareKey(k.loadKey(), Mem{Base: next, Disp: memberKey}, next)
		JNZ(LabelRef("other_key"))
		MOVQ(next, k.member)
		DECQ(k.p)
		JMP(LabelRef("found_key"))

		Label("long_key")
		text, at := GP64(), GP64()
		LEAQ(Mem{Base: k.p, Index: size, Scale: 1}, at)
		CMPQ(at, k.end)
		JA(LabelRef("other_long_key"))
		MOVQ(k.field(memberText), text)
		MOVQ(size, at)
		Label("key_piece")
		piece := func(base reg.Register) Mem { return Mem{Base: base, Index: at, Scale: 1, Disp: -32} }
		same := bitsOf(equal(piece(text), load(piece(k.p)))).As32()
		INCL(same)
		JNZ(LabelRef("other_long_key"))
		SUBQ(U8(32), at)
		CMPQ(at, U8(32))
		JA(LabelRef("key_piece"))
		JMP(LabelRef("whole_key"))
		Label("other_long_key")
		INCQ(k.p)
		JMP(LabelRef("at_key"))
	})
}

// otherKey looks up a key of plain ASCII that fits in a vector with its colon.
func (k memberReader) otherKey(caseBits Mem) {
	Label("other_key")
	size, object, candidate := GP64(), GP64(), GP64()
	k.need(8, "at_key")
	CMPB(Mem{Base: k.p}, U8('"'))
	JNE(LabelRef("at_key"))
	v := k.loadKey()
	stops := asciiStringStops(v).As32()
	ANDL(U32(1<<31-4), stops)
	JZ(LabelRef("at_key"))
	TZCNTL(stops, size.As32()) // with both quotes
	LEAQ(Mem{Base: k.p, Index: size, Scale: 1}, object)
	CMPQ(object, k.end)
	JAE(LabelRef("at_key"))
	CMPW(Mem{Base: object, Disp: -1}, U16('"'|':'<<8))
	JNE(LabelRef("at_key"))

	hash := k.hashKey(size)
	MOVQ(k.state(readerObject), object)
	MOVQ(Mem{Base: object, Disp: objectShift}, candidate)
	SHRXQ(candidate, hash, hash)
	MOVQ(Mem{Base: object, Disp: objectSlots}, candidate)
	MOVQ(Mem{Base: candidate, Index: hash, Scale: 8}, candidate)
	Label("candidate")
	TESTQ(candidate, candidate)
	JZ(LabelRef("unknown_key"))
	key := Mem{Base: candidate, Disp: memberKey}
	compareKey(v, key, candidate)
	JNZ(LabelRef("other_candidate"))
	if k.unique {
		k.markSeen(candidate, "at_key")
	} else {
		k.noteJump(candidate)
	}
	MOVQ(candidate, k.member)
	LEAQ(Mem{Base: k.p, Index: size, Scale: 1, Disp: 1}, k.p)
	JMP(LabelRef("value"))
	Label("other_candidate")
	compareKey(or(caseBits, v), or(caseBits, load(key)), candidate)
	JZ(LabelRef("at_key"))
	MOVQ(Mem{Base: candidate, Disp: memberAlike}, candidate)
	JMP(LabelRef("candidate"))

	Label("unknown_key")
	CMPB(Mem{Base: object, Disp: objectAllASCII}, U8(0))
	JE(LabelRef("at_key"))
	CMPB(k.state(readerKnownKeysOnly), U8(0))
	JNE(LabelRef("at_key"))
	LEAQ(Mem{Base: k.p, Index: size, Scale: 1, Disp: 1}, k.p)
	if k.unique {
		JMP(LabelRef("at_unknown"))
	} else {
		k.unknownValue()
	}
}

// markSeen adds a member to those that are seen, or jumps to the label if it is one of them.
func (k memberReader) markSeen(member reg.GPVirtual, repeated LabelRef) {
	bit := GP64()
	MOVQ(Mem{Base: member, Disp: memberBit}, bit)
	TESTQ(bit, k.state(readerSeen))
	JNZ(repeated)
	ORQ(bit, k.state(readerSeen))
}

// noteJump adds the members between the last one and another to those that are skipped. If
// the other does not come later, it leaves the key to the caller.
func (k memberReader) noteJump(to reg.GPVirtual) {
	passed, skipped := GP64(), GP64()
	MOVQ(k.field(memberThrough), passed)
	TESTQ(passed, Mem{Base: to, Disp: memberBit})
	JNZ(LabelRef("at_key"))
	ORQ(Mem{Base: to, Disp: memberBit}, passed)
	ANDNQ(Mem{Base: to, Disp: memberThrough}, passed, skipped)
	ORQ(skipped, k.state(readerSkipped))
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
