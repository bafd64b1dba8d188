package proto

import (
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// runKernel has [simd.PutFields] write as many fields as it will. If it stops within a list,
// part is the size in memory of the last elements, which it has written.
func (e *encoder) runKernel(puts *simd.Put, base mem.Pointer, n, depthLeft int) (written, fields, part int) {
	start, fields, part, abandoned := simd.PutFields(e.Out.At(0).Raw(0), len(e.Out.B)-n, base.Raw(0), puts, e.Levels(n, depthLeft))
	if n = len(e.Out.B) - start; abandoned > 0 {
		e.Abandoned += abandoned
		e.Out.ReserveFront(n, abandoned+simd.PutSpace) // in case it lacked room, as it would in every call
	}
	return n, fields, part
}

// addPuts prepares messages whose writers are compiled for the kernel. That goes only into
// those that it can write whole, which for recursive types takes several rounds to find.
func addPuts(messages []*message) {
	if !simd.HasFieldKernels {
		return
	}
	for _, m := range messages {
		m.puts, m.whole = make([]simd.Put, len(m.writers)+1), m.class <= watchingClass
	}
	for changed := true; changed; {
		changed = false
		for _, m := range messages {
			for i := 0; m.whole && i < len(m.writers); i++ {
				if !m.writers[i].put().inKernel(&m.writers[i]) {
					m.whole, changed = false, true
				}
			}
		}
	}
	for _, m := range messages {
		fillPuts(m.puts, m.writers)
	}
}

// fillPuts fills puts for writers that are used in a row.
func fillPuts(puts []simd.Put, writers []writer) {
	for i := range writers {
		w := &writers[i]
		put := w.put()
		if puts[i] = simd.Put(put); put.inKernel(w) { // skipping one empty field is not worth a call
			w.puts = &puts[i]
		}
		switch {
		case w.op == opList && w.puts != nil:
			list := w.listPut()
			list.Offset = 0
			w.listPuts = &[]simd.Put{simd.Put(list), {Op: simd.PutEnd}}[0]
		case w.op == opMap && w.ofStrings():
			w.listPuts = w.entryPuts()
		}
	}
	puts[len(writers)].Op = simd.PutEnd
}

// entryPuts returns the Puts that write a slice of [stringEntry] as a map.
func (w *writer) entryPuts() *simd.Put {
	entry := []simd.Put{simd.Put(w.parts[0].put()), simd.Put(w.parts[1].put()), {Op: simd.PutEnd}}
	entry[0].Offset = stringSize
	list := simd.Put{Tag: w.tag.word, TagSize: uint64(w.tag.size), Op: simd.PutMessages, Stride: 2 * stringSize, Nested: &entry[0], Cost: 2}
	return &[]simd.Put{list, {Op: simd.PutEnd}}[0]
}

const stringSize = 2 * mem.WordSize

type put simd.Put

// inKernel reports whether the kernel writes the usual values of w, whose put this is.
func (p put) inKernel(w *writer) bool {
	return p.Op&^simd.PutOptional != simd.PutNever || w.op == opUnknown || w.op == opExtensions
}

var scalarPuts = map[op]simd.PutOp{
	opText: simd.PutString, opString: simd.PutBytes, opBytes: simd.PutBytes, opBool: simd.PutBool,
	opVarint64: simd.PutVarint64, opInt32: simd.PutInt32, opUint32: simd.PutUint32,
	opZigzag64: simd.PutZigzag64, opZigzag32: simd.PutZigzag32, opFixed64: simd.PutFixed64, opFixed32: simd.PutFixed32,
}

// valuePut returns the put for the value of w, once that is found.
func (w *writer) valuePut() put {
	p := put{Tag: w.tag.word, TagSize: uint64(w.tag.size), Offset: w.offset, Stride: 1, Zero: !w.skipZero, Op: simd.PutNever}
	switch op, scalar := scalarPuts[w.op]; {
	case scalar:
		p.Op = op
	case w.op == opMessage && w.message.whole:
		p.Op, p.Nested, p.Cost = simd.PutMessage, &w.message.puts[0], uint64(len(w.message.puts))
	case w.op == opMessage && w.message.class == timeClass && simd.KnowsTime:
		p.Op, p.Zero = simd.PutTime, w.presence != byNonZeroTime
	case w.op == opList:
		p = w.listPut()
	case w.op == opPacked:
		switch p.Zero = false; w.parts[0].op {
		case opVarint64:
			p.Op = simd.PutPacked64
		case opInt32:
			p.Op = simd.PutPacked32
		case opBool, opFixed32, opFixed64:
			p.Op, p.Stride = simd.PutBytes, w.value.typ.Size
		}
	}
	return p
}

func (w *writer) listPut() put {
	elem := &w.parts[0]
	p := elem.valuePut()
	switch p.Offset, p.Stride, p.Indirect = w.offset, w.value.typ.Size, elem.presence == byElement; {
	case p.Op == simd.PutMessage && p.Stride > 0:
		p.Op = simd.PutMessages
	case !p.Indirect && (elem.op == opText || elem.op == opString): // what is not UTF-8 is left to the loop
		p.Op = simd.PutStrings
	case !p.Indirect && elem.op == opBytes:
		p.Op = simd.PutBytesList
	default:
		p.Op = simd.PutNever
	}
	return p
}

func (w *writer) put() put {
	p := w.valuePut()
	p.Mask = simd.AllBits
	switch known := p.Op != simd.PutNever; {
	case w.presence == inPlace && (w.op == opList || w.op == opPacked || w.op == opUnknown):
		p.Op, p.Flag = p.Op|simd.PutOptional, w.offset+mem.LenOffset
	case known && (w.presence == inPlace || w.presence == byNonZeroTime):
	case known && w.presence == byPointer:
		p.Op, p.Then, p.Flag = simd.PutPointer|simd.PutOptional, p.Op, w.offset
	case known && (w.presence == byRequired || w.presence == byElement) && w.value.pointer:
		p.Op, p.Then = simd.PutPointer, p.Op
	case known && w.presence == byFlag:
		p.testFlag(w.field)
	case w.presence == byPointer || w.presence == byNonNil || w.op == opMap || w.op == opOneof || w.op == opExtensions:
		p.Op, p.Flag = p.Op|simd.PutOptional, w.offset
	default:
		p.Op = simd.PutNever
	}
	return p
}

// testFlag makes p depend on the flag of f.
func (p *put) testFlag(f *field) {
	switch p.Flag, p.Mask, p.Then = f.flag.Offset, int32(f.flag.Mask), p.Op; {
	case f.required:
		p.Op, p.Indirect = simd.PutRequired, f.value.pointer
	case f.value.pointer && f.inBitmap:
		p.Op = simd.PutPointer | simd.PutOptional
	case f.value.pointer:
		p.Op = simd.PutNever
	case f.inBitmap:
		p.Op |= simd.PutOptional
	default:
		p.Op = simd.PutFlagged
	}
}
