package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of simd.Member, Object, Reader and Stores, and their constants. A test there
// pins them.
const (
	memberKey, memberKeyMask, memberOp, memberOnNull, memberSize, memberMax = 0, 32, 36, 37, 38, 40
	memberOffset, memberInner, memberNext, memberAlike, memberIn            = 48, 56, 64, 72, 80
	memberText, memberTextSize, memberScalars, memberBit, memberThrough     = 88, 96, 104, 112, 120

	objectOpening, objectParent, objectSlots, objectShift, objectAllASCII = 0, 8, 16, 40, 48

	readerState, readerMember, readerObject                                                = 0, 8, 16
	readerRoot, readerElement, readerStride, readerLeft                                    = 24, 32, 40, 48
	readerTextLimit, readerStoresEnd, readerKnownKeysOnly, readerSharesText, readerSkipped = 56, 64, 72, 73, 80
	readerMerges, readerSeen                                                               = 74, 88

	storesCount, storesTextSize, storesList, storeSize, maxStores = 0, 8, 16, 24, 32
	storeOffset, storeStart, storeLength                          = 0, 8, 16
	storeCopied, storeEmpty, storeNil                             = -1, -2, -3

	nullIsIgnored = 1
)

// memberOps has the label for each op, and readerStates the one that returns each state. A value
// of ReadOther is left to the caller just as one is that does not fit its op.
var (
	memberOps    = []string{"string", "int", "mismatch", "any", "float64", "bool", "struct", "slice", "uint", "quoted"}
	readerStates = []string{"before_value", "after_value", "after_string", "at_value", "at_unknown", "at_key", "at_end"}
)

// A memberReader holds the registers of ReadMembers.
type memberReader struct {
	p, end         reg.GPVirtual // p stays at the start of a key or a value until that is read
	reader, member reg.GPVirtual
	store, out     reg.GPVirtual // the next store, and the end of the copied text
	tables         numberTables
	unique         bool      // it is ReadUniqueMembers
	later          *[]func() // code that is kept out of the usual path
}

func (k memberReader) state(at int) Mem { return Mem{Base: k.reader, Disp: at} }
func (k memberReader) field(at int) Mem { return Mem{Base: k.member, Disp: at} }

func readMembers() {
	numbers, caseBits := declareNumberTables(), vector("caseBits", 0x20)

	swapsQuote, afterSpace = vector("swapsQuote", '"'^' '), vector("afterSpace", ' '+1)

	memberReader{tables: numbers}.emit("ReadMembers", caseBits)
	memberReader{tables: numbers, unique: true}.emit("ReadUniqueMembers", caseBits)
}

func (k memberReader) emit(name string, caseBits Mem) {
	TEXT(name, NOSPLIT, "func(s string, i int, base *byte, reader *struct{}, stores *struct{}, text []byte) (end int)")
	k.reader, k.member, k.store, k.out, k.later = GP64(), GP64(), GP64(), GP64(), new([]func())
	k.p, k.end = loadString("s")
	ADDQ(Load(Param("i"), GP64()), k.p)
	Load(Param("reader"), k.reader)
	t := GP64()
	Load(Param("stores"), k.store)
	ADDQ(U8(storesList), k.store)
	LEAQ(Mem{Base: k.store, Disp: maxStores * storeSize}, t)
	MOVQ(t, k.state(readerStoresEnd))
	Load(Param("text").Base(), k.out)
	Load(Param("text").Len(), t)
	LEAQ(Mem{Base: k.out, Index: t, Scale: 1, Disp: -32}, t)
	MOVQ(t, k.state(readerTextLimit))
	MOVQ(k.state(readerMember), k.member)
	CMPQ(k.state(readerState), U8(0))
	JE(LabelRef("value"))

	Label("separator")
	k.expectedKey()

	Label("value")
	k.skipSpace("at_value")
	op := GP32()
	MOVBLZX(k.field(memberOp), op)
	TESTL(op, op)
	JNZ(LabelRef("not_string"))
	Label("string")
	k.text()
	Label("not_string")
	for value, name := range memberOps[1:] {
		CMPL(op, U8(1+value))
		JE(LabelRef(name))
	}
	JMP(LabelRef("at_value"))

	k.brackets()
	k.literals()
	k.dynamic()
	k.integer()
	k.quoted()
	k.float()
	k.otherKey(caseBits)
	for len(*k.later) > 0 { // one may add more
		emit := (*k.later)[0]
		*k.later = (*k.later)[1:]
		emit()
	}
	k.leave()
}

// loadTo is loadPadded with the end of the input out of the usual path.
func (k memberReader) loadTo(v reg.VecVirtual, p reg.GPVirtual) {
	near, done, reach := newLabel("near_end"), newLabel("have_vector"), GP64()
	LEAQ(Mem{Base: p, Disp: 32}, reach)
	CMPQ(reach, k.end)
	JA(near)
	VMOVDQU(Mem{Base: p}, v)
	mark(done)
	*k.later = append(*k.later, func() {
		mark(near)
		VMOVDQA(loadPadded(p, k.end), v)
		JMP(done)
	})
}

func (k memberReader) load(p reg.GPVirtual) reg.VecVirtual {
	v := YMM()
	k.loadTo(v, p)
	return v
}

// skipSpace moves p to a byte that is not white space, or jumps to atEnd.
func (k memberReader) skipSpace(atEnd LabelRef) {
	slow, done := newLabel("space"), newLabel("no_space")
	CMPQ(k.p, k.end)
	JAE(atEnd)
	CMPB(Mem{Base: k.p}, U8(' '))
	JBE(slow)
	mark(done)
	*k.later = append(*k.later, func() {
		run := newLabel("spaces")
		mark(slow)
		JNE(run)
		INCQ(k.p) // one space is usual after a colon
		CMPQ(k.p, k.end)
		JAE(atEnd)
		CMPB(Mem{Base: k.p}, U8(' '))
		JA(done)
		mark(run)
		k.passSpace()
		CMPQ(k.p, k.end)
		JAE(atEnd)
		JMP(done)
	})
}

func (k memberReader) passSpace() {
	again := newLabel("space_vector")
	mark(again)
	v := k.load(k.p)
	stops := bitsOf(equal(lookup(v, spaces), v))
	NOTL(stops.As32())
	advance(stops, loop{again: again}, k.p)
}

// token moves p past white space, and jumps to other unless c is there.
func (k memberReader) token(c byte, other, atEnd LabelRef) {
	k.skipSpace(atEnd)
	CMPB(Mem{Base: k.p}, U8(c))
	JNE(other)
}

// target returns the address of the member's value.
func (k memberReader) target() Mem {
	p := k.offset()
	ADDQ(Load(Param("base"), GP64()), p)
	return Mem{Base: p}
}

func (k memberReader) offset() reg.GPVirtual {
	offset := GP64()
	MOVQ(k.field(memberOffset), offset)
	ADDQ(k.state(readerElement), offset)
	return offset
}

// addStore adds a store for the member. Its start and length are for the caller to set.
func (k memberReader) addStore() (start, length Mem) {
	CMPQ(k.store, k.state(readerStoresEnd))
	JE(LabelRef("before_value"))
	MOVQ(k.offset(), Mem{Base: k.store, Disp: storeOffset})
	ADDQ(U8(storeSize), k.store)
	return Mem{Base: k.store, Disp: storeStart - storeSize}, Mem{Base: k.store, Disp: storeLength - storeSize}
}

// brackets opens and closes objects, and goes on to the next outermost value.
func (k memberReader) brackets() {
	object, t := GP64(), GP64()
	Label("struct")
	CMPB(Mem{Base: k.p}, U8('{'))
	JNE(LabelRef("mismatch"))
	MOVQ(k.p, t)
	INCQ(k.p)
	k.skipSpace("unopened")
	CMPB(Mem{Base: k.p}, U8('}'))
	JE(LabelRef("empty_object"))
	MOVQ(k.field(memberInner), object)
	MOVQ(object, k.state(readerObject))
	MOVQ(Mem{Base: object, Disp: objectOpening}, k.member)
	JMP(LabelRef("key"))
	Label("unopened")
	MOVQ(t, k.p)
	JMP(LabelRef("at_value"))
	Label("empty_object")
	INCQ(k.p)
	JMP(LabelRef("separator"))

	Label("punctuation")
	CMPQ(k.state(readerObject), U8(0))
	JE(LabelRef("next_element"))
	k.token(',', "not_comma", "after_value")
	INCQ(k.p)
	k.need(1, "at_key")
	CMPB(Mem{Base: k.p}, U8('"'))
	JE(LabelRef("other_key"))
	k.skipSpace("at_key")
	JMP(LabelRef("key"))

	Label("not_comma")
	CMPB(Mem{Base: k.p}, U8('}'))
	JNE(LabelRef("after_value"))
	INCQ(k.p)
	MOVQ(k.state(readerObject), object)
	MOVQ(Mem{Base: object, Disp: objectParent}, k.member)
	MOVQ(k.field(memberIn), object)
	MOVQ(object, k.state(readerObject))
	TESTQ(object, object)
	JNZ(LabelRef("separator"))

	Label("next_element")
	CMPQ(k.field(memberNext), U8(0))
	JNE(LabelRef("at_key")) // within a pair
	CMPQ(k.state(readerLeft), U8(0))
	JE(LabelRef("at_end"))
	k.token(',', "at_end", "at_end")
	INCQ(k.p)
	DECQ(k.state(readerLeft))
	if k.unique {
		MOVQ(U32(0), k.state(readerSeen))
	}
	MOVQ(k.state(readerStride), t)
	ADDQ(t, k.state(readerElement))
	MOVQ(k.state(readerRoot), k.member)
	JMP(LabelRef("value"))
}

// leave returns each of the states.
func (k memberReader) leave() {
	for state, name := range readerStates {
		Label(name)
		MOVQ(U32(state), k.state(readerState))
		JMP(LabelRef("return"))
	}
	Label("return")
	MOVQ(k.member, k.state(readerMember))
	stores := Load(Param("stores"), GP64())
	SUBQ(stores, k.store)
	IMUL3Q(U32(1<<16/storeSize+1), k.store, k.store) // the division drops storesList too
	SHRQ(U8(16), k.store)
	MOVQ(k.store, Mem{Base: stores, Disp: storesCount})
	SUBQ(Load(Param("text").Base(), GP64()), k.out)
	MOVQ(k.out, Mem{Base: stores, Disp: storesTextSize})
	SUBQ(Load(Param("s").Base(), GP64()), k.p)
	Store(k.p, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
