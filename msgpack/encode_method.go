package msgpack

import (
	"fmt"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

func encodeRaw(e *encoder, _ *encodePlan, p mem.Pointer, n, depthLeft int) int {
	raw := mem.String(*mem.As[[]byte](p))
	if raw == "" {
		return e.code(n, codeNil)
	}
	if err := checkValue(raw, depthLeft); err != nil {
		return e.fail(fmt.Errorf("a RawMessage is not one value: %w", err))
	}
	return e.payload(n, raw)
}

// checkValue returns an error unless s is exactly one value.
func checkValue(s string, depthLeft int) error {
	d := decoder{src: s, maxDepth: depthLeft}
	if d.finish(d.skip(0, depthLeft)) < 0 {
		return d.errPath.Err()
	}
	return nil
}

// What a method returns is copied at once, since it may use the memory again.

func encodeByMethod(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	if plan.receiver.Locate(p).IsNil() { // an embedded pointer is nil
		return e.code(n, codeNil)
	}
	data, err := plan.method.marshal(plan.typ.Pointer(p))
	switch {
	case err != nil:
	case plan.method.family == binFamily && len(data) == 0 && plan.emptyIsNull():
		return e.code(n, codeNil)
	case plan.method.family == binFamily:
		n = e.length(n, bin8, len(data))
	case plan.method.family == strFamily:
		n = e.strHeader(n, len(data))
	default:
		err = checkValue(mem.String(data), depthLeft)
	}
	if err != nil {
		return e.methodFailed(plan, plan.method, err)
	}
	return e.copy(n, mem.String(data))
}

func encodeExtension(e *encoder, plan *encodePlan, p mem.Pointer, n, _ int) int {
	x := plan.extension
	data, err := x.marshal.marshal(plan.typ.Pointer(p))
	if err != nil {
		return e.methodFailed(plan, x.marshal, err)
	}
	return e.copy(e.extHeader(n, x.number, len(data)), mem.String(data))
}

func (e *encoder) methodFailed(plan *encodePlan, m *method, err error) int {
	return e.fail(&methodError{m.name + " of " + plan.typ.Reflect.String(), err})
}

func encodeError(e *encoder, _ *encodePlan, p mem.Pointer, n, _ int) int {
	err := *mem.As[error](p)
	if err == nil {
		return e.code(n, codeNil)
	}
	text := err.Error()
	return e.payload(e.strHeader(n, len(text)), text)
}
