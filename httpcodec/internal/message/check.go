package message

import (
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/protojson"
)

// isWellKnown reports whether protojson has a form of its own for a message.
func isWellKnown(md protoreflect.MessageDescriptor) bool {
	if md.FullName().Parent() != "google.protobuf" {
		return false
	}
	switch md.Name() {
	case "Any", "Timestamp", "Duration", "FieldMask", "Struct", "Value", "ListValue", "BoolValue", "BytesValue", "StringValue",
		"DoubleValue", "FloatValue", "Int32Value", "Int64Value", "UInt32Value", "UInt64Value":
		return true
	}
	return false
}

// MayHoldMore reports whether the binary format can put into a t what protojson cannot
// represent. [Is] must be true of t.
func MayHoldMore(t reflect.Type) bool {
	md := of(reflect.New(t).Interface()).ProtoReflect().Descriptor()
	return md == nil || mayFail(md, map[protoreflect.MessageDescriptor]bool{})
}

func mayFail(md protoreflect.MessageDescriptor, seen map[protoreflect.MessageDescriptor]bool) bool {
	if seen[md] {
		return false
	}
	seen[md] = true
	for i := range md.Fields().Len() {
		fd := md.Fields().Get(i)
		if fd.Kind() == protoreflect.StringKind && fd.Syntax() != protoreflect.Proto3 || fd.Message() != nil && mayFail(fd.Message(), seen) {
			return true
		}
	}
	return isWellKnown(md) || md.ExtensionRanges().Len() > 0
}

var (
	errNotUTF8 = errors.New("a string is not UTF-8")
	errNil     = errors.New("a list or a map holds a nil message")
)

// Check returns an error unless protojson can represent what a pointer's message holds. It
// looks for missing required fields only if told to. It opens each Any with decode, one at
// a time, so that the limits of decode bound its memory.
func Check(pointer any, required bool, maxDepth int, decode func(data []byte, m any) error) error {
	var c checker
	err := c.message(of(pointer).ProtoReflect())
	if err == nil && required {
		err = proto.CheckInitialized(of(pointer))
	}
	for depth := 1; err == nil && len(c.packed) > 0; depth++ {
		if depth > maxDepth {
			return &fault.LimitError{Format: "httpcodec", Limit: "MaxDepth", Max: maxDepth}
		}
		level := c.packed
		c.packed = nil
		for i := 0; i < len(level) && err == nil; i++ {
			err = c.open(level[i], decode)
		}
	}
	return err
}

type checker struct {
	packed []packed // the Anys that are still to be opened
}

type packed struct {
	url  string
	data []byte
}

func (c *checker) open(p packed, decode func([]byte, any) error) error {
	t, err := protoregistry.GlobalTypes.FindMessageByURL(p.url)
	if err != nil {
		return fmt.Errorf("the type %.100q of an Any: %w", p.url, err)
	}
	m := t.New()
	if err := decode(p.data, m.Interface()); err != nil {
		return err
	}
	return c.message(m)
}

func (c *checker) message(m protoreflect.Message) (err error) {
	md := m.Descriptor()
	valid, isTime := m.Interface().(interface{ CheckValid() error })
	switch {
	case !m.IsValid():
		return errNil
	case md.FullName() == "google.protobuf.Any":
		if p := (packed{m.Get(md.Fields().ByNumber(1)).String(), m.Get(md.Fields().ByNumber(2)).Bytes()}); p.url != "" || len(p.data) > 0 {
			c.packed = append(c.packed, p)
		}
	case isWellKnown(md) && isTime:
		return valid.CheckValid()
	case isWellKnown(md):
		_, err = protojson.Marshal(m.Interface())
		return err
	}
	m.Range(func(_ protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		err = c.value(v)
		return err == nil
	})
	return err
}

func (c *checker) value(v protoreflect.Value) (err error) {
	switch v := v.Interface().(type) {
	case string:
		if !utf8.ValidString(v) {
			return errNotUTF8
		}
	case protoreflect.Message:
		return c.message(v)
	case protoreflect.List:
		for i := 0; i < v.Len() && err == nil; i++ {
			err = c.value(v.Get(i))
		}
	case protoreflect.Map:
		v.Range(func(key protoreflect.MapKey, elem protoreflect.Value) bool {
			err = errors.Join(c.value(key.Value()), c.value(elem))
			return err == nil
		})
	}
	return err
}
