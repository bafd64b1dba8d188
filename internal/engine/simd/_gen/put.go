package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of simd.Put, and its constants. A test there pins them.
const (
	putTag, putTagSize, putOffset, putFlag, putStride, putNested, putCost = 0, 8, 16, 24, 32, 40, 48
	putOp, putThen, putZero, putIndirect, putMask                         = 56, 57, 58, 59, 60

	putSpace = 80
)

var putOps = []string{
	"string", "varint64", "end", "int32", "fixed64", "bool", "message", "messages", "strings", "bytes",
	"time", "flagged", "uint32", "packed64", "packed32", "fixed32", "pointer", "bytes_list", "zigzag64", "zigzag32", "required",
}

// A putter holds the registers of PutFields.
type putter struct {
	walker
	out   reg.GPVirtual // the first byte written
	floor reg.GPVirtual // the least out that leaves room
	op    reg.GPVirtual
}

func putFields() {
	const signature = "func(buf *byte, at int, base, steps *byte, levels int) (start, done, part, abandoned int)"
	fieldKernel("PutFields", "putFields", signature, true, func(w walker) { putter{w, GP64(), GP64(), GP32()}.kernel() })
}

func (k putter) kernel() {
	Load(Param("buf"), k.floor)
	Load(Param("at"), k.out)
	CMPQ(k.out, U32(maxRun))
	LEAQ(Mem{Base: k.floor, Index: k.out, Scale: 1}, k.out)
	LEAQ(Mem{Base: k.out, Disp: -maxRun}, k.p)
	CMOVQHI(k.p, k.floor)
	ADDQ(U8(putSpace), k.floor)
	k.startField()

	Label("string")
	k.text(true, nil, "stop")
	Label("next")
	k.next()
	Label("found")
	dispatch(k.op, putOps, 0, hotOps)
	Label("other")
	dispatch(k.op, putOps, hotOps, len(putOps))

	Label("stop")
	TESTQ(k.top, k.top)
	JZ(LabelRef("return"))
	MOVQ(k.outermost(frameStep), k.step)
	MOVQ(k.outermost(frameFirst), k.p)
	SUBQ(k.outermost(frameCursor), k.p)
	MOVQ(k.p, k.part)
	SUBQ(k.out, k.top)
	MOVQ(k.outermost(frameUndo), k.out)
	ADDQ(k.out, k.top)
	Label("return")
	k.finish(k.out)

	k.presence()
	k.numbers()
	k.messages()
	k.time()
	Label("bytes")
	k.text(false, k.field(putStride), "stop")
	JMP(LabelRef("next"))
	Label("strings")
	k.texts(16, true)
	Label("bytes_list")
	k.texts(24, false)
}

func (k putter) next() {
	ADDQ(U8(fieldStepSize), k.step)
	k.startField()
}

// startField jumps to the op of the current step.
func (k putter) startField() {
	CMPQ(k.out, k.floor)
	JB(LabelRef("stop"))
	MOVBLSX(k.field(putOp), k.op)
	MOVQ(k.field(putOffset), k.p)
	ADDQ(k.base, k.p)
	TESTL(k.op, k.op)
	JZ(LabelRef("string"))
	JS(LabelRef("optional"))
	dispatch(k.op, putOps, 1, hotOps)
	JMP(LabelRef("other"))
}

// presence has the ops that find whether there is a value.
func (k putter) presence() {
	flag, mask := GP64(), GP64()
	Label("optional")
	MOVQ(k.field(putFlag), flag)
	MOVLQSX(k.field(putMask), mask)
	TESTQ(mask, Mem{Base: k.base, Index: flag, Scale: 1})
	JNE(LabelRef("present"))
	ADDQ(U8(fieldStepSize), k.step)
	CMPB(k.field(putOp), U8(0))
	JS(LabelRef("optional"))
	k.startField()

	Label("present")
	MOVBLZX(k.field(putOp), k.op)
	ANDL(U8(0x7f), k.op)
	MOVQ(k.field(putOffset), k.p)
	ADDQ(k.base, k.p)
	CMPL(k.op, U8(slices.Index(putOps, "pointer")))
	JNE(LabelRef("found"))
	Label("pointer")
	MOVQ(k.value(0), k.p)
	TESTQ(k.p, k.p)
	JZ(LabelRef("stop"))
	Label("then")
	MOVBLZX(k.field(putThen), k.op)
	dispatch(k.op, putOps, 0, hotOps)
	JMP(LabelRef("other"))

	Label("flagged")
	MOVQ(k.field(putFlag), flag)
	CMPB(Mem{Base: k.base, Index: flag, Scale: 1}, U8(0))
	JNE(LabelRef("then"))
	JMP(LabelRef("next"))

	Label("required")
	MOVQ(k.field(putFlag), flag)
	MOVL(k.field(putMask), mask.As32())
	TESTB(mask.As8(), Mem{Base: k.base, Index: flag, Scale: 1})
	JE(LabelRef("stop"))
	CMPB(k.field(putIndirect), U8(0))
	JE(LabelRef("then"))
	JMP(LabelRef("pointer"))
}

func (k putter) numbers() {
	x, size := GP64(), GP64()
	// Size is that of the value, negated. A zero is written anyway, and then not counted.
	finish := func() {
		zero := GP64()
		k.tag(size)
		MOVBQZX(k.field(putZero), zero)
		ORQ(x, zero)
		CMOVQEQ(zero, size)
		ADDQ(size, k.out)
		k.next()
	}
	Label("varint64")
	MOVQ(k.value(0), x)
	Label("varint")
	k.varint(x, size)
	finish()
	Label("int32")
	MOVLQSX(k.value(0), x)
	k.varint(x, size)
	finish()
	Label("uint32")
	MOVL(k.value(0), x.As32())
	JMP(LabelRef("varint"))

	Label("zigzag32")
	MOVLQSX(k.value(0), x)
	JMP(LabelRef("zigzag"))
	Label("zigzag64")
	MOVQ(k.value(0), x)
	Label("zigzag")
	MOVQ(x, size)
	SARQ(U8(63), size)
	ADDQ(x, x)
	XORQ(size, x)
	JMP(LabelRef("varint"))

	fixed := func(name string, width int, load, store func()) {
		Label(name)
		load()
		store()
		MOVQ(I32(-width), size)
		finish()
	}
	fixed("bool", 1, func() { MOVBQZX(k.value(0), x) }, func() { MOVB(x.As8(), Mem{Base: k.out, Disp: -1}) })
	fixed("fixed32", 4, func() { MOVL(k.value(0), x.As32()) }, func() { MOVL(x.As32(), Mem{Base: k.out, Disp: -4}) })
	fixed("fixed64", 8, func() { MOVQ(k.value(0), x) }, func() { MOVQ(x, Mem{Base: k.out, Disp: -8}) })

	Label("packed64")
	k.packed(8, x, size, MOVQ)
	Label("packed32")
	k.packed(4, x, size, MOVLQSX)
}

// tag stores the tag before a value whose size is given negated, and adds it to that.
func (k putter) tag(size reg.GPVirtual) {
	tag := GP64()
	MOVQ(k.field(putTag), tag)
	MOVQ(tag, Mem{Base: k.out, Index: size, Scale: 1, Disp: -8})
	SUBQ(k.field(putTagSize), size)
}

// shortHeader writes the tag and a length of under 128 before start.
func (k putter) shortHeader(start, length reg.GPVirtual) {
	tag := GP64()
	MOVB(length.As8(), Mem{Base: start, Disp: -1})
	MOVQ(k.field(putTag), tag)
	MOVQ(tag, Mem{Base: start, Disp: -9})
	LEAQ(Mem{Base: start, Disp: -1}, k.out)
	SUBQ(k.field(putTagSize), k.out)
}

// header writes the tag and any length.
func (k putter) header(length reg.GPVirtual) {
	size := GP64()
	k.varint(length, size)
	k.tag(size)
	ADDQ(size, k.out)
}

// varint stores x before out, and sets size to its size, negated.
func (k putter) varint(x, size reg.GPVirtual) {
	high, shift, done := GP64(), GP64(), newLabel("varint_done")
	MOVQ(x, high)
	SHRQ(U8(56), high)
	JNZ(k.aside("long_varint", func() {
		// The ninth byte has the top eight bits, of which the highest also announces a tenth.
		MOVB(U8(1), Mem{Base: k.out, Disp: -1})
		MOVQ(x, size)
		SARQ(U8(63), size)
		MOVB(high.As8(), Mem{Base: k.out, Index: size, Scale: 1, Disp: -1})
		SUBQ(U8(9), size)
		MOVQ(x, high)
		ANDQ(word(1<<56-1), high)
		low := k.spread(high)
		ORQ(word(0x8080808080808080), low)
		MOVQ(low, Mem{Base: k.out, Index: size, Scale: 1})
		JMP(done)
	}))
	bytes := k.spread(x)
	MOVQ(bytes, size)
	ORQ(U8(1), size)
	LZCNTQ(size, shift)
	ANDL(U8(56), shift.As32())
	SHLXQ(shift, bytes, bytes)
	ORQ(word(0x0080808080808080), bytes)
	MOVQ(bytes, Mem{Base: k.out, Disp: -8})
	LEAQ(Mem{Base: shift, Disp: -64}, size)
	SARQ(U8(3), size)
	mark(done)
}

// spread gives each seven of the 56 bits of x a byte. PDEP takes hundreds of cycles on
// Zen 1 and 2, and three on every CPU that has AVX-512.
func (k putter) spread(x reg.GPVirtual) reg.GPVirtual {
	bytes, upper := GP64(), GP64()
	if k.avx512 {
		PDEPQ(word(0x7f7f7f7f7f7f7f7f), x, bytes)
		return bytes
	}
	// Adding the upper halves 15 times, 3 times and once moves them up by 4, 2 and 1 bits.
	MOVQ(word(0x00fffffff0000000), upper)
	ANDQ(x, upper)
	IMUL3Q(U32(15), upper, bytes)
	ADDQ(x, bytes)
	MOVQ(word(0x0fffc0000fffc000), upper)
	ANDQ(bytes, upper)
	ADDQ(upper, bytes)
	LEAQ(Mem{Base: bytes, Index: upper, Scale: 2}, bytes)
	MOVQ(word(0x3f803f803f803f80), upper)
	ANDQ(bytes, upper)
	ADDQ(upper, bytes)
	return bytes
}

// packed writes all of the slice at p as varints, or none of it.
func (k putter) packed(width int32, x, size reg.GPVirtual, load func(from, to Op)) {
	first, left, before, more := GP64(), GP64(), GP64(), newLabel("element")
	MOVQ(k.value(8), left)
	TESTQ(left, left)
	JZ(LabelRef("next"))
	CMPQ(left, U32(maxRun/16))
	JA(LabelRef("stop"))
	MOVQ(k.value(0), first)
	MOVQ(k.out, before)
	mark(more)
	load(Mem{Base: first, Index: left, Scale: uint8(width), Disp: -int(width)}, x)
	k.varint(x, size)
	ADDQ(size, k.out)
	CMPQ(k.out, k.floor)
	JB(k.aside("undo", func() {
		MOVQ(before, k.out)
		JMP(LabelRef("stop"))
	}))
	DECQ(left)
	JNZ(more)
	MOVQ(before, x)
	SUBQ(k.out, x)
	JMP(LabelRef("varint"))
}

// messages has the ops that go into a struct or a list of them, and out again.
func (k putter) messages() {
	last, count := GP64(), GP64()
	Label("message")
	MOVQ(k.p, last)
	JMP(LabelRef("push"))
	Label("messages")
	MOVQ(k.value(8), count)
	TESTQ(count, count)
	JZ(LabelRef("next"))
	k.refuseLongNested(count)
	MOVQ(k.value(0), last)
	LEAQ(Mem{Base: count, Disp: -1}, k.p)
	IMULQ(k.field(putStride), k.p)
	ADDQ(last, k.p)
	Label("push")
	k.push(last)
	enter := func() {
		MOVQ(k.out, k.frame(frameUndo))
		k.enter(k.field(putIndirect))
		MOVQ(k.field(putCost), count)
		MOVQ(k.field(putNested), k.step)
		SUBQ(count, k.fuel)
		JS(LabelRef("stop"))
		k.startField()
	}
	enter()

	Label("end")
	TESTQ(k.top, k.top)
	JZ(LabelRef("return"))
	length := GP64()
	MOVQ(k.frame(frameStep), k.step)
	MOVQ(k.frame(frameUndo), length)
	SUBQ(k.out, length)
	JZ(k.aside("empty_message", func() {
		CMPB(k.field(putZero), U8(0))
		JE(LabelRef("left"))
		JMP(LabelRef("counted"))
	}))
	Label("counted")
	CMPQ(length, U8(127))
	JA(k.aside("long_message", func() {
		k.header(length)
		JMP(LabelRef("left"))
	}))
	k.shortHeader(k.out, length)
	Label("left")
	MOVQ(k.frame(frameCursor), k.p)
	CMPQ(k.p, k.frame(frameLast))
	JE(LabelRef("pop"))
	SUBQ(k.field(putStride), k.p)
	enter()
	Label("pop")
	MOVQ(k.frame(frameBase), k.base)
	SUBQ(U8(frameSize), k.top)
	k.next()
}

// time writes a google.protobuf.Timestamp, or stops outside the years 1 to 9999.
func (k putter) time() {
	const year10000 = 315537897600
	Label("time")
	seconds, nanos := k.loadTime()
	length, size := GP64(), GP64()
	MOVBQZX(k.field(putZero), size)
	ORQ(seconds, size)
	ORQ(nanos, size)
	JZ(LabelRef("next"))
	k.needLevel()
	CMPQ(seconds, word(year10000))
	JAE(LabelRef("stop"))
	SUBQ(word(year1970), seconds)
	MOVQ(k.out, length)
	for i, x := range []reg.GPVirtual{nanos, seconds} {
		k.varint(x, size)
		DECQ(size)
		MOVB(U8((2-i)<<3), Mem{Base: k.out, Index: size, Scale: 1})
		TESTQ(x, x)
		CMOVQEQ(x, size)
		ADDQ(size, k.out)
	}
	SUBQ(k.out, length)
	k.shortHeader(k.out, length)
	JMP(LabelRef("next"))
}

// texts writes the slice at p, whose elements have the given size and start like a string.
func (k putter) texts(size int32, utf8 bool) {
	slice, more := GP64(), newLabel("element")
	atEnd := func(p reg.GPVirtual) {
		IMUL3Q(U32(size), Mem{Base: slice, Disp: 8}, p)
		ADDQ(Mem{Base: slice}, p)
	}
	stop := k.aside("stop_in_list", func() {
		end := GP64()
		atEnd(end)
		SUBQ(k.p, end)
		SUBQ(I32(size), end)
		MOVQ(end, k.part)
		JMP(LabelRef("stop"))
	})
	MOVQ(k.p, slice)
	atEnd(k.p)
	mark(more)
	CMPQ(k.p, Mem{Base: slice})
	JBE(LabelRef("next"))
	SUBQ(I32(size), k.p)
	CMPQ(k.out, k.floor)
	JB(stop)
	k.text(utf8, nil, stop)
	JMP(more)
}

// text writes the string at p with its tag, or jumps to stop and leaves out as it was. Its
// length is multiplied by scale, unless that is nil.
func (k putter) text(utf8 bool, scale Op, stop LabelRef) {
	m, header, done := move{walker: k.walker, src: GP64(), dst: GP64(), n: GP64()}, newLabel("header"), newLabel("done")
	longHeader := newLabel("long_header")
	if utf8 {
		m.invalid = stop
		m.check = k.aside("check", func() {
			m.validate()
			JNZ(stop)
			CMPQ(m.n, U8(127))
			JBE(header)
			JMP(longHeader)
		})
	}
	MOVQ(k.value(0), m.src)
	MOVQ(k.value(8), m.n)
	if scale != nil {
		IMULQ(scale, m.n)
	}
	MOVQ(k.out, m.dst)
	SUBQ(m.n, m.dst)
	m.unlessUsual(k.aside("unusual", func() {
		long := newLabel("long")
		CMPQ(m.n, U8(m.longest()))
		JA(long)
		if m.shortest() > 1 {
			TESTQ(m.n, m.n)
			JNZ(k.aside("tiny", func() {
				m.tiny()
				JMP(header)
			}))
		}
		CMPB(k.field(putZero), U8(0))
		JE(done)
		JMP(header)

		mark(long)
		CMPQ(m.n, U32(longPayload))
		JAE(stop)
		CMPQ(m.dst, k.floor)
		JB(stop)
		m.long()
		mark(longHeader)
		MOVQ(m.dst, k.out)
		k.header(m.n)
		JMP(done)
	}))
	m.usual(true)
	mark(header)
	k.shortHeader(m.dst, m.n)
	mark(done)
}
