package proto

import (
	"errors"
	"io"
	"reflect"
	"sync"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/arena"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Unmarshal is like the function [Unmarshal], with the codec's Config.
func (c *Codec) Unmarshal(data []byte, v any) error { return c.UnmarshalIn(nil, data, v) }

// UnmarshalIn is like the function [UnmarshalIn], with the codec's Config.
func (c *Codec) UnmarshalIn(a *arena.Arena, data []byte, v any) error {
	if c.config.MaxSize > 0 && len(data) > c.config.MaxSize {
		return sizeError(c.config.MaxSize)
	}
	return c.unmarshal((*mem.Arena)(a), mem.String(data), v, c.config.Ownership, 0)
}

// A decoder is the state of one call. Its methods take an index into src and
// return the one after what they read, or failed.
type decoder struct {
	src    string
	origin int64 // the offset of src in its stream
	config *Config
	alloc  mem.Allocator

	key         mem.Pointer // of the map entry that is being read
	partial     bool        // a required field was missing where a message ended
	timeProxy   secondsAndNanos
	numberProxy any
	errPath     fault.ErrorPath

	seenFields []seenField // for the watched fields of the messages that are being read
}

var decoderPool = sync.Pool{New: func() any {
	d := new(decoder)
	d.alloc.OwnLists()
	return d
}}

var references = mem.ReferenceFinder{Hidden: hidden}

func (c *Codec) unmarshal(a *mem.Arena, src string, v any, mode Ownership, origin int64) error {
	var r *root
	p := mem.Target(v)
	if v != nil {
		r = c.plans.root(v)
	}
	if v == nil || !r.pointer || p.IsNil() {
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
	d := decoderPool.Get().(*decoder)
	d.src, d.origin, d.partial = src, origin, c.config.Merge && r.mayRequire
	mem.StoreIfChanged(&d.config, &c.config)
	d.alloc.Begin(a, mode, &r.density, len(src), c.config.MaxMemory)
	var end int
	if c.config.MaxMemory == 0 {
		end = d.message(r.message, p, 0, len(src), c.config.MaxDepth, 0)
	} else if !d.alloc.Bounded(func() { end = d.message(r.message, p, 0, len(src), c.config.MaxDepth, 0) }) {
		return &LimitError{Format: format, Limit: "MaxMemory", Max: c.config.MaxMemory}
	}
	if end < 0 {
		return d.errPath.Err() // and the decoder is not used again
	}
	partial := d.partial
	d.src = ""
	d.alloc.End(len(src))
	decoderPool.Put(d)

	// A later part of the input may have set what an earlier one lacked, so
	// only a look at the result can tell.
	if partial && !c.config.AllowPartial {
		if _, err := c.measure(v, false); err != nil {
			if missing, ok := errors.AsType[*RequiredError](err); ok {
				return missing
			}
		}
	}
	return nil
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
