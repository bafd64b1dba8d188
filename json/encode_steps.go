package json

import (
	"cmp"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Where there is a kernel for it, a struct or a list is written by a program of steps. The
// kernel follows nested structs, lists and pointers, and stops for the plans of all else.

const (
	// maxInlined is how many structs within each other share one program.
	maxInlined = 4

	// stepLevels bounds the levels that one run of the kernel opens.
	stepLevels = simd.StepFrames * (maxInlined + 1)
)

func encodeBySteps(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	if mayCycle(level + stepLevels) {
		return plan.loop(e, plan, p, n, level)
	}
	var cursor simd.Cursor
	cursor.Start(plan.program, p, 1, 0)
	if n = e.runSteps(&cursor, n, level); n < 0 {
		return failed
	}
	return n - len(",")
}

// runSteps writes the values of a cursor, each with a comma after it.
func (e *encoder) runSteps(cursor *simd.Cursor, n, level int) int {
	for {
		if e.isFull(n) {
			if n = e.flush(n); n < 0 {
				return failed
			}
		}
		e.Out.Reserve(n, simd.StepSpace)
		n = simd.WriteSteps(e.Out.B[:n+min(len(e.Out.B)-n, jsonwire.KernelWindow)], n, cursor, e.style.text)
		if cursor.State == simd.Finished {
			return n
		} else if cursor.State == simd.BeforeStep {
			simd.Yield()
			continue
		}
		step, value, within := cursor.Value()
		if inner, ok := step.Context.(*encodePlan); !ok {
			n = e.field(step.Context.(*encodeField), value, n, level+within)
		} else if n = inner.encode(e, inner, value, n, level+within); n >= 0 {
			n = e.writeByte(n, ',')
		}
		if n < 0 {
			return failed
		}
	}
}

var scalarOps = map[reflect.Kind]simd.StepOp{
	reflect.Bool: simd.StepBool, reflect.String: simd.StepString, reflect.Float64: simd.StepFloat64,
	reflect.Int: simd.StepInt64, reflect.Uint: simd.StepUint64, reflect.Uintptr: simd.StepUint64,
	reflect.Int8: simd.StepInt8, reflect.Uint8: simd.StepUint8,
	reflect.Int16: simd.StepInt16, reflect.Uint16: simd.StepUint16,
	reflect.Int32: simd.StepInt32, reflect.Uint32: simd.StepUint32,
	reflect.Int64: simd.StepInt64, reflect.Uint64: simd.StepUint64,
}

// omitTests are for the omitempty option where no word tells that a value is empty.
var omitTests = map[reflect.Kind]simd.Omit{
	reflect.Bool: simd.OmitByte, reflect.Int8: simd.OmitByte, reflect.Uint8: simd.OmitByte,
	reflect.Int32: simd.OmitInt32, reflect.Uint32: simd.OmitInt32, reflect.Float64: simd.OmitFloat64,
}

// structOp is the op of a struct's plan, and of no step: its steps are its braces and its fields.
const structOp = ^simd.StepOp(0)

// useSteps changes a complete plan over to the kernel, if that pays.
func (plan *encodePlan) useSteps() {
	if plan.op == simd.StepNullable && plan.pairs != nil {
		plan.usePairs()
	} else if plan.loop == nil && plan.op != simd.StepPointer && plan.nests() && plan.suitsKernel(0) {
		plan.compileProgram()
		plan.encode, plan.loop = encodeBySteps, plan.encode
	}
}

func (plan *encodePlan) nests() bool {
	return plan.op == structOp || plan.op == simd.StepSlice || plan.op == simd.StepArray || plan.op == simd.StepPointer
}

// suitsKernel guesses whether the kernel would write most of a value, since a stop costs
// more than a turn of a loop in Go.
func (plan *encodePlan) suitsKernel(depth int) bool {
	switch {
	case plan.op == simd.StepOther || plan.op == simd.StepNullable || plan.op == simd.StepAny || depth > simd.StepFrames:
		return false
	case plan.op == structOp:
		stops := 0
		for _, f := range plan.fields {
			if f.omit == simd.OmitNever && (f.needsTest || f.plan.op == simd.StepOther) {
				stops++
			}
		}
		return 2*stops <= len(plan.fields)
	case plan.nests():
		return plan.elem.suitsKernel(depth + 1)
	}
	return true
}

// compileProgram sets plan.program, and those of the plans that it leads to.
func (plan *encodePlan) compileProgram() {
	if plan.program != nil {
		return
	}
	var steps program
	steps.value(plan, "", simd.EncodeStep{}, 0)
	steps[len(steps)-1].Then |= simd.ThenEnd
	plan.program = &steps[0] // first, since it may be within itself
	for i := range steps {
		if step := &steps[i]; step.Op == simd.StepSlice || step.Op == simd.StepArray || step.Op == simd.StepPointer {
			elem := step.Context.(*encodePlan).elem
			elem.compileProgram()
			step.Inner = elem.program
		}
	}
}

type program []simd.EncodeStep

// value adds the steps for a value after a text. The step says where the value is, when
// it is left out and at what level. Depth counts the structs around it.
func (pr *program) value(plan *encodePlan, text string, step simd.EncodeStep, depth int) {
	step.Context, step.Nil = plan, simd.NewNilText(cmp.Or(plan.ifNil, "null"))
	switch {
	case plan.op == structOp && depth < maxInlined:
		pr.object(plan, text, step, depth)
		return
	case plan.op == structOp:
	case !plan.nests() || plan.suitsKernel(0):
		step.Op = plan.op
	case plan.op != simd.StepArray:
		step.Op = simd.StepNullable
	}
	switch step.Op {
	case simd.StepSlice:
		step.InnerLevel, step.Stride = step.Level+1, plan.elem.typ.Size
	case simd.StepArray:
		step.InnerLevel, step.Stride, step.Count = step.Level+bracketLevel, plan.elem.typ.Size, plan.length
	case simd.StepAny:
		step.Scalars = anyScalars
	case simd.StepPointer:
		step.InnerLevel, step.Stride = step.Level+1-bracketLevel, plan.elem.typ.Size
	default:
	}
	pr.add(text, step)
}

// object is value for a struct, which the kernel never leaves out.
func (pr *program) object(plan *encodePlan, text string, outer simd.EncodeStep, depth int) {
	text += "{"
	for _, f := range plan.fields {
		if text != "" && (f.omit != simd.OmitNever || f.needsTest) {
			pr.add(text, simd.EncodeStep{Op: simd.StepText})
			text = ""
		}
		step := simd.EncodeStep{Offset: outer.Offset, Omit: f.omit, EmptyOffset: outer.Offset + f.emptyOffset, Level: outer.Level + bracketLevel}
		if f.needsTest {
			step.Context = f
			pr.add("", step)
			continue
		}
		step.Offset += f.Offset
		pr.value(f.plan, text+f.key.Text, step, depth+1)
		text = ""
	}
	if text != "" || (*pr)[len(*pr)-1].Then != 0 {
		pr.add(text, simd.EncodeStep{Op: simd.StepText})
	}
	(*pr)[len(*pr)-1].Then = simd.ThenClose
}

// add appends a step with a text, of which the start may need steps of its own.
func (pr *program) add(text string, step simd.EncodeStep) {
	if extra := len(text) - len(step.Text); extra > 0 {
		pr.add(text[:extra], simd.EncodeStep{Op: simd.StepText, Omit: step.Omit, EmptyOffset: step.EmptyOffset})
		text = text[extra:]
	}
	step.TextSize = uint8(copy(step.Text[:], text))
	*pr = append(*pr, step)
}
