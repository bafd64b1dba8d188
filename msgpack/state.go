package msgpack

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// This file keeps values whole where the plain rules for methods and fields would not.

// writingMethod returns the method that writes a t, or nil if its kind does. It passes
// over one that t has from an embedded field, if that would leave out other fields.
func (c *Codec) writingMethod(t reflect.Type) (m *method, refusal string) {
	for _, m := range marshalMethods {
		switch {
		case findMethod(t, []*method{m}) == nil:
		case !m.lookup.Misses(t, c.hides):
			return m, ""
		case m.family == neverUsed || c.config.Vmihailenco || c.extensions.ofType(t) != nil:
			// Readers could not tell the fields from what the method wrote, or would not try.
			return nil, fmt.Sprintf("it has %s from an embedded field, which would leave out its other fields: "+
				"give that field a name, or declare the method on the type", m.name)
		}
	}
	return nil, ""
}

// overridesMethods reports whether t has marshaling methods, and is written by its fields all the same.
func (c *Codec) overridesMethods(t reflect.Type) bool {
	m, refusal := c.writingMethod(t)
	return m == nil && refusal == "" && findMethod(t, marshalMethods) != nil
}

// readsByFields reports whether t is written by its fields, of which its unmarshaling method m would miss some.
func (c *Codec) readsByFields(t reflect.Type, m *method) bool {
	writer, refusal := c.writingMethod(t)
	return c.overridesMethods(t) || writer == nil && refusal == "" && m.lookup.Misses(t, c.hides)
}

// embeddedPointers returns the way from a t to the receiver of its method, if that has a pointer in it.
func embeddedPointers(t reflect.Type, m *method) []typeinfo.Hop {
	f := typeinfo.Field{Within: m.lookup.Path(t)}
	hops, _ := f.Route()
	return hops
}

// reaches reports whether none of the pointers on such a way from p is nil.
func reaches(hops []typeinfo.Hop, p unsafe.Pointer) bool {
	for i := 0; i < len(hops) && p != nil; i++ {
		p = *(*unsafe.Pointer)(unsafe.Add(p, hops[i].Offset))
	}
	return p != nil
}

// decodeFieldsOrMethod reads a type by its fields. Stored data may hold what its method wrote.
func decodeFieldsOrMethod(d *decoder, plan *decodePlan, p unsafe.Pointer, i, room int) int {
	if forms[peek(d.src, i)].family.isText() {
		return decodeByMethod(d, plan, p, i, room)
	}
	return decodeStruct(d, plan, p, i, room)
}

// emptyMeansNull returns a test of whether the zero t has no bytes by MarshalBinary, which
// UnmarshalBinary then refuses, as with uuid.NullUUID. It runs them only when first asked.
func emptyMeansNull(t reflect.Type) func() bool {
	return sync.OnceValue(func() (null bool) {
		defer func() { _ = recover() }() // the type may not expect either call
		zero := reflect.New(t).Interface()
		data, err := zero.(encoding.BinaryMarshaler).MarshalBinary()
		reader, ok := zero.(encoding.BinaryUnmarshaler)
		null = ok && err == nil && len(data) == 0
		return null && reader.UnmarshalBinary(data) != nil
	})
}

// guardUnseen makes a plan refuse the values in which such state is not zero.
func (plan *encodePlan) guardUnseen(u typeinfo.Unseen) {
	if u != nil {
		*plan = encodePlan{encode: encodeUnlessUnseen, typ: plan.typ, exposed: plan.exposed, unseen: u, elem: new(*plan)}
	}
}

// unseen returns the state of the struct t that its layout leaves out.
func (c *Codec) unseen(t reflect.Type, l layout) typeinfo.Unseen {
	u := typeinfo.UnseenOf(t, c.use(l))
	if sf, ok := t.FieldByName("extensionFields"); ok && typeinfo.IsMessage(t) {
		u = u.With(t, sf)
	}
	return u
}

// use returns what a layout does with each field.
func (c *Codec) use(l layout) func(reflect.StructField) typeinfo.Use {
	return func(sf reflect.StructField) typeinfo.Use {
		written := func(f field) bool { return !f.placeholder && f.Go.Name == sf.Name && f.Go.Type == sf.Type }
		switch {
		case slices.ContainsFunc(l.fields, written):
			return typeinfo.Written
		case sf.Tag.Get("msgpack") == "-" || c.hides(sf) && sf.Tag.Get("json") != "-" || isBookkeeping(sf):
			return typeinfo.Excluded
		case sf.Anonymous && !c.hides(sf) && typeinfo.Indirect(sf.Type).Kind() == reflect.Struct:
			return typeinfo.Inlined
		case sf.IsExported() && !c.hides(sf):
			return typeinfo.Excluded // another field shadows it
		}
		return typeinfo.Skipped
	}
}

// isBookkeeping knows the fields that protoc-gen-go adds to every message.
func isBookkeeping(sf reflect.StructField) bool {
	return sf.Type.Name() == "MessageState" || sf.Name == "sizeCache" || sf.Name == "unknownFields"
}

// encodeUnlessUnseen writes a struct that may have state which only its methods can see.
func encodeUnlessUnseen(e *encoder, plan *encodePlan, p unsafe.Pointer, n, room int) int {
	if name := plan.unseen.Holder(p); name != "" {
		return e.refuse(plan, fmt.Sprintf("%s holds state that only the type's methods can see, and would be lost: "+
			`give the type MarshalMsgpack or a conversion, or tag that field msgpack:"-"`, name))
	}
	return plan.elem.encode(e, plan.elem, p, n, room)
}

const (
	protobufAdvice = ": write the message as Protobuf, or give it a conversion"
	opaqueRefusal  = "only its methods can see the fields of this Protobuf message" + protobufAdvice
	oneofRefusal   = "a oneof could not be read back" + protobufAdvice
)

func isOneof(sf reflect.StructField) bool { return sf.Tag.Get("protobuf_oneof") != "" }

func encodeOneof(e *encoder, plan *encodePlan, p unsafe.Pointer, n, _ int) int {
	if *(*unsafe.Pointer)(p) != nil {
		return e.refuse(plan, oneofRefusal)
	}
	return e.code(n, codeNil)
}

// decodeOpaque takes only a value without data. Stored data may hold one, with the
// exported fields that protoc-gen-go keeps for itself.
func decodeOpaque(d *decoder, plan *decodePlan, p unsafe.Pointer, i, room int) int {
	count, next := d.open(mapFamily, i, room)
	if _, isArray := d.open(arrayFamily, i, room); next < 0 && isArray < 0 {
		return d.unexpected(plan, p, i, room)
	}
	for ; count > 0 && next >= 0; count-- {
		from, end := d.text(next)
		if end < 0 || !strings.HasPrefix(d.src[from:end], "XXX_") {
			return decodeUnsupported(d, plan, p, i, room)
		}
		next = d.skip(end, room-1)
	}
	return d.skip(i, room)
}
