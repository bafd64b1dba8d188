package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of a simd.Step.
const (
	stepKey    = 0
	stepKeyLen = 8
	stepIndex  = 16
	stepSize   = 24
)

// A finder watches the members of one container after another for the steps of
// a path. A key with an escape where it matters goes to the Go fallback.
type finder struct {
	grammar
	step     Mem // the address of the step to take
	taken    Mem
	reached  Mem // the address of the value that it starts from
	watched  Mem // depthLeft within that value
	commas   Mem // how many are still to pass, in an array
	keyStart Mem
}

func find() {
	// Avo has no name for a Step. Only the address and length of path matter here.
	TEXT("Find", NOSPLIT, "func(s string, i, maxDepth int, path []struct{}) (at, taken int)")
	mayYield()
	requireAVX2("fallback")
	f := finder{newGrammar(newTokenizer(true)), AllocLocal(8), AllocLocal(8), AllocLocal(8), AllocLocal(8), AllocLocal(8), AllocLocal(8)}
	MOVQ(Load(Param("path").Base(), GP64()), f.step)
	MOVQ(U32(0), f.taken)
	f.next()
	JMP(LabelRef("reached"))

	Label("found")
	f.next()
	Label("found_in_hand")
	ADDQ(U8(stepSize), f.step)
	INCQ(f.taken)
	Label("reached")
	f.enter()

	Label("done")
	at := fetch(f.reached)
	SUBQ(Load(Param("s").Base(), GP64()), at)
	Store(at, Return("at"))
	Store(fetch(f.taken), Return("taken"))
	VZEROUPPER()
	RET()

	f.compareKey()
	f.emit(f, "findGo")
}

func fetch(m Mem) reg.GPVirtual {
	r := GP64()
	MOVQ(m, r)
	return r
}

// enter starts the next step from the current token, if there is one and it fits.
func (f finder) enter() {
	MOVQ(f.address(0), f.reached)
	CMPQ(Load(Param("path").Len(), GP64()), f.taken)
	JE(LabelRef("done"))
	within := GP64()
	LEAQ(Mem{Base: f.depthLeft, Disp: -1}, within)
	MOVQ(within, f.watched)
	step := fetch(f.step)
	index := fetch(Mem{Base: step, Disp: stepIndex})
	TESTQ(index, index)
	JS(LabelRef("by_key"))
	jumpUnless(f.c, '[', "done")
	MOVQ(index, f.commas)
	TESTQ(index, index)
	JNZ(LabelRef("array"))
	f.open(0)
	jumpUnless(f.c, ']', "found_in_hand")
	JMP(LabelRef("done"))
	Label("by_key")
	CMPQ(Mem{Base: step, Disp: stepKeyLen}, U32(pieceSize)) // compareKey does not yield
	JA(giveUp)
	jumpIf(f.c, '{', "object")
}

// compareKey goes byte by byte, since most keys differ in their first. The
// tokenizer has seen the closing quote.
func (f finder) compareKey() {
	Label("compare")
	text, step, n, c := fetch(f.keyStart), fetch(f.step), GP64(), GP64()
	key := fetch(Mem{Base: step, Disp: stepKey})
	MOVQ(I32(-1), n)
	Label("same")
	INCQ(n)
	MOVBLZX(Mem{Base: text, Index: n, Scale: 1}, c.As32())
	jumpIf(c, '\\', giveUp)
	CMPQ(n, Mem{Base: step, Disp: stepKeyLen})
	JE(LabelRef("key_ended"))
	CMPB(c.As8(), Mem{Base: key, Index: n, Scale: 1})
	JNE(LabelRef("value"))
	jumpUnless(c, '"', "same")
	JMP(LabelRef("value"))
	Label("key_ended")
	jumpIf(c, '"', "found")
	JMP(LabelRef("value"))
}

func (f finder) addresses() addresses {
	return addresses{s: []Op{f.reached, f.keyStart}, path: []Op{f.step}}
}

func (finder) openedObject() {}

func (f finder) key() { MOVQ(f.address(1), f.keyStart) }

func (f finder) colon() {
	CMPQ(f.depthLeft, f.watched)
	JE(LabelRef("compare"))
}

func (f finder) arrayComma() {
	CMPQ(f.depthLeft, f.watched)
	JNE(LabelRef("value"))
	DECQ(f.commas)
	JZ(LabelRef("found"))
}

func (f finder) closed() {
	CMPQ(f.depthLeft, f.watched)
	JG(LabelRef("done"))
}
