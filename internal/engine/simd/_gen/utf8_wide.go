package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A wideChecker holds the tables of utf8Faults in registers.
type wideChecker struct {
	firstHigh, firstLow, secondHigh, thirdByte, fourthByte, highBit reg.VecVirtual
}

func newWideChecker() wideChecker {
	return wideChecker{
		broadcast(firstHigh), broadcast(firstLow), broadcast(secondHigh),
		broadcast(thirdByte), broadcast(fourthByte), broadcast(highBit),
	}
}

// slideWide is slide for 64 bytes.
func slideWide(previous, v reg.VecVirtual) window {
	w, straddle := window{v}, applyWide(VALIGNQ, U8(6), previous, v)
	for back := 1; back < len(w); back++ {
		w[back] = applyWide(VPALIGNR, U8(16-back), straddle, v)
	}
	VMOVDQA64(v, previous)
	return w
}

// faults is utf8Faults. The tables repeat, so VPERMB heeds only the low nibble of an index.
func (c wideChecker) faults(w window) reg.VecVirtual {
	byHigh := func(v, entries reg.VecVirtual) reg.VecVirtual {
		return applyWide(VPERMB, entries, applyWide(VPSRLW, U8(4), v))
	}
	pairs := ternary(ternA&ternB&ternC, byHigh(w[1], c.firstHigh), applyWide(VPERMB, c.firstLow, w[1]), byHigh(w[0], c.secondHigh))
	third, fourth := applyWide(VPSUBUSB, c.thirdByte, w[2]), applyWide(VPSUBUSB, c.fourthByte, w[3])
	return applyWide(VPXORD, pairs, ternary((ternA|ternB)&ternC, third, fourth, c.highBit))
}

// returnValidityWide is returnValidity, and also copies the bytes to out unless that is nil.
func returnValidityWide(p, end, out reg.GPVirtual) {
	step := func() {
		ADDQ(U8(wideSize), p)
		if out != nil {
			ADDQ(U8(wideSize), out)
		}
	}
	finish := func() { // valid if the zero flag is set
		valid := GP8()
		SETEQ(valid)
		Store(valid, ReturnIndex(0))
		VZEROUPPER()
		RET()
	}

	Label("wide_ascii")
	v, left := ZMM(), distance(p, end)
	CMPQ(left, U8(wideSize))
	JAE(LabelRef("wide_whole"))
	Label("wide_part")
	TESTQ(left, left)
	JZ(LabelRef("wide_valid"))
	loadPart(v, p, left, out)
	jumpIfAny(highMask(v), "wide_not_ascii")
	Label("wide_valid")
	finish()

	Label("wide_whole")
	loadWhole(v, p, out)
	jumpIfAny(highMask(v), "wide_not_ascii")
	step()
	SUBQ(U8(wideSize), left)
	CMPQ(left, U8(wideSize))
	JAE(LabelRef("wide_whole"))
	JMP(LabelRef("wide_part"))

	Label("wide_not_ascii")
	checker, previous := newWideChecker(), zeroWide()
	faults := checker.faults(slideWide(previous, v))
	step()
	CMPQ(p, end)
	JA(LabelRef("wide_checked"))
	Label("wide_unicode")
	VPORD(checker.faults(slideWide(previous, loadPaddedWide(p, end, out))), faults, faults)
	step()
	CMPQ(p, end)
	JBE(LabelRef("wide_unicode"))
	Label("wide_checked")
	found := nonzeroMask(faults)
	KORTESTQ(found, found)
	finish()
}
