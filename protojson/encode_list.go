package protojson

import (
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// elementSteps are the programs of JSON's kernel for the kinds that it writes as protojson does.
var elementSteps = [bytesKind + 1]*simd.EncodeStep{
	stringKind: {Op: simd.StepString, Then: simd.ThenEnd},
	int32Kind:  {Op: simd.StepInt32, Then: simd.ThenEnd},
	uint32Kind: {Op: simd.StepUint32, Then: simd.ThenEnd},
	boolKind:   {Op: simd.StepBool, Then: simd.ThenEnd},
	doubleKind: {Op: simd.StepFloat64, Then: simd.ThenEnd},
}

// minForKernel is the shortest list that is worth its call.
const minForKernel = 3

func (e *encoder) list(f *field, s *mem.Slice, start int) int {
	if program := elementSteps[f.value.kind]; program != nil && s.Len >= minForKernel && simd.HasJSONKernels() {
		return e.listByKernel(f, program, s, start)
	}
	n, first := start, s.Elems(f.element)
	for i := range s.Len {
		e.Out.Reserve(n, 1+mem.Slack)
		if n = e.value(&f.value, first.Index(i, f.element.Size), e.put(n, ',')); n < 0 {
			return e.ErrPath.Index(i)
		}
	}
	return e.enclose(start, n, '[', ']')
}

func (e *encoder) listByKernel(f *field, program *simd.EncodeStep, s *mem.Slice, n int) int {
	var cursor simd.Cursor
	cursor.Start(program, s.Elems(f.element), s.Len, f.element.Size)
	for n = e.put(n, '['); ; n = e.write(n, ",") {
		if n = jsonwire.PutSteps(&e.Out, n, &cursor, escapes); cursor.State == simd.Finished {
			return e.put(n-1, ']') // over the last comma
		}
		_, p, _ := cursor.Value()
		e.Out.Reserve(n, mem.Slack)
		if n = e.value(&f.value, p, n); n < 0 {
			return failed
		}
	}
}
