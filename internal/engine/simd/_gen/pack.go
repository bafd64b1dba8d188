package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of simd.Pack, and its constants. A test there pins them.
const (
	packKey, packKeySize, packOffset, packEmptyWord, packOmitEmpty, packOp, packSize = 0, 32, 40, 48, 56, 57, 64

	packSpace = 320
)

var packOps = []string{"string", "int64", "int32", "float64", "bool", "strings"}

// A packer holds the registers of PackFields.
type packer struct {
	out     reg.GPVirtual // the end of what is written of the current field
	ceiling reg.GPVirtual // the greatest out that leaves room
	p       reg.GPVirtual // the value
}

func packFields() {
	TEXT("PackFields", NOSPLIT, "func(buf []byte, at int, base *byte, packs []byte) (end, done, omitted int)")
	k := packer{out: GP64(), ceiling: GP64(), p: GP64()}
	end, pack, left, omitted, base := GP64(), GP64(), GP64(), GP64(), Load(Param("base"), GP64())
	field := func(at int) Mem { return Mem{Base: pack, Disp: at} }
	Load(Param("buf").Base(), end)
	Load(Param("buf").Len(), k.ceiling)
	LEAQ(Mem{Base: end, Index: k.ceiling, Scale: 1, Disp: -packSpace}, k.ceiling)
	ADDQ(Load(Param("at"), GP64()), end)
	Load(Param("packs").Base(), pack)
	Load(Param("packs").Len(), left)
	XORL(omitted.As32(), omitted.As32())
	requireAVX2("return")
	TESTQ(left, left)
	JZ(LabelRef("return"))

	Label("field")
	CMPB(field(packOmitEmpty), U8(0))
	JNE(LabelRef("optional"))
	Label("present")
	CMPQ(end, k.ceiling)
	JA(LabelRef("stop"))
	VMOVDQU(load(field(packKey)), Mem{Base: end})
	MOVQ(field(packKeySize), k.out)
	ADDQ(end, k.out)
	MOVQ(field(packOffset), k.p)
	ADDQ(base, k.p)
	op := GP32()
	MOVBLZX(field(packOp), op)
	TESTL(op, op)
	JNZ(LabelRef("other"))
	k.text()

	Label("written")
	MOVQ(k.out, end)
	Label("next")
	ADDQ(U8(packSize), pack)
	DECQ(left)
	JNZ(LabelRef("field"))
	Label("stop")
	VZEROUPPER()
	Label("return")
	SUBQ(Load(Param("buf").Base(), GP64()), end)
	Store(end, ReturnIndex(0))
	done := Load(Param("packs").Len(), GP64())
	SUBQ(left, done)
	Store(done, ReturnIndex(1))
	Store(omitted, ReturnIndex(2))
	RET()

	Label("optional")
	MOVQ(field(packEmptyWord), k.p)
	CMPQ(Mem{Base: base, Index: k.p, Scale: 1}, U8(0))
	JNE(LabelRef("present"))
	INCQ(omitted)
	JMP(LabelRef("next"))

	dispatch(op, packOps)
	k.numbers()
	k.texts()
}

// integerForms gives, by the index of an integer's highest bit: its code, where its
// bytes start, how many bits of a word they leave unused, and its whole size. Below 128
// the one byte takes the place of the code.
func integerForms() (forms []byte) {
	for bit := range 64 {
		log := byte(0)
		for 8<<log <= bit {
			log++
		}
		if bit < 7 {
			forms = append(forms, 0, 0, 56, 1)
		} else {
			forms = append(forms, 0xcc+log, 1, 64-8<<log, 1+1<<log)
		}
	}
	return forms
}

func (k packer) numbers() {
	x, form, t := GP64(), GP64(), GP64()
	Label("int32")
	MOVLQSX(Mem{Base: k.p}, x)
	JMP(LabelRef("integer"))
	Label("int64")
	MOVQ(Mem{Base: k.p}, x)
	Label("integer")
	MOVQ(x, t)
	ORQ(U8(1), t)
	JS(LabelRef("stop"))
	BSRQ(t, t)
	LEAQ(table("integerForms", integerForms()), form)
	MOVL(Mem{Base: form, Index: t, Scale: 4}, form.As32())
	MOVB(form.As8(), Mem{Base: k.out})
	RORXL(U8(16), form.As32(), t.As32())
	SHLXQ(t, x, x)
	BSWAPQ(x)
	RORXL(U8(8), form.As32(), t.As32())
	ANDL(U8(1), t.As32())
	MOVQ(x, Mem{Base: k.out, Index: t, Scale: 1})
	SHRL(U8(24), form.As32())
	ADDQ(form, k.out)
	JMP(LabelRef("written"))

	Label("float64")
	MOVQ(Mem{Base: k.p}, x)
	BSWAPQ(x)
	MOVB(U8(0xcb), Mem{Base: k.out})
	MOVQ(x, Mem{Base: k.out, Disp: 1})
	ADDQ(U8(9), k.out)
	JMP(LabelRef("written"))

	Label("bool")
	MOVBLZX(Mem{Base: k.p}, x.As32())
	ADDL(U32(0xc2), x.As32())
	MOVB(x.As8(), Mem{Base: k.out})
	INCQ(k.out)
	JMP(LabelRef("written"))
}

func (k packer) texts() {
	Label("strings")
	last, code := GP64(), GP64()
	MOVQ(Mem{Base: k.p, Disp: 8}, last)
	MOVQ(Mem{Base: k.p}, k.p)
	TESTQ(k.p, k.p)
	JZ(LabelRef("stop"))
	CMPQ(last, U8(15))
	JA(LabelRef("stop"))
	LEAQ(Mem{Base: last, Disp: 0x90}, code)
	MOVB(code.As8(), Mem{Base: k.out})
	INCQ(k.out)
	SHLQ(U8(4), last)
	ADDQ(k.p, last)
	Label("element")
	CMPQ(k.p, last)
	JE(LabelRef("written"))
	CMPQ(k.out, k.ceiling)
	JA(LabelRef("stop"))
	k.text()
	ADDQ(U8(16), k.p)
	JMP(LabelRef("element"))
}

// text writes the string at p, or stops.
func (k packer) text() {
	tiny, copied := newLabel("tiny"), newLabel("copied")
	long, piece, done := newLabel("long"), newLabel("piece"), newLabel("done")
	src, n, t := GP64(), GP64(), GP64()
	MOVQ(Mem{Base: k.p}, src)
	MOVQ(Mem{Base: k.p, Disp: 8}, n)
	CMPQ(n, U8(32))
	JAE(long)
	LEAQ(Mem{Base: n, Disp: 0xa0}, t)
	MOVB(t.As8(), Mem{Base: k.out})
	LEAQ(Mem{Base: n, Disp: -4}, t)
	TESTQ(t, t)
	JS(tiny)

	// A masked load takes the whole dwords, and a plain one the last four bytes.
	v, masks := YMM(), GP64()
	ANDL(U8(28), t.As32())
	LEAQ(dwordMasks.Offset(28), masks)
	SUBQ(t, masks)
	VPMASKMOVD(Mem{Base: src}, load(Mem{Base: masks}), v)
	MOVL(Mem{Base: src, Index: n, Scale: 1, Disp: -4}, t.As32())
	VMOVDQU(v, Mem{Base: k.out, Disp: 1})
	MOVL(t.As32(), Mem{Base: k.out, Index: n, Scale: 1, Disp: 1 - 4})
	mark(copied)
	LEAQ(Mem{Base: k.out, Index: n, Scale: 1, Disp: 1}, k.out)
	JMP(done)

	mark(tiny)
	TESTQ(n, n)
	JZ(copied)
	copyTiny(Mem{Base: k.out, Disp: 1}, src, n)
	JMP(copied)

	mark(long)
	CMPQ(n, U32(255))
	JA(LabelRef("stop"))
	MOVB(U8(0xd9), Mem{Base: k.out})
	MOVB(n.As8(), Mem{Base: k.out, Disp: 1})
	VMOVDQU(load(Mem{Base: src}), Mem{Base: k.out, Disp: 2})
	MOVQ(n, t)
	mark(piece)
	VMOVDQU(load(Mem{Base: src, Index: t, Scale: 1, Disp: -32}), Mem{Base: k.out, Index: t, Scale: 1, Disp: 2 - 32})
	SUBQ(U8(32), t)
	CMPQ(t, U8(32))
	JG(piece)
	LEAQ(Mem{Base: k.out, Index: n, Scale: 1, Disp: 2}, k.out)
	mark(done)
}
