package main

import (
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var digitBias, belowDigits, letterU, nibbleBits, escapeLetters, hexDigits, openingBrace, closingBrace Mem

func declareTokenTables() {
	digitBias = vector("digitBias", 0x7f-'9')
	belowDigits = vector("belowDigits", 0x7f-10)
	letterU = vector("letterU", 'u')
	nibbleBits = byNibble("nibbleBits", func(high byte) byte { return 1 << high })
	escapeLetters = asciiSet("escapeLetters", shortEscapes+"u")
	hexDigits = asciiSet("hexDigits", hexadecimal)
	openingBrace = vector("openingBrace", '{')
	closingBrace = vector("closingBrace", '}')
}

// asciiSet declares, for each low nibble, a bit for each high one in the set.
func asciiSet(name, set string) Mem {
	return byNibble(name, func(low byte) (highs byte) {
		for high := range byte(8) {
			if strings.IndexByte(set, high<<4|low) >= 0 {
				highs |= 1 << high
			}
		}
		return highs
	})
}

// halves holds a block.
type halves [2]reg.VecVirtual

func loadBefore(p reg.GPVirtual) halves {
	return halves{load(Mem{Base: p, Disp: -64}), load(Mem{Base: p, Disp: -32})}
}

// where returns a bit for each byte that passes a test.
func (h halves) where(test func(reg.VecVirtual) reg.VecVirtual) reg.GPVirtual {
	low, high := bitsOf(test(h[0])), bitsOf(test(h[1]))
	SHLQ(U8(32), high)
	ORQ(high, low)
	return low
}

func (h halves) equal(c Mem) reg.GPVirtual {
	return h.where(func(v reg.VecVirtual) reg.VecVirtual { return equal(c, v) })
}

// outside returns a bit for each byte that is not in an asciiSet.
func (h halves) outside(set Mem) reg.GPVirtual {
	return h.where(func(v reg.VecVirtual) reg.VecVirtual {
		return equal(zero(), and(lookup(v, set), lookup(highNibbles(v), nibbleBits)))
	})
}

func digits(v reg.VecVirtual) reg.VecVirtual {
	return apply(VPCMPGTB, belowDigits, apply(VPADDB, digitBias, v))
}

func whiteSpace(v reg.VecVirtual) reg.VecVirtual { return equal(lookup(v, spaces), v) }

// classify sets ahead to the tokens of a block. It returns a function that emits
// its rarer branches, to be called where they are out of the way.
func (t *tokenizer) classify(v halves) (rare func()) {
	quotes, faults := v.equal(quote), v.equal(backslash)
	ORQ(t.inEscape, faults)
	JNZ(LabelRef("escapes"))
	Label("escaped")

	// A carry-less product with all ones sets each bit to the parity of the
	// quotes up to it: one from an opening quote to just before the closing one.
	inside, x, ones := t.ahead, XMM(), XMM()
	VMOVQ(quotes, x)
	VPCMPEQB(v[0].AsX(), v[0].AsX(), ones)
	VPCLMULQDQ(U8(0), ones, x, x)
	VMOVQ(x, inside)
	XORQ(t.inString, inside)
	carry := GP64()
	MOVQ(inside, carry)
	SARQ(U8(63), carry)
	MOVQ(carry, t.inString)

	blank, control := v.where(whiteSpace), v.where(controls)
	ANDNQ(blank, inside, blank)
	ANDNQ(control, blank, control)
	ORQ(control, faults)
	if !t.opening {
		t.noteSpace(blank)
	}

	ORQ(blank, inside)
	ORQ(t.laterDigits(v), inside)
	NOTQ(t.ahead)
	if t.opening {
		XORQ(quotes, t.ahead)
	}
	TESTQ(faults, faults)
	JNZ(LabelRef("fault"))
	Label("classified")

	return func() {
		Label("escapes")
		t.escapes(v, quotes, faults)
		JMP(LabelRef("escaped"))

		Label("fault")
		TZCNTQ(faults, faults)
		BZHIQ(faults, t.ahead, t.ahead)
		MOVQ(U32(0), t.limit)
		JMP(LabelRef("classified"))
	}
}

func (t *tokenizer) noteSpace(blank reg.GPVirtual) {
	p := GP64()
	TZCNTQ(blank, p)
	LEAQ(Mem{Base: t.block, Index: p, Scale: 1, Disp: blockSize}, p)
	CMOVQCS(t.firstSpace, p)
	CMPQ(p, t.firstSpace)
	CMOVQHI(t.firstSpace, p)
	MOVQ(p, t.firstSpace)
}

// laterDigits returns a bit for each digit that follows another.
func (t *tokenizer) laterDigits(v halves) reg.GPVirtual {
	all, later := v.where(digits), GP64()
	LEAQ(Mem{Base: all, Index: all, Scale: 1}, later)
	ORQ(t.inDigits, later)
	ANDQ(all, later)
	SHRQ(U8(63), all)
	MOVQ(all, t.inDigits)
	return later
}

// escapes takes the escaped ones from quotes, and sets faults to the bytes that make an
// escape invalid.
func (t *tokenizer) escapes(v halves, quotes, faults reg.GPVirtual) {
	escaped, carry := t.escapedBytes(v)
	ANDNQ(quotes, escaped, quotes)
	MOVQ(v.outside(escapeLetters), faults)
	ANDQ(escaped, faults)

	// Each u calls for four hex digits. Where two such runs would overlap, the
	// first holds a backslash, which is a fault; so a product can spread the bits.
	const fourAfter = 0b11110
	ANDQ(v.equal(letterU), escaped)
	due := GP64()
	MOVQ(escaped, due)
	SHRQ(U8(60), due)
	IMUL3Q(U32(fourAfter), due, due)
	SHRQ(U8(4), due)
	LEAQ(Mem{Base: carry, Index: due, Scale: 2}, carry)
	MOVQ(t.inEscape, due)
	MOVQ(carry, t.inEscape)
	SHRQ(U8(1), due)
	IMUL3Q(U32(fourAfter), escaped, escaped)
	ORQ(escaped, due)
	ANDQ(v.outside(hexDigits), due)
	ORQ(due, faults)
}

// escapedBytes returns a bit for each byte that follows an odd number of
// backslashes, and whether the first of the next block does. A subtraction
// borrows through each run of them, which tells the parity of its start.
func (t *tokenizer) escapedBytes(v halves) (escaped, carry reg.GPVirtual) {
	starts, first, odd := v.equal(backslash), GP64(), GP64()
	escaped = GP64()
	MOVQ(t.inEscape, first)
	ANDL(U8(1), first.As32())
	ANDNQ(starts, first, starts)
	MOVQ(U64(0xaaaaaaaaaaaaaaaa), odd)
	LEAQ(Mem{Base: starts, Index: starts, Scale: 1}, escaped)
	ORQ(odd, escaped)
	SUBQ(starts, escaped)
	XORQ(odd, escaped)
	ORQ(starts, first)
	ANDQ(escaped, starts)
	XORQ(first, escaped)
	SHRQ(U8(63), starts)
	return escaped, starts
}
