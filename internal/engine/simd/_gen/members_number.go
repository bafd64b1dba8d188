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
	bias, biasedNine, toRight Mem
	pairs, fours, eights      Mem // the weights that join groups of digits
	powers, tenths            Mem
}

func declareNumberTables() numberTables {
	var powers []byte
	for n, power := 0, uint64(1); n <= 16; n, power = n+1, power*10 {
		powers = binary.LittleEndian.AppendUint64(powers, power)
	}
	return numberTables{
		bias: vector("readBias", 0x80-'0'), biasedNine: vector("readNine", 0x80+9),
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

// nonDigits returns a bit for each byte that is no digit. The bias makes '0' the lowest signed byte.
func (t numberTables) nonDigits(v reg.VecVirtual) reg.GPVirtual {
	return bitsOf(apply(VPCMPGTB, t.biasedNine, apply(VPADDB, t.bias, v)))
}

// addDigits appends the n digits at p to x. There must be from 1 to 32. If v is not nil, it
// holds the bytes at p, and x is taken to be zero.
func (k memberReader) addDigits(x, p, n reg.GPVirtual, v reg.VecVirtual) {
	long, done := newLabel("many_digits"), newLabel("digits_added")
	isFirst := v != nil
	if !isFirst {
		v = k.load(p)
	}
	CMPL(n.As32(), U8(16))
	JA(long)
	k.tables.join(x, v, n, isFirst)
	mark(done)
	*k.later = append(*k.later, func() {
		mark(long)
		part, high := GP64(), YMM()
		MOVL(U32(16), part.As32())
		k.tables.join(x, v, part, isFirst)
		VPERM2I128(U8(1), v, v, high)
		LEAL(Mem{Base: n, Disp: -16}, part.As32())
		k.tables.join(x, high, part, false)
		JMP(done)
	})
}

// join appends the first n <= 16 digits of the text to x, or sets x to them.
func (t numberTables) join(x reg.GPVirtual, text reg.VecVirtual, n reg.GPVirtual, set bool) {
	v, low, high := XMM(), GP64(), GP64()
	VPAND(lowNibble, text.AsX(), v)
	LEAQ(t.toRight, low)
	VPSHUFB(Mem{Base: low, Index: n, Scale: 1}, v, v)
	VPMADDUBSW(t.pairs, v, v)
	VPMADDWD(t.fours, v, v)
	VPACKUSDW(v, v, v)
	VPMADDWD(t.eights, v, v)
	if !set {
		LEAQ(t.powers, low)
		IMULQ(Mem{Base: low, Index: n, Scale: 8}, x)
	}
	VMOVQ(v, low)
	MOVL(low.As32(), high.As32())
	SHRQ(U8(32), low)
	IMUL3Q(U32(1e8), high, high)
	if set {
		LEAQ(Mem{Base: low, Index: high, Scale: 1}, x)
	} else {
		ADDQ(low, x)
		ADDQ(high, x)
	}
}

// whole reads the digits before any point. It returns their value, their number, a bit for
// each byte from the first of them on that is no digit, and their end.
func (k memberReader) whole(first reg.GPVirtual) (x, n, stops, q reg.GPVirtual) {
	x, n, q = GP64(), GP64(), GP64()
	v := k.load(first)
	stops = k.tables.nonDigits(v)
	TZCNTL(stops.As32(), n.As32())
	JZ(LabelRef("mismatch"))
	CMPL(n.As32(), U8(maxReadDigits))
	JA(LabelRef("at_value"))
	LEAQ(Mem{Base: first, Index: n, Scale: 1}, q)
	CMPQ(q, k.end)
	JAE(LabelRef("at_value"))
	// A leading zero is wrong before another digit. One test covers both, since a branch
	// on zero alone would often be mispredicted.
	MOVWLZX(Mem{Base: first}, x.As32())
	ANDL(U32(0xf0ff), x.As32())
	CMPL(x.As32(), U32('0'|'0'<<8))
	JE(LabelRef("at_value"))
	k.addDigits(x, first, n, v)
	return x, n, stops, q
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

// afterSign returns the address of the first digit. It branches, so that the next load need
// not wait for the test.
func (k memberReader) afterSign() reg.GPVirtual {
	first, negative, done := copyOf(k.p), newLabel("negative"), newLabel("after_sign")
	CMPB(Mem{Base: k.p}, U8('-'))
	JE(negative)
	mark(done)
	*k.later = append(*k.later, func() {
		mark(negative)
		INCQ(first)
		JMP(done)
	})
	return first
}

func (k memberReader) quoted() {
	Label("quoted")
	CMPB(Mem{Base: k.p}, U8('"'))
	JNE(LabelRef("at_value"))
	first := GP64()
	LEAQ(Mem{Base: k.p, Disp: 1}, first)
	x, _, _, q := k.whole(first)
	CMPB(Mem{Base: q}, U8('"'))
	JNE(LabelRef("at_value"))
	CMPQ(x, k.field(memberMax))
	JA(LabelRef("at_value"))
	MOVQ(x, k.target())
	LEAQ(Mem{Base: q, Disp: 1}, k.p)
	JMP(LabelRef("separator"))
}

func (k memberReader) integer() {
	Label("uint")
	CMPB(Mem{Base: k.p}, U8('-'))
	JE(LabelRef("at_value"))
	Label("int")
	first := k.afterSign()
	x, _, _, q := k.whole(first)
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
	// The sign takes no branch here, since floats have either.
	first, places := GP64(), GP64()
	XORL(first.As32(), first.As32())
	CMPB(Mem{Base: k.p}, U8('-'))
	SETEQ(first.As8())
	ADDQ(k.p, first)
	x, n, stops, q := k.whole(first)
	XORL(places.As32(), places.As32())
	CMPB(Mem{Base: q}, U8('.'))
	JNE(LabelRef("no_fraction"))
	BLSRL(stops.As32(), stops.As32())
	TZCNTL(stops.As32(), places.As32())
	CMPL(places.As32(), U8(maxReadDigits+len(".")))
	JA(LabelRef("at_value"))
	LEAQ(Mem{Base: first, Index: places, Scale: 1}, q)
	CMPQ(q, k.end)
	JAE(LabelRef("at_value"))
	INCL(n.As32())
	SUBL(n.As32(), places.As32())
	JZ(LabelRef("at_value"))
	ADDQ(n, first)
	k.addDigits(x, first, places, nil)
	Label("no_fraction")
	endOfNumber(q, "at_value")
	TESTQ(x, x)
	JZ(LabelRef("scaled"))
	k.scale(x, places)
	Label("scaled")
	sign := GP64()
	XORL(sign.As32(), sign.As32())
	CMPB(Mem{Base: k.p}, U8('-'))
	SETEQ(sign.As8())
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
