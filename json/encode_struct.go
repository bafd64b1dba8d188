package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// An encodeField is a struct field with its key ready to be copied.
type encodeField struct {
	typeinfo.Source
	plan *encodePlan
	key  keys.Encoded // `"name":`

	omit        simd.Omit // the kernel's test for leaving it out
	emptyOffset uintptr   // of what that tests
	needsTest   bool      // it may be left out though that test fails
	retracts    bool      // it is taken back if it turns out as null, "", {} or []
}

// chooseTest sets what the kernel can do to leave out a field of type t. Plain says that
// the field has no omitzero option and lies in the struct itself.
func (f *encodeField) chooseTest(t reflect.Type, plain bool) {
	switch f.needsTest = f.When == typeinfo.IfFound; {
	case f.When == typeinfo.UnlessWordIsZero:
		f.omit, f.emptyOffset = simd.OmitWord, f.EmptyWord
	case f.needsTest && plain && t.Kind() == reflect.Map:
		f.omit, f.emptyOffset = simd.OmitWord, f.Offset
	case f.needsTest && plain:
		f.omit, f.emptyOffset = omitTests[t.Kind()], f.Offset
		f.needsTest = f.omit == simd.OmitNever
	}
}

func encodeStruct(e *encoder, plan *encodePlan, p mem.Pointer, n, level int) int {
	if level += bracketLevel; tooDeep(level) {
		return e.nestsTooDeeply(n)
	}
	if e.isFull(n) {
		if n = e.flush(n); n < 0 {
			return failed
		}
	}
	separator := byte('{')
	for _, f := range plan.fields {
		var value mem.Pointer
		switch {
		case f.IsEmpty(p):
			continue
		case f.When != typeinfo.IfFound:
			value = p.Add(f.Offset)
		default:
			if value = f.Find(p); value.IsNil() {
				continue
			}
		}
		e.Out.Reserve(n, 1+len(f.key.Text)+mem.Slack)
		n, separator = e.separate(n, separator), ','
		if f.key.PutHead(e.Out.At(n)); len(f.key.Text) > keys.HeadSize {
			copy(e.Out.B[n:], f.key.Text)
		}
		if n = f.plan.encode(e, f.plan, value, n+len(f.key.Text), level); n < 0 {
			return failed
		}
	}
	return e.endWith(n, separator, '}')
}

// field writes a field of the struct at p and a comma, unless the field is left out.
func (e *encoder) field(f *encodeField, p mem.Pointer, n, level int) int {
	value := f.Find(p)
	if value.IsNil() {
		return n
	}
	n = e.write(n, f.key.Text)
	e.Out.Reserve(n, mem.Slack)
	start := e.flushed + n
	if n = f.plan.encode(e, f.plan, value, n, level); n < 0 {
		return failed
	}
	if start -= e.flushed; f.retracts && start > 0 && isEmptyValue(e.Out.B[start:n]) {
		return start - len(f.key.Text)
	}
	return e.writeByte(n, ',')
}

func isEmptyValue(text []byte) bool {
	switch string(text) {
	case "null", `""`, "{}", "[]":
		return true
	}
	return false
}

// separate writes a bracket or a comma, where there is room for it.
func (e *encoder) separate(n int, separator byte) int {
	*mem.As[byte](e.Out.At(n)) = separator
	return n + 1
}

// endWith ends an object or an array, given the separator that another member would have.
func (e *encoder) endWith(n int, separator, bracket byte) int {
	if e.Out.Reserve(n, 2); separator != ',' {
		n = e.separate(n, separator)
	}
	return e.separate(n, bracket)
}
