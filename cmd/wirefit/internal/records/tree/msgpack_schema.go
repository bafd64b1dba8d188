package tree

import (
	"google.golang.org/protobuf/reflect/protoreflect"
)

// expected is what the schema says of a MessagePack value. The zero value says nothing.
type expected struct {
	message protoreflect.MessageDescriptor
	list    bool // an array of such messages
	keyed   bool // a map of them
}

func (e expected) element() expected {
	if e.list {
		return expected{message: e.message}
	}
	return expected{}
}

// lookUp finds the key of n in the schema, and returns what its value should be.
func (p *Parser) lookUp(n *Node, parent expected) expected {
	if parent.keyed {
		return expected{message: parent.message}
	}
	if parent.message == nil || parent.list {
		return expected{}
	}
	keys := p.keysOf(parent.message)
	if keys == nil {
		return expected{}
	}
	d := keys[string(n.Key.Bytes)]
	if n.Key.Kind == Uint && n.Key.Bits < 1<<31 {
		d = parent.message.Fields().ByNumber(protoreflect.FieldNumber(n.Key.Bits))
	}
	if d == nil {
		n.Marks |= Unknown
		return expected{}
	}
	if n.Type = p.typeName(d); d.IsMap() {
		return expected{message: d.MapValue().Message(), keyed: true}
	}
	return expected{message: d.Message(), list: d.IsList()}
}

// keysOf returns the fields by name and by JSON name, or nil for a message that is
// written as some other value, as a Struct is.
func (p *Parser) keysOf(m protoreflect.MessageDescriptor) map[string]protoreflect.FieldDescriptor {
	keys, ok := p.keys[m]
	if ok {
		return keys
	}
	if unwrapped := p.Schema.Unwrapped != nil && p.Schema.Unwrapped(m); !unwrapped && m.ParentFile().Package() != "google.protobuf" {
		keys = map[string]protoreflect.FieldDescriptor{}
		for i := range m.Fields().Len() {
			keys[string(m.Fields().Get(i).Name())] = m.Fields().Get(i)
		}
		for i := range m.Fields().Len() { // these win a clash
			keys[m.Fields().Get(i).JSONName()] = m.Fields().Get(i)
		}
	}
	if p.keys == nil {
		p.keys = map[protoreflect.MessageDescriptor]map[string]protoreflect.FieldDescriptor{}
	}
	p.keys[m] = keys
	return keys
}
