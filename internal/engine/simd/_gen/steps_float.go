package main

import (
	"encoding/binary"
	"math"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The kernel takes floats from 1e-6 up to 2^53, and zero. Their biased exponents lie here.
const lowestExponent, highestExponent = 1023 - 20, 1023 + 52

type floatTables struct {
	e8, half Mem
	scales   Mem
}

func declareFloatTables() floatTables {
	float := func(name string, f float64) Mem {
		return table(name, binary.LittleEndian.AppendUint64(nil, math.Float64bits(f)))
	}
	return floatTables{float("floatE8", 1e8), float("floatHalf", 0.5), table("floatScales", scales())}
}

// scales has 16 bytes for each exponent: the power of ten that makes the gap between floats
// at least one, moved to the top of a word, which holds it exactly; a shift for the
// significand; and the places of that power.
func scales() (entries []byte) {
	for exponent := lowestExponent; exponent <= highestExponent; exponent++ {
		q := exponent - 1075
		places, fives := -(q * 1262611 >> 22), uint64(1) // q × log10(2)
		for range places {
			fives *= 5
		}
		entries = binary.LittleEndian.AppendUint64(entries, fives<<bits.LeadingZeros64(fives))
		entries = binary.LittleEndian.AppendUint32(entries, uint32(q+places+bits.Len64(fives)))
		entries = binary.LittleEndian.AppendUint32(entries, uint32(places))
	}
	return entries
}

// float writes a float as numtext.PutFloat64 does, which explains the method, or stops.
func (k stepper) float(t digitTables, f floatTables) {
	Label("float64")
	raw, size, x := GP64(), GP64(), GP64()
	compareSize := func(limit float64) {
		MOVQ(U64(math.Float64bits(limit)), x)
		CMPQ(size, x)
	}
	MOVQ(Mem{Base: k.p}, raw)
	MOVQ(raw, size)
	BTRQ(U8(63), size)
	compareSize(1e-6)
	JAE(LabelRef("not_tiny"))
	TESTQ(size, size)
	JNZ(LabelRef("stop"))
	Label("not_tiny")
	compareSize(1e7)
	JAE(LabelRef("long_float"))
	value, scaled := XMM(), XMM()
	VMOVQ(size, value)
	VMULSD(f.e8, value, scaled)
	VADDSD(f.half, scaled, scaled)
	VCVTTSD2SIQ(scaled, x)
	VCVTSI2SDQ(x, scaled, scaled)
	VDIVSD(f.e8, scaled, scaled)
	VUCOMISD(value, scaled)
	JNE(LabelRef("long_float"))
	k.minus(raw)
	k.eightPlaces(t, x)

	Label("long_float")
	compareSize(1 << 53)
	JAE(LabelRef("stop"))
	c := GP64()
	MOVQ(size, c)
	SHLQ(U8(12), c)
	JZ(LabelRef("stop")) // a power of two
	k.minus(raw)
	SHRQ(U8(12), c)
	BTSQ(U8(52), c)
	SHRQ(U8(52), size)
	SHLL(U8(4), size.As32())
	LEAQ(f.scales, x)
	LEAQ(Mem{Base: x, Index: size, Scale: 1, Disp: -16 * lowestExponent}, k.p)
	k.seventeen(t, shortest(c, k.p), Mem{Base: k.p, Disp: 12})
}

// eightPlaces writes x × 1e-8.
func (k stepper) eightPlaces(t digitTables, x reg.GPVirtual) {
	text, nonzero := t.sixteen(x)
	k.leading(t, text, nonzero, 8)
	MOVB(U8('.'), Mem{Base: k.out})
	VPEXTRQ(U8(1), text, Mem{Base: k.out, Disp: 1})
	// Bit 0 stands for no fraction, and bit n for the point and n-1 digits.
	SHRL(U8(8), nonzero.As32())
	LEAL(Mem{Base: nonzero, Index: nonzero, Scale: 1}, nonzero.As32())
	LEAL(Mem{Base: nonzero, Index: nonzero, Scale: 1, Disp: 1}, nonzero.As32())
	BSRL(nonzero.As32(), nonzero.As32())
	ADDQ(nonzero, k.out)
	k.comma()
}

// shortest returns the 16 or 17 digits for a significand and its entry of scales.
func shortest(c, scale reg.GPVirtual) reg.GPVirtual {
	t := GP64()
	MOVQ(Mem{Base: scale}, reg.RDX)
	times := func(quarters int) reg.GPVirtual {
		product := GP64()
		LEAQ(Mem{Base: c, Index: c, Scale: 1}, product)
		LEAQ(Mem{Base: product, Index: product, Scale: 1, Disp: quarters}, product)
		MOVL(Mem{Base: scale, Disp: 8}, t.As32())
		SHLXQ(t, product, product)
		MULXQ(product, t, product)
		NEGQ(t)
		SBBL(t.As32(), t.As32())
		ANDL(U8(1), t.As32())
		ORQ(t, product)
		return product
	}
	value, lower, upper := times(0), times(-2), times(2)
	ANDL(U8(1), c.As32())
	ADDQ(c, lower)
	SUBQ(c, upper)

	BTL(U8(2), value.As32())
	ADCQ(U8(1), value)
	SHRQ(U8(2), value)

	MOVQ(U64(0xcccccccccccccccd), reg.RDX)
	MULXQ(upper, t, upper)
	SHRQ(U8(5), upper) // over 40
	LEAQ(Mem{Base: upper, Index: upper, Scale: 4}, upper)
	ADDQ(upper, upper)
	MOVQ(upper, t)
	SHLQ(U8(2), t)
	CMPQ(t, lower)
	CMOVQCC(upper, value)
	return value
}

// seventeen writes digits × 10^-places.
func (k stepper) seventeen(t digitTables, digits reg.GPVirtual, places Mem) {
	point, other := GP64(), GP64() // the digits before the point, or minus the zeros after it
	MOVL(U32(17), point.As32())
	SUBL(places, point.As32())
	MOVLQSX(point.As32(), point)
	LEAQ(Mem{Base: digits, Index: digits, Scale: 4}, other)
	ADDQ(other, other)
	MOVQ(U64(1e16), k.p)
	CMPQ(digits, k.p)
	CMOVQCS(other, digits)
	SBBQ(U8(0), point)

	first := divideBy1e16(digits)
	ADDL(U8('0'), first.As32())
	text, last := t.sixteen(digits)
	LEAL(Mem{Base: last, Index: last, Scale: 1, Disp: 1}, last.As32())
	BSRL(last.As32(), last.As32()) // the index of the last digit that is not zero
	putDigits := func() {
		MOVB(first.As8(), Mem{Base: k.out})
		VMOVDQU(text, Mem{Base: k.out, Disp: 1})
	}
	TESTQ(point, point)
	JLE(LabelRef("below_one"))
	putDigits()
	LEAQ(t.counting, other)
	VPSHUFB(Mem{Base: other, Index: point, Scale: 1, Disp: -1}, text, text)
	MOVB(U8('.'), Mem{Base: k.out, Index: point, Scale: 1})
	VMOVDQU(text, Mem{Base: k.out, Index: point, Scale: 1, Disp: 1})
	CMPQ(last, point)
	LEAQ(Mem{Base: last, Disp: 2}, last)
	CMOVQLT(point, last)
	ADDQ(last, k.out)
	k.comma()

	Label("below_one")
	k.write("0.000000")
	SUBQ(point, k.out)
	SUBQ(U8(len("000000")), k.out)
	putDigits()
	LEAQ(Mem{Base: k.out, Index: last, Scale: 1, Disp: 1}, k.out)
	k.comma()
}
