package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A skipper passes scalars, and short containers of nothing else, byte by byte.
// For those a tokenizer is slow to start: {"a":1} takes it nearly twice as long.
// All else goes to skipTokens.
type skipper struct {
	p, end  reg.GPVirtual
	c       reg.GPVirtual // the byte at p
	closer  reg.GPVirtual // the bracket that ends the open container, or zero
	spaced  reg.GPVirtual
	classes Mem
}

const (
	toTokens = LabelRef("tokens")

	shortEscape = 1
	hexDigit    = 2
)

func skipValue() {
	classes := make([]byte, 256)
	for _, c := range shortEscapes {
		classes[c] |= shortEscape
	}
	for _, c := range hexadecimal {
		classes[c] |= hexDigit
	}
	k := skipper{c: GP64(), closer: GP64(), spaced: GP64(), classes: table("classes", classes)}

	TEXT("SkipValue", NOSPLIT, "func(s string, i, maxDepth int) (end int, spaced bool)")
	requireAVX2("twin")
	start, end := loadString("s")
	k.p, k.end = cursor(start), end
	XORL(k.closer.As32(), k.closer.As32())
	XORL(k.spaced.As32(), k.spaced.As32())

	k.value()
	k.container()
	Label("short_string")
	k.quoted()
	k.afterValue()

	Label("short_done")
	SUBQ(Load(Param("s").Base(), GP64()), k.p)
	Store(k.p, Return("end"))
	Store(k.spaced.As8(), Return("spaced"))
	VZEROUPPER()
	RET()

	mark(toTokens)
	skipTokens()
}

func (k skipper) value() {
	Label("short_value")
	k.nextToken()
	jumpIf(k.c, '"', "short_string")
	jumpIf(k.c, '{', "short_container")
	jumpIf(k.c, '[', "short_container")
	for _, word := range literals {
		jumpIf(k.c, word[0], LabelRef(word))
	}
	k.number()

	for _, word := range literals {
		Label(word)
		ADDQ(U8(len(word)), k.p)
		CMPQ(k.p, k.end)
		JA(giveUp)
		CMPL(Mem{Base: k.p, Disp: -4}, lastFour(word))
		JNE(giveUp)
		JMP(LabelRef("short_after_value"))
	}
}

func brackets(v reg.VecVirtual) reg.VecVirtual {
	v = or(space, v) // which turns square brackets into braces
	return or(equal(openingBrace, v), equal(closingBrace, v))
}

// container enters one whose closing bracket seems to be the next bracket, and
// within a vector's reach.
func (k skipper) container() {
	Label("short_container")
	TESTQ(k.closer, k.closer)
	JNZ(toTokens)
	CMPQ(Load(Param("maxDepth"), GP64()), U8(0))
	JLE(giveUp)
	LEAQ(Mem{Base: k.c, Disp: ']' - '['}, k.closer)
	k.step(giveUp)
	CMPQ(k.c, k.closer)
	JE(LabelRef("short_close"))
	first := bitsOf(brackets(loadPadded(k.p, k.end)))
	TZCNTL(first.As32(), first.As32())
	JCS(toTokens)
	CMPB(k.closer.As8(), Mem{Base: k.p, Index: first, Scale: 1})
	JNE(toTokens)
	k.nextToken()
	CMPQ(k.c, k.closer)
	JE(LabelRef("short_close"))

	Label("short_member")
	jumpIf(k.closer, ']', "short_value")
	k.nextToken()
	jumpUnless(k.c, '"', giveUp)
	k.quoted()
	k.nextToken()
	jumpUnless(k.c, ':', giveUp)
	INCQ(k.p)
	JMP(LabelRef("short_value"))
}

func (k skipper) afterValue() {
	Label("short_after_value")
	TESTQ(k.closer, k.closer)
	JZ(LabelRef("short_done"))
	k.nextToken()
	jumpUnless(k.c, ',', "short_bracket")
	INCQ(k.p)
	JMP(LabelRef("short_member"))

	Label("short_bracket")
	CMPQ(k.c, k.closer)
	JNE(giveUp)
	Label("short_close")
	INCQ(k.p)
}

func (k skipper) peek(atEnd LabelRef) {
	CMPQ(k.p, k.end)
	JAE(atEnd)
	MOVBLZX(Mem{Base: k.p}, k.c.As32())
}

func (k skipper) step(atEnd LabelRef) {
	INCQ(k.p)
	k.peek(atEnd)
}

func (k skipper) nextToken() {
	found := newLabel("token")
	k.peek(giveUp)
	CMPB(k.c.As8(), U8(' '))
	JA(found)
	MOVL(U32(1), k.spaced.As32())
	passSpace(k.p, k.end)
	k.peek(giveUp)
	mark(found)
}

// quoted passes the string whose opening quote is at p. One with many escapes
// goes to skipTokens, which checks a block of them at once.
func (k skipper) quoted() {
	const fewEscapes = 4
	next, again, closed := newLabel("next"), newLabel("scan"), newLabel("closed")
	patience := GP32()
	MOVL(U32(fewEscapes), patience)
	mark(next)
	INCQ(k.p)
	mark(again)
	v := loadPadded(k.p, k.end)
	advance(bitsOf(or(delimiters(v), controls(v))), again, k.p)
	k.peek(giveUp)
	jumpIf(k.c, '"', closed)
	jumpUnless(k.c, '\\', giveUp)
	DECL(patience)
	JS(toTokens)
	classes := GP64()
	LEAQ(k.classes, classes)
	class := Mem{Base: classes, Index: k.c, Scale: 1}
	k.step(giveUp)
	TESTB(U8(shortEscape), class)
	JNZ(next)
	jumpUnless(k.c, 'u', giveUp)
	for range 4 {
		k.step(giveUp)
		TESTB(U8(hexDigit), class)
		JZ(giveUp)
	}
	JMP(next)
	mark(closed)
	INCQ(k.p)
}

func (k skipper) number() {
	const after = LabelRef("short_after_value")
	jumpUnless(k.c, '-', "short_integer")
	k.step(giveUp)
	Label("short_integer")
	jumpIf(k.c, '0', "short_zero")
	k.digits(after)
	JMP(LabelRef("short_fraction"))
	Label("short_zero")
	k.step(after)

	Label("short_fraction")
	jumpUnless(k.c, '.', "short_exponent")
	k.step(giveUp)
	k.digits(after)

	Label("short_exponent")
	ORB(U8(0x20), k.c.As8())
	jumpUnless(k.c, 'e', after)
	k.step(giveUp)
	jumpIf(k.c, '+', "short_sign")
	jumpUnless(k.c, '-', "short_power")
	Label("short_sign")
	k.step(giveUp)
	Label("short_power")
	k.digits(after)
	JMP(after)
}

// digits passes one digit or more.
func (k skipper) digits(atEnd LabelRef) {
	again := newLabel("digit")
	compareDigit(k.c)
	JA(giveUp)
	mark(again)
	k.step(atEnd)
	compareDigit(k.c)
	JBE(again)
}

// skipTokens starts over, on a value that opens with a bracket or a quote.
func skipTokens() {
	g := newGrammar(newTokenizer(false))
	g.next()
	jumpIf(g.c, '{', "object")
	jumpIf(g.c, '[', "array")

	Label("done")
	end, spaced := g.address(1), GP8()
	CMPQ(end, g.firstSpace)
	SETHI(spaced)
	Store(spaced, Return("spaced"))
	SUBQ(Load(Param("s").Base(), GP64()), end)
	Store(end, Return("end"))
	VZEROUPPER()
	RET()

	g.emit(untilClosed{g}, "skipValueGo")
}

// untilClosed watches only for the last bracket.
type untilClosed struct{ grammar }

func (untilClosed) key()        {}
func (untilClosed) colon()      {}
func (untilClosed) arrayComma() {}

func (u untilClosed) closed() {
	CMPQ(u.objects, U8(1))
	JE(LabelRef("done"))
}
