package msgpack

import (
	"reflect"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// An encodeField is a struct field with its key ready to be copied.
type encodeField struct {
	typeinfo.Source
	op   op
	plan *encodePlan  // nil for a placeholder
	key  keys.Encoded // empty in an array
	name string
}

// An op marks the commonest types, which take fewer instructions than a call
// does. The loops over fields and elements handle them in place.
type op uint8

const (
	opOther op = iota
	opString
	opInt64
	opInt32
	opFloat64
	opBool
)

func opOf(t reflect.Type) op {
	switch kind := t.Kind(); {
	case t == numberType || hasMethods(t):
		return opOther
	case kind == reflect.Int && t.Size() == 8:
		return opInt64
	default:
		return map[reflect.Kind]op{
			reflect.String: opString, reflect.Int64: opInt64, reflect.Int32: opInt32,
			reflect.Float64: opFloat64, reflect.Bool: opBool,
		}[kind]
	}
}

// encodeStruct writes a struct whose header is known, or is one byte from which
// each field that is left out takes one.
func encodeStruct(e *encoder, plan *encodePlan, p unsafe.Pointer, n, room int) int {
	if room == 0 {
		return e.fail(errTooDeep)
	}
	start, fields := n, plan.fields
	if n = e.code(n, plan.header[0]); len(plan.header) > 1 {
		n = start + copy(e.out.B[start:], plan.header)
	}
	for i := range fields {
		f := &fields[i]
		var value unsafe.Pointer
		switch {
		case f.When == typeinfo.Always:
			value = unsafe.Add(p, f.Offset)
		case f.When == typeinfo.IfFound:
			value = f.Find(p)
		case *(*uintptr)(unsafe.Add(p, f.EmptyWord)) != 0:
			value = unsafe.Add(p, f.Offset)
		}
		if value == nil {
			e.out.B[start]--
			continue
		}
		e.out.Reserve(n, len(f.key.Text)+slack)
		if f.key.PutHead(e.out.At(n)); len(f.key.Text) > keys.HeadSize {
			copy(e.out.B[n:], f.key.Text)
		}
		switch n += len(f.key.Text); f.op {
		case opString:
			if s := *(*string)(value); len(s) < 32 {
				n = e.code(n, fixStr+byte(len(s)))
				n += copy(unsafe.Slice((*byte)(e.out.At(n)), 32), s)
				continue
			}
		case opInt64:
			n = e.signed(n, *(*int64)(value))
			continue
		case opInt32:
			n = e.signed(n, int64(*(*int32)(value)))
			continue
		case opFloat64:
			n = e.sized(n, codeFloat64, 3, *(*uint64)(value))
			continue
		case opBool:
			n = e.code(n, codeFalse+*(*byte)(value))
			continue
		}
		if n = f.plan.encode(e, f.plan, value, n, room-1); n < 0 {
			return e.trail.Field(f.name)
		}
	}
	return n
}

// encodeWideStruct counts the fields first, since the size of the header
// depends on their number.
func encodeWideStruct(e *encoder, plan *encodePlan, p unsafe.Pointer, n, room int) int {
	if room == 0 {
		return e.fail(errTooDeep)
	}
	base, count := len(e.present), 0
	for i := range plan.fields {
		found := plan.fields[i].Find(p) != nil
		if e.present = append(e.present, found); found {
			count++
		}
	}
	n = e.count(n, fixMap, map16, count)
	for i := range plan.fields {
		if f := &plan.fields[i]; e.present[base+i] {
			if n = e.field(f, p, e.copy(n, f.key.Text), room-1); n < 0 {
				return failed
			}
		}
	}
	e.present = e.present[:base]
	return n
}

// encodeTuple writes a struct as an array in which some fields may be nil for want of a value.
func encodeTuple(e *encoder, plan *encodePlan, p unsafe.Pointer, n, room int) int {
	if room == 0 {
		return e.fail(errTooDeep)
	}
	n += copy(e.out.B[n:], plan.header)
	for i := 0; i < len(plan.fields) && n >= 0; i++ {
		n = e.field(&plan.fields[i], p, n, room-1)
	}
	return n
}

// field writes the value of a field of the struct at p, whatever its options.
func (e *encoder) field(f *encodeField, p unsafe.Pointer, n, room int) int {
	e.out.Reserve(n, slack)
	value := f.Locate(p)
	if value == nil || f.plan == nil {
		return e.code(n, codeNil)
	}
	if n = f.plan.encode(e, f.plan, value, n, room); n < 0 {
		return e.trail.Field(f.name)
	}
	return n
}
