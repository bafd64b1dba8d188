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

// A blockText holds a block in registers. Its tests return a bit for each byte.
type blockText interface {
	loadBefore(p reg.GPVirtual)
	loadLast(p, end reg.GPVirtual, done LabelRef) // with padding; it may jump to done
	lane() reg.Register                           // any 16 of its bytes

	equal(c Mem) reg.GPVirtual
	outside(asciiSet Mem) reg.GPVirtual
	controls() reg.GPVirtual
	digits() reg.GPVirtual
	whiteSpace() reg.GPVirtual

	testPlain() // sets the zero flag if there is no quote, backslash or control character
}

// halves is the blockText of AVX2.
type halves [2]reg.VecVirtual

func (h halves) loadBefore(p reg.GPVirtual) {
	VMOVDQU(Mem{Base: p, Disp: -64}, h[0])
	VMOVDQU(Mem{Base: p, Disp: -32}, h[1])
}

func (h halves) loadLast(p, end reg.GPVirtual, done LabelRef) {
	VMOVDQA(loadPadded(p, end), h[0])
	VPXOR(h[1], h[1], h[1])
	ADDQ(U8(32), p)
	CMPQ(p, end)
	JAE(done)
	VMOVDQA(loadPadded(p, end), h[1])
}

func (h halves) lane() reg.Register { return h[0].AsX() }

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

func (h halves) outside(set Mem) reg.GPVirtual {
	return h.where(func(v reg.VecVirtual) reg.VecVirtual {
		return equal(zero(), and(lookup(v, set), lookup(highNibbles(v), nibbleBits)))
	})
}

func (h halves) controls() reg.GPVirtual { return h.where(controls) }

func (h halves) digits() reg.GPVirtual {
	return h.where(func(v reg.VecVirtual) reg.VecVirtual {
		return apply(VPCMPGTB, belowDigits, apply(VPADDB, digitBias, v))
	})
}

func (h halves) whiteSpace() reg.GPVirtual {
	return h.where(func(v reg.VecVirtual) reg.VecVirtual { return equal(lookup(v, spaces), v) })
}

func (h halves) testPlain() {
	stops := bitsOf(or(or(delimiters(h[0]), delimiters(h[1])), controls(apply(VPMINUB, h[0], h[1]))))
	TESTL(stops.As32(), stops.As32())
}

// classify sets ahead to the tokens of a block. It returns a function that emits
// its rarer branches, to be called where they are out of the way.
func (t *tokenizer) classify(v blockText) (rare func()) {
	escapes, escaped, fault, classified := newLabel("escapes"), newLabel("escaped"), newLabel("fault"), newLabel("classified")
	quotes, faults := v.equal(quote), v.equal(backslash)
	ORQ(t.inEscape, faults)
	JNZ(escapes)
	mark(escaped)

	// A carry-less product with all ones sets each bit to the parity of the
	// quotes up to it: one from an opening quote to just before the closing one.
	inside, x, ones := t.ahead, XMM(), XMM()
	VMOVQ(quotes, x)
	VPCMPEQB(v.lane(), v.lane(), ones)
	VPCLMULQDQ(U8(0), ones, x, x)
	VMOVQ(x, inside)
	XORQ(t.inString, inside)
	carry := GP64()
	MOVQ(inside, carry)
	SARQ(U8(63), carry)
	MOVQ(carry, t.inString)

	blank, control := v.whiteSpace(), v.controls()
	ANDNQ(blank, inside, blank)
	ANDNQ(control, blank, control)
	ORQ(control, faults)
	if t.notesSpace {
		t.noteSpace(blank)
	}

	ORQ(blank, inside)
	ORQ(t.laterDigits(v), inside)
	NOTQ(t.ahead)
	if t.opening {
		XORQ(quotes, t.ahead)
	}
	TESTQ(faults, faults)
	JNZ(fault)
	mark(classified)

	return func() {
		mark(escapes)
		t.escapes(v, quotes, faults)
		JMP(escaped)

		mark(fault)
		TZCNTQ(faults, faults)
		BZHIQ(faults, t.ahead, t.ahead)
		MOVQ(U32(0), t.limit)
		JMP(classified)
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
func (t *tokenizer) laterDigits(v blockText) reg.GPVirtual {
	all, later := v.digits(), GP64()
	LEAQ(Mem{Base: all, Index: all, Scale: 1}, later)
	ORQ(t.inDigits, later)
	ANDQ(all, later)
	SHRQ(U8(63), all)
	MOVQ(all, t.inDigits)
	return later
}

// escapes takes the escaped ones from quotes, and sets faults to the bytes that make an
// escape invalid.
func (t *tokenizer) escapes(v blockText, quotes, faults reg.GPVirtual) {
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
func (t *tokenizer) escapedBytes(v blockText) (escaped, carry reg.GPVirtual) {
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
