package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Wide code is that for AVX-512. It lies in the same function as the AVX2 code, which
// branches to it where it is faster.
//
// A masked load is very slow where the bytes that it leaves out are not mapped. That is rare
// but for an empty string, whose address may be nil, so the kernels return early for those.

const wideSize = 64

// Truth tables for VPTERNLOGD are expressions in these three.
const ternA, ternB, ternC = 0xf0, 0xcc, 0xaa

// Predicates for VPCMPB and VPCMPUB.
const (
	isEqual = U8(0)
	isLess  = U8(1)
)

func jumpIfWide(to LabelRef) {
	CMPB(NewDataAddr(Symbol{Name: "·useAVX512"}, 0), U8(0))
	JNE(to)
}

// broadcast repeats the first 16 bytes of a vector in memory.
func broadcast(m Mem) reg.VecVirtual {
	v := ZMM()
	VBROADCASTI32X4(m, v)
	return v
}

func loadWide(m Mem) reg.VecVirtual {
	v := ZMM()
	VMOVDQU64(m, v)
	return v
}

func zeroWide() reg.VecVirtual {
	v := ZMM()
	VPXORD(v, v, v)
	return v
}

// applyWide emits an instruction and returns its result.
func applyWide(op func(...Op), sources ...Op) reg.VecVirtual {
	v := ZMM()
	op(append(sources, v)...)
	return v
}

// ternary overwrites a with a function of all three.
func ternary(truth uint8, a, b, c reg.VecVirtual) reg.VecVirtual {
	VPTERNLOGD(U8(truth), c, b, a)
	return a
}

// maskOf emits a test and returns its result.
func maskOf(op func(...Op), sources ...Op) reg.OpmaskVirtual {
	k := K()
	op(append(sources, k)...)
	return k
}

func equalMask(v reg.VecVirtual, c Mem) reg.OpmaskVirtual { return maskOf(VPCMPEQB, broadcast(c), v) }

func controlMask(v reg.VecVirtual) reg.OpmaskVirtual {
	return maskOf(VPCMPUB, isLess, broadcast(space), v)
}

func delimiterMask(v reg.VecVirtual) reg.OpmaskVirtual {
	return either(equalMask(v, quote), equalMask(v, backslash))
}

func nonzeroMask(v reg.VecVirtual) reg.OpmaskVirtual { return maskOf(VPTESTMB, v, v) }

func highMask(v reg.VecVirtual) reg.OpmaskVirtual {
	k := K()
	VPMOVB2M(v, k)
	return k
}

func either(a, b reg.OpmaskVirtual) reg.OpmaskVirtual {
	KORQ(b, a, a)
	return a
}

func toBits(k reg.OpmaskVirtual) reg.GPVirtual {
	r := GP64()
	KMOVQ(k, r)
	return r
}

func toMask(r reg.GPVirtual) reg.OpmaskVirtual {
	k := K()
	KMOVQ(r, k)
	return k
}

// jumpIfAny branches if the mask has a bit set.
func jumpIfAny(k reg.OpmaskVirtual, to LabelRef) {
	KORTESTQ(k, k)
	JNZ(to)
}

// lowBits returns a word with its n lowest bits set, for n below 256.
func lowBits(n reg.GPVirtual) reg.GPVirtual {
	r := GP64()
	MOVQ(I32(-1), r)
	BZHIQ(n, r, r)
	return r
}

func distance(from, to reg.GPVirtual) reg.GPVirtual {
	n := copyOf(to)
	SUBQ(from, n)
	return n
}

func copyOf(r reg.GPVirtual) reg.GPVirtual {
	c := GP64()
	MOVQ(r, c)
	return c
}

// loadPaddedWide is loadPadded for 64 bytes. If out is not nil, it copies them there,
// without the padding.
func loadPaddedWide(p, end, out reg.GPVirtual) reg.VecVirtual {
	whole, done := newLabel("whole"), newLabel("loaded")
	v, left := ZMM(), distance(p, end)
	CMPQ(left, U8(wideSize))
	JAE(whole)
	loadPart(v, p, left, out)
	JMP(done)
	mark(whole)
	loadWhole(v, p, out)
	mark(done)
	return v
}

func loadPart(v reg.VecVirtual, p, size, out reg.GPVirtual) {
	within := toMask(lowBits(size))
	VMOVDQU8_Z(Mem{Base: p}, within, v)
	if out != nil {
		VMOVDQU8(v, within, Mem{Base: out})
	}
}

func loadWhole(v reg.VecVirtual, p, out reg.GPVirtual) {
	VMOVDQU64(Mem{Base: p}, v)
	if out != nil {
		VMOVDQU64(v, Mem{Base: out})
	}
}

// An asciiTable is 128 bytes, held in registers.
type asciiTable [2]reg.VecVirtual

func loadASCIITable(m Mem) asciiTable { return asciiTable{loadWide(m), loadWide(m.Offset(wideSize))} }

// lookup ignores the high bit of each byte.
func (t asciiTable) lookup(v reg.VecVirtual) reg.VecVirtual {
	entries := applyWide(VMOVDQA64, v)
	VPERMI2B(t[1], t[0], entries)
	return entries
}

// wideTable declares 64 bytes.
func wideTable(name string, entry func(i byte) byte) Mem {
	var data [wideSize]byte
	for i := range data {
		data[i] = entry(byte(i))
	}
	return table(name, data[:])
}
