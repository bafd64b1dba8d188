package msgpack

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

func init() {
	adapt.MessagePack = adapt.New(standard, embedder.self, (*Codec).forHTTP,
		func(c *Codec, _ bool) adapt.Mapping { return mapping{Codec: c} })
}

// An embedder is a Codec, or a type that embeds one.
type embedder interface{ self() *Codec }

func (c *Codec) self() *Codec { return c }

func (c *Codec) forHTTP(options adapt.Options) *Codec {
	config := c.config
	config.MaxDepth, config.MaxMemory = options.Over(config.MaxDepth, config.MaxMemory)
	c = newCodec(config, c.extensions, c.conversions)
	c.nilIsNull = true
	return c
}

// A mapping tells package httpcodec how a Codec maps a type.
type mapping struct {
	*Codec
	adapt.AnyTarget
}

func (m mapping) Form(t reflect.Type) adapt.Form {
	writer, misses := m.writingMethod(t)
	form := adapt.Form{Strategy: min(writer.strategy(), findMethod(t, unmarshalMethods).strategy())}
	switch {
	case m.conversions.Has(t):
		return adapt.Form{Strategy: adapt.Converted, WireType: m.conversions.WireType(t)}
	case m.extensions.ofType(t) != nil:
		return adapt.Form{Strategy: adapt.ByOwnMethods}
	case t == errorType:
		return adapt.Form{Strategy: adapt.ByError}
	case knownEncoders[t] != nil:
		return adapt.Form{Strategy: adapt.BuiltIn}
	case misses != "" || refusal(t, writer) != "":
		return adapt.Form{Reason: misses + refusal(t, writer)}
	case form.Strategy != adapt.ByKind:
		return form
	case typeinfo.IsOpaque(t):
		return adapt.Form{Reason: opaqueRefusal}
	case t.Kind() == reflect.Struct:
		l := m.unfilteredLayout(t)
		for i, f := range l.fields {
			if isOneof(f.Go) {
				return adapt.Form{Reason: oneofRefusal}
			} else if !f.placeholder {
				if form.Fields = append(form.Fields, f.Field); l.asArray {
					form.Places = append(form.Places, i+1)
				}
			}
		}
	}
	form.Bytes = m.conversions.IsBytes(t)
	return form
}

// strategy takes nil for no method.
func (m *method) strategy() adapt.Strategy {
	if m == nil {
		return adapt.ByKind
	}
	return map[family]adapt.Strategy{neverUsed: adapt.ByOwnMethods, binFamily: adapt.ByBinary, strFamily: adapt.ByText}[m.family]
}
