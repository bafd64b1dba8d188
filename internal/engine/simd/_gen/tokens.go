package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tokenizer emits the first stage of simdjson (Langdale and Lemire, "Parsing
// Gigabytes of JSON per Second"): it turns each block of 64 bytes into a word
// with a bit for each token. A string is one token, a run of digits is one, and
// so is every other byte but white space.
//
// It checks strings by itself, and its tokens end at the first fault. So all that precedes
// a token is valid, and faults past the end of a value are harmless.
//
// It works one block ahead, so that the next tokens are ready when the branch
// that asks for them is mispredicted.
type tokenizer struct {
	block         reg.GPVirtual // the address of the current block
	tokens, ahead reg.GPVirtual // what is left of this block, and the next
	offset, c     reg.GPVirtual // the current token: its place in the block, and its byte
	caller        reg.GPVirtual // which of the sites asked for a block
	sites         []site

	end        Mem
	limit      Mem // the end of the piece, or zero after a fault
	firstSpace Mem // the address of the first white space outside strings, or end

	// What one block tells the next.
	inString Mem // all ones, or zero
	inDigits Mem // one, or zero
	inEscape Mem // bit 0 if the first byte is escaped; above it, bits for the hex digits due

	opening    bool // a string's token is its opening quote, not its closing one
	notesSpace bool // it sets firstSpace
}

// A site is a place that takes a token.
type site struct{ empty, retry LabelRef }

const blockSize = 64

// newTokenizer starts at s[i].
func newTokenizer(opening bool) *tokenizer {
	t := &tokenizer{
		tokens: GP64(), ahead: GP64(), offset: GP64(), c: GP64(), caller: GP64(),
		end: AllocLocal(8), limit: AllocLocal(8), firstSpace: AllocLocal(8),
		inString: AllocLocal(8), inDigits: AllocLocal(8), inEscape: AllocLocal(8),
		opening: opening, notesSpace: !opening,
	}
	start, end := loadString("s")
	t.block = cursor(start)
	MOVQ(end, t.end)
	MOVQ(pieceWithin(t.block, end), t.limit)
	MOVQ(end, t.firstSpace)
	SUBQ(U32(2*blockSize), t.block) // as if after two blocks without tokens
	XORL(t.tokens.As32(), t.tokens.As32())
	XORL(t.ahead.As32(), t.ahead.As32())
	for _, carry := range []Mem{t.inString, t.inDigits, t.inEscape} {
		MOVQ(t.tokens, carry)
	}
	return t
}

// at is the byte at a distance from the current token.
func (t *tokenizer) at(distance int) Mem {
	return Mem{Base: t.block, Index: t.offset, Scale: 1, Disp: distance}
}

func (t *tokenizer) address(distance int) reg.GPVirtual {
	p := GP64()
	LEAQ(t.at(distance), p)
	return p
}

// next takes a token, or gives up if there is none.
func (t *tokenizer) next() {
	s := site{newLabel("empty"), newLabel("token")}
	t.sites = append(t.sites, s)
	mark(s.retry)
	TZCNTQ(t.tokens, t.offset)
	JCS(s.empty)
	BLSRQ(t.tokens, t.tokens)
	MOVBLZX(t.at(0), t.c.As32())
}

// drop passes a token that is known to lie within a few bytes.
func (t *tokenizer) drop() {
	rest := GP64()
	BLSRQ(t.ahead, rest)
	BLSRQ(t.tokens, t.tokens)
	CMOVQCS(rest, t.ahead)
}

// finish emits the code that all sites share, after the last of them. The
// arguments are what the kernel needs kept when it yields.
func (t *tokenizer) finish(kept addresses, live ...reg.GPVirtual) {
	for i, s := range t.sites {
		mark(s.empty)
		MOVL(U32(i), t.caller.As32())
		JMP(LabelRef("next_block"))
	}

	Label("next_block")
	ADDQ(U8(blockSize), t.block)
	MOVQ(t.ahead, t.tokens)
	Label("load_block")
	jumpIfWide("wide_block")
	t.loadBlock(halves{YMM(), YMM()})
	Label("wide_block")
	t.loadBlock(wideBlock{ZMM()})

	Label("no_block")
	XORL(t.ahead.As32(), t.ahead.As32())
	TESTQ(t.tokens, t.tokens)
	JZ(giveUp)
	t.resume(0, len(t.sites))

	Label("next_piece")
	kept.s = append(kept.s, t.block, t.end, t.firstSpace)
	yield(kept, append(live, t.block, t.tokens, t.caller)...)
	MOVQ(pieceWithin(t.block, t.end), t.limit)
	JMP(LabelRef("load_block"))
}

// loadBlock sets ahead to the tokens of the next block, and returns to the site.
func (t *tokenizer) loadBlock(v blockText) {
	last, classify, noTokens := newLabel("last_block"), newLabel("classify"), newLabel("no_tokens")
	p := GP64()
	LEAQ(Mem{Base: t.block, Disp: 2 * blockSize}, p)
	CMPQ(p, t.limit)
	JA(last)
	v.loadBefore(p)
	mark(classify)
	rare := t.classify(v)
	TESTQ(t.tokens, t.tokens)
	JZ(noTokens)
	t.resume(0, len(t.sites))

	mark(noTokens)
	t.longString(v)
	rare()
	mark(last)
	t.lastBlock(v, classify)
}

// longString passes the blocks in the middle of a string that hold no quote, escape or
// special byte, in less than half the time that classify takes.
func (t *tokenizer) longString(v blockText) {
	busy := fetch(t.inString)
	NOTQ(busy)
	ORQ(t.ahead, busy)
	ORQ(t.inEscape, busy)
	JNZ(LabelRef("next_block"))

	again := newLabel("long_string")
	mark(again)
	p := GP64()
	LEAQ(Mem{Base: t.block, Disp: 3 * blockSize}, p)
	CMPQ(p, t.limit)
	JA(LabelRef("next_block"))
	v.loadBefore(p)
	v.testPlain()
	JNZ(LabelRef("next_block"))
	ADDQ(U8(blockSize), t.block)
	JMP(again)
}

// resume jumps back to the caller, which is one of sites[from:to].
func (t *tokenizer) resume(from, to int) {
	middle := (from + to) / 2
	if middle == from {
		JMP(t.sites[from].retry)
		return
	}
	CMPL(t.caller.As32(), U8(middle))
	if middle == to-1 {
		JAE(t.sites[middle].retry)
		t.resume(from, middle)
		return
	}
	upper := newLabel("upper")
	JAE(upper)
	t.resume(from, middle)
	mark(upper)
	t.resume(middle, to)
}

// lastBlock loads what is left of the input, unless only a piece has ended. The padding
// counts as a fault.
func (t *tokenizer) lastBlock(v blockText, classify LabelRef) {
	p, end := GP64(), fetch(t.limit)
	TESTQ(end, end)
	JZ(LabelRef("no_block"))
	CMPQ(end, t.end)
	JNE(LabelRef("next_piece"))
	LEAQ(Mem{Base: t.block, Disp: blockSize}, p)
	CMPQ(p, end)
	JAE(LabelRef("no_block"))
	v.loadLast(p, end, classify)
	JMP(classify)
}
