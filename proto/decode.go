package proto

import (
	"errors"
	"io"
	"reflect"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// Unmarshal is like the function [Unmarshal], with the codec's Config.
func (c *Codec) Unmarshal(data []byte, v any) error {
	return c.unmarshal(nil, mem.String(data), v, c.config.Ownership, 0)
}

// UnmarshalIn is like the function [UnmarshalIn], with the codec's Config.
func (c *Codec) UnmarshalIn(a *arena.Arena, data []byte, v any) error {
	return c.unmarshal((*mem.Arena)(a), mem.String(data), v, c.config.Ownership, 0)
}

// A decoder is the state of one call, and lies on its stack. Its methods take an index into
// src and return the one after what they read, or failed.
type decoder struct {
	src    string
	origin int64 // the offset of src in its stream
	config *Config
	alloc  mem.Allocator

	key     mem.Pointer // of the map entry that is being read
	partial bool        // a required field was missing where a message ended
	dry     bool        // no user's code is to run; see [decoder.finish]
	errPath fault.ErrorPath

	seenFields []seenField // for the watched fields of the innermost message that has any
}

var references = mem.ReferenceFinder{Hidden: hidden}

func (c *Codec) unmarshal(a *mem.Arena, src string, v any, mode Ownership, origin int64) error {
	if c.config.MaxSize > 0 && len(src) > c.config.MaxSize {
		return sizeError(c.config.MaxSize)
	}
	r, p := c.plans.roots.Load(mem.Unpack(v).Type), mem.Target(v) // Load inlines, and root does not
	if r == nil && v != nil {
		r = c.plans.root(v)
	}
	if r == nil || !r.pointer || p.IsNil() {
		return &InvalidUnmarshalError{Format: format, Type: reflect.TypeOf(v)}
	}
	if r.err != nil {
		return r.err
	}
	if a != nil {
		references.Admit(a, r.target, p)
	}
	if r.indirect {
		if p.HoldsNil() {
			p.SetPointer(r.message.typ.New())
		}
		p = p.Deref(r.message.typ)
	}
	if !c.config.Merge && !r.footprint.IsClear(p) {
		r.reset(p)
	}

	// Counting a list jumps from length to length. In input that had left the cache, each
	// jump waited for memory, which took a tenth of the time on messages of 10 KB.
	if len(src) > 1<<10 {
		mem.Prefetch(src)
	}
	var d decoder
	d.src, d.origin, d.config, d.partial = src, origin, &c.config, c.config.Merge && r.mayRequire
	if c.plans.checkUTF8 {
		d.alloc.Check = simd.ValidUTF8
	}
	d.alloc.Begin(a, mode, &r.density, len(src), c.config.MaxMemory)
	end := 0
	if r.message.simple && c.config.MaxMemory == 0 {
		if end = d.scalars(r.message.readers.shortcuts, p, 0, len(src)); end < len(src) {
			end = d.otherFields(r.message, p, end, len(src), c.config.MaxDepth-1, 0)
		}
	} else {
		end = d.run(r.message, p)
	}
	if !d.alloc.Accepted() || end < 0 {
		return d.finish(r)
	}
	d.alloc.End(len(src))

	// A later part of the input may have set what an earlier one lacked, so
	// only a look at the result can tell.
	if d.partial && !c.config.AllowPartial {
		if _, err := c.measure(v, false); err != nil {
			if missing, ok := errors.AsType[*RequiredError](err); ok {
				return missing
			}
		}
	}
	return nil
}

// run decodes the whole input, within the limit on memory.
func (d *decoder) run(m *message, p mem.Pointer) (end int) {
	if !d.alloc.Limited() {
		return d.message(m, p, 0, len(d.src), d.config.MaxDepth, 0)
	}
	if !d.alloc.Bounded(func() { end = d.message(m, p, 0, len(d.src), d.config.MaxDepth, 0) }) {
		return d.errPath.Fail(&LimitError{Format: format, Limit: "MaxMemory", Max: d.config.MaxMemory}, nil)
	}
	return end
}

// finish returns the error of a call that has failed.
//
// Short strings are checked for UTF-8 a block at a time, which is several times cheaper than
// one by one, and always before a user's code runs. A block does not tell which string is
// invalid. So the input is read again, into a spare value and without blocks.
func (d *decoder) finish(r *root) error {
	if d.alloc.Accepted() {
		return d.errPath.Err()
	}
	again := decoder{src: d.src, origin: d.origin, config: d.config, dry: true}
	again.alloc.Check = simd.ValidUTF8
	again.alloc.Begin(nil, Separate, &r.density, len(d.src), d.config.MaxMemory)
	if again.run(r.message, r.message.typ.New()) >= 0 { // the input has changed meanwhile
		again.malformed(0, ErrInvalidUTF8)
	}
	return again.errPath.Err()
}

// mayRun reports whether code outside this package may be given what was read so far. If
// not, it also returns what to return instead: failed, or else end to go on without it.
func (d *decoder) mayRun(end int) (instead int, ok bool) {
	if !d.alloc.Accepted() {
		return failed, false
	}
	return end, !d.dry
}

// reset leaves alone the fields of a plain struct that Protobuf does not know.
func (r *root) reset(p mem.Pointer) {
	switch m := r.message; {
	case m.selfCoded:
		m.typ.Pointer(p).(selfCoder).Reset()
	case m.class == foreignClass:
		if foreign := m.foreign(p); foreign != nil {
			protobuf.Reset(foreign)
		}
	case m.descriptor != nil:
		protobuf.Reset(asMessage(m.typ.Pointer(p))) // it keeps the state on which a result of ProtoReflect depends
	default:
		r.footprint.Clear(p)
	}
}

var errOverlong = errors.New("a varint has more than 64 bits")

func (d *decoder) malformed(offset int, cause error) int {
	err := &SyntaxError{Format: format, Offset: d.origin + int64(offset), Err: cause}
	return d.errPath.Fail(err, &err.Path)
}

// badVarint takes what consumeVarint returned, or an index past the message's end.
func (d *decoder) badVarint(offset, result int) int {
	if result == overlong {
		return d.malformed(offset, errOverlong)
	}
	return d.malformed(offset, io.ErrUnexpectedEOF)
}

func (d *decoder) typeError(offset int, value string, t *mem.Type, cause error) int {
	err := &UnmarshalTypeError{Format: format, Offset: d.origin + int64(offset), Value: value, Type: t.Reflect, Err: cause}
	return d.errPath.Fail(err, &err.Path)
}

func (d *decoder) tooDeep(offset int) int {
	return d.errPath.Fail(&LimitError{Format: format, Limit: "MaxDepth", Max: d.config.MaxDepth, Offset: d.origin + int64(offset)}, nil)
}
