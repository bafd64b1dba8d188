package json

import (
	"encoding"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

func encodeRaw(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	raw := *mem.As[[]byte](p)
	if raw == nil {
		return e.null(n)
	}
	return e.splice(outcome{text: raw}, plan.typ, n, level)
}

func encodeByMethod(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	text, err := plan.typ.Pointer(p).(Marshaler).MarshalJSON()
	return e.splice(outcome{text, err}, plan.typ, n, level)
}

// splice checks and compacts the JSON that a value of type t gave for itself.
func (e *encoder) splice(result outcome, t *mem.Type, n, level int) int {
	if e.style.Has(jsonrules.V2) {
		return e.spliceStrictly(result, t, n, level)
	}
	text, depthLeft := mem.String(result.text), fault.MaxDepth
	if v2 {
		depthLeft -= level
	}
	valid, spaced := validate(text, depthLeft)
	if !valid && result.err == nil && v2 {
		if k := (simd.Skipper{MaxDepth: depthLeft}); k.Run(text, true) == simd.TooDeep {
			result.err = depthError(n + k.Pos)
		}
	}
	if !valid || result.err != nil {
		return e.methodFailed(&jsonStub{result}, t, n)
	}
	if spaced {
		e.Scratch.Reserve(0, len(text))
		text = mem.String(jsonwire.AppendCompact(e.Scratch.B[:0], text))
	}
	if e.style.raw == nil {
		return e.write(n, text)
	}
	return jsonwire.PutEscaped(&e.Out, n, text, e.style.raw)
}

func encodeText(e *encoder, plan *encodePlan, p mem.Pointer, n, _ int) int {
	text, stub := e.marshalText(plan.typ, p, plan.addressable)
	if stub != nil {
		return e.methodFailed(stub, plan.typ, n)
	}
	if end := jsonwire.PutString(&e.Out, n, mem.String(text), e.style.text); end >= 0 {
		return end
	}
	return e.methodFailed(&textStub{outcome{text: text}}, plan.typ, n)
}

// marshalText returns the text of a value, which lasts until the next such
// call, or else a stub for the method that failed.
func (e *encoder) marshalText(t *mem.Type, p mem.Pointer, addressable bool) (text []byte, stub any) {
	var err error
	if appender, ok := t.Pointer(p).(encoding.TextAppender); v2 && ok && (addressable || t.Reflect.Implements(textAppender)) {
		e.Scratch.Reserve(0, mem.Slack)
		if text, err = appender.AppendText(e.Scratch.B[:0]); err != nil {
			return nil, &appendStub{outcome{err: err}}
		}
	} else if text, err = t.Pointer(p).(encoding.TextMarshaler).MarshalText(); err != nil {
		return nil, &textStub{outcome{err: err}}
	}
	return text, nil
}

// methodFailed gets from encoding/json the error for the failure of a method of t, whose
// value was to be written at n.
func (e *encoder) methodFailed(stub any, t *mem.Type, n int) int {
	if e.style.Has(jsonrules.V2) {
		return e.substitute(stub, t, n)
	}
	_, err := referenceMarshal(stub, e.style.html)
	failure, ok := err.(*MarshalerError) //nolint:errorlint // what it wraps is the user's
	if !ok {
		return e.fail(errDisagreement)
	}
	failure.Type = t.Reflect
	if v2 {
		failure.Type = reflect.PointerTo(t.Reflect)
		if s, ok := stub.(*jsonStub); ok && s.err == nil {
			if syntax, ok := failure.Err.(*SyntaxError); ok { //nolint:errorlint // encoding/json's own
				syntax.Offset += int64(n)
			}
		}
	}
	return e.fail(failure)
}

// encodePointerByMethod serves encoding/json v1, in which a pointer with methods does not
// count towards a cycle and is named in their errors.
func encodePointerByMethod(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	target := p.Deref(plan.elem.typ)
	if target.IsNil() {
		return e.null(n)
	}
	if n = plan.elem.encode(e, plan.elem, target, n, level); n < 0 {
		if failure, ok := e.ErrPath.Err().(*MarshalerError); ok { //nolint:errorlint // what it wraps is the user's
			failure.Type = plan.typ.Reflect
		}
	}
	return n
}
