package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The method is that of Muła and Lemire, "Faster Base64 encoding and decoding
// using AVX2 instructions".

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// A stride is a loop that runs while reach bytes of src are left.
type stride struct{ reach, take, give int }

func (s stride) emit(name, after LabelRef, p, end, out reg.GPVirtual, body func(in, out Mem)) {
	mark(name)
	next := GP64()
	LEAQ(Mem{Base: p, Disp: s.reach}, next)
	CMPQ(next, end)
	JA(after)
	body(Mem{Base: p}, Mem{Base: out})
	ADDQ(U8(s.take), p)
	ADDQ(U8(s.give), out)
	JMP(name)
}

// blockLoop emits a function that runs body, and returns how many bytes of src it took.
// The body may leave through the label "done". A wide loop of twice the stride comes
// first, which may leave through "block".
func blockLoop(name, signature string, s stride, wide func() func(in, out Mem), body func(in, out Mem)) {
	TEXT(name, NOSPLIT, signature)
	Store(zeroed(), ReturnIndex(0))
	requireAVX2("off")
	p, end := loadString("src")
	out := GP64()
	Load(Param("dst").Base(), out)
	jumpIfWide("wide")
	s.emit("block", "done", p, end, out, body)
	Label("wide")
	stride{wideSize, 2 * s.take, 2 * s.give}.emit("wide_block", "block", p, end, out, wide())

	Label("done")
	SUBQ(Load(Param("src").Base(), GP64()), p)
	Store(p, ReturnIndex(0))
	VZEROUPPER()
	Label("off")
	RET()
}

func zeroed() reg.GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func encodeBase64() {
	spread := byNibble("spread", func(i byte) byte { return i/4*3 + [4]byte{1, 0, 2, 1}[i%4] })
	evenBits, evenShift := vector("evenBits", 0x00, 0xfc, 0xc0, 0x0f), vector("evenShift", 0x40, 0, 0, 0x04)
	oddBits, oddShift := vector("oddBits", 0xf0, 0x03, 0x3f, 0x00), vector("oddShift", 0x10, 0, 0, 0x01)
	lastUpper, lastLower := vector("lastUpper", 25), vector("lastLower", 51)
	// Capitals are class 0, small letters 1, and each other character has its own.
	toText := byNibble("toText", func(class byte) byte {
		value := min(50+class, 63)
		if class == 0 {
			value = 0
		}
		return alphabet[value] - value
	})

	blockLoop("encodeBase64Blocks", "func(dst, src []byte) int", stride{28, 24, 32}, encodeBase64Wide, func(in, out Mem) {
		v := YMM()
		VMOVDQU(in, v.AsX())
		VINSERTI128(U8(1), in.Offset(12), v, v)
		VPSHUFB(spread, v, v)
		values := or(apply(VPMULHUW, evenShift, and(evenBits, v)), apply(VPMULLW, oddShift, and(oddBits, v)))
		class := apply(VPSUBB, apply(VPCMPGTB, lastUpper, values), apply(VPSUBUSB, lastLower, values))
		VMOVDQU(apply(VPADDB, lookup(class, toText), values), out)
	})
}

func decodeBase64() {
	rowsOfColumn := byNibble("rowsOfColumn", func(low byte) (rows byte) {
		for _, c := range []byte(alphabet) {
			if c&15 == low {
				rows |= 1 << (c >> 4)
			}
		}
		return rows
	})
	row := byNibble("row", func(high byte) byte { return 1 << high })
	slash := vector("slash", '/')
	// The slash shares its row with the plus sign, and moves to the one before.
	toValue := byNibble("toValue", func(high byte) byte {
		for value, c := range []byte(alphabet) {
			if c != '/' && c>>4 == high || c == '/' && high == 1 {
				return byte(value) - c
			}
		}
		return 0
	})
	pairs, quads := vector("pairs", 0x40, 1), vector("quads", 0x00, 0x10, 1, 0)
	gather := byNibble("gather", func(i byte) byte { return i/3*4 + 2 - i%3 })

	wide := func() func(in, out Mem) { return decodeBase64Wide(pairs, quads) }

	// The first store reaches 4 bytes past its 12, into what the second writes.
	blockLoop("decodeBase64Blocks", "func(dst []byte, src string) int", stride{32, 32, 24}, wide, func(in, out Mem) {
		v := load(in)
		high := highNibbles(v)
		foreign := bitsOf(equal(zero(), and(lookup(high, row), lookup(v, rowsOfColumn))))
		TESTL(foreign.As32(), foreign.As32())
		JNZ(LabelRef("done"))
		values := apply(VPADDB, lookup(apply(VPADDB, equal(slash, v), high), toValue), v)
		packed := apply(VPSHUFB, gather, apply(VPMADDWD, quads, apply(VPMADDUBSW, pairs, values)))
		upper := XMM()
		VEXTRACTI128(U8(1), packed, upper)
		VMOVDQU(packed.AsX(), out)
		VMOVQ(upper, out.Offset(12))
		VPEXTRD(U8(2), upper, out.Offset(20))
	})
}
