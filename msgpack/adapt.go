package msgpack

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

func init() {
	adapt.MessagePack = func(given adapt.Codec, limits adapt.Limits) (adapt.Codec, adapt.Mapping) {
		c := standard
		if ours, ok := given.(interface{ self() *Codec }); ok {
			c = ours.self()
		}
		if given != nil && given != adapt.Codec(c) {
			return given, mapping{c}
		}
		config := c.config
		config.MaxDepth, config.MaxMemory = limits.Over(config.MaxDepth, config.MaxMemory)
		c = newCodec(config, c.extensions, c.conversions)
		c.nilIsNull = true
		return c, mapping{c}
	}
}

func (c *Codec) self() *Codec { return c }

// A mapping tells package httpcodec what a Codec makes of a type.
type mapping struct{ *Codec }

func (mapping) Refusal(any) error { return nil }
func (mapping) Wipes(any) bool    { return false }

func (m mapping) Form(t reflect.Type) adapt.Form {
	writer, misses := m.writingMethod(t)
	form := adapt.Form{Way: min(writer.way(), findMethod(t, unmarshalMethods).way())}
	switch {
	case m.conversions.Has(t):
		return adapt.Form{Way: adapt.Converted, Carrier: m.conversions.Carrier(t)}
	case m.extensions.ofType(t) != nil:
		return adapt.Form{Way: adapt.ByOwnMethods}
	case t == errorType:
		return adapt.Form{Way: adapt.ByError}
	case knownEncoders[t] != nil:
		return adapt.Form{Way: adapt.BuiltIn}
	case misses != "" || refusal(t, writer) != "":
		return adapt.Form{Reason: misses + refusal(t, writer)}
	case form.Way != adapt.ByKind:
		return form
	case typeinfo.IsOpaque(t):
		return adapt.Form{Reason: opaqueRefusal}
	case t.Kind() == reflect.Struct:
		for _, f := range m.unfilteredLayout(t).fields {
			if isOneof(f.Go) {
				return adapt.Form{Reason: oneofRefusal}
			} else if !f.placeholder {
				form.Fields = append(form.Fields, f.Field)
			}
		}
	}
	form.Bytes = m.conversions.IsBytes(t)
	return form
}

// way takes nil for no method.
func (m *method) way() adapt.Way {
	if m == nil {
		return adapt.ByKind
	}
	return map[family]adapt.Way{neverUsed: adapt.ByOwnMethods, binFamily: adapt.ByBinary, strFamily: adapt.ByText}[m.family]
}
