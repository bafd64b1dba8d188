package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A wideBlock is the blockText of AVX-512.
type wideBlock struct{ v reg.VecVirtual }

func (b wideBlock) loadBefore(p reg.GPVirtual) { VMOVDQU64(Mem{Base: p, Disp: -blockSize}, b.v) }

func (b wideBlock) loadLast(p, end reg.GPVirtual, _ LabelRef) {
	VMOVDQA64(loadPaddedWide(p, end, nil), b.v)
}

func (b wideBlock) lane() reg.Register { return b.v.AsX() }

func (b wideBlock) equal(c Mem) reg.GPVirtual { return toBits(equalMask(b.v, c)) }

func (b wideBlock) controls() reg.GPVirtual { return toBits(controlMask(b.v)) }

func (b wideBlock) digits() reg.GPVirtual {
	return toBits(maskOf(VPCMPGTB, broadcast(belowDigits), applyWide(VPADDB, broadcast(digitBias), b.v)))
}

func (b wideBlock) whiteSpace() reg.GPVirtual {
	return toBits(maskOf(VPCMPEQB, applyWide(VPSHUFB, b.v, broadcast(spaces)), b.v))
}

func (b wideBlock) outside(set Mem) reg.GPVirtual {
	row := applyWide(VPERMB, broadcast(nibbleBits), applyWide(VPSRLW, U8(4), b.v))
	return toBits(maskOf(VPTESTNMB, applyWide(VPSHUFB, b.v, broadcast(set)), row))
}

func (b wideBlock) testPlain() { KORTESTQ(delimiterMask(b.v), controlMask(b.v)) }
