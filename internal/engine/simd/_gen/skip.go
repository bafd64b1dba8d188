package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A skipper passes scalars and short containers byte by byte.
// For those a tokenizer is slow to start: {"a":1} takes it nearly twice as long.
// All else goes to skipTokens, as does all but a string that reaches the end of a piece.
type skipper struct {
	p       reg.GPVirtual
	end     reg.GPVirtual // of the piece
	c       reg.GPVirtual // the byte at p
	closers reg.GPVirtual // a byte for each open container: the bracket that ends it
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
	k := skipper{c: GP64(), closers: GP64(), spaced: GP64(), classes: table("classes", classes)}

	TEXT("SkipValue", NOSPLIT, "func(s string, i, maxDepth int) (end int, spaced bool)")
	mayYield()
	requireAVX2("fallback")
	start, end := loadString("s")
	k.p = cursor(start)
	k.end = pieceWithin(k.p, end)
	XORL(k.closers.As32(), k.closers.As32())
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
		JA(toTokens)
		CMPL(Mem{Base: k.p, Disp: -4}, lastFour(word))
		JNE(toTokens)
		JMP(LabelRef("short_after_value"))
	}
}

// container enters one, unless it is the outermost and seems long.
func (k skipper) container() {
	const deepest = 8 // the bytes in closers
	Label("short_container")
	TESTQ(k.closers, k.closers)
	JNZ(LabelRef("short_nested"))
	CMPQ(Load(Param("maxDepth"), GP64()), U8(deepest))
	JL(toTokens)
	LEAQ(Mem{Base: k.c, Disp: ']' - '['}, k.closers)
	k.step(toTokens)
	CMPB(k.c.As8(), k.closers.As8())
	JE(LabelRef("short_close"))
	k.requireShort("short_first")

	Label("short_nested")
	outermost := GP64()
	MOVQ(k.closers, outermost)
	SHRQ(U8(8*(deepest-1)), outermost)
	JNZ(toTokens)
	SHLQ(U8(8), k.closers)
	LEAQ(Mem{Base: k.closers, Index: k.c, Scale: 1, Disp: ']' - '['}, k.closers)
	INCQ(k.p)

	Label("short_first")
	k.nextToken()
	CMPB(k.c.As8(), k.closers.As8())
	JE(LabelRef("short_close"))

	Label("short_member")
	jumpIf(k.closers, ']', "short_value")
	k.nextToken()
	jumpUnless(k.c, '"', toTokens)
	k.quoted()
	k.nextToken()
	jumpUnless(k.c, ':', toTokens)
	INCQ(k.p)
	JMP(LabelRef("short_value"))
}

// requireShort jumps to the label if a vector at p holds a closing bracket that
// none in it opens. Brackets in strings may mislead it, which costs only time.
func (k skipper) requireShort(short LabelRef) {
	v := or(space, loadPadded(k.p, k.end)) // which turns square brackets into braces
	opens, closes := bitsOf(equal(openingBrace, v)), bitsOf(equal(closingBrace, v))
	firstOpen, firstClose := GP32(), GP32()
	Label("short_pair")
	TZCNTL(closes.As32(), firstClose)
	JCS(toTokens)
	TZCNTL(opens.As32(), firstOpen)
	CMPL(firstClose, firstOpen)
	JB(short)
	BLSRL(opens.As32(), opens.As32())
	BLSRL(closes.As32(), closes.As32())
	JMP(LabelRef("short_pair"))
}

func (k skipper) afterValue() {
	Label("short_after_value")
	TESTQ(k.closers, k.closers)
	JZ(LabelRef("short_done"))
	Label("short_separator")
	k.nextToken()
	jumpUnless(k.c, ',', "short_bracket")
	INCQ(k.p)
	JMP(LabelRef("short_member"))

	Label("short_bracket")
	CMPB(k.c.As8(), k.closers.As8())
	JNE(toTokens)
	Label("short_close")
	INCQ(k.p)
	SHRQ(U8(8), k.closers)
	JNZ(LabelRef("short_separator"))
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
	k.peek(toTokens)
	CMPB(k.c.As8(), U8(' '))
	JA(found)
	MOVL(U32(1), k.spaced.As32())
	passSpace(k.p, k.end, loop{again: newLabel("space")})
	k.peek(toTokens)
	mark(found)
}

// quoted passes the string whose opening quote is at p. One with many escapes
// goes to skipTokens, which checks a block of them at once.
func (k skipper) quoted() {
	const fewEscapes = 4
	next, again, cut, closed := newLabel("next"), newLabel("scan"), newLabel("cut"), newLabel("closed")
	patience := GP64()
	MOVL(U32(fewEscapes), patience.As32())
	mark(next)
	INCQ(k.p)
	mark(again)
	v := loadPadded(k.p, k.end)
	advance(bitsOf(or(delimiters(v), controls(v))), loop{again: again}, k.p)
	k.peek(cut)
	jumpIf(k.c, '"', closed)
	jumpUnless(k.c, '\\', toTokens)
	DECL(patience.As32())
	JS(toTokens)
	classes := GP64()
	LEAQ(k.classes, classes)
	class := Mem{Base: classes, Index: k.c, Scale: 1}
	k.step(toTokens)
	TESTB(U8(shortEscape), class)
	JNZ(next)
	jumpUnless(k.c, 'u', toTokens)
	for range 4 {
		k.step(toTokens)
		TESTB(U8(hexDigit), class)
		JZ(toTokens)
	}
	JMP(next)

	mark(cut)
	k.compareEnd()
	JE(toTokens)
	yield(addresses{s: []Op{k.p}}, k.p, k.closers, k.spaced, patience)
	_, end := loadString("s")
	MOVQ(pieceWithin(k.p, end), k.end)
	JMP(again)

	mark(closed)
	INCQ(k.p)
}

// compareEnd sets the flags to "equal" if the input ends with this piece.
func (k skipper) compareEnd() {
	_, end := loadString("s")
	CMPQ(k.end, end)
}

func (k skipper) number() {
	const after, cut = LabelRef("short_after_value"), LabelRef("short_number_cut")
	jumpUnless(k.c, '-', "short_integer")
	k.step(toTokens)
	Label("short_integer")
	jumpIf(k.c, '0', "short_zero")
	k.digits(cut)
	JMP(LabelRef("short_fraction"))
	Label("short_zero")
	k.step(cut)

	Label("short_fraction")
	jumpUnless(k.c, '.', "short_exponent")
	k.step(toTokens)
	k.digits(cut)

	Label("short_exponent")
	ORB(U8(0x20), k.c.As8())
	jumpUnless(k.c, 'e', after)
	k.step(toTokens)
	jumpIf(k.c, '+', "short_sign")
	jumpUnless(k.c, '-', "short_power")
	Label("short_sign")
	k.step(toTokens)
	Label("short_power")
	k.digits(cut)
	JMP(after)

	mark(cut)
	k.compareEnd()
	JE(after)
	JMP(toTokens)
}

// digits passes one digit or more.
func (k skipper) digits(atEnd LabelRef) {
	again := newLabel("digit")
	compareDigit(k.c)
	JA(toTokens)
	mark(again)
	k.step(atEnd)
	compareDigit(k.c)
	JBE(again)
}

// skipTokens starts over. It leaves a number or a literal to the Go fallback.
func skipTokens() {
	g := newGrammar(newTokenizer(false))
	g.next()
	jumpIf(g.c, '{', "object")
	jumpIf(g.c, '[', "array")
	jumpUnless(g.c, '"', giveUp)

	g.returnEnd()
	g.emit(untilClosed{g}, "skipValueGo")
}

// returnEnd emits the label "done", at the last token of a value.
func (g grammar) returnEnd() {
	Label("done")
	end, spaced := g.address(1), GP8()
	CMPQ(end, g.firstSpace)
	SETHI(spaced)
	Store(spaced, Return("spaced"))
	SUBQ(Load(Param("s").Base(), GP64()), end)
	Store(end, Return("end"))
	VZEROUPPER()
	RET()
}

// untilClosed watches only for the last bracket.
type untilClosed struct{ grammar }

func (untilClosed) openedObject() {}
func (untilClosed) key()          {}
func (untilClosed) colon()        {}
func (untilClosed) arrayComma()   {}

func (untilClosed) addresses() addresses { return addresses{} }

func (u untilClosed) closed() {
	CMPQ(u.objects, U8(1))
	JE(LabelRef("done"))
}
