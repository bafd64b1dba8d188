package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// maxReadString is where a string is left to the caller, whose kernels for long text are faster.
const maxReadString = 256

var swapsQuote, afterSpace Mem

// asciiStringStops returns a bit for each quote, backslash, control character and byte past
// ASCII. Flipping one bit moves the quote to just after the control characters, and then one
// signed comparison finds all but the backslash.
func asciiStringStops(v reg.VecVirtual) reg.GPVirtual {
	flipped := YMM()
	VPXOR(swapsQuote, v, flipped)
	return bitsOf(or(equal(backslash, v), apply(VPCMPGTB, flipped, load(afterSpace))))
}

// text reads a string without escapes, and copies it while there is room for whole vectors.
func (k memberReader) text() {
	CMPB(Mem{Base: k.p}, U8('"'))
	JNE(LabelRef("mismatch"))
	q, to, v, stops := GP64(), GP64(), YMM(), GP64()
	copyVector := func() {
		full := newLabel("text_full")
		k.loadTo(v, q)
		CMPQ(to, k.state(readerTextLimit))
		JG(full)
		VMOVDQU(v, Mem{Base: to})
		mark(full)
	}
	passVector := func() {
		ADDQ(U8(32), q)
		ADDQ(U8(32), to)
		limit := GP64()
		LEAQ(Mem{Base: k.p, Disp: maxReadString}, limit)
		CMPQ(q, limit)
		JA(LabelRef("at_value"))
	}
	// jumpUnlessQuote leaves the index of the first stop in stops.
	jumpUnlessQuote := func(other LabelRef) {
		stop := GP64()
		TZCNTL(stops.As32(), stops.As32())
		LEAQ(Mem{Base: q, Index: stops, Scale: 1}, stop)
		CMPQ(stop, k.end)
		JAE(LabelRef("at_value"))
		CMPB(Mem{Base: stop}, U8('"'))
		JNE(other)
	}
	LEAQ(Mem{Base: k.p, Disp: 1}, q)
	MOVQ(k.out, to)
	Label("ascii")
	copyVector()
	MOVL(asciiStringStops(v).As32(), stops.As32())
	TESTL(stops.As32(), stops.As32())
	JZ(LabelRef("more_ascii"))
	jumpUnlessQuote("not_ascii")

	Label("text_end")
	start, length := k.addStore()
	size := GP64()
	MOVQ(k.p, size)
	LEAQ(Mem{Base: q, Index: stops, Scale: 1, Disp: 1}, k.p)
	CMPQ(to, k.state(readerTextLimit))
	JG(LabelRef("not_copied"))
	MOVQ(I32(storeCopied), start)
	ADDQ(stops, to)
	MOVQ(to, size)
	SUBQ(k.out, size)
	MOVQ(size, length)
	MOVQ(to, k.out)
	JMP(LabelRef("separator"))

	Label("more_ascii")
	passVector()
	JMP(LabelRef("ascii"))

	Label("not_ascii")
	CMPB(Mem{Base: q, Index: stops, Scale: 1}, U8(0))
	JGE(LabelRef("at_value"))
	previous := zero()
	Label("unicode")
	VPMOVMSKB(or(delimiters(v), controls(v)), stops.As32())
	faultsUpTo(stops, utf8Faults(slide(previous, v)))
	JNZ(LabelRef("at_value"))
	TESTL(stops.As32(), stops.As32())
	JZ(LabelRef("more_unicode"))
	jumpUnlessQuote("at_value")
	JMP(LabelRef("text_end"))
	Label("more_unicode")
	passVector()
	copyVector()
	JMP(LabelRef("unicode"))

	// The caller takes the copied text from its block in one piece, so none may follow.
	// It may open a new block, which is worth a return if enough input is left.
	Label("not_copied")
	MOVQ(I32(-1), k.state(readerTextLimit))
	LEAQ(Mem{Base: q, Index: stops, Scale: 1}, q)
	INCQ(size)
	SUBQ(size, q)
	MOVQ(q, length)
	SUBQ(Load(Param("s").Base(), GP64()), size)
	MOVQ(size, start)
	CMPB(k.state(readerSharesText), U8(0))
	JE(LabelRef("separator"))
	k.need(128, "separator")
	JMP(LabelRef("after_string"))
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
	MOVL(fourBytes("false"[1:]), other)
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
	k.need(len("[]"), "at_value")
	CMPW(Mem{Base: k.p}, U16('['|']'<<8))
	JNE(LabelRef("null_slice"))
	start, _ := k.addStore()
	MOVQ(I32(storeEmpty), start)
	pass(len("[]"))
	Label("null_slice")
	k.need(len("null"), "at_value")
	CMPL(Mem{Base: k.p}, fourBytes("null"))
	JNE(LabelRef("at_value"))
	start, _ = k.addStore()
	MOVQ(I32(storeNil), start)
	pass(len("null"))

	Label("mismatch")
	k.need(len("null"), "at_value")
	CMPL(Mem{Base: k.p}, fourBytes("null"))
	JNE(LabelRef("at_value"))
	if k.unique {
		CMPB(k.state(readerMerges), U8(0))
		JNE(LabelRef("at_value"))
	}
	CMPB(k.field(memberOnNull), U8(nullIsIgnored))
	JB(LabelRef("at_value"))
	JE(LabelRef("null"))
	CMPQ(k.target(), U8(0))
	JNE(LabelRef("at_value"))
	Label("null")
	pass(len("null"))
}

// dynamic chooses a member by the first byte of a value.
func (k memberReader) dynamic() {
	Label("any")
	c, scalars := GP32(), GP64()
	MOVBLZX(Mem{Base: k.p}, c)
	MOVB(c.As8(), k.target())
	MOVQ(k.field(memberScalars), scalars)
	goOnAs := func(index int, op LabelRef) {
		MOVQ(Mem{Base: scalars, Disp: 8 * index}, k.member)
		JMP(op)
	}
	CMPL(c, U8('"'))
	JNE(LabelRef("any_other"))
	goOnAs(0, "string")
	Label("any_other")
	CMPL(c, U8('9'))
	JA(LabelRef("any_word"))
	goOnAs(2, "float64")
	Label("any_word")
	CMPL(c, U8('n'))
	JE(LabelRef("mismatch"))
	ORL(U8('{'^'['), c)
	CMPL(c, U8('{'))
	JE(LabelRef("at_value"))
	goOnAs(1, "bool")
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
	passUntil(k.tables.nonDigits)
	endOfNumber(q, "at_unknown")
	MOVQ(q, k.p)
	JMP(LabelRef("separator"))
}
