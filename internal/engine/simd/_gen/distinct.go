package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// nameSlots is the size of a nameWatcher's stack, in words.
const nameSlots = 128

// A nameWatcher keeps a hash of each name in the objects that are open, and gives up if one
// comes twice in an object. On its stack, an object's hashes follow the base and the filter
// of the object around it.
type nameWatcher struct {
	untilClosed
	keyStart  Mem
	base, top Mem // of the innermost object's hashes, as indexes
	filter    Mem // a bit for each of those
	stack     Mem
}

func skipDistinct() {
	TEXT("SkipDistinct", 0, "func(s string, i, maxDepth int) (end int, spaced bool)")
	mayYield()
	requireAVX2("fallback")
	CMPQ(Load(Param("s").Len(), GP64()), U8(8)) // a name is loaded as words
	JB(LabelRef("fallback"))
	t := newTokenizer(true)
	t.notesSpace = true
	w := nameWatcher{untilClosed{newGrammar(t)}, AllocLocal(8), AllocLocal(8), AllocLocal(8), AllocLocal(8), AllocLocal(8 * nameSlots)}
	MOVQ(U32(0), w.top)
	w.next()
	jumpIf(w.c, '{', "object")
	jumpIf(w.c, '[', "array")
	JMP(giveUp)

	w.returnEnd()
	w.emit(w, "skipDistinctGo")
}

func (w nameWatcher) slot(index reg.GPVirtual, distance int) Mem {
	return w.stack.Idx(index, 8).Offset(8 * distance)
}

// grow adds slots to the stack, and returns its new size.
func (w nameWatcher) grow(slots int) reg.GPVirtual {
	top := fetch(w.top)
	ADDQ(U8(slots), top)
	CMPQ(top, U32(nameSlots))
	JA(giveUp)
	MOVQ(top, w.top)
	return top
}

func (w nameWatcher) addresses() addresses { return addresses{s: []Op{w.keyStart}} }

func (w nameWatcher) openedObject() {
	top := w.grow(2)
	MOVQ(fetch(w.base), w.slot(top, -2))
	MOVQ(fetch(w.filter), w.slot(top, -1))
	MOVQ(top, w.base)
	MOVQ(U32(0), w.filter)
}

func (w nameWatcher) closed() {
	w.untilClosed.closed()
	jumpUnless(w.c, '}', "after_value")
	base := fetch(w.base)
	MOVQ(fetch(w.slot(base, -2)), w.base)
	MOVQ(fetch(w.slot(base, -1)), w.filter)
	SUBQ(U8(2), base)
	MOVQ(base, w.top)
}

func (w nameWatcher) key() { MOVQ(w.address(1), w.keyStart) }

func (w nameWatcher) colon() {
	CMPB(w.at(-1), U8('"')) // or else the name's end is not known
	JNE(giveUp)
	hash := w.hash()
	top := w.grow(1)
	MOVQ(hash, w.slot(top, -1))
	filter := fetch(w.filter)
	BTSQ(hash, filter)
	MOVQ(filter, w.filter)
	JCC(LabelRef("value"))

	DECQ(top)
	Label("earlier_name") // there is one, since the filter is not empty
	CMPQ(hash, w.slot(top, -1))
	JE(giveUp)
	DECQ(top)
	CMPQ(top, w.base)
	JA(LabelRef("earlier_name"))
}

// hash covers the length of the name before a colon, and its first and last eight bytes.
func (w nameWatcher) hash() reg.GPVirtual {
	start, hash := fetch(w.keyStart), w.address(-1)
	SUBQ(start, hash)

	// Near the end of the input, the first word is loaded from further back.
	p, word := fetch(w.end), GP64()
	SUBQ(U8(8), p)
	CMPQ(start, p)
	CMOVQCS(start, p)
	SUBQ(p, start)
	SHLQ(U8(3), start)
	SHRXQ(start, Mem{Base: p}, word)
	MOVQ(hash, start)
	SHLQ(U8(3), start)
	BZHIQ(start, word, word)

	last := w.address(-1 - 8)
	CMPQ(hash, U8(8))
	CMOVQLS(p, last)
	MOVQ(Mem{Base: last}, last)
	CMOVQLS(hash, last)
	CRC32Q(word, hash)
	CRC32Q(last, hash)
	return hash
}
