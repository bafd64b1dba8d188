package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layouts of simd.EncodeStep and simd.Cursor, and their constants. A test there pins them.
const (
	stepText, stepTextSize, stepOp, stepOmit, stepThen            = 0, 32, 33, 34, 35
	stepOffset, stepEmptyOffset, stepInner, stepStride, stepCount = 40, 48, 56, 64, 72
	stepScalars, stepNil, stepBytes                               = 80, 104, 112

	cursorState, cursorDepth, cursorFrames                                                        = 0, 8, 16
	stepFrameStep, stepFrameBase, stepFrameLeft, stepFrameProgram, stepFrameStride, stepFrameSize = 0, 8, 16, 24, 32, 40
	stepFrames                                                                                    = 6

	beforeStep, afterText, finished = 0, 1, 2
	thenClose, thenEnd, thenColon   = 1, 2, 4
	omitWord, omitByte, omitInt32   = 1, 2, 3
	opString, opPointer             = 1, 8

	maxStepString, stepSpace = 256, 1664
)

// stepOps has the label for each op from opString on.
var stepOps = []string{
	"string", "int64", "int32", "float64", "any", "slice", "bool", "pointer", "nullable", "next",
	"uint64", "uint32", "array", "uint8", "uint16", "int8", "int16",
}

// A stepper holds the registers of WriteSteps.
type stepper struct {
	out, ceiling reg.GPVirtual // the end of the text, and the greatest one that leaves room
	step, base   reg.GPVirtual // those of the frame, which has them only while another runs
	frame        reg.GPVirtual
	p            reg.GPVirtual // the value
	escaped      reg.VecVirtual
}

func (k stepper) field(at int) Mem { return Mem{Base: k.step, Disp: at} }

// write stores up to eight bytes of text.
func (k stepper) write(text string) {
	var word uint64
	for i := range len(text) {
		word |= uint64(text[i]) << (8 * i)
	}
	t := GP64()
	MOVQ(U64(word), t)
	MOVQ(t, Mem{Base: k.out})
	ADDQ(U8(len(text)), k.out)
}

func writeSteps() {
	digits, floats, text := declareDigitTables(), declareFloatTables(), declareStepTextTables()
	bools := table("boolsWithComma", []byte("false,\x00\x00true,\x00\x00\x00"))

	TEXT("WriteSteps", NOSPLIT, "func(buf []byte, at int, cursor *struct{}, rules *struct{}) (end int)")
	k := stepper{out: GP64(), ceiling: GP64(), step: GP64(), base: GP64(), frame: GP64(), p: GP64()}
	Load(Param("buf").Base(), k.out)
	Load(Param("buf").Len(), k.ceiling)
	LEAQ(Mem{Base: k.out, Index: k.ceiling, Scale: 1, Disp: -stepSpace}, k.ceiling)
	ADDQ(Load(Param("at"), GP64()), k.out)
	k.escaped = load(Mem{Base: Load(Param("rules"), GP64())})
	cursor := Load(Param("cursor"), GP64())
	IMUL3Q(U8(stepFrameSize), Mem{Base: cursor, Disp: cursorDepth}, k.frame)
	LEAQ(Mem{Base: cursor, Index: k.frame, Scale: 1, Disp: cursorFrames}, k.frame)
	k.loadFrame()
	CMPQ(Mem{Base: cursor, Disp: cursorState}, U8(afterText))
	JE(LabelRef("next"))

	Label("step")
	CMPB(k.field(stepOmit), U8(0))
	JNE(LabelRef("optional"))
	Label("present")
	CMPQ(k.out, k.ceiling)
	JA(LabelRef("full"))
	VMOVDQU(load(k.field(stepText)), Mem{Base: k.out})
	size, op := GP64(), GP32()
	MOVBLZX(k.field(stepTextSize), size.As32())
	ADDQ(size, k.out)
	MOVQ(k.field(stepOffset), k.p)
	ADDQ(k.base, k.p)
	MOVBLZX(k.field(stepOp), op)
	CMPL(op, U8(opString))
	JNE(LabelRef("other"))
	Label("string")
	k.text(text)

	Label("next")
	CMPB(k.field(stepThen), U8(0))
	JNE(LabelRef("then"))
	Label("advance")
	ADDQ(U8(stepBytes), k.step)
	JMP(LabelRef("step"))

	Label("other")
	JB(LabelRef("stop"))
	for value, name := range stepOps[1:] {
		CMPL(op, U8(opString+1+value))
		JE(LabelRef(name))
	}
	JMP(LabelRef("stop"))

	k.optional()
	k.then()
	k.nested()
	k.dynamic()
	k.integers(digits)
	k.float(digits, floats)
	k.boolean(bools)
	k.leave()
}

func (k stepper) loadFrame() {
	MOVQ(Mem{Base: k.frame, Disp: stepFrameStep}, k.step)
	MOVQ(Mem{Base: k.frame, Disp: stepFrameBase}, k.base)
}

func (k stepper) storeFrame() {
	MOVQ(k.step, Mem{Base: k.frame, Disp: stepFrameStep})
	MOVQ(k.base, Mem{Base: k.frame, Disp: stepFrameBase})
}

// compareFrame compares the current frame with the one at an index.
func (k stepper) compareFrame(index int) {
	other := GP64()
	Load(Param("cursor"), other)
	ADDQ(U32(cursorFrames+index*stepFrameSize), other)
	CMPQ(k.frame, other)
}

// optional passes a run of empty fields in a loop of its own, since wide structs have many.
func (k stepper) optional() {
	tested := Mem{Base: k.base, Index: k.p, Scale: 1}
	Label("optional")
	MOVQ(k.field(stepEmptyOffset), k.p)
	CMPW(k.field(stepOmit), U8(omitWord)) // and nothing in Then
	JNE(LabelRef("other_test"))
	CMPQ(tested, U8(0))
	JNE(LabelRef("present"))
	ADDQ(U8(stepBytes), k.step)
	CMPB(k.field(stepOmit), U8(0))
	JNE(LabelRef("optional"))
	JMP(LabelRef("present"))

	Label("other_test")
	for _, test := range []struct {
		omit    int
		compare func(Op, Op)
	}{{omitWord, CMPQ}, {omitByte, CMPB}, {omitInt32, CMPL}} {
		other := newLabel("other_test")
		CMPB(k.field(stepOmit), U8(test.omit))
		JNE(other)
		test.compare(tested, U8(0))
		JNE(LabelRef("present"))
		JMP(LabelRef("next"))
		mark(other)
	}
	MOVQ(tested, k.p)
	ADDQ(k.p, k.p) // drops the sign of a float
	JNZ(LabelRef("present"))
	JMP(LabelRef("next"))
}

// then closes an object, and goes on to the next element or back to the outer program.
func (k stepper) then() {
	Label("then")
	TESTB(U8(thenClose), k.field(stepThen))
	JZ(LabelRef("colon_or_end"))
	CMPB(Mem{Base: k.out, Disp: -1}, U8(','))
	JE(LabelRef("close"))
	INCQ(k.out)
	Label("close")
	MOVW(U16('}'|','<<8), Mem{Base: k.out, Disp: -1})
	INCQ(k.out)
	TESTB(U8(thenEnd), k.field(stepThen))
	JZ(LabelRef("advance"))

	// Fields that are left out write nothing, so a value's size counts against the room too.
	Label("end")
	read := GP64()
	MOVQ(Mem{Base: k.frame, Disp: stepFrameStride}, read)
	SHRQ(U8(3), read)
	SUBQ(read, k.ceiling)
	DECQ(Mem{Base: k.frame, Disp: stepFrameLeft})
	JZ(LabelRef("pop"))
	ADDQ(Mem{Base: k.frame, Disp: stepFrameStride}, k.base)
	MOVQ(Mem{Base: k.frame, Disp: stepFrameProgram}, k.step)
	JMP(LabelRef("step"))

	Label("colon_or_end")
	TESTB(U8(thenColon), k.field(stepThen))
	JZ(LabelRef("end"))
	MOVB(U8(':'), Mem{Base: k.out, Disp: -1})
	JMP(LabelRef("advance"))

	Label("pop")
	k.compareFrame(0)
	JE(LabelRef("finished"))
	SUBQ(U8(stepFrameSize), k.frame)
	k.loadFrame()
	CMPB(k.field(stepOp), U8(opPointer))
	JE(LabelRef("next"))
	MOVW(U16(']'|','<<8), Mem{Base: k.out, Disp: -1})
	INCQ(k.out)
	JMP(LabelRef("next"))
}

// nested starts the program for the elements of a list, or for the target of a pointer.
func (k stepper) nested() {
	count := GP64()
	Label("nullable")
	CMPQ(Mem{Base: k.p}, U8(0))
	JNE(LabelRef("stop"))
	Label("nil")
	text := GP64()
	MOVQ(k.field(stepNil), text)
	MOVQ(text, Mem{Base: k.out})
	SHRQ(U8(56), text)
	ADDQ(text, k.out)
	JMP(LabelRef("next"))

	Label("null")
	k.write("null,")
	JMP(LabelRef("next"))

	Label("empty")
	k.write("[],")
	JMP(LabelRef("next"))

	Label("pointer")
	MOVQ(Mem{Base: k.p}, k.p)
	TESTQ(k.p, k.p)
	JZ(LabelRef("null"))
	k.compareFrame(stepFrames - 1)
	JE(LabelRef("stop"))
	MOVL(U32(1), count.As32())
	JMP(LabelRef("push"))

	Label("array")
	MOVQ(k.field(stepCount), count)
	JMP(LabelRef("list"))

	Label("slice")
	MOVQ(Mem{Base: k.p, Disp: 8}, count)
	MOVQ(Mem{Base: k.p}, k.p)
	TESTQ(k.p, k.p)
	JZ(LabelRef("nil"))
	TESTQ(count, count)
	JZ(LabelRef("empty"))
	Label("list")
	k.compareFrame(stepFrames - 1)
	JE(LabelRef("stop"))
	MOVB(U8('['), Mem{Base: k.out})
	INCQ(k.out)
	Label("push")
	k.storeFrame()
	ADDQ(U8(stepFrameSize), k.frame)
	MOVQ(count, Mem{Base: k.frame, Disp: stepFrameLeft})
	MOVQ(k.p, k.base)
	MOVQ(k.field(stepStride), count)
	MOVQ(count, Mem{Base: k.frame, Disp: stepFrameStride})
	MOVQ(k.field(stepInner), k.step)
	MOVQ(k.step, Mem{Base: k.frame, Disp: stepFrameProgram})
	JMP(LabelRef("step"))
}

// dynamic goes on with the value in an empty interface, if that is a common scalar.
func (k stepper) dynamic() {
	Label("any")
	id, scalars := GP64(), GP64()
	MOVQ(Mem{Base: k.p}, id)
	TESTQ(id, id)
	JZ(LabelRef("null"))
	MOVQ(Mem{Base: k.p, Disp: 8}, k.p)
	MOVQ(k.field(stepScalars), scalars)
	for i, name := range []LabelRef{"string", "float64", "bool"} {
		CMPQ(id, Mem{Base: scalars, Disp: 8 * i})
		JE(name)
	}
	JMP(LabelRef("stop"))
}

func (k stepper) boolean(texts Mem) {
	Label("bool")
	bit, text := GP64(), GP64()
	MOVBLZX(Mem{Base: k.p}, bit.As32())
	ANDL(U8(1), bit.As32())
	LEAQ(texts, text)
	MOVQ(Mem{Base: text, Index: bit, Scale: 8}, text)
	MOVQ(text, Mem{Base: k.out})
	SUBQ(bit, k.out)
	ADDQ(U8(len("false,")), k.out)
	JMP(LabelRef("next"))
}

// leave saves the position in the cursor, and returns.
func (k stepper) leave() {
	state, cursor := GP64(), GP64()
	Label("full")
	MOVL(U32(beforeStep), state.As32())
	JMP(LabelRef("save"))
	Label("finished")
	MOVL(U32(finished), state.As32())
	Load(Param("cursor"), cursor)
	JMP(LabelRef("return"))
	Label("stop")
	MOVL(U32(afterText), state.As32())
	Label("save")
	k.storeFrame()
	Load(Param("cursor"), cursor)
	SUBQ(cursor, k.frame)
	IMUL3Q(U32(1<<16/stepFrameSize+1), k.frame, k.frame) // the division drops cursorFrames too
	SHRQ(U8(16), k.frame)
	MOVQ(k.frame, Mem{Base: cursor, Disp: cursorDepth})
	Label("return")
	MOVQ(state, Mem{Base: cursor, Disp: cursorState})
	SUBQ(Load(Param("buf").Base(), GP64()), k.out)
	Store(k.out, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
