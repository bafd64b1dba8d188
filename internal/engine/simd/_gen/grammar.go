package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	giveUp = LabelRef("give_up")

	shortEscapes = `"\/bfnrt`
	hexadecimal  = "0123456789abcdefABCDEF"
)

var literals = []string{"true", "false", "null"}

// lastFour returns the end of a literal as one load finds it.
func lastFour(word string) U32 { return U32(binary.LittleEndian.Uint32([]byte(word[len(word)-4:]))) }

func jumpIf(c reg.GPVirtual, is byte, target LabelRef) {
	CMPB(c.As8(), U8(is))
	JE(target)
}

func jumpUnless(c reg.GPVirtual, is byte, target LabelRef) {
	CMPB(c.As8(), U8(is))
	JNE(target)
}

// compareDigit sets the flags to "above" unless c is a digit.
func compareDigit(c reg.GPVirtual) {
	digit := GP32()
	LEAL(Mem{Base: c, Disp: -'0'}, digit)
	CMPL(digit, U8(9))
}

// A grammar emits the rules of arrays and objects as a state machine over
// tokens. It only ever accepts: whatever is wrong, or nested deeper than a
// register has bits, goes to the Go fallback.
type grammar struct {
	*tokenizer
	objects   reg.GPVirtual // a 1, then a bit for each open container, set for an object
	depthLeft reg.GPVirtual // how many more may open
}

// A watcher emits a kernel's own work, at the token that each method names.
type watcher interface {
	openedObject()
	key()
	colon()
	arrayComma()
	closed() // the bracket has been taken off objects

	addresses() addresses // those that it keeps in locals
}

func newGrammar(t *tokenizer) grammar {
	g := grammar{t, GP64(), GP64()}
	Load(Param("maxDepth"), g.depthLeft)
	MOVL(U32(1), g.objects.As32())
	return g
}

// emit writes the machine, which is entered at "array" or "object" at the bracket.
func (g grammar) emit(w watcher, fallback string) {
	Label("object")
	w.openedObject()
	g.open(1)
	jumpIf(g.c, '}', "close")
	Label("key")
	jumpUnless(g.c, '"', giveUp)
	w.key()
	g.next()
	jumpUnless(g.c, ':', giveUp)
	w.colon()

	Label("value")
	g.next()
	Label("first_byte")
	jumpUnless(g.c, '"', "not_string")
	Label("after_value")
	g.next()
	Label("separator")
	jumpUnless(g.c, ',', "bracket")
	TESTB(U8(1), g.objects.As8())
	JZ(LabelRef("element"))
	g.next()
	JMP(LabelRef("key"))

	Label("element")
	w.arrayComma()
	JMP(LabelRef("value"))

	Label("bracket")
	want := GP32()
	MOVL(g.objects.As32(), want)
	ANDL(U8(1), want)
	SHLL(U8(5), want) // '}' is ']' + 32
	ADDL(U8(']'), want)
	CMPL(g.c.As32(), want)
	JNE(giveUp)
	Label("close")
	INCQ(g.depthLeft)
	SHRQ(U8(1), g.objects)
	w.closed()
	JMP(LabelRef("after_value"))

	Label("not_string")
	CMPB(g.c.As8(), U8('9'))
	JA(LabelRef("not_number"))
	g.number()

	Label("not_number")
	jumpIf(g.c, '{', "object")
	jumpUnless(g.c, '[', "literal")
	Label("array")
	g.open(0)
	jumpUnless(g.c, ']', "first_byte")
	JMP(LabelRef("close"))

	Label("literal")
	g.literal()
	g.finish(w.addresses(), g.objects, g.depthLeft)

	mark(giveUp)
	VZEROUPPER()
	Label("fallback")
	leaveFor(fallback)
}

// open enters a container, and takes the first token in it.
func (g grammar) open(object int) {
	DECQ(g.depthLeft)
	JS(giveUp)
	TESTQ(g.objects, g.objects)
	JS(giveUp)
	LEAQ(Mem{Base: g.objects, Index: g.objects, Scale: 1, Disp: object}, g.objects)
	g.next()
}

// reach gives up unless there is a byte at a distance from the token.
func (g grammar) reach(distance int) {
	CMPQ(g.address(distance), g.end)
	JAE(giveUp)
}

func (g grammar) literal() {
	for _, word := range literals {
		other := newLabel("not_" + word)
		jumpUnless(g.c, word[0], other)
		g.reach(len(word) - 1)
		CMPL(g.at(len(word)-4), lastFour(word))
		JNE(giveUp)
		for range word[1:] {
			g.drop()
		}
		JMP(LabelRef("after_value"))
		mark(other)
	}
	JMP(giveUp)
}

// number has no loop, since a run of digits is one token.
func (g grammar) number() {
	CMPB(g.c.As8(), U8('1'))
	JB(LabelRef("sign_or_zero"))
	Label("integer")
	g.next()
	jumpIf(g.c, ',', "separator")
	jumpUnless(g.c, '.', "exponent")
	g.followsDigit()
	g.adjacent()
	g.requireDigit()
	g.next()

	Label("exponent")
	letter := GP64()
	MOVL(g.c.As32(), letter.As32())
	ORL(U8(0x20), letter.As32())
	jumpUnless(letter, 'e', "separator")
	g.followsDigit()
	g.adjacent()
	jumpIf(g.c, '+', "sign")
	jumpUnless(g.c, '-', "power")
	Label("sign")
	g.adjacent()
	Label("power")
	g.requireDigit()
	JMP(LabelRef("after_value"))

	Label("sign_or_zero")
	jumpIf(g.c, '0', "zero")
	jumpUnless(g.c, '-', giveUp)
	g.adjacent()
	g.requireDigit()
	jumpUnless(g.c, '0', "integer")
	Label("zero")
	g.reach(1)
	MOVBLZX(g.at(1), g.c.As32())
	compareDigit(g.c)
	JA(LabelRef("integer"))
	JMP(giveUp)
}

// adjacent takes the very next byte, which the caller requires to be a token.
func (g grammar) adjacent() {
	g.reach(1)
	INCQ(g.offset)
	MOVBLZX(g.at(0), g.c.As32())
	g.drop()
}

// followsDigit gives up if white space separates the token from the digits before it.
func (g grammar) followsDigit() {
	CMPB(g.at(-1), U8(' '))
	JBE(giveUp)
}

func (g grammar) requireDigit() {
	compareDigit(g.c)
	JA(giveUp)
}
