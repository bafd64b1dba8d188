//go:build go1.27 && goexperiment.jsonv2

package json

import (
	"encoding/json/jsontext"
	stdv2 "encoding/json/v2"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/jsonrules"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/simd"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A walker decodes a value that starts as zero from a reader, by way of a standard Decoder.
//
// A value that lies whole in the buffer is decoded from there, and the Decoder then skips it.
// Of one that does not, the walker reads the outer level as tokens, if it is a struct that
// matches names exactly, or a slice or a map with strings for keys, of structs, slices or maps.
// Any other, and a plain one that fails, goes to the reference implementation, which so finds
// the Decoder as it would have left it.
type walker struct {
	engine *engineV2
	rules  *jsonrules.Rules
	root   *decodeRoot
	in     *jsontext.Decoder
	feed   *feed  // what that reads
	text   []byte // a copy of one value, since the buffer changes as the Decoder moves
}

// maxWalked bounds the levels that are read as tokens, since each one scans the buffer.
const maxWalked = 16

// next returns the buffered input and the start of the next value in it. That is negative if
// the punctuation before it is wrong or missing.
func (w *walker) next() (s string, start int) {
	s = w.feed.unread()
	start = jsonwire.SkipSpace(s, 0)
	switch kind, length := w.in.StackIndex(w.in.StackDepth()); {
	case kind == '{':
		start = jsonwire.Expect(':', s, start)
	case kind == '[' && length > 0:
		start = jsonwire.Expect(',', s, start)
	}
	return s, jsonwire.SkipSpace(s, start)
}

func (w *walker) value(plan *decodePlan, p mem.Pointer, level int) error {
	if plan.callsOut {
		return w.handOver(plan, p)
	}
	s, start := w.next()
	if start < 0 {
		return w.handOver(plan, p)
	}
	depthLeft := fault.MaxDepth - w.in.StackDepth()
	end, _ := simd.SkipValue(s, start, depthLeft)
	if end < 0 || end == len(s) && s[end-1]-'0' <= 9 { // a number may go on
		return w.enter(plan, p, jsonwire.Peek(s, start), level)
	}
	switch text, origin := s[start:end], w.in.InputOffset()+int64(start); {
	case plan.plain:
		if !w.attempt(plan, p, text, depthLeft) {
			return w.handOver(plan, p)
		}
	case !w.rules.Has(jsonrules.AllowInvalidUTF8) && !jsonwire.ValidText(text):
		return w.handOver(plan, p)
	default:
		if err := w.decode(plan, p, text, origin, depthLeft); err != nil || w.in.InputOffset() > origin {
			return err
		}
	}
	w.feed.omit(start, end)
	_, err := w.in.ReadValue()
	return err
}

func (w *walker) newDecoder(text string) *decoder {
	d := w.engine.newDecoder(&w.engine.codec.config, text, w.rules)
	d.began = true
	d.alloc.Begin(nil, Shared, &w.root.density, len(text), 0)
	return d
}

// attempt reports whether it could decode the text, and otherwise clears the value at p.
func (w *walker) attempt(plan *decodePlan, p mem.Pointer, text string, depthLeft int) bool {
	d := w.newDecoder(text)
	d.tentative = true
	end := plan.decode(d, plan, p, 0, depthLeft)
	if d.freeV2(len(text)); end < 0 {
		plan.footprint().Clear(p)
	}
	return end >= 0
}

// decode is for valid text at an offset, whose value may run a user's code. It leaves the
// Decoder before the text, or after it if a value or an error has needed the Decoder.
func (w *walker) decode(plan *decodePlan, p mem.Pointer, text string, origin int64, depthLeft int) error {
	w.feed.greedy = true
	defer func() { w.feed.greedy = false }()
	w.text = append(w.text[:0], text...)
	d := w.newDecoder(mem.String(w.text))
	d.tentative, d.validTo, d.exposed = false, len(text), true
	d.follower.in, d.follower.origin = w.in, origin
	switch end := plan.decode(d, plan, p, 0, depthLeft); {
	case d.stopped:
	case end < 0:
		d.err = errOverwritten
	case d.follower.index() > 0:
		_, d.err = d.seek(end, nil)
	}
	err := d.err
	d.freeV2(len(text))
	return err
}

func (w *walker) handOver(plan *decodePlan, p mem.Pointer) error {
	noteReferenceCall()
	w.feed.greedy = true
	defer func() { w.feed.greedy = false }()
	if plan.pointee().quoted {
		return stdv2.UnmarshalDecode(w.in, plan.typ.Pointer(p), stdv2.StringifyNumbers(true))
	}
	return stdv2.UnmarshalDecode(w.in, plan.typ.Pointer(p))
}

// enter decodes a value that starts with the given byte, and that is not whole in the buffer.
func (w *walker) enter(plan *decodePlan, p mem.Pointer, first byte, level int) error {
	switch {
	case level == maxWalked || first != '{' && first != '[':
	case plan.kind == reflect.Pointer:
		p.SetPointer(plan.elem.typ.New())
		return w.enter(plan.elem, p.Deref(plan.elem.typ), first, level+1)
	case first == '{' && plan.names != nil && len(plan.names.folded) == 0 && plan.names.fallback.plan == nil:
		return w.members(plan, p, level+1)
	case first == '[' && plan.kind == reflect.Slice && plan.elem.pointee().isContainer():
		return w.elements(plan, p, level+1)
	case first == '{' && plan.key == stringKey && plan.elem.pointee().isContainer():
		return w.entries(plan, p, level+1)
	}
	return w.handOver(plan, p)
}

func (w *walker) members(plan *decodePlan, p mem.Pointer, level int) error {
	if _, err := w.in.ReadToken(); err != nil {
		return err
	}
	var names jsonwire.Unquoter
	for w.in.PeekKind() != '}' {
		quoted, err := w.in.ReadValue() // it refuses a name that repeats
		if err != nil {
			return err
		}
		name, _ := names.Unquote(mem.String(quoted), 0)
		switch f := plan.fields.lookup(name); {
		case f != nil && f.info.Name == name:
			value, at := f.plan, p.Add(f.offset)
			for ; value.embedded; value = value.elem {
				if at.HoldsNil() {
					at.SetPointer(value.typ.New())
				}
				at = at.Deref(value.typ).Add(value.offset)
			}
			err = w.value(value, at, level)
		case plan.names.rejects:
			err = nameError(plan, string(quoted), w.in, w.rules)
		default:
			err = w.in.SkipValue()
		}
		if err != nil {
			return err
		}
	}
	_, err := w.in.ReadToken()
	return err
}

func (w *walker) elements(plan *decodePlan, p mem.Pointer, level int) error {
	if _, err := w.in.ReadToken(); err != nil {
		return err
	}
	slice, value := mem.As[mem.Slice](p), plan.typ.Value(p)
	for w.in.PeekKind() != ']' {
		value.Grow(1)
		slice.Len++
		if err := w.value(plan.elem, slice.Elems(plan.elem.typ).Index(slice.Len-1, plan.elem.typ.Size), level); err != nil {
			return err
		}
	}
	if slice.Len == 0 {
		*slice = mem.EmptySlice()
	}
	_, err := w.in.ReadToken()
	return err
}

func (w *walker) entries(plan *decodePlan, p mem.Pointer, level int) error {
	if _, err := w.in.ReadToken(); err != nil {
		return err
	}
	target, at := plan.typ.Value(p), plan.elem.typ.New()
	key, elem := reflect.New(plan.pairs.Key.Reflect).Elem(), plan.elem.typ.Value(at)
	target.Set(reflect.MakeMap(plan.typ.Reflect))
	for w.in.PeekKind() != '}' {
		name, err := w.in.ReadToken() // it refuses a name that repeats
		if err != nil {
			return err
		}
		key.SetString(name.String())
		elem.SetZero()
		err = w.value(plan.elem, at, level)
		if target.SetMapIndex(key, elem); err != nil {
			return err
		}
	}
	_, err := w.in.ReadToken()
	return err
}

// pointee returns the plan at the end of any pointers.
func (plan *decodePlan) pointee() *decodePlan {
	for range maxWalked { // a pointer type may point to itself
		if plan.kind == reflect.Pointer {
			plan = plan.elem
		}
	}
	return plan
}

func (plan *decodePlan) isContainer() bool {
	return plan.kind == reflect.Struct || plan.kind == reflect.Slice || plan.kind == reflect.Array ||
		plan.kind == reflect.Map || plan.kind == reflect.Interface
}

// footprint is for the rare case of a value that has failed.
func (plan *decodePlan) footprint() typeinfo.Footprint {
	return typeinfo.NewFootprint(plan.typ.Reflect, isHidden, decodesItself)
}
