package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// advanceWide is advance for 64 bytes.
func advanceWide(stops reg.GPVirtual, l loop, p reg.GPVirtual) {
	found := newLabel("found")
	TESTQ(stops, stops)
	JNZ(found)
	ADDQ(U8(wideSize), p)
	l.repeat(p)
	mark(found)
	TZCNTQ(stops, stops)
	ADDQ(stops, p)
}

// scanStringWide emits the two loops of ScanString again.
func scanStringWide(p, end, limit, faults reg.GPVirtual) {
	Label("wide_ascii")
	v := loadPaddedWide(p, end, nil)
	controlsOrHigh := maskOf(VPCMPB, isLess, broadcast(space), v)
	advanceWide(toBits(either(delimiterMask(v), controlsOrHigh)), loop{"wide_ascii", limit, "long"}, p)
	JMP(LabelRef("stopped"))

	Label("wide_not_ascii")
	checker, previous := newWideChecker(), zeroWide()
	Label("wide_unicode")
	v = loadPaddedWide(p, end, nil)
	stops, reach := toBits(either(delimiterMask(v), controlMask(v))), GP64()
	BLSMSKQ(stops, reach)
	ANDQ(toBits(nonzeroMask(checker.faults(slideWide(previous, v)))), reach)
	ORQ(reach, faults)
	advanceWide(stops, loop{"wide_unicode", limit, "long"}, p)
	JMP(LabelRef("done"))
}
