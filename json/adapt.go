package json

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/jsonwire"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

func init() {
	adapt.JSON = adapt.New(standard, embedder.self, (*Codec).forHTTP,
		func(c *Codec, _ bool) adapt.Mapping { return mapping{Codec: c} })
}

// An embedder is a Codec, or a type that embeds one.
type embedder interface{ self() *Codec }

func (c *Codec) self() *Codec { return c }

func (c *Codec) forHTTP(options adapt.Options) *Codec {
	config := c.config
	config.MaxDepth, config.MaxMemory = options.Over(config.MaxDepth, config.MaxMemory)
	c = newCodec(config, c.decoders.conversions)
	c.html.delegate, c.plain.delegate, c.decoders.delegate = options.Delegate, options.Delegate, options.Delegate
	return c
}

// A mapping tells package httpcodec how a Codec maps a type.
type mapping struct {
	*Codec
	adapt.AnyTarget
}

// Form ignores the methods of t, which the caller checks itself, and always gives the
// fields of a struct.
func (m mapping) Form(t reflect.Type) adapt.Form {
	conversions := m.decoders.conversions
	if conversions.Has(t) {
		return adapt.Form{Strategy: adapt.Converted, WireType: conversions.WireType(t)}
	}
	form := adapt.Form{Strategy: adapt.ByKind}
	if t.Kind() == reflect.Struct {
		fields, _ := structFields(t, conversions)
		for _, f := range fields {
			form.Fields = append(form.Fields, f.Field)
		}
	}
	return form
}

func delegates(delegate adapt.Delegate, t reflect.Type) bool {
	return delegate != nil && t.Kind() == reflect.Struct && delegate.Takes(t)
}

func encodeByDelegate(e *encoder, plan *encodePlan, p mem.Pointer, n, _ int) int {
	if e.delegated = true; !plan.addressable { // protobuf-go writes to a message that it reads
		p = plan.typ.Clone(p)
	}
	text, err := e.plans.delegate.Append(e.Scratch.B[:0], plan.typ.Pointer(p))
	if err != nil {
		return e.fail(err)
	}
	e.Scratch.Reserve(0, len(text)) // so that the next one fits
	if e.style.raw == nil {
		return e.write(n, mem.String(text))
	}
	return jsonwire.PutEscaped(&e.Out, n, mem.String(text), e.style.raw)
}

func decodeByDelegate(d *decoder, plan *decodePlan, p mem.Pointer, i, depthLeft int) int {
	if i = jsonwire.SkipSpace(d.src, i); jsonwire.Peek(d.src, i) == 'n' {
		return d.unexpected(plan, p, i, depthLeft)
	}
	end := d.skip(i, depthLeft)
	if end < 0 || !d.check() {
		return failed
	}
	call := adapt.Call{
		Alloc: &d.alloc, Ownership: d.config.Ownership, Size: len(d.src), MaxMemory: d.config.MaxMemory, DisallowUnknown: d.config.DisallowUnknownFields,
	}
	if err := d.plans.delegate.Unmarshal(call, d.src[i:end], plan.typ.Pointer(p)); err != nil {
		return d.record(err, true, end)
	}
	return end
}
