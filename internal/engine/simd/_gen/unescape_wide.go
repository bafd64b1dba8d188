package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A wideUnescaper decodes all the escapes in 64 bytes at once. It puts the text of each in
// some of the escape's own places, and compresses the others away. A block ends
// before an escape or a character that it does not hold whole.
type wideUnescaper struct {
	v, text reg.VecVirtual // the block, and the same with its escapes decoded

	// These have a bit for each byte of the block.
	drop  reg.GPVirtual
	stops reg.GPVirtual // at first, every escape is one
}

// unescapeWide takes the tables of an unescaper, in which -1 stands for no entry.
func unescapeWide(p, end, out reg.GPVirtual, shortEscapes, hexValues Mem) {
	letters := loadASCIITable(shortEscapes)
	Label("wide_block")
	CMPQ(distance(p, end), U8(wideSize))
	JB(LabelRef("stop"))
	v := loadWide(Mem{Base: p})
	jumpIfAny(either(delimiterMask(v), maskOf(VPCMPB, isLess, broadcast(space), v)), "wide_not_plain")
	VMOVDQU64(v, Mem{Base: out})
	ADDQ(U8(wideSize), out)
	Label("wide_next")
	ADDQ(U8(wideSize), p)
	JMP(LabelRef("wide_block"))

	Label("wide_not_plain")
	starts, escaped := escapeStarts(toBits(equalMask(v, backslash)))
	final := toBits(equalMask(v, quote))
	ANDNQ(final, escaped, final)
	ORQ(toBits(controlMask(v)), final)

	decoded := letters.lookup(v)
	u := wideUnescaper{v, applyWide(VPBLENDMB, decoded, v, toMask(escaped)), copyOf(starts), starts}
	short := entries(v, decoded)
	ANDQ(escaped, short)
	u.accept(short)
	ANDQ(toBits(equalMask(v, letterU)), escaped)
	JZ(LabelRef("wide_decoded"))
	u.codeUnits(escaped, hexValues)
	Label("wide_decoded")
	ORQ(final, u.stops)
	u.checkUTF8()

	size, written := GP64(), GP64()
	TZCNTQ(u.stops, size)
	NOTQ(u.drop)
	VPCOMPRESSB(u.text, toMask(u.drop), u.text)
	VMOVDQU64(u.text, Mem{Base: out})
	BZHIQ(size, u.drop, written)
	POPCNTQ(written, written)
	ADDQ(written, out)
	BLSIQ(u.stops, u.stops)
	JZ(LabelRef("wide_next")) // by a branch, so that the next load need not wait for size
	ADDQ(size, p)
	ORQ(U8(1), final) // a block that stops at once would do so again
	TESTQ(u.stops, final)
	JZ(LabelRef("wide_block"))
	JMP(LabelRef("stop"))
}

// escapeStarts returns the backslashes that start an escape, and the bytes after those.
// The method is that of tokenizer.escapedBytes.
func escapeStarts(backslashes reg.GPVirtual) (starts, escaped reg.GPVirtual) {
	odd := GP64()
	starts, escaped = GP64(), GP64()
	MOVQ(U64(0xaaaaaaaaaaaaaaaa), odd)
	LEAQ(Mem{Base: backslashes, Index: backslashes, Scale: 1}, starts)
	ORQ(odd, starts)
	SUBQ(backslashes, starts)
	XORQ(odd, starts)
	ANDQ(backslashes, starts)
	LEAQ(Mem{Base: starts, Index: starts, Scale: 1}, escaped)
	return starts, escaped
}

// entries returns a bit for each byte of v that an asciiTable had.
func entries(v, found reg.VecVirtual) reg.GPVirtual {
	bits := toBits(highMask(applyWide(VPORD, v, found)))
	NOTQ(bits)
	return bits
}

// shifted moves each bit to a later byte, or to an earlier one if by is negative.
func shifted(bits reg.GPVirtual, by int) reg.GPVirtual {
	r := copyOf(bits)
	if by < 0 {
		SHRQ(U8(-by), r)
	} else {
		SHLQ(U8(by), r)
	}
	return r
}

// accept takes escapes, given by their letters, from the stops.
func (u wideUnescaper) accept(letters reg.GPVirtual) { ANDNQ(u.stops, shifted(letters, -1), u.stops) }

// codeUnits decodes the \u escapes with the given letters, but for surrogates. The
// bytes of UTF-8 take the places of the first, third and fourth digit.
func (u wideUnescaper) codeUnits(letters reg.GPVirtual, hexValues Mem) {
	constant := func(name string, c byte) reg.VecVirtual { return broadcast(vector(name, c)) }
	digit := loadASCIITable(hexValues).lookup(u.v)
	hex := entries(u.v, digit)
	ANDQ(shifted(hex, -1), hex)
	ANDQ(shifted(hex, -2), hex)
	ANDQ(shifted(hex, -1), letters)

	// Each byte of pair is the value of its digit and the one before.
	nibble := broadcast(lowNibble)
	VPANDD(nibble, digit, digit)
	before := applyWide(VPERMB, digit, loadWide(wideTable("byteBefore", func(i byte) byte { return i - 1 })))
	pair := applyWide(VPORD, digit, applyWide(VPSLLW, U8(4), before))
	topFive := applyWide(VPANDD, pair, constant("topFive", 0xf8))
	ANDNQ(letters, shifted(toBits(maskOf(VPCMPEQB, constant("surrogate", 0xd8), topFive)), -2), letters)
	u.accept(letters)

	three := shifted(toBits(nonzeroMask(topFive)), -2)
	ANDQ(letters, three)
	several := shifted(toBits(nonzeroMask(pair)), -2)
	ORQ(shifted(toBits(highMask(pair)), -4), several)
	ANDQ(letters, several)
	two := GP64()
	ANDNQ(several, three, two)

	sixBits, continuation := constant("sixBits", 0x3f), broadcast(highBit)
	continued := func(v reg.VecVirtual) reg.VecVirtual { return ternary(ternA&ternB|ternC, v, sixBits, continuation) }
	put := func(v reg.VecVirtual, of reg.GPVirtual, place int) { VMOVDQU8(v, toMask(shifted(of, place)), u.text) }
	put(applyWide(VPORD, digit, constant("leadOfThree", 0xe0)), three, 1)
	middle := continued(applyWide(VPSRLW, U8(2), pair))
	put(middle, three, 3)
	put(applyWide(VPORD, middle, constant("leadOfTwo", 0xc0)), two, 3)
	put(pair, letters, 4)
	put(continued(pair), several, 4)

	unused := GP64()
	IMUL3Q(U32(0b1111), letters, unused)
	XORQ(shifted(three, 1), unused)
	XORQ(shifted(several, 3), unused)
	ORQ(unused, u.drop)
}

// checkUTF8 stops at once if the block has a fault. If its last character may go
// on in the next block, that becomes a stop.
func (u wideUnescaper) checkUTF8() {
	high := toBits(highMask(u.v))
	TESTQ(high, high)
	JZ(LabelRef("wide_checked"))
	jumpIfAny(nonzeroMask(newWideChecker().faults(slideWide(zeroWide(), u.v))), "stop")
	last := toBits(maskOf(VPCMPGTB, broadcast(lastContinuation), u.v))
	BSRQ(last, last)
	SHRQ(U8(63), high)
	SHLXQ(last, high, high)
	ORQ(high, u.stops)
	Label("wide_checked")
}
