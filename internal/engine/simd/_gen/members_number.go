package main

import (
	"bytes"
	"encoding/binary"
	"math/big"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// maxReadDigits is how many digits a word always holds.
const maxReadDigits = 19

type numberTables struct {
	zeros, nines, toRight Mem
	pairs, fours, eights  Mem // the weights that join groups of digits
	powers, tenths        Mem
}

func declareNumberTables() numberTables {
	var powers []byte
	for n, power := 0, uint64(1); n <= 16; n, power = n+1, power*10 {
		powers = binary.LittleEndian.AppendUint64(powers, power)
	}
	return numberTables{
		zeros: vector("readZeros", '0'), nines: vector("readNines", 9),
		toRight: table("readToRight", append(bytes.Repeat([]byte{0x80}, 16), span(0, 15)...)),
		pairs:   vector("readPairs", 10, 1), fours: vector("readFours", 100, 0, 1, 0),
		eights: vector("readEights", 10000&255, 10000>>8, 1, 0),
		powers: table("readPowers", powers), tenths: table("readTenths", tenths()),
	}
}

// tenths has two words for each 10^-places: its leading bits, rounded down, and its part of
// a float's exponent field.
func tenths() (entries []byte) {
	const bits = 128
	for places := range maxReadDigits {
		power := new(big.Int).Lsh(big.NewInt(1), bits)
		power.Div(power, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil))
		log2 := power.BitLen() - 1 - bits
		entries = binary.LittleEndian.AppendUint64(entries, power.Rsh(power, uint(power.BitLen()-64)).Uint64())
		entries = binary.LittleEndian.AppendUint64(entries, uint64(log2+1022))
	}
	return entries
}

// digitValues returns the value of each digit, and a bit for each other byte.
func (t numberTables) digitValues(v reg.VecVirtual) (values reg.VecVirtual, stops reg.GPVirtual) {
	values = apply(VPSUBB, t.zeros, v)
	stops = bitsOf(equal(apply(VPMINUB, t.nines, values), values))
	NOTL(stops.As32())
	return values, stops
}

// digits appends the digits at q to x, and moves q past them. It jumps to none if there is
// none, and leaves the value to the caller if they reach the end. X may wrap around.
func (k memberReader) digits(q, x reg.GPVirtual, none LabelRef) {
	again, full := newLabel("digits"), newLabel("more_digits")
	n, table, t := GP64(), GP64(), k.tables
	values, stops := t.digitValues(k.load(q))
	TESTL(U32(1), stops.As32())
	JNZ(none)
	mark(again)
	ORL(U32(1<<16), stops.As32())
	TZCNTL(stops.As32(), n.As32())
	ADDQ(n, q)
	v := XMM()
	LEAQ(t.toRight, table)
	VPSHUFB(Mem{Base: table, Index: n, Scale: 1}, values.AsX(), v)
	VPMADDUBSW(t.pairs, v, v)
	VPMADDWD(t.fours, v, v)
	VPACKUSDW(v, v, v)
	VPMADDWD(t.eights, v, v)
	LEAQ(t.powers, table)
	IMULQ(Mem{Base: table, Index: n, Scale: 8}, x)
	VMOVQ(v, table)
	MOVL(table.As32(), stops.As32())
	SHRQ(U8(32), table)
	IMUL3Q(U32(1e8), stops, stops)
	ADDQ(table, x)
	ADDQ(stops, x)
	CMPL(n.As32(), U8(16))
	JE(full)
	CMPQ(q, k.end)
	JAE(LabelRef("at_value"))

	*k.later = append(*k.later, func() {
		mark(full)
		moreValues, moreStops := t.digitValues(k.load(q))
		VMOVDQA(moreValues, values)
		MOVQ(moreStops, stops)
		JMP(again)
	})
}

// whole reads the digits before any point at first, and returns their value and their end.
func (k memberReader) whole(first reg.GPVirtual) (x, q reg.GPVirtual) {
	x, q = GP64(), GP64()
	XORL(x.As32(), x.As32())
	MOVQ(first, q)
	k.digits(q, x, "mismatch")
	// A leading zero is wrong before another digit. One test covers both, since a branch
	// on zero alone would often be mispredicted.
	two := GP32()
	MOVWLZX(Mem{Base: first}, two)
	ANDL(U32(0xf0ff), two)
	CMPL(two, U32('0'|'0'<<8))
	JE(LabelRef("at_value"))
	return x, q
}

// limitDigits leaves the value to the caller if more than limit bytes lie from first to q.
func limitDigits(first, q reg.GPVirtual, limit int) {
	reach := GP64()
	LEAQ(Mem{Base: first, Disp: limit}, reach)
	CMPQ(q, reach)
	JA(LabelRef("at_value"))
}

// endOfNumber jumps to the label if a fraction or an exponent starts at q.
func endOfNumber(q reg.GPVirtual, otherwise LabelRef) {
	c := GP32()
	MOVBLZX(Mem{Base: q}, c)
	CMPL(c, U8('.'))
	JE(otherwise)
	ORL(U8(0x20), c)
	CMPL(c, U8('e'))
	JE(otherwise)
}

// afterSign returns the address of the first digit.
func (k memberReader) afterSign() reg.GPVirtual {
	first := GP64()
	XORL(first.As32(), first.As32())
	CMPB(Mem{Base: k.p}, U8('-'))
	SETEQ(first.As8())
	ADDQ(k.p, first)
	return first
}

func (k memberReader) integer() {
	first := GP64()
	Label("int")
	MOVQ(k.p, first)
	CMPB(Mem{Base: k.p}, U8('-'))
	JNE(LabelRef("magnitude"))
	INCQ(first)
	JMP(LabelRef("magnitude"))
	Label("uint")
	MOVQ(k.p, first)
	Label("magnitude")
	x, q := k.whole(first)
	limitDigits(first, q, maxReadDigits)
	endOfNumber(q, "at_value")
	CMPQ(x, k.field(memberMax))
	JA(LabelRef("at_value"))
	SUBQ(first, k.p) // all ones after a minus
	XORQ(k.p, x)
	SUBQ(k.p, x)
	MOVQ(q, k.p)
	target := k.target()
	for _, width := range []struct {
		size  int
		store func(Op, Op)
		from  reg.Register
	}{{8, MOVQ, x}, {4, MOVL, x.As32()}, {2, MOVW, x.As16()}} {
		narrower := newLabel("narrower")
		CMPB(k.field(memberSize), U8(width.size))
		JNE(narrower)
		width.store(width.from, target)
		JMP(LabelRef("separator"))
		mark(narrower)
	}
	MOVB(x.As8(), target)
	JMP(LabelRef("separator"))
}

func (k memberReader) float() {
	Label("float64")
	first, places := k.afterSign(), GP64()
	x, q := k.whole(first)
	XORL(places.As32(), places.As32())
	CMPB(Mem{Base: q}, U8('.'))
	JNE(LabelRef("no_fraction"))
	INCQ(q)
	INCQ(first) // the point is no digit
	SUBQ(q, places)
	k.digits(q, x, "at_value")
	ADDQ(q, places)
	Label("no_fraction")
	limitDigits(first, q, maxReadDigits)
	endOfNumber(q, "at_value")
	TESTQ(x, x)
	JZ(LabelRef("scaled"))
	k.scale(x, places)
	Label("scaled")
	sign := k.afterSign()
	SUBQ(k.p, sign)
	SHLQ(U8(63), sign)
	ORQ(sign, x)
	MOVQ(x, k.target())
	MOVQ(q, k.p)
	JMP(LabelRef("separator"))
}

// scale sets x > 0 to the bits of x × 10^-places, as numtext.scale does but with one word
// of the power. The product is then below the exact one by less than two, and the caller
// gets the one in some hundreds that lies so close to a midpoint.
func (k memberReader) scale(x, places reg.GPVirtual) {
	exponent, t := GP64(), GP64()
	BSRQ(x, exponent)
	MOVL(exponent.As32(), t.As32())
	NOTL(t.As32())
	SHLXQ(t, x, reg.RDX)
	SHLL(U8(4), places.As32())
	LEAQ(k.tables.tenths, t)
	ADDQ(Mem{Base: t, Index: places, Scale: 1, Disp: 8}, exponent)
	MULXQ(Mem{Base: t, Index: places, Scale: 1}, t, x)
	MOVQ(x, t)
	SHRQ(U8(63), t)
	ADDQ(t, exponent)
	SHRXQ(t, x, x) // now ten bits lie below the significand

	LEAL(Mem{Base: x, Disp: 1 - 1<<9}, t.As32())
	TESTL(U32(1<<10-2), t.As32())
	JZ(LabelRef("at_value"))
	ADDQ(U32(1<<9), x)
	SHRQ(U8(10), x)
	SHLQ(U8(52), exponent)
	ADDQ(exponent, x)
}
