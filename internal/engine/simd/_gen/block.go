package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A block is up to 32 bytes of a string whose stops are all found at once. Where escapes
// are dense, that avoids waiting for a new vector after each.
type block struct {
	text  reg.VecVirtual
	size  reg.GPVirtual
	stops reg.GPVirtual // a bit for each byte that cannot just be copied
}

// blockReach covers a block, an escape that starts at its end, and a vector after that.
const blockReach = 32 + 8 + 32

// compareForBlock sets the flags to "below" if a block may start at p.
func compareForBlock(p, end reg.GPVirtual) {
	reach := GP64()
	LEAQ(Mem{Base: p, Disp: blockReach}, reach)
	CMPQ(reach, end)
}

func jumpIfASCII(v reg.VecVirtual, to LabelRef) {
	high := bitsOf(v).As32()
	TESTL(high, high)
	JZ(to)
}

func asciiBlock(v reg.VecVirtual, stops reg.GPVirtual) block {
	size := GP64()
	MOVL(U32(32), size.As32())
	return block{v, size, stops}
}

// unicodeBlock ends before the last character that starts in v, so that the next
// block can be checked by itself too. It jumps to rare if faults finds any.
func unicodeBlock(v reg.VecVirtual, stops reg.GPVirtual, faults func(window) reg.VecVirtual, rare LabelRef) block {
	found := faults(slide(zero(), v))
	VPTEST(found, found)
	JNZ(rare)
	size := bitsOf(apply(VPCMPGTB, lastContinuation, v))
	BSRL(size.As32(), size.As32())
	BZHIL(size.As32(), stops.As32(), stops.As32())
	return block{v, size, stops}
}

// copy moves the block at p to out, and jumps to next. At each stop, handle moves
// both pointers on, and ends by clearing the stops that it has passed, which sets
// the zero flag if none is left.
func (b block) copy(p, out reg.GPVirtual, next LabelRef, handle func(stops reg.GPVirtual)) {
	start, to, stop := GP64(), GP64(), newLabel("stop")
	MOVQ(p, start)
	TESTL(b.stops.As32(), b.stops.As32())
	JNZ(stop)
	VMOVDQU(b.text, Mem{Base: out})
	ADDQ(b.size, p)
	ADDQ(b.size, out)
	JMP(next)

	copyRun := func() {
		VMOVDQU(load(Mem{Base: p}), Mem{Base: out})
		SUBQ(p, out)
		ADDQ(to, out)
		MOVQ(to, p)
	}
	mark(stop)
	TZCNTL(b.stops.As32(), to.As32())
	ADDQ(start, to)
	copyRun()
	handle(b.stops)
	JNZ(stop)
	LEAQ(Mem{Base: start, Index: b.size, Scale: 1}, to)
	CMPQ(p, to)
	CMOVQHI(p, to)
	copyRun()
	JMP(next)
}
