package main

import (
	"bytes"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var quote, backslash, space, lastControl, lowNibble, spaces, dwordMasks Mem

func declareTables() {
	quote = vector("quote", '"')
	backslash = vector("backslash", '\\')
	space = vector("space", ' ')
	lastControl = vector("lastControl", ' '-1)
	lowNibble = vector("lowNibble", 0x0f)
	spaces = byNibble("spaces", func(nibble byte) byte {
		for _, c := range []byte(" \t\n\r") {
			if c&15 == nibble {
				return c
			}
		}
		return 0xff
	})
	dwordMasks = table("dwordMasks", append(bytes.Repeat([]byte{0xff}, 32), make([]byte, 32)...))
	declareUTF8Tables()
}

// loadPadded returns the 32 bytes at p, with zeros in place of those from end
// on, which it does not touch. Zero is a control character, so a scan stops
// there by itself.
func loadPadded(p, end reg.GPVirtual) reg.VecVirtual {
	partial, tiny, done := newLabel("partial"), newLabel("tiny"), newLabel("loaded")
	v, left := YMM(), GP64()
	MOVQ(end, left)
	SUBQ(p, left)
	CMPQ(left, U8(32))
	JB(partial)
	VMOVDQU(Mem{Base: p}, v)
	JMP(done)

	mark(tiny)
	VPXOR(v, v, v) // or avo takes the upper half to be in use from the start of the function
	word, next := GP64(), newLabel("next_byte")
	XORL(word.As32(), word.As32())
	mark(next)
	VMOVD(word.As32(), v.AsX())
	DECQ(left)
	JS(done)
	SHLL(U8(8), word.As32())
	MOVB(Mem{Base: p, Index: left, Scale: 1}, word.As8())
	JMP(next)

	// A masked load takes the whole dwords. The last four bytes, shifted down,
	// give the dword after them. No branch depends on the length.
	mark(partial)
	CMPQ(left, U8(4))
	JB(tiny)
	shift, rest, masks := GP64(), GP64(), GP64()
	MOVL(U32(4), shift.As32())
	MOVL(left.As32(), rest.As32())
	ANDL(U8(3), rest.As32())
	SUBL(rest.As32(), shift.As32())
	SHLL(U8(3), shift.As32())
	LEAQ(dwordMasks.Offset(32), masks)
	SUBQ(left, masks)
	ADDQ(rest, masks)
	MOVL(Mem{Base: end, Disp: -4}, rest.As32())
	SHRXQ(shift, rest, rest)
	whole, last := load(Mem{Base: masks}), YMM()
	VPMASKMOVD(Mem{Base: p}, whole, v)
	VMOVD(rest.As32(), last.AsX())
	VPBROADCASTD(last.AsX(), last)
	VPXOR(Mem{Base: masks, Disp: -4}, whole, whole)
	VPOR(and(whole, last), v, v)
	mark(done)
	return v
}
