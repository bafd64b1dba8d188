package protocheck

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// Indexes returns the path to a message by the order of declaration, from the top of its
// file, as Confluent's header has it.
func Indexes(m protoreflect.MessageDescriptor) (indexes []int) {
	for d := protoreflect.Descriptor(m); d.Parent() != nil; d = d.Parent() {
		indexes = append(indexes, d.Index())
	}
	slices.Reverse(indexes)
	return indexes
}

// At returns the message at the given [Indexes] in the file of t. If there is none, the file is
// not the registry's, and only a message that the user has named is taken instead.
func (t *Type) At(indexes []int) (m protoreflect.MessageDescriptor, err error) {
	messages := t.Message.ParentFile().Messages()
	for _, index := range indexes {
		if m = nil; index >= messages.Len() || messages.Get(index).IsMapEntry() {
			break
		}
		m = messages.Get(index)
		messages = m.Messages()
	}
	switch {
	case m != nil:
		return m, nil
	case t.Named:
		return t.Message, nil
	}
	return nil, fmt.Errorf("%s has no message at the indexes %v of Confluent's header; give the registry's file, or --message", t.Message.ParentFile().Path(), indexes)
}

// CheckIndexes returns an error unless the indexes lead to the message of t.
func (t *Type) CheckIndexes(indexes []int) error {
	m, err := t.At(indexes)
	if err == nil && m != t.Message {
		return fmt.Errorf("by the indexes %v of Confluent's header this is %s, not %s", indexes, m.FullName(), t.Message.FullName())
	}
	return err
}
