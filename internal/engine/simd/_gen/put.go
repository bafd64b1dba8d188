package main

import (
	"bytes"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of simd.Put, and its constants. A test there pins them.
const (
	putTag, putTagSize, putOffset, putOp, putPointer, putZero, putSize = 0, 8, 16, 24, 25, 26, 32

	putSpace = 192
)

var putOps = []string{"string", "varint64", "int32", "fixed64", "bool", "uint32", "packed64", "strings", "nothing"}

// A putter holds the registers of PutFields.
type putter struct {
	put                             reg.GPVirtual // the current field
	out                             reg.GPVirtual // the first byte written
	floor                           reg.GPVirtual // the least out that leaves room
	p                               reg.GPVirtual // the value
	tailMask, payloadBits, moreBits Mem
}

func (k putter) field(at int) Mem { return Mem{Base: k.put, Disp: at} }

func putFields() {
	k := putter{put: GP64(), out: GP64(), floor: GP64(), p: GP64()}
	k.tailMask = table("tailMask", append(make([]byte, 32), bytes.Repeat([]byte{0xff}, 32)...))
	k.payloadBits = table("payloadBits", bytes.Repeat([]byte{0x7f}, 8))
	k.moreBits = table("moreBits", append(bytes.Repeat([]byte{0x80}, 7), 0))

	TEXT("PutFields", NOSPLIT, "func(buf *byte, at int, base *byte, puts []byte) (start, done int)")
	left, base := GP64(), Load(Param("base"), GP64())
	Load(Param("buf"), k.floor)
	Load(Param("at"), k.out)
	Load(Param("puts").Base(), k.put)
	Load(Param("puts").Len(), left)
	ADDQ(k.floor, k.out)
	ADDQ(U32(putSpace), k.floor)
	requireAVX2("return")
	TESTQ(left, left)
	JZ(LabelRef("return"))

	Label("field")
	CMPQ(k.out, k.floor)
	JB(LabelRef("stop"))
	MOVQ(k.field(putOffset), k.p)
	ADDQ(base, k.p)
	CMPB(k.field(putPointer), U8(0))
	JE(LabelRef("found"))
	MOVQ(Mem{Base: k.p}, k.p)
	TESTQ(k.p, k.p)
	JZ(LabelRef("next"))
	Label("found")
	op := GP32()
	MOVBLZX(k.field(putOp), op)
	TESTL(op, op)
	JNZ(LabelRef("other"))
	k.text("stop")

	Label("next")
	ADDQ(U8(putSize), k.put)
	DECQ(left)
	JNZ(LabelRef("field"))
	Label("stop")
	VZEROUPPER()
	Label("return")
	SUBQ(Load(Param("buf"), GP64()), k.out)
	Store(k.out, ReturnIndex(0))
	done := Load(Param("puts").Len(), GP64())
	SUBQ(left, done)
	Store(done, ReturnIndex(1))
	RET()

	dispatch(op, putOps)
	k.numbers()
	Label("strings")
	k.elements(16, k.text, func(reg.Register) { JMP(LabelRef("next")) })
	Label("nothing")
	CMPQ(Mem{Base: k.p}, U8(0))
	JE(LabelRef("next"))
	JMP(LabelRef("stop"))
}

func (k putter) numbers() {
	x, size := GP64(), GP64()
	Label("int32")
	MOVLQSX(Mem{Base: k.p}, x)
	JMP(LabelRef("varint"))
	Label("bool")
	MOVBQZX(Mem{Base: k.p}, x)
	JMP(LabelRef("varint"))
	Label("uint32")
	MOVL(Mem{Base: k.p}, x.As32())
	JMP(LabelRef("varint"))

	// The length of the elements is then written as any number is.
	Label("packed64")
	k.elements(8, func(rare LabelRef) {
		MOVQ(Mem{Base: k.p}, x)
		k.varint(x, size, rare)
		ADDQ(size, k.out)
	}, func(before reg.Register) {
		MOVQ(before, x)
		SUBQ(k.out, x)
		JMP(LabelRef("varint"))
	})

	Label("fixed64")
	MOVQ(Mem{Base: k.p}, x)
	MOVQ(x, Mem{Base: k.out, Disp: -8})
	MOVQ(I32(-8), size)
	JMP(LabelRef("tag"))

	Label("varint64")
	MOVQ(Mem{Base: k.p}, x)
	Label("varint")
	k.varint(x, size, "stop")

	// Size is that of the value, negated. A zero is written anyway, and then not counted.
	Label("tag")
	tag, zero := GP64(), GP64()
	MOVQ(k.field(putTag), tag)
	MOVQ(tag, Mem{Base: k.out, Index: size, Scale: 1, Disp: -8})
	SUBQ(k.field(putTagSize), size)
	MOVBQZX(k.field(putZero), zero)
	ORQ(x, zero)
	CMOVQEQ(zero, size)
	ADDQ(size, k.out)
	JMP(LabelRef("next"))
}

// varint stores x before out, and sets size to its size, negated.
func (k putter) varint(x, size reg.GPVirtual, rare LabelRef) {
	word, shift := GP64(), GP64()
	MOVQ(x, word)
	SHRQ(U8(56), word)
	JNZ(rare)
	PDEPQ(k.payloadBits, x, word)
	MOVQ(word, size)
	ORQ(U8(1), size)
	BSRQ(size, size)
	NOTQ(size)
	MOVQ(size, shift)
	ANDL(U8(56), shift.As32())
	SHLXQ(shift, word, word)
	ORQ(k.moreBits, word)
	MOVQ(word, Mem{Base: k.out, Disp: -8})
	SARQ(U8(3), size)
}

// elements writes all of the slice at p, last first, and then ends it; or else none of it.
func (k putter) elements(size int32, element func(rare LabelRef), end func(before reg.Register)) {
	more, undo, done := newLabel("element"), newLabel("undo"), newLabel("elements_done")
	first, before := GP64(), GP64()
	MOVQ(Mem{Base: k.p}, first)
	IMUL3Q(U32(size), Mem{Base: k.p, Disp: 8}, k.p)
	ADDQ(first, k.p)
	MOVQ(k.out, before)
	mark(more)
	CMPQ(k.p, first)
	JE(done)
	SUBQ(I32(size), k.p)
	element(undo)
	CMPQ(k.out, k.floor)
	JAE(more)
	mark(undo)
	MOVQ(before, k.out)
	JMP(LabelRef("stop"))
	mark(done)
	end(before)
}

// text writes the string at p with its tag, or jumps to rare and leaves out as it was.
func (k putter) text(rare LabelRef) {
	unusual, tiny, long := newLabel("unusual"), newLabel("tiny"), newLabel("long")
	check, header, done := newLabel("check"), newLabel("header"), newLabel("done")
	src, n, dst, high, t := GP64(), GP64(), GP64(), GP64(), GP64()
	last := func(base reg.Register, size int) Mem { return Mem{Base: base, Index: n, Scale: 1, Disp: -size} }
	MOVQ(Mem{Base: k.p}, src)
	MOVQ(Mem{Base: k.p, Disp: 8}, n)
	MOVQ(k.out, dst)
	SUBQ(n, dst)
	LEAQ(Mem{Base: n, Disp: -4}, t)
	CMPQ(t, U8(32-4))
	JA(unusual)

	// A masked load takes the whole dwords at the end, and a plain one the first four bytes.
	v := YMM()
	MOVL(n.As32(), t.As32())
	ANDL(U8(60), t.As32())
	LEAQ(k.tailMask, high)
	VPMASKMOVD(last(src, 32), load(Mem{Base: high, Index: t, Scale: 1}), v)
	MOVL(Mem{Base: src}, t.As32())
	VMOVDQU(v, Mem{Base: k.out, Disp: -32})
	MOVL(t.As32(), Mem{Base: dst})
	VPMOVMSKB(v, high.As32())
	ANDL(highBit, t.As32())
	ORL(t.As32(), high.As32())
	JZ(header)

	mark(check)
	LEAQ(last(src, 0), high)
	previous, faults, more := zero(), zero(), newLabel("validate")
	mark(more)
	VPOR(utf8Faults(slide(previous, loadPadded(src, high))), faults, faults)
	ADDQ(U8(32), src)
	CMPQ(src, high)
	JBE(more)
	VPTEST(faults, faults)
	JZ(header)
	JMP(rare)

	mark(unusual)
	CMPQ(n, U8(32))
	JA(long)
	TESTQ(n, n)
	JNZ(tiny)
	CMPB(k.field(putZero), U8(0))
	JE(done)
	JMP(header)

	mark(tiny)
	TESTB(U8(0x80), copyTiny(Mem{Base: dst}, src, n).As8())
	JZ(header)
	JMP(check)

	// Four vectors cover any length, those past the end being moved back to it.
	mark(long)
	CMPQ(n, U8(127))
	JA(rare)
	all := load(Mem{Base: src})
	VMOVDQU(all, Mem{Base: dst})
	for _, end := range []uint32{64, 96, 128} {
		MOVL(U32(end), t.As32())
		CMPQ(t, n)
		CMOVQHI(n, t)
		piece := load(Mem{Base: src, Index: t, Scale: 1, Disp: -32})
		VMOVDQU(piece, Mem{Base: dst, Index: t, Scale: 1, Disp: -32})
		VPOR(piece, all, all)
	}
	VPMOVMSKB(all, high.As32())
	TESTL(high.As32(), high.As32())
	JNZ(check)

	mark(header)
	MOVB(n.As8(), Mem{Base: dst, Disp: -1})
	MOVQ(k.field(putTag), t)
	MOVQ(t, Mem{Base: dst, Disp: -9})
	LEAQ(Mem{Base: dst, Disp: -1}, k.out)
	SUBQ(k.field(putTagSize), k.out)
	mark(done)
}
