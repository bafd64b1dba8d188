package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// dispatch starts at the label "other", and jumps to the label of any op but the first.
// One that has none stops the kernel.
func dispatch(op reg.Register, labels []string) {
	Label("other")
	for value, name := range labels[1:] {
		CMPL(op, U8(1+value))
		JE(LabelRef(name))
	}
	JMP(LabelRef("stop"))
}

// copyTiny copies from one to three bytes, and returns their OR.
func copyTiny(dst Mem, src, n reg.Register) reg.GPVirtual {
	seen, middle := GP32(), GP64()
	XORL(seen, seen)
	MOVQ(n, middle)
	SHRQ(U8(1), middle)
	for _, at := range []Mem{{}, {Index: middle, Scale: 1}, {Index: n, Scale: 1, Disp: -1}} {
		c := GP32()
		at.Base = src
		MOVBLZX(at, c)
		at.Base, at.Disp = dst.Base, at.Disp+dst.Disp
		MOVB(c.As8(), at)
		ORL(c, seen)
	}
	return seen
}
