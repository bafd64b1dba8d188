package protomodel

import (
	"math/bits"
	"reflect"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Protobuf-go documents neither the types of a oneof nor any part of an opaque struct, and
// the latter differs under the race detector. So these are learned by setting a field through
// protoreflect, and looking at what that did.

// Reflect returns the message at p as protobuf-go sees it.
func (m *Message) Reflect(p mem.Pointer) protoreflect.Message {
	return m.Type.Pointer(p).(proto.Message).ProtoReflect()
}

// sampleWith returns a new message in which only fd is set, to a value that is not zero.
func (m *Message) sampleWith(fd protoreflect.FieldDescriptor) mem.Pointer {
	p := m.Type.New()
	sample := m.Reflect(p)
	switch {
	case fd.IsMap():
		entries := sample.Mutable(fd).Map()
		entries.Set(fd.MapKey().Default().MapKey(), entries.NewValue())
	case fd.IsList():
		list := sample.Mutable(fd).List()
		list.Append(list.NewElement())
	default:
		sample.Set(fd, nonZero(sample.NewField(fd)))
	}
	return p
}

// nonZero returns a value of the same type as v.
func nonZero(v protoreflect.Value) protoreflect.Value {
	switch held := v.Interface().(type) {
	case protoreflect.Message:
		return v
	case bool:
		return protoreflect.ValueOfBool(true)
	case string:
		return protoreflect.ValueOfString("probe")
	case []byte:
		return protoreflect.ValueOfBytes([]byte("probe"))
	default:
		return protoreflect.ValueOf(reflect.ValueOf(42).Convert(reflect.TypeOf(held)).Interface())
	}
}

// findVariant sets a member of a oneof to see which type then holds it.
func (m *Message) findVariant(f *Field) bool {
	if f.Holder.Reflect.Kind() != reflect.Interface {
		return false
	}
	holder := m.sampleWith(f.Descriptor).Add(f.Offset)
	held := f.Holder.Value(holder).Elem()
	if held.Kind() != reflect.Pointer {
		return false
	}
	box := held.Type().Elem()
	f.Variant, f.Box = mem.As[mem.Interface](holder).Type, mem.TypeOf(box)
	return box.Kind() == reflect.Struct && box.NumField() == 1
}

// probe finds the presence bit of a field of an opaque message. It reports whether that bit
// and the Go field are all that protobuf-go needs to see the value, and hold it as expected.
func (m *Message) probe(f *Field) (ok bool) {
	defer func() { _ = recover() }() // protobuf-go panics at a struct that it does not understand
	fd, sample := f.Descriptor, m.sampleWith(f.Descriptor)
	found := m.presenceBits(sample)
	if len(found) == 1 && f.Label == Flagged {
		f.Presence = found[0]
	} else if len(found) > 0 || f.Label == Flagged {
		return false
	}
	rebuilt := m.Type.New()
	f.Holder.Value(rebuilt.Add(f.Offset)).Set(f.Holder.Value(sample.Add(f.Offset)))
	f.Presence.Set(rebuilt)
	got := m.Reflect(rebuilt)
	return got.Has(fd) && proto.Equal(got.Interface(), m.Reflect(sample).Interface()) && f.holdsPlainly(rebuilt, got.Get(fd))
}

// presenceBits returns those that are set in the message at p.
func (m *Message) presenceBits(p mem.Pointer) (set []mem.Bit) {
	sf, ok := m.Type.Reflect.FieldByName("XXX_presence")
	if !ok || sf.Type.Kind() != reflect.Array || sf.Type.Elem().Kind() != reflect.Uint32 {
		return nil
	}
	for i, b := range mem.AsSlice[uint8](p.Add(sf.Offset), int(sf.Type.Size())) {
		for ; b != 0; b &= b - 1 {
			set = append(set, mem.Bit{Offset: sf.Offset + uintptr(i), Mask: 1 << bits.TrailingZeros8(b)})
		}
	}
	return set
}

// holdsPlainly reports whether a single scalar lies in the message at p as the Go value that it is.
func (f *Field) holdsPlainly(p mem.Pointer, want protoreflect.Value) bool {
	if f.Label > Flagged || f.Descriptor.Message() != nil {
		return true
	}
	got, wanted := reflect.Indirect(f.Holder.Value(p.Add(f.Offset))), reflect.ValueOf(want.Interface())
	return reflect.DeepEqual(got.Convert(wanted.Type()).Interface(), wanted.Interface())
}
