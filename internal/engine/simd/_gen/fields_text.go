package main

import (
	"bytes"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A move is the copying of one string by a field kernel.
type move struct {
	walker
	src, dst, n reg.GPVirtual

	// These are empty unless the string must be UTF-8. They say where to go if it is not
	// ASCII and is yet to be validated, and if it is known to be invalid.
	check, invalid LabelRef
}

// shortest and longest give the lengths that take no branch.
func (m move) shortest() int {
	if m.avx512 {
		return 1
	}
	return 4
}

func (m move) longest() int {
	if m.avx512 {
		return 63
	}
	return 31
}

// unlessUsual jumps if the string is shorter than shortest or longer than longest.
func (m move) unlessUsual(unusual LabelRef) {
	t := GP64()
	LEAQ(Mem{Base: m.n, Disp: -m.shortest()}, t)
	CMPQ(t, U8(m.longest()-m.shortest()))
	JA(unusual)
}

func (m move) last(base reg.Register, size int) Mem {
	return Mem{Base: base, Index: m.n, Scale: 1, Disp: -size}
}

// usual copies from shortest to longest bytes. With AVX2 it overwrites up to 32 in all,
// before them if backward is set and else after them.
func (m move) usual(backward bool) {
	if m.avx512 {
		v, mask := loadFirst(m.src, m.n)
		VMOVDQU8(v, mask, Mem{Base: m.dst})
		valid := newLabel("valid")
		if m.check != "" {
			m.check = m.aside("check", func() {
				testFaults(wideFaults(wideZero(), v))
				JZ(valid)
				JMP(m.invalid)
			})
		}
		m.checkUnless(func() { testHighBits(v) })
		mark(valid)
		return
	}
	// A masked load takes the whole dwords at one end, and a plain one four bytes at the other.
	v, masks, t := YMM(), GP64(), GP64()
	MOVL(m.n.As32(), t.As32())
	ANDL(U8(28), t.As32())
	if backward {
		LEAQ(sharedTable("tailMask", append(make([]byte, 32), bytes.Repeat([]byte{0xff}, 32)...)), masks)
		VPMASKMOVD(m.last(m.src, 32), load(Mem{Base: masks, Index: t, Scale: 1}), v)
		MOVL(Mem{Base: m.src}, t.As32())
		VMOVDQU(v, m.last(m.dst, 32))
		MOVL(t.As32(), Mem{Base: m.dst})
	} else {
		LEAQ(dwordMasks.Offset(32), masks)
		SUBQ(t, masks)
		VPMASKMOVD(Mem{Base: m.src}, load(Mem{Base: masks}), v)
		MOVL(m.last(m.src, 4), t.As32())
		VMOVDQU(v, Mem{Base: m.dst})
		MOVL(t.As32(), m.last(m.dst, 4))
	}
	m.checkUnless(func() {
		ANDL(U32(0x80808080), t.As32())
		ORL(bitsOf(v).As32(), t.As32())
	})
}

// tiny copies from one to three bytes.
func (m move) tiny() {
	seen, middle := GP32(), GP64()
	XORL(seen, seen)
	MOVQ(m.n, middle)
	SHRQ(U8(1), middle)
	for _, at := range []Mem{{}, {Index: middle, Scale: 1}, {Index: m.n, Scale: 1, Disp: -1}} {
		c := GP32()
		at.Base = m.src
		MOVBLZX(at, c)
		at.Base = m.dst
		MOVB(c.As8(), at)
		ORL(c, seen)
	}
	m.checkUnless(func() { TESTB(U8(0x80), seen.As8()) })
}

// long copies more than longest bytes: the first vector, and then the others from the end.
func (m move) long() {
	size, vector, copyVector, merge := 32, YMM, func(from, to Op) { VMOVDQU(from, to) }, func(v, all Op) { VPOR(v, all, all) }
	if m.avx512 {
		size, vector, copyVector, merge = 64, ZMM, func(from, to Op) { VMOVDQU64(from, to) }, func(v, all Op) { VPORQ(v, all, all) }
	}
	all, v, at, more := vector(), vector(), GP64(), newLabel("piece")
	copyVector(Mem{Base: m.src}, all)
	copyVector(all, Mem{Base: m.dst})
	LEAQ(Mem{Base: m.n, Disp: -size}, at)
	mark(more)
	copyVector(Mem{Base: m.src, Index: at, Scale: 1}, v)
	copyVector(v, Mem{Base: m.dst, Index: at, Scale: 1})
	if m.invalid != "" {
		merge(v, all)
	}
	SUBQ(U8(size), at)
	JG(more)
	m.checkUnless(func() {
		if m.avx512 {
			testHighBits(all)
		} else {
			high := bitsOf(all)
			TESTL(high.As32(), high.As32())
		}
	})
}

// checkUnless goes to check, if there is one, unless testASCII sets the zero flag.
func (m move) checkUnless(testASCII func()) {
	if m.check != "" {
		testASCII()
		JNZ(m.check)
	}
}

// validate sets the zero flag for UTF-8, and uses up src. With AVX-512 the string must be
// long. The last vector always has padding, at which a cut-off sequence shows.
func (m move) validate() {
	more := newLabel("validate")
	if !m.avx512 {
		end, previous, faults := GP64(), zero(), zero()
		LEAQ(m.last(m.src, 0), end)
		mark(more)
		VPOR(utf8Faults(slide(previous, loadPadded(m.src, end))), faults, faults)
		ADDQ(U8(32), m.src)
		CMPQ(m.src, end)
		JBE(more)
		VPTEST(faults, faults)
		return
	}
	left, v, previous, faults := GP64(), ZMM(), wideZero(), wideZero()
	MOVQ(m.n, left)
	mark(more)
	VMOVDQU64(Mem{Base: m.src}, v)
	VPORQ(wideFaults(previous, v), faults, faults)
	VMOVDQA64(v, previous)
	ADDQ(U8(64), m.src)
	SUBQ(U8(64), left)
	CMPQ(left, U8(64))
	JAE(more)
	rest, _ := loadFirst(m.src, left)
	VPORQ(wideFaults(previous, rest), faults, faults)
	testFaults(faults)
}

// loadFirst loads n bytes, fewer than 64, and zeros after them.
func loadFirst(src, n reg.Register) (v reg.VecVirtual, mask reg.OpmaskVirtual) {
	v, mask = ZMM(), K()
	bits := GP64()
	BZHIQ(n, word(1<<64-1), bits)
	KMOVQ(bits, mask)
	VMOVDQU8_Z(Mem{Base: src}, mask, v)
	return v, mask
}

func wideZero() reg.VecVirtual {
	v := ZMM()
	VMOVDQU64(repeated("fieldZeros", 0), v) // to avo, an XOR would keep v live from the start
	return v
}

func testHighBits(v reg.VecVirtual) {
	high := K()
	VPMOVB2M(v, high)
	KORTESTQ(high, high)
}

func testFaults(faults reg.VecVirtual) {
	found := K()
	VPTESTMB(faults, faults, found)
	KORTESTQ(found, found)
}

// wideFaults is utf8Faults for 64 bytes. VPERMB reads six bits of an index, so with each
// table repeated four times the nibbles need no mask.
func wideFaults(previous, v reg.VecVirtual) reg.VecVirtual {
	apply := func(op func(...Op), operands ...Op) reg.VecVirtual {
		result := ZMM()
		op(append(operands, result)...)
		return result
	}
	lookup := func(name string, index reg.VecVirtual, nibbles func(fault int) []byte) reg.VecVirtual {
		var entries [16]byte
		for nibble := range entries {
			for fault := range pairFaults {
				if slices.Contains(nibbles(fault), byte(nibble)) {
					entries[nibble] |= 1 << fault
				}
			}
		}
		return apply(VPERMB, repeated(name, entries[:]...), index)
	}
	straddle := apply(VALIGNQ, U8(6), previous, v)
	back := func(n int) reg.VecVirtual { return apply(VPALIGNR, U8(16-n), straddle, v) }

	first := back(1)
	faults := lookup("fieldFirstHigh", apply(VPSRLW, U8(4), first), func(f int) []byte { return pairFaults[f].firstHigh })
	low := lookup("fieldFirstLow", first, func(f int) []byte { return pairFaults[f].firstLow })
	second := lookup("fieldSecondHigh", apply(VPSRLW, U8(4), v), func(f int) []byte { return pairFaults[f].secondHigh })
	const allThree, eitherAndThird = 0x80, 0xa8
	VPTERNLOGQ(U8(allThree), second, low, faults)
	mustContinue := apply(VPSUBUSB, repeated("fieldThirdByte", 0xe0-0x80), back(2))
	VPTERNLOGQ(U8(eitherAndThird), repeated("fieldHighBit", 0x80), apply(VPSUBUSB, repeated("fieldFourthByte", 0xf0-0x80), back(3)), mustContinue)
	return apply(VPXORQ, mustContinue, faults)
}
