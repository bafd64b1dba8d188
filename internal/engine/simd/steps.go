package simd

import "github.com/wirefit/wirefit/internal/engine/mem"

// An EncodeStep tells [WriteSteps] how to write one value as JSON, with the text before it and a
// comma after it. A program is a list of steps of which the last has [ThenEnd].
type EncodeStep struct {
	Text     [32]byte
	TextSize uint8
	Op       StepOp
	Omit     Omit
	Then     Then

	// Level and InnerLevel are the caller's measure of nesting, for the value and for what
	// Inner writes. Both count from the start of the program.
	Level, InnerLevel uint16

	Offset      uintptr
	EmptyOffset uintptr // of what Omit tests

	Inner  *EncodeStep // the program for an element, or for the target of a pointer
	Stride uintptr     // the size of an element, or of the target
	Count  int         // the length of an array, which is not zero

	Scalars *ScalarTypes

	Context any // for the caller, when the kernel stops here

	Nil NilText // for a slice or a nullable value
}

// A NilText is what a step writes for nil: up to six bytes and a comma, with their number in
// the top byte.
type NilText uint64

// NewNilText returns the NilText for a JSON value.
func NewNilText(value string) NilText { return NilText(packText(value + ",")) }

// ScalarTypes are string, float64 and bool.
type ScalarTypes struct{ Text, Number, Truth mem.TypeID }

// A StepOp is the Go type of a value.
type StepOp uint8

// The kernel tries them in this order.
const (
	StepOther StepOp = iota // written by the caller
	StepString
	StepInt64
	StepInt32
	StepFloat64
	StepAny // an empty interface, which is written by the caller unless it is nil or one of Scalars
	StepSlice
	StepBool
	StepPointer
	StepNullable // Nil if its first word is nil, and otherwise written by the caller
	StepText     // no value and no comma
	StepUint64
	StepUint32
	StepArray
	StepUint8
	StepUint16
	StepInt8
	StepInt16
)

// An Omit says what must be zero for a step to write nothing.
type Omit uint8

// The tests for an empty value.
const (
	OmitNever Omit = iota
	OmitWord
	OmitByte
	OmitInt32
	OmitFloat64
)

// A Then is a set of things that follow a step, even one that wrote nothing.
type Then uint8

const (
	// ThenClose writes a closing brace and a comma, over the last comma if there is one.
	ThenClose Then = 1 << iota
	// ThenEnd ends the program, after that.
	ThenEnd
	// ThenColon comes alone, and changes the comma to a colon.
	ThenColon
)

const (
	// MaxStepString is the longest string that [WriteSteps] takes.
	MaxStepString = 256

	// StepSpace is what [WriteSteps] needs before it starts on a step.
	StepSpace = 6*MaxStepString + 2*mem.Slack

	// StepFrames is how many programs a [Cursor] can be within.
	StepFrames = 6
)

// A Cursor is a position in a program and in the value that it writes. It must lie on the
// stack, since the kernel stores pointers in it without a write barrier.
type Cursor struct {
	State  CursorState
	depth  int
	frames [StepFrames]stepFrame
}

type stepFrame struct {
	step *EncodeStep
	base mem.Pointer
	left int // elements, with the one at base

	program *EncodeStep
	stride  uintptr
}

// A CursorState says why [WriteSteps] has returned.
type CursorState int

const (
	// BeforeStep means that the next step needs more room.
	BeforeStep CursorState = iota
	// AfterText means that the caller is to write the value of a step, and its comma.
	AfterText
	// Finished means that the program has ended.
	Finished
)

// Start puts a zero Cursor before a program, for each of count > 0 values from p on.
func (c *Cursor) Start(program *EncodeStep, p mem.Pointer, count int, stride uintptr) {
	first := &c.frames[0]
	first.step, first.base, first.left, first.program, first.stride = program, p, count, program, stride
}

// Value returns the step that the kernel has stopped at, the address of its value, and
// its level from the start of the first program.
func (c *Cursor) Value() (step *EncodeStep, p mem.Pointer, level int) {
	for i := range c.depth {
		level += int(c.frames[i].step.InnerLevel)
	}
	f := &c.frames[c.depth]
	return f.step, f.base.Add(f.step.Offset), level + int(f.step.Level)
}
