package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A skipper emits the JSON grammar as a state machine. It only ever accepts:
// whatever is wrong, or nested deeper than a register has bits, goes to the twin.
type skipper struct {
	p, end  reg.GPVirtual
	c       reg.GPVirtual // the byte at p
	objects reg.GPVirtual // a 1, then a bit for each open container, set for an object
	room    reg.GPVirtual // how many more may open
	spaced  reg.GPVirtual
	classes Mem
}

const (
	giveUp = LabelRef("give_up")

	shortEscape = 1
	hexDigit    = 2
)

func skipValue() {
	classes := make([]byte, 256)
	for _, c := range `"\/bfnrt` {
		classes[c] |= shortEscape
	}
	for _, c := range "0123456789abcdefABCDEF" {
		classes[c] |= hexDigit
	}
	k := skipper{classes: table("classes", classes)}

	TEXT("SkipValue", NOSPLIT, "func(s string, i, maxDepth int) (end int, spaced bool)")
	requireAVX2("twin")
	start, end := loadString("s")
	k.p, k.end = cursor(start), end
	k.c, k.objects, k.room, k.spaced = GP64(), GP64(), GP64(), GP64()
	Load(Param("maxDepth"), k.room)
	MOVL(U32(1), k.objects.As32())
	XORL(k.spaced.As32(), k.spaced.As32())

	k.value()
	k.afterValue()

	Label("done")
	SUBQ(Load(Param("s").Base(), GP64()), k.p)
	Store(k.p, Return("end"))
	Store(k.spaced.As8(), Return("spaced"))
	VZEROUPPER()
	RET()

	mark(giveUp)
	VZEROUPPER()
	Label("twin")
	tailCall("skipValueGo")
}

func (k skipper) value() {
	Label("value")
	k.nextToken()
	Label("first_byte")
	k.on('"', "string")
	k.on('{', "object")
	k.on('[', "array")
	k.on('t', "true")
	k.on('f', "false")
	k.on('n', "null")
	k.number()

	for _, word := range []string{"true", "false", "null"} {
		Label(word)
		ADDQ(U8(len(word)), k.p)
		CMPQ(k.p, k.end)
		JA(giveUp)
		CMPL(Mem{Base: k.p, Disp: -4}, U32(binary.LittleEndian.Uint32([]byte(word[len(word)-4:]))))
		JNE(giveUp)
		JMP(LabelRef("after_value"))
	}

	Label("array")
	k.open(0)
	k.on(']', "close")
	JMP(LabelRef("first_byte"))

	Label("object")
	k.open(1)
	k.on('}', "close")
	Label("key")
	k.require('"')
	k.quoted()
	k.nextToken()
	k.require(':')
	INCQ(k.p)
	JMP(LabelRef("value"))

	Label("string")
	k.quoted()
}

func (k skipper) afterValue() {
	Label("after_value")
	CMPQ(k.objects, U8(1))
	JE(LabelRef("done"))
	k.nextToken()
	TESTB(U8(1), k.objects.As8())
	JZ(LabelRef("in_array"))
	k.on('}', "close")
	k.require(',')
	INCQ(k.p)
	k.nextToken()
	JMP(LabelRef("key"))

	Label("in_array")
	k.on(']', "close")
	k.require(',')
	INCQ(k.p)
	JMP(LabelRef("value"))

	Label("close")
	INCQ(k.p)
	INCQ(k.room)
	SHRQ(U8(1), k.objects)
	JMP(LabelRef("after_value"))
}

func (k skipper) open(object int) {
	DECQ(k.room)
	JS(giveUp)
	TESTQ(k.objects, k.objects)
	JS(giveUp)
	LEAQ(Mem{Base: k.objects, Index: k.objects, Scale: 1, Disp: object}, k.objects)
	INCQ(k.p)
	k.nextToken()
}

func (k skipper) on(c byte, target LabelRef) {
	CMPB(k.c.As8(), U8(c))
	JE(target)
}

func (k skipper) require(c byte) {
	CMPB(k.c.As8(), U8(c))
	JNE(giveUp)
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

// quoted passes the string whose opening quote is at p.
func (k skipper) quoted() {
	next, again, closed := newLabel("next"), newLabel("scan"), newLabel("closed")
	mark(next)
	INCQ(k.p)
	mark(again)
	v := loadPadded(k.p, k.end)
	advance(bitsOf(or(delimiters(v), controls(v))), again, k.p)
	k.peek(giveUp)
	k.on('"', closed)
	k.require('\\')
	classes := GP64()
	LEAQ(k.classes, classes)
	class := Mem{Base: classes, Index: k.c, Scale: 1}
	k.step(giveUp)
	TESTB(U8(shortEscape), class)
	JNZ(next)
	k.require('u')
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
	const after = LabelRef("after_value")
	CMPB(k.c.As8(), U8('-'))
	JNE(LabelRef("integer"))
	k.step(giveUp)
	Label("integer")
	k.on('0', "zero")
	k.digits(after)
	JMP(LabelRef("fraction"))
	Label("zero")
	k.step(after)

	Label("fraction")
	CMPB(k.c.As8(), U8('.'))
	JNE(LabelRef("exponent"))
	k.step(giveUp)
	k.digits(after)

	Label("exponent")
	ORB(U8(0x20), k.c.As8())
	CMPB(k.c.As8(), U8('e'))
	JNE(after)
	k.step(giveUp)
	k.on('+', "sign")
	CMPB(k.c.As8(), U8('-'))
	JNE(LabelRef("power"))
	Label("sign")
	k.step(giveUp)
	Label("power")
	k.digits(after)
	JMP(after)
}

// digits passes one digit or more.
func (k skipper) digits(atEnd LabelRef) {
	again, digit := newLabel("digit"), GP32()
	compare := func() {
		LEAL(Mem{Base: k.c, Disp: -'0'}, digit)
		CMPL(digit, U8(9))
	}
	compare()
	JA(giveUp)
	mark(again)
	k.step(atEnd)
	compare()
	JBE(again)
}
