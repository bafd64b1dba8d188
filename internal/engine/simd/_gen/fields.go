package main

import (
	"bytes"
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The constants that both field kernels share with package simd. A test there pins them.
const (
	fieldStepLog, fieldStepSize = 6, 1 << fieldStepLog // of a simd.Put or a simd.Pack
	maxLevels                   = 16
	maxRun                      = 64 << 10
	maxNestedList               = 1024
	longPayload                 = 1 << 10
)

// A walker holds what PutFields and PackFields have in common. Each interprets a list of
// steps, one for each field of a struct, and pushes a frame to go into a nested struct.
type walker struct {
	avx512 bool

	step reg.GPVirtual // that of the current field
	base reg.GPVirtual // the current struct
	p    reg.GPVirtual // the current value
	top  reg.GPVirtual // the offset of the innermost frame; zero if there is none

	frames   Mem
	topLimit Mem // the highest that top may be
	fuel     Mem // counts down the work that writes nothing
	part     Mem // the result of that name

	deferred *[]func()
}

// The slots of a frame.
const (
	frameStep   = 8 * iota // of the field that holds the struct, or the list of them
	frameBase              // the struct that has that field
	frameFirst             // the element that is written first
	frameLast              // and the one that is written last
	frameCursor            // the current one
	frameUndo              // where the output ended before it
	frameHeader            // in PackFields, the first byte of the outer struct
	frameSize
)

// fieldKernel emits a kernel for AVX2, one for AVX-512 if that is asked for, and the function
// that chooses. With neither, that returns its argument "at" and zeros.
func fieldKernel(name, prefix, signature string, withAVX512 bool, body func(walker)) {
	TEXT(name, NOSPLIT, signature)
	requireAVX2("neither")
	forms := []string{"AVX2"}
	if withAVX512 {
		forms = append(forms, "AVX512")
		CMPB(NewDataAddr(Symbol{Name: "·useAVX512"}, 0), U8(0))
		JE(LabelRef("avx2"))
		tailCall(prefix + "AVX512")
		Label("avx2")
	}
	tailCall(prefix + "AVX2")
	Label("neither")
	x := Load(Param("at"), GP64())
	Store(x, ReturnIndex(0))
	XORQ(x, x)
	for i := 1; i <= 3; i++ {
		Store(x, ReturnIndex(i))
	}
	RET()

	for _, suffix := range forms {
		TEXT(prefix+suffix, 0, signature)
		k := walker{avx512: suffix == "AVX512", step: GP64(), base: GP64(), p: GP64(), top: GP64(), deferred: new([]func())}
		k.topLimit, k.fuel, k.part, k.frames = AllocLocal(8), AllocLocal(8), AllocLocal(8), AllocLocal((1+maxLevels)*frameSize)
		Load(Param("steps"), k.step)
		Load(Param("base"), k.base)
		IMUL3Q(U32(frameSize), Load(Param("levels"), k.top), k.top)
		MOVQ(k.top, k.topLimit)
		XORL(k.top.As32(), k.top.As32())
		MOVQ(k.top, k.part)
		MOVQ(U32(maxRun), k.fuel)
		body(k)
		for i := 0; i < len(*k.deferred); i++ { //nolint:intrange // one may defer another
			(*k.deferred)[i]()
		}
	}
}

// aside returns the label of code that is emitted after the kernel, out of the usual path.
func (k walker) aside(name string, emit func()) LabelRef {
	l := newLabel(name)
	*k.deferred = append(*k.deferred, func() {
		mark(l)
		emit()
	})
	return l
}

func (k walker) field(at int) Mem { return Mem{Base: k.step, Disp: at} }

func (k walker) value(at int) Mem { return Mem{Base: k.p, Disp: at} }

func (k walker) frame(slot int) Mem { return k.frames.Offset(slot).Idx(k.top, 1) }

func (k walker) outermost(slot int) Mem { return k.frames.Offset(frameSize + slot) }

// needLevel stops unless the kernel may go one level deeper.
func (k walker) needLevel() {
	CMPQ(k.top, k.topLimit)
	JAE(LabelRef("stop"))
}

// refuseLongNested stops at a long list within a nested struct, which would probably be
// abandoned. The caller comes back for it, and then keeps what is written.
func (k walker) refuseLongNested(count reg.Register) {
	short := newLabel("short_list")
	CMPQ(count, U32(maxNestedList))
	JA(k.aside("long_list", func() {
		TESTQ(k.top, k.top)
		JZ(short)
		JMP(LabelRef("stop"))
	}))
	mark(short)
}

// push starts a frame for the elements from p to last.
func (k walker) push(last reg.Register) {
	k.needLevel()
	ADDQ(U8(frameSize), k.top)
	MOVQ(k.step, k.frame(frameStep))
	MOVQ(k.base, k.frame(frameBase))
	MOVQ(k.p, k.frame(frameFirst))
	MOVQ(last, k.frame(frameLast))
}

// enter makes the element at p the current struct. It stops at a nil one.
func (k walker) enter(indirect Mem) {
	direct := newLabel("direct")
	MOVQ(k.p, k.frame(frameCursor))
	MOVQ(k.p, k.base)
	CMPB(indirect, U8(0))
	JNE(k.aside("indirect", func() {
		MOVQ(k.value(0), k.base)
		TESTQ(k.base, k.base)
		JNZ(direct)
		JMP(LabelRef("stop"))
	}))
	mark(direct)
}

// finish returns from the kernel. Top must by now hold the result "abandoned".
func (k walker) finish(out reg.Register) {
	VZEROUPPER()
	SUBQ(Load(Param("buf"), GP64()), out)
	Store(out, ReturnIndex(0))
	SUBQ(Load(Param("steps"), GP64()), k.step)
	SHRQ(U8(fieldStepLog), k.step)
	Store(k.step, ReturnIndex(1))
	MOVQ(k.part, k.p)
	Store(k.p, ReturnIndex(2))
	Store(k.top, ReturnIndex(3))
	RET()
}

// hotOps is how many ops a kernel tests for right after the most common fields. With its own
// copy of those tests, a field takes one jump to the next, which is also easier to predict.
const hotOps = 6

// dispatch jumps to the label of op if that is from first to before last.
func dispatch(op reg.Register, labels []string, first, last int) {
	for value := first; value < last; value++ {
		CMPL(op, U8(value))
		JE(LabelRef(labels[value]))
	}
}

// loadTime returns the seconds since the year 1, and the nanoseconds, of the time.Time at
// p. It follows simd.timeWords.
func (k walker) loadTime() (seconds, nanos reg.GPVirtual) {
	const year1885 = 59453308800
	seconds, nanos = GP64(), GP64()
	MOVQ(k.value(0), nanos)
	LEAQ(Mem{Base: nanos, Index: nanos, Scale: 1}, seconds)
	SHRQ(U8(31), seconds)
	ADDQ(word(year1885), seconds)
	TESTQ(nanos, nanos)
	CMOVQPL(k.value(8), seconds)
	ANDL(U32(1<<30-1), nanos.As32())
	return seconds, nanos
}

const year1970 = 62135596800

var (
	words        = map[uint64]Mem{}
	sharedTables = map[string]Mem{}
)

// word returns a constant that is too wide for an instruction.
func word(x uint64) Mem {
	if _, ok := words[x]; !ok {
		words[x] = table(string(newLabel("word")), binary.LittleEndian.AppendUint64(nil, x))
	}
	return words[x]
}

// sharedTable is table for code that is emitted more than once.
func sharedTable(name string, data []byte) Mem {
	if _, ok := sharedTables[name]; !ok {
		sharedTables[name] = table(name, data)
	}
	return sharedTables[name]
}

// repeated declares 64 bytes that repeat the pattern.
func repeated(name string, pattern ...byte) Mem {
	return sharedTable(name, bytes.Repeat(pattern, 64/len(pattern)))
}
