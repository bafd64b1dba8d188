package proto

import (
	"iter"
	"reflect"
	"slices"

	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/mem"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

func init() {
	adapt.Protobuf = adapt.New(standard, embedder.self, (*Codec).forHTTP,
		func(c *Codec, foreign bool) adapt.Mapping { return mapping{c, foreign} })
}

// An embedder is a Codec, or a type that embeds one.
type embedder interface{ self() *Codec }

func (c *Codec) self() *Codec { return c }

func (c *Codec) forHTTP(options adapt.Options) *Codec {
	config := c.config
	config.MaxDepth, config.MaxMemory = options.Over(config.MaxDepth, config.MaxMemory)
	config.DiscardUnknown = true
	c = newCodec(config, c.plans.conversions)
	c.plans.omitUnknown = true
	return c
}

// A mapping tells package httpcodec how a Codec maps a type.
type mapping struct {
	*Codec
	foreign bool // it describes another codec, which may take more types
}

func (m mapping) Refusal(v any) error {
	if v == nil || m.foreign {
		return nil
	}
	return m.plans.root(v).err
}

func (m mapping) Clears(v any) bool {
	if v == nil || m.config.Merge {
		return false
	}
	r, p := m.plans.root(v), mem.Target(v)
	if r.indirect && !p.IsNil() {
		p = p.Deref(mem.TypeOf(reflect.TypeOf(v).Elem().Elem()))
	}
	if !r.pointer || p.IsNil() || r.err != nil && !m.foreign {
		return false
	}
	if root := r.message; r.err == nil && !root.selfCoded && (root.descriptor != nil || root.class == foreignClass) {
		if current, ok := root.typ.Pointer(p).(protobuf.Message); ok {
			return protobuf.Size(current) > 0
		}
	}
	return !r.footprint.IsZero(p)
}

func (m mapping) Form(t reflect.Type) adapt.Form {
	b := builder{conversions: m.plans.conversions}
	switch {
	case b.conversions.Has(t):
		return adapt.Form{Strategy: adapt.Converted, WireType: b.conversions.WireType(t)}
	case isProxied(t):
		return adapt.Form{Strategy: adapt.BuiltIn}
	case isText(t):
		return adapt.Form{Strategy: adapt.ByText}
	case t.Kind() != reflect.Struct:
		return adapt.Form{Strategy: adapt.ByKind, Bytes: b.conversions.IsBytes(t)}
	case isGenerated(t):
		return adapt.Form{Strategy: adapt.ByOwnMethods}
	}
	return adapt.Form{Strategy: adapt.ByKind, Fields: b.goFields(t, nil)}
}

// goFields returns the fields that the message of the plain struct t has.
func (b *builder) goFields(t reflect.Type, within []reflect.StructField) (fields []typeinfo.Field) {
	for sf := range t.Fields() {
		switch {
		case hidden(sf) || sf.Tag.Get("protobuf") == ",unknown":
		case b.inlines(sf):
			fields = append(fields, b.goFields(sf.Type, append(slices.Clip(within), sf))...)
		case b.isField(sf):
			fields = append(fields, typeinfo.Field{Name: sf.Name, Go: sf, Within: within})
		}
	}
	return fields
}

// withoutUnknown returns m, or a copy of it if it has unknown fields to leave out.
func withoutUnknown(m protobuf.Message) protobuf.Message {
	found := false
	eachMessage(m.ProtoReflect(), func(inner protoreflect.Message) { found = found || len(inner.GetUnknown()) > 0 })
	if found {
		m = protobuf.Clone(m)
		eachMessage(m.ProtoReflect(), func(inner protoreflect.Message) { inner.SetUnknown(nil) })
	}
	return m
}

func eachMessage(m protoreflect.Message, visit func(protoreflect.Message)) {
	if m.IsValid() {
		visit(m)
		for child := range children(m) {
			eachMessage(child, visit)
		}
	}
}

// children yields the messages that the fields and extensions of m hold.
func children(m protoreflect.Message) iter.Seq[protoreflect.Message] {
	return func(yield func(protoreflect.Message) bool) {
		for fd, v := range m.Range {
			more := true
			switch {
			case fd.IsMap() && fd.MapValue().Message() != nil:
				v.Map().Range(func(_ protoreflect.MapKey, elem protoreflect.Value) bool {
					more = yield(elem.Message())
					return more
				})
			case fd.IsMap() || fd.Message() == nil:
			case fd.IsList():
				for i := 0; more && i < v.List().Len(); i++ {
					more = yield(v.List().Get(i).Message())
				}
			default:
				more = yield(v.Message())
			}
			if !more {
				return
			}
		}
	}
}
