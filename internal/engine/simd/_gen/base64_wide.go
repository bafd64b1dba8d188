package main

import (
	"bytes"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// The method is that of Muła and Lemire, "Base64 encoding and decoding at almost the
// speed of a memory copy". Each function loads its tables, and returns the body of a loop.

func encodeBase64Wide() func(in, out Mem) {
	spread := loadWide(wideTable("spreadWide", func(i byte) byte { return i/4*3 + [4]byte{1, 0, 2, 1}[i%4] }))
	shifts := broadcast(vector("sixBitShifts", 10, 4, 22, 16, 42, 36, 54, 48))
	text := loadWide(table("alphabet", []byte(alphabet)))
	return func(in, out Mem) {
		values := applyWide(VPMULTISHIFTQB, applyWide(VPERMB, in, spread), shifts)
		VMOVDQU64(applyWide(VPERMB, text, values), out)
	}
}

func decodeBase64Wide(pairs, quads Mem) func(in, out Mem) {
	data := bytes.Repeat([]byte{0xff}, 128)
	for value, c := range []byte(alphabet) {
		data[c] = byte(value)
	}
	toValue := loadASCIITable(table("base64Values", data))
	gather := loadWide(wideTable("gatherWide", func(i byte) byte { return i/3*4 + 2 - i%3 }))
	byPairs, byQuads := broadcast(pairs), broadcast(quads)
	return func(in, out Mem) {
		v := loadWide(in)
		values := toValue.lookup(v)
		jumpIfAny(highMask(applyWide(VPORD, v, values)), "block")
		packed := applyWide(VPERMB, applyWide(VPMADDWD, byQuads, applyWide(VPMADDUBSW, byPairs, values)), gather)
		VMOVDQU(packed.AsY(), out)
		VEXTRACTI32X4(U8(2), packed, out.Offset(32))
	}
}
