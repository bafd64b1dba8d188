package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pieceSize is that of package simd, which gives the reason.
const pieceSize = 64 << 10

func pieceAfter(p reg.GPVirtual) reg.GPVirtual {
	end := GP64()
	LEAQ(Mem{Base: p, Disp: pieceSize}, end)
	return end
}

// pieceWithin returns the end of the piece at p, or end if that comes first.
func pieceWithin(p reg.GPVirtual, end Op) reg.GPVirtual {
	limit := pieceAfter(p)
	CMPQ(limit, end)
	CMOVQHI(end, limit)
	return limit
}

// A loop is code that takes a vector at a time. If it has a limit, it leaves
// for the label beyond once it has passed that.
type loop struct {
	again  LabelRef
	limit  reg.GPVirtual
	beyond LabelRef
}

func (l loop) repeat(p reg.GPVirtual) {
	if l.limit == nil {
		JMP(l.again)
		return
	}
	CMPQ(p, l.limit)
	JBE(l.again)
	JMP(l.beyond)
}

// resumeIn leaves the call to a Go function, with the argument i moved on to p.
func resumeIn(name string, start, p reg.GPVirtual) {
	i, err := Param("i").Resolve()
	if err != nil {
		panic(err)
	}
	SUBQ(start, p)
	MOVQ(p, i.Addr)
	VZEROUPPER()
	tailCall(name)
}

// addresses lists the registers and locals that point into each argument.
type addresses struct{ s, path []Op }

// mayYield must be called once in a function that uses yield. Avo has no way to
// include a header but as an instruction.
func mayYield() {
	for _, line := range []string{"#ifndef NO_LOCAL_POINTERS", `#include "funcdata.h"`, "#endif", "NO_LOCAL_POINTERS"} {
		Instruction(&ir.Instruction{Opcode: line})
	}
}

// yield calls simd.Yield, which keeps no register but those listed here.
//
// The stack may move meanwhile, and the input with it. The runtime updates the
// arguments only, so each address is kept as an offset from its argument.
func yield(pointers addresses, live ...reg.GPVirtual) {
	rebase := func(op func(base, address Op)) {
		for _, address := range pointers.s {
			op(Load(Param("s").Base(), GP64()), address)
		}
		for _, address := range pointers.path {
			op(Load(Param("path").Base(), GP64()), address)
		}
	}
	rebase(SUBQ)
	saved := AllocLocal(8 * len(live))
	for i, r := range live {
		MOVQ(r, saved.Offset(8*i))
	}
	VZEROUPPER()
	// As an input, the frame pointer is kept from the allocator. The tracer follows it.
	target := NewDataAddr(Symbol{Name: "·Yield"}, 0)
	Instruction(&ir.Instruction{Opcode: "CALL", Operands: []Op{target}, Inputs: []Op{reg.RBP}})
	for i, r := range live {
		MOVQ(saved.Offset(8*i), r)
	}
	rebase(ADDQ)
}
