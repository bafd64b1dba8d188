// Command gen writes the amd64 kernels of package simd. It is a module of its
// own so that avo is no requirement of the library.
package main

import (
	"bytes"
	"encoding/binary"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	declareTables()
	declareTokenTables()
	scanString()
	skipSpace()
	skipValue()
	find()
	skipDistinct()
	escape()
	unescape()
	validUTF8()
	copyUTF8()
	putFields()
	packFields()
	writeSteps()
	readMembers()
	encodeBase64()
	decodeBase64()
	Generate()
}

var labels int

// newLabel returns a label for code that is emitted more than once.
func newLabel(name string) LabelRef {
	labels++
	return LabelRef(fmt.Sprintf("%s_%d", name, labels))
}

func mark(l LabelRef) { Label(string(l)) }

// requireAVX2 jumps to the label unless the kernels are switched on.
func requireAVX2(otherwise LabelRef) {
	CMPB(NewDataAddr(Symbol{Name: "·useAVX2"}, 0), U8(0))
	JE(otherwise)
}

// tailCall leaves the call, arguments untouched, to a Go function.
func tailCall(name string) {
	target := NewDataAddr(Symbol{Name: "·" + name}, 0)
	Instruction(&ir.Instruction{Opcode: "JMP", Operands: []Op{target}, IsTerminal: true})
}

// leaveFor is tailCall for a function with a stack frame, which it pops first.
func leaveFor(name string) {
	target := NewDataAddr(Symbol{Name: "·" + name}, 0)
	Instruction(&ir.Instruction{Opcode: "RET", Operands: []Op{target}, IsTerminal: true})
}

// loadString returns the address of a string argument and of its end.
func loadString(name string) (start, end reg.GPVirtual) {
	start, end = GP64(), GP64()
	Load(Param(name).Base(), start)
	Load(Param(name).Len(), end)
	ADDQ(start, end)
	return start, end
}

// table declares read-only data, whose length is a multiple of eight.
func table(name string, data []byte) Mem {
	m := GLOBL(name, RODATA|NOPTR)
	for i := 0; i < len(data); i += 8 {
		DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
	}
	return m
}

// vector declares 32 bytes that repeat the pattern.
func vector(name string, pattern ...byte) Mem {
	return table(name, bytes.Repeat(pattern, 32/len(pattern)))
}

// byNibble declares a vector for VPSHUFB to look up.
func byNibble(name string, entry func(nibble byte) byte) Mem {
	var lane [16]byte
	for i := range lane {
		lane[i] = entry(byte(i))
	}
	return vector(name, lane[:]...)
}

func load(m Mem) reg.VecVirtual {
	v := YMM()
	VMOVDQU(m, v)
	return v
}

// apply emits an instruction of two sources and returns its result.
func apply(op func(...Op), a, b Op) reg.VecVirtual {
	v := YMM()
	op(a, b, v)
	return v
}

func or(a, b Op) reg.VecVirtual {
	v := YMM()
	VPOR(a, b, v)
	return v
}

func and(a, b Op) reg.VecVirtual {
	v := YMM()
	VPAND(a, b, v)
	return v
}

func equal(a, b Op) reg.VecVirtual { return apply(VPCMPEQB, a, b) }

func lookup(index reg.VecVirtual, entries Mem) reg.VecVirtual {
	return apply(VPSHUFB, index, load(entries))
}

func highNibbles(v reg.VecVirtual) reg.VecVirtual {
	return and(lowNibble, apply(VPSRLW, U8(4), v))
}

// bitsOf returns the top bit of each byte.
func bitsOf(v reg.VecVirtual) reg.GPVirtual {
	mask := GP64()
	VPMOVMSKB(v, mask.As32())
	return mask
}

func zero() reg.VecVirtual {
	v := YMM()
	VPXOR(v.AsX(), v.AsX(), v.AsX())
	return v
}
