package msgpack

import (
	"errors"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/keys"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// An encodeField is a struct field with its key ready to be copied.
type encodeField struct {
	typeinfo.Source
	op    op
	plan  *encodePlan  // nil for a placeholder
	key   keys.Encoded // empty in an array
	name  string
	packs *simd.Pack // for this field and those after it; nil if the kernel cannot start here

	emptySize uint8 // if it is left out just when it is zero, and is smaller than a word
}

// An op marks the most common types, which take fewer instructions than a call does. The
// loops over fields and elements handle them in place.
type op uint8

const (
	opOther op = iota
	opString
	opInt64
	opInt32
	opFloat64
	opBool
	opStruct // one that encoder.structs takes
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

func encodeStruct(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	n, _ = e.structs(plan, p, 1, n, depthLeft)
	return n
}

// structs is the hot loop. It writes count structs in a row. Their header is either fixed,
// or one byte that is decremented for each omitted field. After an error it also returns
// the index of the struct.
func (e *encoder) structs(plan *encodePlan, first mem.Pointer, count, n, depthLeft int) (written, index int) {
	if depthLeft == 0 && count > 0 {
		return e.fail(errTooDeep), 0
	}
	for index = range count {
		p, start := first.Index(index, plan.typ.Size), n
		e.Out.Reserve(n, plan.space)
		if n = e.code(n, plan.header[0]); len(plan.header) > 1 {
			n = start + copy(e.Out.B[start:], plan.header)
		}
		for i := 0; i < len(plan.fields); i++ {
			f := plan.fields[i]
			if simd.HasFieldKernels && f.packs != nil {
				var done, part int
				n, done, part = e.runKernel(f.packs, p, start, n, depthLeft)
				if i += done; i == len(plan.fields) {
					break
				}
				if f = plan.fields[i]; part > 0 {
					s, elem := mem.As[mem.Slice](p.Add(f.Offset)), f.plan.elem
					if n = e.takeTurns(elem, s.Elems(elem.typ), part/int(elem.typ.Size), s.Len, n, depthLeft-2); n < 0 {
						return e.ErrPath.Field(f.name), index
					}
					e.Out.Reserve(n, plan.space)
					continue
				}
				e.Out.Reserve(n, plan.space)
			}
			if f.IsEmpty(p) || f.When == typeinfo.IfFound && f.Find(p).IsNil() {
				e.Out.B[start]--
				continue
			}
			value := p.Add(f.Offset)
			if f.key.PutHead(e.Out.At(n)); len(f.key.Text) > keys.HeadSize {
				mem.CopyLong(e.Out.At(n), mem.StringData(f.key.Text), len(f.key.Text))
			}
			switch n += len(f.key.Text); f.op {
			case opString:
				// A call of memmove would spill the loop's registers.
				s := *mem.As[string](value)
				to, from := e.Out.At(n+1), mem.StringData(s)
				switch size := uint(len(s)); {
				case size-8 < 8:
					mem.CopyEnds[[8]byte](to, from, len(s))
				case size-16 < 16:
					mem.CopyEnds[[16]byte](to, from, len(s))
				case size-4 < 4:
					mem.CopyEnds[[4]byte](to, from, len(s))
				case size < 4:
					mem.Fill(to, s)
				default:
					if n = e.longString(n, s); n < 0 {
						return e.ErrPath.Field(f.name), index
					}
					e.Out.Reserve(n, plan.space)
					continue
				}
				n = e.code(n, fixStr+byte(len(s))) + len(s)
				continue
			case opInt64, opInt32:
				x := int64(*mem.As[int32](value))
				if f.op == opInt64 {
					x = *mem.As[int64](value)
				}
				if uint64(x) < 0x80 {
					n = e.code(n, byte(x))
					continue
				} else if x > 0 {
					log := widthLog(uint64(x))
					n = e.sized(n, uint8Code+byte(log), log, uint64(x))
					continue
				}
			case opFloat64:
				n = e.sized(n, codeFloat64, 3, *mem.As[uint64](value))
				continue
			case opBool:
				n = e.code(n, codeFalse+*mem.As[byte](value))
				continue
			}
			if n = f.plan.encode(e, f.plan, value, n, depthLeft-1); n < 0 {
				return e.ErrPath.Field(f.name), index
			}
			e.Out.Reserve(n, plan.space)
		}
	}
	return n, 0
}

// encodeWideStruct counts the fields first, since the size of the header depends
// on their number. The hot loop then borrows the header's last byte for its own
// count, which must come to the same.
func encodeWideStruct(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	count := len(plan.fields)
	for _, f := range plan.fields {
		if f.IsEmpty(p) || f.When == typeinfo.IfFound && f.Find(p).IsNil() {
			count--
		}
	}
	at := e.count(n, fixMap, map16, count) - 1
	last := e.Out.B[at]
	if n, _ = e.structs(plan, p, 1, at, depthLeft); n >= 0 && e.Out.B[at] != byte(count) {
		return e.fail(errChanged)
	}
	e.Out.B[at] = last
	return n
}

var errChanged = errors.New("fields of the struct were set or emptied while it was being encoded")

// encodeIrregularStruct handles embedded pointers. It tests only once whether a field is
// present, since that may call a user's method.
func encodeIrregularStruct(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	if depthLeft == 0 {
		return e.fail(errTooDeep)
	}
	base, count := len(e.present), 0
	for _, f := range plan.fields {
		found := !f.Find(p).IsNil()
		if e.present = append(e.present, found); found {
			count++
		}
	}
	n = e.count(n, fixMap, map16, count)
	for i, f := range plan.fields {
		if e.present[base+i] {
			if n = e.field(f, p, e.copy(n, f.key.Text), depthLeft-1); n < 0 {
				return failed
			}
		}
	}
	e.present = e.present[:base]
	return n
}

// encodeTuple writes a struct as an array in which a field that has no value is nil.
func encodeTuple(e *encoder, plan *encodePlan, p mem.Pointer, n, depthLeft int) int {
	if depthLeft == 0 {
		return e.fail(errTooDeep)
	}
	n += copy(e.Out.B[n:], plan.header)
	for i := 0; i < len(plan.fields) && n >= 0; i++ {
		n = e.field(plan.fields[i], p, n, depthLeft-1)
	}
	return n
}

// field writes the value of a field of the struct at p, whatever its options.
func (e *encoder) field(f *encodeField, p mem.Pointer, n, depthLeft int) int {
	e.Out.Reserve(n, mem.Slack)
	value := f.Locate(p)
	if value.IsNil() || f.plan == nil {
		return e.code(n, codeNil)
	}
	if n = f.plan.encode(e, f.plan, value, n, depthLeft); n < 0 {
		return e.ErrPath.Field(f.name)
	}
	return n
}
