package main

import (
	"encoding/binary"
	"strconv"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// digitTables hold divisors and their reciprocals, each in every lane of its width.
type digitTables struct {
	e4, perE4, hundred, perHundred, ten, perTen Mem

	zeros, counting Mem
	small           Mem // the text of each number below 1000, with a comma
}

func declareDigitTables() digitTables {
	lanes := func(name string, size int, value uint64) Mem {
		return vector(name, binary.LittleEndian.AppendUint64(nil, value)[:size]...)
	}
	small := make([]byte, 4*1000)
	for n := range 1000 {
		copy(small[4*n:], strconv.Itoa(n)+",")
	}
	return digitTables{
		e4: lanes("digitsE4", 8, 1e4), perE4: lanes("digitsPerE4", 8, 1<<40/10000+1),
		hundred: lanes("digits100", 2, 100), perHundred: lanes("digitsPer100", 2, 1<<19/100+1),
		ten: lanes("digits10", 2, 10), perTen: lanes("digitsPer10", 2, 1<<16/10+1),
		zeros: vector("digitsZero", '0'), counting: table("digitsCounting", span(0, 31)),
		small: table("digitsSmall", small),
	}
}

// divide returns x / divisor, given 2^(64+shift) / divisor, and leaves the rest in x.
func divide(x reg.GPVirtual, divisor, reciprocal uint64, shift int) reg.GPVirtual {
	quotient, t := GP64(), GP64()
	MOVQ(U64(reciprocal), reg.RDX)
	MULXQ(x, t, quotient)
	SHRQ(U8(shift), quotient)
	MOVQ(U64(divisor), t)
	IMULQ(quotient, t)
	SUBQ(t, x)
	return quotient
}

func divideBy1e16(x reg.GPVirtual) reg.GPVirtual { return divide(x, 1e16, 0x39a5652fb1137857, 51) }

// sixteen returns the text of x < 1e16 with leading zeros, and a bit for each digit that is
// not zero. It halves all groups of digits at once, so no branch depends on their number.
func (t digitTables) sixteen(x reg.GPVirtual) (text reg.VecVirtual, nonzero reg.GPVirtual) {
	v, high, product := XMM(), XMM(), XMM()
	VMOVQ(divide(x, 1e8, 0xabcc77118461cefd, 26), v)
	VPINSRQ(U8(1), x, v, v)

	VPMULUDQ(t.perE4, v, high)
	VPSRLQ(U8(40), high, high)
	VPMULUDQ(t.e4, high, product)
	VPSUBQ(product, v, v)
	VPSLLQ(U8(32), v, v)
	VPOR(high, v, v)

	VPMULHUW(t.perHundred, v, high)
	VPSRLW(U8(3), high, high)
	VPMULLW(t.hundred, high, product)
	VPSUBW(product, v, v)
	VPSLLD(U8(16), v, v)
	VPOR(high, v, v)

	VPMULHUW(t.perTen, v, high)
	VPMULLW(t.ten, high, product)
	VPSUBW(product, v, v)
	VPSLLW(U8(8), v, v)
	VPOR(high, v, v)

	VPOR(t.zeros, v, v)
	VPCMPGTB(t.zeros, v, high)
	nonzero = GP64()
	VPMOVMSKB(high, nonzero.As32())
	return v, nonzero
}

// leading writes the first count digits without the zeros before the last of them.
func (k stepper) leading(t digitTables, text reg.VecVirtual, nonzero reg.GPVirtual, count int) {
	skip, indexes, moved := GP64(), GP64(), XMM()
	MOVL(nonzero.As32(), skip.As32())
	ORL(U32(1<<(count-1)), skip.As32())
	TZCNTL(skip.As32(), skip.As32())
	LEAQ(t.counting, indexes)
	VPSHUFB(Mem{Base: indexes, Index: skip, Scale: 1}, text, moved)
	VMOVDQU(moved, Mem{Base: k.out})
	SUBQ(skip, k.out)
	ADDQ(U8(count), k.out)
}

// minus writes a minus sign if the top bit of x is set.
func (k stepper) minus(x reg.GPVirtual) {
	MOVB(U8('-'), Mem{Base: k.out})
	BTQ(U8(63), x)
	ADCQ(U8(0), k.out)
}

func (k stepper) comma() {
	MOVB(U8(','), Mem{Base: k.out})
	INCQ(k.out)
	JMP(LabelRef("next"))
}

func (k stepper) integers(t digitTables) {
	x, value := GP64(), Mem{Base: k.p}
	for _, kind := range []struct {
		name string
		load func(Op, Op)
		to   reg.Register
		then LabelRef
	}{
		{"uint8", MOVBQZX, x, "unsigned"},
		{"uint16", MOVWQZX, x, "unsigned"},
		{"uint32", MOVL, x.As32(), "unsigned"},
		{"uint64", MOVQ, x, "unsigned"},
		{"int8", MOVBQSX, x, "signed"},
		{"int16", MOVWQSX, x, "signed"},
		{"int32", MOVLQSX, x, "signed"},
		{"int64", MOVQ, x, "signed"},
	} {
		Label(kind.name)
		kind.load(value, kind.to)
		JMP(kind.then)
	}
	Label("signed")
	TESTQ(x, x)
	JNS(LabelRef("unsigned"))
	k.minus(x)
	NEGQ(x)

	Label("unsigned")
	limit := GP64()
	CMPQ(x, U32(1000))
	JAE(LabelRef("large_integer"))
	LEAQ(t.small, limit)
	MOVL(Mem{Base: limit, Index: x, Scale: 4}, x.As32())
	MOVL(x.As32(), Mem{Base: k.out})
	BSRL(x.As32(), x.As32())
	SHRL(U8(3), x.As32())
	LEAQ(Mem{Base: k.out, Index: x, Scale: 1, Disp: 1}, k.out)
	JMP(LabelRef("next"))

	Label("large_integer")
	MOVQ(U64(1e16), limit)
	CMPQ(x, limit)
	JAE(LabelRef("long_integer"))
	text, nonzero := t.sixteen(x)
	k.leading(t, text, nonzero, 16)
	k.comma()

	Label("long_integer")
	text, nonzero = t.sixteen(divideBy1e16(x))
	k.leading(t, text, nonzero, 16)
	text, _ = t.sixteen(x)
	VMOVDQU(text, Mem{Base: k.out})
	ADDQ(U8(16), k.out)
	k.comma()
}
