package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of simd.Pack, and its constants. A test there pins them.
const (
	packKey, packNested, packOffset, packEmptyAt, packStride   = 0, 32, 40, 44, 48
	packKeySize, packEmptySize, packOp, packThen, packIndirect = 52, 53, 54, 55, 56

	packSpace = 80
)

var packOps = []string{
	"string", "int64", "int32", "float64", "bool", "struct", "list", "pointer", "bytes", "time",
	"uint64", "uint32", "float32", "int16", "uint16", "int8", "uint8", "elements", "end",
}

// A packer holds the registers of PackFields.
type packer struct {
	walker
	end     reg.GPVirtual // the end of the last field or element that is complete
	out     reg.GPVirtual // the end of what is written of the current one
	ceiling reg.GPVirtual // the greatest out that leaves room
	header  reg.GPVirtual // the byte that counts the fields of the current struct
	op      reg.GPVirtual
}

// packFields has no form for AVX-512: without UTF-8 to check, that was no faster.
func packFields() {
	const signature = "func(buf *byte, size, at, header int, base, steps *byte, levels int) (end, done, part, abandoned int)"
	fieldKernel("PackFields", "packFields", signature, false, func(w walker) { packer{w, GP64(), GP64(), GP64(), GP64(), GP32()}.kernel() })
}

func (k packer) kernel() {
	Load(Param("buf"), k.p)
	Load(Param("size"), k.ceiling)
	Load(Param("at"), k.end)
	Load(Param("header"), k.header)
	LEAQ(Mem{Base: k.end, Disp: maxRun}, k.out)
	CMPQ(k.out, k.ceiling)
	CMOVQLT(k.out, k.ceiling)
	LEAQ(Mem{Base: k.p, Index: k.ceiling, Scale: 1, Disp: -packSpace}, k.ceiling)
	ADDQ(k.p, k.end)
	ADDQ(k.p, k.header)
	MOVQ(k.end, k.out)
	k.startField()

	Label("string")
	k.text("stop")
	Label("written")
	MOVQ(k.out, k.end)
	Label("next")
	k.next()
	Label("found")
	dispatch(k.op, packOps, 0, hotOps)
	Label("other")
	dispatch(k.op, packOps, hotOps, len(packOps))

	Label("stop")
	TESTQ(k.top, k.top)
	JZ(LabelRef("return"))
	MOVQ(k.outermost(frameStep), k.step)
	MOVQ(k.outermost(frameCursor), k.p)
	SUBQ(k.outermost(frameFirst), k.p)
	MOVQ(k.p, k.part)
	ADDQ(k.out, k.top)
	MOVQ(k.outermost(frameUndo), k.end)
	SUBQ(k.end, k.top)
	Label("return")
	k.finish(k.end)

	k.optional()
	Label("pointer")
	MOVQ(k.value(0), k.p)
	MOVBLZX(k.field(packThen), k.op)
	TESTQ(k.p, k.p)
	JNZ(LabelRef("found"))
	Label("nil")
	k.code(0xc0)
	JMP(LabelRef("written"))

	k.scalars()
	k.time()
	k.lists()
}

// written ends a field and starts the next.
func (k packer) written() {
	MOVQ(k.out, k.end)
	k.next()
}

func (k packer) next() {
	ADDQ(U8(fieldStepSize), k.step)
	k.startField()
}

// startField jumps to the op of the current step, unless that is left out.
func (k packer) startField() {
	MOVBLZX(k.field(packOp), k.op)
	CMPL(k.op, U8(slices.Index(packOps, "end")))
	JE(LabelRef("end"))
	CMPB(k.field(packEmptySize), U8(0))
	JNE(LabelRef("optional"))
	k.key()
}

// key writes that, and jumps to the op.
func (k packer) key() {
	CMPQ(k.end, k.ceiling)
	JA(LabelRef("stop"))
	VMOVDQU(load(k.field(packKey)), Mem{Base: k.end})
	MOVBQZX(k.field(packKeySize), k.out)
	ADDQ(k.end, k.out)
	MOVL(k.field(packOffset), k.p.As32())
	ADDQ(k.base, k.p)
	dispatch(k.op, packOps, 0, hotOps)
	JMP(LabelRef("other"))
}

func (k packer) code(code uint8) {
	MOVB(U8(code), Mem{Base: k.out})
	INCQ(k.out)
}

// optional leaves a field out if the one, four or eight bytes that tell are zero.
func (k packer) optional() {
	Label("optional")
	MOVL(k.field(packEmptyAt), k.p.As32())
	ADDQ(k.base, k.p)
	narrow := func(name string, compare func(a, b Op)) LabelRef {
		return k.aside(name, func() {
			compare(k.value(0), U8(0))
			JMP(LabelRef("unless_empty"))
		})
	}
	CMPB(k.field(packEmptySize), U8(4))
	JB(narrow("empty_byte", CMPB))
	JE(narrow("empty_dword", CMPL))
	CMPQ(k.value(0), U8(0))
	Label("unless_empty")
	JE(LabelRef("empty"))
	k.key()
	Label("empty")
	DECQ(k.fuel)
	JS(LabelRef("stop"))
	DECB(Mem{Base: k.header})
	k.next()
}

// integerForms gives, by the index of an integer's highest bit: its code, where its
// bytes start, how many bits of a word they leave unused, and its whole size. From -32 to
// 127 the one byte takes the place of the code. The second half is for negative integers,
// by their highest bit that is clear.
func integerForms() (forms []byte) {
	for _, half := range []struct{ code, fixBits, signBits byte }{{0xcc, 7, 0}, {0xd0, 5, 1}} {
		for bit := range byte(64) {
			log := byte(0)
			for log < 3 && 8<<log <= bit+half.signBits {
				log++
			}
			if bit < half.fixBits {
				forms = append(forms, 0, 0, 56, 1)
			} else {
				forms = append(forms, half.code+log, 1, 64-8<<log, 1+1<<log)
			}
		}
	}
	return forms
}

// integer writes x, and uses it up.
func (k packer) integer(x reg.GPVirtual, signed bool) {
	form, t, found := GP64(), GP64(), newLabel("form")
	MOVQ(x, t)
	ORQ(U8(1), t)
	if signed {
		JS(k.aside("negative", func() {
			NOTQ(t)
			ORQ(U8(1), t)
			BSRQ(t, t)
			ADDL(U8(64), t.As32())
			JMP(found)
		}))
	}
	LZCNTQ(t, t) // BSR is slow before Zen 4
	XORL(U8(63), t.As32())
	mark(found)
	LEAQ(sharedTable("integerForms", integerForms()), form)
	LEAQ(Mem{Base: form, Index: t, Scale: 4}, form)
	MOVBLZX(Mem{Base: form}, t.As32())
	MOVB(t.As8(), Mem{Base: k.out})
	MOVBLZX(Mem{Base: form, Disp: 2}, t.As32())
	SHLXQ(t, x, x)
	BSWAPQ(x)
	MOVBLZX(Mem{Base: form, Disp: 1}, t.As32())
	MOVQ(x, Mem{Base: k.out, Index: t, Scale: 1})
	MOVBLZX(Mem{Base: form, Disp: 3}, t.As32())
	ADDQ(t, k.out)
}

// signed returns an emitter for the signed integer that load takes from p.
func (k packer) signed(load func(from, to Op)) func(LabelRef) {
	return func(LabelRef) {
		x := GP64()
		load(k.value(0), x)
		k.integer(x, true)
	}
}

func (k packer) float64(LabelRef) {
	x := GP64()
	MOVQ(k.value(0), x)
	BSWAPQ(x)
	MOVB(U8(0xcb), Mem{Base: k.out})
	MOVQ(x, Mem{Base: k.out, Disp: 1})
	ADDQ(U8(9), k.out)
}

func (k packer) scalars() {
	scalar := func(name string, write func(stop LabelRef)) {
		Label(name)
		if write("stop"); slices.Index(packOps, name) < hotOps {
			k.written()
		} else {
			JMP(LabelRef("written"))
		}
	}
	scalar("int64", k.signed(MOVQ))
	scalar("int32", k.signed(MOVLQSX))
	scalar("int16", k.signed(MOVWQSX))
	scalar("int8", k.signed(MOVBQSX))
	scalar("float64", k.float64)
	scalar("bytes", k.bytes)

	x := GP64()
	for _, narrow := range []struct {
		name string
		load func(from, to Op)
	}{{"uint8", MOVBLZX}, {"uint16", MOVWLZX}, {"uint32", MOVL}} {
		Label(narrow.name)
		narrow.load(k.value(0), x.As32())
		JMP(LabelRef("unsigned"))
	}
	scalar("uint64", func(LabelRef) {
		MOVQ(k.value(0), x)
		Label("unsigned")
		k.integer(x, false)
	})
	scalar("float32", func(LabelRef) {
		MOVL(k.value(0), x.As32())
		BSWAPL(x.As32())
		MOVB(U8(0xca), Mem{Base: k.out})
		MOVL(x.As32(), Mem{Base: k.out, Disp: 1})
		ADDQ(U8(5), k.out)
	})
	scalar("bool", func(LabelRef) {
		MOVBLZX(k.value(0), x.As32())
		ADDL(U32(0xc2), x.As32())
		MOVB(x.As8(), Mem{Base: k.out})
		INCQ(k.out)
	})
}

// time writes the timestamp extension in the shortest of its three forms.
func (k packer) time() {
	Label("time")
	seconds, nanos := k.loadTime()
	t := GP64()
	SUBQ(word(year1970), seconds)
	MOVQ(seconds, t)
	SHRQ(U8(34), t)
	JNZ(LabelRef("time96"))
	SHLQ(U8(34), nanos)
	ORQ(nanos, seconds)
	BSWAPQ(seconds)
	MOVW(U16(0xffd7), Mem{Base: k.out})
	MOVQ(seconds, Mem{Base: k.out, Disp: 2})
	ADDQ(U8(10), k.out)
	TESTL(seconds.As32(), seconds.As32())
	JNZ(LabelRef("written"))
	SHRQ(U8(32), seconds)
	MOVB(U8(0xd6), Mem{Base: k.out, Disp: -10})
	MOVL(seconds.As32(), Mem{Base: k.out, Disp: -8})
	SUBQ(U8(4), k.out)
	JMP(LabelRef("written"))

	Label("time96")
	BSWAPL(nanos.As32())
	BSWAPQ(seconds)
	MOVL(U32(0xff0cc7), Mem{Base: k.out})
	MOVL(nanos.As32(), Mem{Base: k.out, Disp: 3})
	MOVQ(seconds, Mem{Base: k.out, Disp: 7})
	ADDQ(U8(15), k.out)
	JMP(LabelRef("written"))
}

// lists has the ops that go into a struct or a slice, and out again.
func (k packer) lists() {
	count, last, op := GP64(), GP64(), GP32()
	Label("list")
	CMPQ(k.value(0), U8(0))
	JE(LabelRef("nil"))
	MOVQ(k.value(8), count)
	k.refuseLongNested(count)
	k.needLevel()
	CMPQ(count, U8(15))
	JA(k.aside("array16", func() {
		CMPQ(count, U32(1<<16))
		JAE(LabelRef("stop"))
		k.length16(0xdc, count)
		JMP(LabelRef("elements"))
	}))
	ADDL(U32(0x90), count.As32())
	MOVB(count.As8(), Mem{Base: k.out})
	INCQ(k.out)

	Label("elements")
	MOVQ(k.value(8), last)
	SUBQ(U8(1), last)
	JB(LabelRef("written"))
	MOVL(k.field(packStride), count.As32())
	IMULQ(count, last)
	MOVQ(k.value(0), k.p)
	ADDQ(k.p, last)
	MOVBLZX(k.field(packThen), op)
	for value, name := range packOps {
		write, ok := map[string]func(LabelRef){
			"string": k.text, "bytes": k.bytes, "int64": k.signed(MOVQ), "int32": k.signed(MOVLQSX), "float64": k.float64,
		}[name]
		if ok {
			CMPL(op, U8(value))
			JE(k.aside(name+"_list", func() { k.scalarElements(last, count, write) }))
		}
	}
	JMP(LabelRef("push"))

	Label("struct")
	MOVQ(k.p, last)
	Label("push")
	k.push(last)
	MOVQ(k.header, k.frame(frameHeader))
	enter := func() {
		MOVQ(k.end, k.frame(frameUndo))
		k.enter(k.field(packIndirect))
		MOVQ(k.field(packNested), k.step) // the first step holds the header as its key
		MOVQ(k.out, k.header)
		MOVL(k.field(packKey), count.As32())
		MOVL(count.As32(), Mem{Base: k.out})
		MOVBQZX(k.field(packKeySize), count)
		ADDQ(count, k.out)
		k.written()
	}
	enter()

	Label("end")
	TESTQ(k.top, k.top)
	JZ(LabelRef("return"))
	CMPQ(k.end, k.ceiling)
	JA(LabelRef("stop"))
	MOVQ(k.frame(frameStep), k.step)
	MOVQ(k.frame(frameCursor), k.p)
	CMPQ(k.p, k.frame(frameLast))
	JE(LabelRef("pop"))
	MOVL(k.field(packStride), count.As32())
	ADDQ(count, k.p)
	enter()
	Label("pop")
	MOVQ(k.frame(frameBase), k.base)
	MOVQ(k.frame(frameHeader), k.header)
	SUBQ(U8(frameSize), k.top)
	k.next()
}

// scalarElements writes those from p to last.
func (k packer) scalarElements(last, stride reg.GPVirtual, write func(stop LabelRef)) {
	more, first := newLabel("element"), k.frames.Offset(frameFirst) // no frame has the offset zero
	stop := k.aside("stop_in_list", func() {
		SUBQ(first, k.p)
		MOVQ(k.p, k.part)
		JMP(LabelRef("stop"))
	})
	MOVQ(k.p, first)
	mark(more)
	CMPQ(k.out, k.ceiling)
	JA(stop)
	write(stop)
	MOVQ(k.out, k.end)
	ADDQ(stride, k.p)
	CMPQ(k.p, last)
	JBE(more)
	JMP(LabelRef("next"))
}

// length16 writes a code and a length of two bytes.
func (k packer) length16(code uint8, length reg.GPVirtual) {
	t := GP32()
	MOVL(length.As32(), t)
	ROLW(U8(8), t.As16())
	MOVB(U8(code), Mem{Base: k.out})
	MOVW(t.As16(), Mem{Base: k.out, Disp: 1})
	ADDQ(U8(3), k.out)
}

func (k packer) length8(code uint8, length reg.GPVirtual) {
	MOVB(U8(code), Mem{Base: k.out})
	MOVB(length.As8(), Mem{Base: k.out, Disp: 1})
	ADDQ(U8(2), k.out)
}

func (k packer) text(stop LabelRef) {
	k.payload(0xd9, stop, func(n reg.GPVirtual) {
		code := GP32()
		LEAL(Mem{Base: n, Disp: 0xa0}, code)
		MOVB(code.As8(), Mem{Base: k.out})
		INCQ(k.out)
	})
}

func (k packer) bytes(stop LabelRef) {
	done := newLabel("done")
	CMPQ(k.value(0), U8(0))
	JE(k.aside("nil_bytes", func() {
		k.code(0xc0)
		JMP(done)
	}))
	k.payload(0xc4, stop, func(n reg.GPVirtual) { k.length8(0xc4, n) })
	mark(done)
}

// payload writes the string at p. ShortHeader serves up to move.longest bytes, and above
// that the header has code8 or the code after it.
func (k packer) payload(code8 uint8, stop LabelRef, shortHeader func(n reg.GPVirtual)) {
	m, copied := move{walker: k.walker, src: GP64(), dst: k.out, n: GP64()}, newLabel("copied")
	MOVQ(k.value(0), m.src)
	MOVQ(k.value(8), m.n)
	m.unlessUsual(k.aside("unusual", func() {
		long, headed := newLabel("long"), newLabel("headed")
		CMPQ(m.n, U8(m.longest()))
		JA(long)
		shortHeader(m.n)
		TESTQ(m.n, m.n)
		JZ(copied)
		m.tiny()
		JMP(copied)

		mark(long)
		CMPQ(m.n, U32(longPayload))
		JAE(stop)
		end := GP64()
		LEAQ(m.last(k.out, 0), end)
		CMPQ(end, k.ceiling)
		JA(stop)
		CMPQ(m.n, U32(255))
		JA(k.aside("length16", func() {
			k.length16(code8+1, m.n)
			JMP(headed)
		}))
		k.length8(code8, m.n)
		mark(headed)
		m.long()
		JMP(copied)
	}))
	shortHeader(m.n)
	m.usual(false)
	mark(copied)
	ADDQ(m.n, k.out)
}
