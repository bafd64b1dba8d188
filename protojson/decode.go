package protojson

import (
	"reflect"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// A decoder is the state of one call. Its methods take the index of a value in src, after
// any white space, and return the one after the value, or failed. They fill memory that is
// zero. DepthLeft is how many more messages may open.
//
// It records no error. After a failure protobuf-go reads the input, to find and word that.
type decoder struct {
	src   string
	alloc mem.Allocator
	text  jsonwire.Unquoter
	types lookups

	maxMemory    int
	discardKeys  bool // those that are unknown
	discardNames bool // likewise, of enum values

	dropped bool // the last value was the unknown name of an enum value; see [decoder.kept]
	partial bool // a required field may be missing

	stores  simd.Stores
	scratch [shortBytes]byte
}

var decoderPool = sync.Pool{New: func() any {
	d := &decoder{text: jsonwire.Unquoter{Strict: true}}
	d.alloc.OwnLists()
	return d
}}

var references = mem.ReferenceFinder{Hidden: func(reflect.StructField) bool { return false }}

func (c *Config) unmarshal(a *mem.Arena, data []byte, m proto.Message) error {
	if m == nil {
		return &InvalidUnmarshalError{Format: format}
	}
	plan, p := planOf(m), mem.Target(m)
	switch {
	case plan.typ != nil && p.IsNil():
		return &InvalidUnmarshalError{Format: format, Type: reflect.TypeOf(m)}
	case plan.form == foreignForm:
		return c.byReference(data, m, c.Resolver)
	case !plan.typ.IsClear(p):
		proto.Reset(m)
	}
	if a != nil {
		references.Admit(a, plan.typ, p)
	}

	d := decoderPool.Get().(*decoder) // it does not go back after a failure, so none needs undoing
	d.src, d.types.resolver, d.maxMemory, d.partial = mem.String(data), c.Resolver, c.MaxMemory, false
	d.discardKeys, d.discardNames = c.DiscardUnknown, c.DiscardUnknown
	d.alloc.Begin(a, c.Ownership, &plan.density, len(data), c.MaxMemory)
	end := jsonwire.SkipSpace(d.src, 0)
	if c.MaxMemory == 0 {
		end = d.message(plan, p, end, c.MaxDepth)
	} else if !d.alloc.Bounded(func() { end = d.message(plan, p, end, c.MaxDepth) }) {
		return c.memoryError()
	}
	if jsonwire.SkipSpace(d.src, end) != len(data) {
		return c.byReference(data, m, d.types.forReference())
	}
	partial := d.partial
	d.release()
	if partial && !c.AllowPartial {
		return proto.CheckInitialized(m)
	}
	return nil
}

func (d *decoder) release() {
	d.alloc.End(len(d.src))
	d.alloc.Reset()
	d.text.Trim(len(d.src))
	if d.src = ""; d.types.resolver != nil {
		d.types = lookups{}
	}
	decoderPool.Put(d)
}

func (c *Config) memoryError() error {
	return &LimitError{Format: format, Limit: "MaxMemory", Max: c.MaxMemory}
}

func (d *decoder) message(m *message, p mem.Pointer, i, depthLeft int) int {
	switch {
	case depthLeft <= 0:
		return failed
	case m.form <= emptyForm:
		return d.object(m, p, i, depthLeft-1)
	case m.form == foreignForm:
		return d.byReference(m.at(p), i, depthLeft)
	}
	return d.wellKnown(m, p, i, depthLeft-1)
}

// members calls visit for each member of an object, with the index of its value. The name
// lasts only until the next string is read.
func (d *decoder) members(i int, visit func(name string, i int) int) int {
	s := d.src
	if i = jsonwire.SkipSpace(s, jsonwire.Expect('{', s, i)); jsonwire.Peek(s, i) == '}' {
		return i + 1
	}
	for {
		name, at := d.key(i)
		if at < 0 {
			return failed
		}
		if i = jsonwire.SkipSpace(s, visit(name, at)); jsonwire.Peek(s, i) != ',' {
			return jsonwire.Expect('}', s, i)
		}
		i = jsonwire.SkipSpace(s, i+1)
	}
}

// key reads a name, its colon and the white space after that.
func (d *decoder) key(i int) (name string, end int) {
	name, end = d.string(i)
	return name, jsonwire.SkipSpace(d.src, jsonwire.Expect(':', d.src, jsonwire.SkipSpace(d.src, end)))
}

// string returns text that lasts only until the next string is read.
func (d *decoder) string(i int) (text string, end int) {
	if jsonwire.Peek(d.src, i) != '"' {
		return "", failed
	}
	return d.text.Unquote(d.src, i)
}

// unknown takes the value of a key that names no field.
func (d *decoder) unknown(i, depthLeft int) int {
	if !d.discardKeys {
		return failed
	}
	return d.skip(i, depthLeft)
}

// skip checks a value. Here each object or array counts as a level.
func (d *decoder) skip(i, depthLeft int) int {
	end, _ := simd.SkipValue(d.src, i, depthLeft)
	if end < 0 || !simd.ValidUTF8(d.src[i:end]) {
		return failed
	}
	if !strings.Contains(d.src[i:end], `\u`) {
		return end
	}
	for i >= 0 { // the kernel accepts half of a surrogate pair
		quote := strings.IndexByte(d.src[i:end], '"')
		if quote < 0 {
			return end
		}
		_, i = d.string(i + quote)
	}
	return failed
}
