package message

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/estimate"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/protomodel"
	"github.com/wirefit/wirefit/internal/engine/simd"
)

// When protojson skips unknown keys, it also drops the names of enum values that it does
// not know. A mistyped name must not become a zero, so an enumCheck looks for those.
type enumCheck struct {
	text    string // valid JSON
	numbers map[protoreflect.EnumDescriptor]map[string]int32
	err     error
}

func checkEnums(md protoreflect.MessageDescriptor, text string) error {
	c := enumCheck{text: text, numbers: map[protoreflect.EnumDescriptor]map[string]int32{}}
	c.message(md, simd.SkipSpace(c.text, 0))
	return c.err
}

// Each of these methods takes the index of a value, and returns the one after it.

func (c *enumCheck) message(md protoreflect.MessageDescriptor, i int) int {
	if c.text[i] != '{' || isWellKnown(md) {
		return c.skip(i)
	}
	return estimate.Members(c.text, i, func(key string, i int) int {
		switch fd := fieldNamed(md, key); {
		case fd == nil:
			return c.skip(i)
		case fd.IsMap() && c.text[i] == '{':
			return estimate.Members(c.text, i, func(_ string, i int) int { return c.value(fd.MapValue(), i) })
		case fd.IsList() && c.text[i] == '[':
			return estimate.Members(c.text, i, func(_ string, i int) int { return c.value(fd, i) })
		default:
			return c.value(fd, i)
		}
	})
}

func (c *enumCheck) value(fd protoreflect.FieldDescriptor, i int) int {
	if fd.Message() != nil {
		return c.message(fd.Message(), i)
	}
	end := c.skip(i)
	if fd.Enum() != nil && c.text[i] == '"' && c.err == nil {
		if name := estimate.Unquote(c.text[i:end]); !c.knows(fd.Enum(), name) {
			c.err = fmt.Errorf("%s has no value %.64q", fd.Enum().FullName(), name)
		}
	}
	return end
}

func (c *enumCheck) knows(ed protoreflect.EnumDescriptor, name string) bool {
	if c.numbers[ed] == nil {
		c.numbers[ed] = protomodel.Numbers(ed)
	}
	_, known := c.numbers[ed][name]
	return known
}

func (c *enumCheck) skip(i int) int {
	end, _ := simd.SkipValue(c.text, i, fault.MaxDepth)
	return end
}

func fieldNamed(md protoreflect.MessageDescriptor, key string) protoreflect.FieldDescriptor {
	if fd := md.Fields().ByJSONName(key); fd != nil {
		return fd
	}
	return md.Fields().ByTextName(key)
}
