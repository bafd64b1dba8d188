package main

import (
	"bytes"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An unescaper holds the registers of Unescape.
type unescaper struct{ p, out, shortEscapes, hexValues reg.GPVirtual }

func unescape() {
	// A byte that a table lacks is -1 there.
	byteTable := func(name, from, to string) Mem {
		entries := bytes.Repeat([]byte{0xff}, 256)
		for i := range len(from) {
			entries[from[i]] = to[i]
		}
		return table(name, entries)
	}
	const letters = "\x0a\x0b\x0c\x0d\x0e\x0f"
	shortEscapes := byteTable("shortEscapes", `"\/bfnrt`, "\"\\/\b\f\n\r\t")
	hexValues := byteTable("hexValues", "0123456789abcdefABCDEF", "\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09"+letters+letters)

	TEXT("Unescape", NOSPLIT, "func(dst *byte, s string) (read, written int)")
	p, end := loadString("s")
	k := unescaper{p, GP64(), GP64(), GP64()}
	Load(Param("dst"), k.out)
	jumpIfWide("wide")
	LEAQ(shortEscapes, k.shortEscapes)
	LEAQ(hexValues, k.hexValues)
	requireAVX2("return")

	Label("block")
	compareForBlock(p, end)
	JAE(LabelRef("stop"))
	v := load(Mem{Base: p})
	stops := bitsOf(or(delimiters(v), controls(v)))
	jumpIfASCII(v, "ascii")
	unicodeBlock(v, stops, utf8Faults, "stop").copy(p, k.out, "block", k.escape)
	Label("ascii")
	asciiBlock(v, stops).copy(p, k.out, "block", k.escape)

	Label("wide")
	unescapeWide(p, end, k.out, shortEscapes, hexValues)

	Label("stop")
	VZEROUPPER()
	Label("return")
	SUBQ(Load(Param("s").Base(), GP64()), p)
	Store(p, Return("read"))
	SUBQ(Load(Param("dst"), GP64()), k.out)
	Store(k.out, Return("written"))
	RET()
}

// escape decodes the one at p. It stops if there is none, and at a surrogate.
func (k unescaper) escape(stops reg.GPVirtual) {
	ascii, written := newLabel("ascii"), newLabel("written")
	CMPB(Mem{Base: k.p}, U8('\\'))
	JNE(LabelRef("stop"))
	c := k.entry(k.shortEscapes, 1)
	TESTL(c.As32(), c.As32())
	JNS(ascii)

	k.codeUnit(c)
	ADDQ(U8(4), k.p)
	CMPL(c.As32(), U8(0x7f))
	JBE(ascii)
	three := newLabel("three")
	CMPL(c.As32(), U32(0x7ff))
	JA(three)
	k.put(c, 0x80c0, 2)
	JMP(written)
	mark(three)
	k.put(c, 0x8080e0, 3)
	JMP(written)

	mark(ascii)
	MOVB(c.As8(), Mem{Base: k.out})
	INCQ(k.out)
	mark(written)
	ADDQ(U8(2), k.p)
	BLSIL(stops.As32(), c.As32())
	LEAL(Mem{Base: c, Index: c, Scale: 2}, c.As32()) // the bits of the backslash and the byte after it
	ANDNL(stops.As32(), c.As32(), stops.As32())
}

// entry looks up the byte so far after p.
func (k unescaper) entry(table reg.GPVirtual, at int) reg.GPVirtual {
	c := GP64()
	MOVBLZX(Mem{Base: k.p, Disp: at}, c.As32())
	MOVBLSX(Mem{Base: table, Index: c, Scale: 1}, c.As32())
	return c
}

// codeUnit sets c to the value of the \u escape at p, or stops.
func (k unescaper) codeUnit(c reg.GPVirtual) {
	CMPB(Mem{Base: k.p, Disp: 1}, U8('u'))
	JNE(LabelRef("stop"))
	MOVL(k.entry(k.hexValues, 2).As32(), c.As32())
	for at := 3; at < 6; at++ {
		SHLL(U8(4), c.As32())
		ORL(k.entry(k.hexValues, at).As32(), c.As32())
	}
	JS(LabelRef("stop"))
	surrogate := GP32()
	LEAL(Mem{Base: c, Disp: -0xd800}, surrogate)
	CMPL(surrogate, U32(0x800))
	JB(LabelRef("stop"))
}

// put writes c as size bytes of UTF-8, whose marks are given with the first byte lowest. It
// avoids PDEP, which takes hundreds of cycles on AMD's Zen 1 and 2.
func (k unescaper) put(c reg.GPVirtual, marks uint32, size uint8) {
	word, six := GP32(), GP32()
	MOVL(U32(marks), word)
	for at := size - 1; at > 0; at-- {
		MOVL(c.As32(), six)
		ANDL(U8(0x3f), six)
		SHLL(U8(8*at), six)
		ORL(six, word)
		SHRL(U8(6), c.As32())
	}
	ORL(c.As32(), word)
	MOVL(word, Mem{Base: k.out})
	ADDQ(U8(size), k.out)
}
