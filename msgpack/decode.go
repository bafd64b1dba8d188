package msgpack

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"sync"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Unmarshal is like the function [Unmarshal], with the codec's Config.
func (c *Codec) Unmarshal(data []byte, v any) error {
	return c.unmarshal(nil, mem.String(data), v, c.config.Ownership, 0)
}

// UnmarshalIn is like the function [UnmarshalIn], with the codec's Config.
func (c *Codec) UnmarshalIn(a *arena.Arena, data []byte, v any) error {
	return c.unmarshal((*mem.Arena)(a), mem.String(data), v, c.config.Ownership, 0)
}

// A decoder is the state of one call.
type decoder struct {
	src      string
	origin   int64 // the offset of src in its stream
	codec    *Codec
	maxDepth int
	hops     int // the pointers that lead to the current value
	alloc    mem.Allocator
	errPath  fault.ErrorPath
	view     mem.View
}

var decoderPool = sync.Pool{New: func() any {
	d := new(decoder)
	d.alloc.OwnLists()
	return d
}}

// A decodeFunc decodes the value at d.src[i] into the memory at p, which may nest
// depthLeft more levels. It returns the index after the value, or failed. Each handles its
// own kinds of value and leaves all else, nil included, to [decoder.unexpected].
type decodeFunc func(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int

func (c *Codec) unmarshal(a *mem.Arena, src string, v any, mode Ownership, origin int64) error {
	if c.config.MaxSize > 0 && len(src) > c.config.MaxSize {
		return sizeError(c.config.MaxSize)
	}
	root, p := c.decoders.Load(mem.Unpack(v).Type), mem.Target(v) // Load inlines, and root does not
	if root == nil {
		root = c.decoders.root(v)
	}
	if root.plan == nil || p.IsNil() {
		return &InvalidUnmarshalError{Format: format, Type: reflect.TypeOf(v)}
	}
	if a != nil {
		c.references.Admit(a, root.plan.typ, p)
	}
	d := decoderPool.Get().(*decoder)
	d.src, d.origin, d.maxDepth = src, origin, c.config.MaxDepth
	mem.StoreIfChanged(&d.codec, c)
	d.view.Open(src)
	d.alloc.Begin(a, mode, &root.density, len(src), c.config.MaxMemory)
	var end int
	if c.config.MaxMemory == 0 {
		end = root.plan.decode(d, root.plan, p, 0, d.maxDepth)
	} else if !d.alloc.Bounded(func() { end = root.plan.decode(d, root.plan, p, 0, d.maxDepth) }) {
		return &LimitError{Format: format, Limit: "MaxMemory", Max: c.config.MaxMemory}
	}
	if d.finish(end) < 0 {
		return d.errPath.Err() // and the decoder is not used again
	}
	d.src = ""
	d.view.Close()
	d.alloc.End(len(src))
	d.alloc.Reset()
	decoderPool.Put(d)
	return nil
}

var (
	errNeverUsed = errors.New("no value starts with the byte 0xc1")
	errTrailing  = errors.New("more bytes follow the value")
)

func (d *decoder) finish(end int) int {
	if end >= 0 && end < len(d.src) {
		return d.malformed(end, errTrailing)
	}
	return end
}

// header is consumeHeader, but fails unless the bytes that it declares are there. Each
// value that it declares takes at least one byte.
func (d *decoder) header(i int) (f family, number uint64, next int) {
	f, number, next = consumeHeader(d.src, i)
	if next >= 0 && f != neverUsed && f < strFamily {
		return f, number, next
	}
	switch size, values := contents(f, number); {
	case next < 0:
		return f, 0, d.malformed(min(i, len(d.src)), io.ErrUnexpectedEOF)
	case f == neverUsed:
		return f, 0, d.malformed(i, errNeverUsed)
	case size+values > uint64(len(d.src)-next):
		return f, 0, d.malformed(i, fmt.Errorf("%v of length %d where %d bytes are left: %w", f, number, len(d.src)-next, io.ErrUnexpectedEOF))
	}
	return f, number, next
}

// open reads the header of an array or map, if the value at i is a valid one of the wanted
// family. Otherwise next is negative, and no error is recorded.
func (d *decoder) open(want family, i, depthLeft int) (count, next int) {
	f, number, next := consumeHeader(d.src, i)
	if f != want || next < 0 || depthLeft == 0 || number > uint64(len(d.src)-next)>>(f-arrayFamily) {
		return 0, failed
	}
	return int(number), next
}

// text is like open for str and bin, and returns where the bytes start and end.
func (d *decoder) text(i int) (from, end int) {
	f, length, from := consumeHeader(d.src, i)
	if !f.isText() || from < 0 || length > uint64(len(d.src)-from) {
		return 0, failed
	}
	return from, from + int(length)
}

// skip returns the index after the value at i.
func (d *decoder) skip(i, depthLeft int) int {
	if size := int(wholeSizes[peek(d.src, i)]); size > 0 && size <= len(d.src)-i {
		return i + size
	}
	f, number, next := d.header(i)
	if next < 0 {
		return failed
	}
	if f >= arrayFamily && depthLeft == 0 {
		return d.errPath.Fail(&LimitError{Format: format, Limit: "MaxDepth", Max: d.maxDepth, Offset: d.origin + int64(i)}, nil)
	}
	size, values := contents(f, number)
	for ; values > 0 && next >= 0; values-- {
		next = d.skip(next, depthLeft-1)
	}
	return next + int(size)
}

// unexpected handles all that is not a plan's own kind of value: nil, which zeroes all
// that input could have set, and errors.
func (d *decoder) unexpected(plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if peek(d.src, i) != codeNil {
		return d.typeError(plan.typ, i, depthLeft, nil)
	}
	if !plan.nullByMethod {
		plan.footprint.Clear(p)
	} else if err := plan.typ.Pointer(p).(json.Unmarshaler).UnmarshalJSON([]byte("null")); err != nil {
		return d.typeError(plan.typ, i, depthLeft, &methodError{"UnmarshalJSON", err})
	}
	return i + 1
}

// peek returns s[i], or the byte that starts no value if there is none.
func peek(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0xc1
}

func (d *decoder) malformed(offset int, cause error) int {
	err := &SyntaxError{Format: format, Offset: d.origin + int64(offset), Err: cause}
	return d.errPath.Fail(err, &err.Path)
}

// typeError reports that the value at i does not fit a type, unless it is malformed.
func (d *decoder) typeError(t *mem.Type, i, depthLeft int, cause error) int {
	if d.skip(i, depthLeft) < 0 {
		return failed
	}
	err := &UnmarshalTypeError{Format: format, Offset: d.origin + int64(i), Value: d.describe(i), Type: t.Reflect, Err: cause}
	return d.errPath.Fail(err, &err.Path)
}

func (d *decoder) describe(i int) string {
	switch f, number, next := consumeHeader(d.src, i); f {
	case uintFamily:
		return fmt.Sprint("integer ", number)
	case intFamily:
		return fmt.Sprint("integer ", int64(number))
	case float32Family:
		return fmt.Sprint("float ", math.Float32frombits(uint32(number)))
	case float64Family:
		return fmt.Sprint("float ", math.Float64frombits(number))
	case extFamily:
		return fmt.Sprintf("extension %d of length %d", int8(d.src[next]), number)
	case nilFamily, boolFamily:
		return f.String()
	default:
		return fmt.Sprintf("%v of length %d", f, number)
	}
}

func decodeUnsupported(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if peek(d.src, i) == codeNil {
		return d.unexpected(plan, p, i, depthLeft)
	}
	err := &UnsupportedTypeError{Format: format, Type: plan.typ.Reflect, Reason: plan.refusal}
	return d.errPath.Fail(err, &err.Field)
}

var errPointerCycle = errors.New("its pointers and interfaces form a cycle")

func decodePointer(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if peek(d.src, i) == codeNil {
		return d.unexpected(plan, p, i, depthLeft)
	}
	return d.follow(plan.elem, d.alloc.Pointee(plan.elem.typ, p), i, depthLeft)
}

// follow decodes into what a pointer points to.
func (d *decoder) follow(plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if d.hops > fault.MaxHops {
		return d.typeError(plan.typ, i, depthLeft, errPointerCycle)
	}
	d.hops++
	i = plan.decode(d, plan, p, i, depthLeft)
	d.hops--
	return i
}
