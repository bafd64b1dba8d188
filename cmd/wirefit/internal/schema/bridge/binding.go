package bridge

import (
	"fmt"
	"go/types"
	"reflect"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// A Binding pairs each part of a type with what the library's schema declares for it.
type Binding struct {
	// Imports has the Go package of each .proto file whose generated messages the type holds.
	// Code for the schema must use those packages, since a program can register a file only once.
	Imports map[string]string

	t            *Type
	view         *view
	messages     map[use]protoreflect.MessageDescriptor
	values, keys map[use]protoreflect.FieldDescriptor // of what is not a message, and of a map's key
	err          error                                // the first
}

// A use is a type within a field. A wrapper or an integer depends on that field's tag.
type use struct {
	*node
	options
}

func useOf(n *node, o options) use {
	if n.isMessage() {
		o = options{}
	}
	return use{n, o}
}

// Bind pairs the type with the message that the library prints for it. Tags replaces those of
// the fields that had others when the library ran.
func (t *Type) Bind(message protoreflect.MessageDescriptor, tags map[*types.Var]reflect.StructTag) (*Binding, error) {
	return t.bind(newTaggedView(t.root, t.name, tags), message)
}

// BindMirror pairs the type with the message that the library prints for its mirror.
func (t *Type) BindMirror(message protoreflect.MessageDescriptor) (*Binding, error) {
	return t.bind(t.mirror, message)
}

func (t *Type) bind(v *view, message protoreflect.MessageDescriptor) (*Binding, error) {
	b := &Binding{
		Imports: map[string]string{}, t: t, view: v, messages: map[use]protoreflect.MessageDescriptor{},
		values: map[use]protoreflect.FieldDescriptor{}, keys: map[use]protoreflect.FieldDescriptor{}, err: v.err,
	}
	if b.err == nil {
		b.bindMessage(v.root, options{}, message)
	}
	return b, b.err
}

// expect records that no conversion can be written, unless n and its declaration agree.
func (b *Binding) expect(agree bool, n *node, declared protoreflect.Descriptor) bool {
	if !agree && b.err == nil {
		b.err = fmt.Errorf("no conversion can be written between %s and %s", types.TypeString(n.typ, (*types.Package).Name), declared.FullName())
	}
	return agree
}

func (b *Binding) bindMessage(n *node, o options, m protoreflect.MessageDescriptor) {
	if b.messages[useOf(n, o)] != nil {
		return
	}
	b.messages[useOf(n, o)] = m
	switch fields := m.Fields(); n.kind {
	case timeKind, durationKind:
		b.expect(m.ParentFile().Package() == "google.protobuf", n, m)
	case generatedKind:
		if b.expect(gotype.IsGenerated(n.typ), n, m) {
			b.Imports[m.ParentFile().Path()] = types.Unalias(n.typ).(*types.Named).Obj().Pkg().Path()
		}
	case openKind, numberKind:
		b.bindOpen(m)
	case recordKind:
		b.expect(fields.Len() == len(n.fields), n, m)
		for _, f := range n.fields {
			if declared := fields.ByNumber(f.proto.Number); b.expect(declared != nil, n, m) {
				b.bindField(f.node, f.proto.Options, declared)
			}
		}
	default:
		if b.expect(fields.Len() > 0, n, m) {
			b.bindField(n, o, fields.Get(0))
		}
	}
}

func (b *Binding) bindOpen(value protoreflect.MessageDescriptor) {
	open := b.view.openList.elem
	if !b.expect(value.Fields().Len() == len(prototag.OpenMembers), open, value) {
		return
	}
	b.messages[use{node: open}] = value
	for i, member := range prototag.OpenMembers {
		if n := b.view.openCollection(member); n != nil {
			b.bindMessage(n, options{}, value.Fields().Get(i).Message())
		}
	}
}

func (b *Binding) bindField(n *node, o options, f protoreflect.FieldDescriptor) {
	if !b.expect(n.isList() == f.IsList() && (n.kind == mapKind) == f.IsMap(), n, f) {
		return
	}
	if f.IsMap() {
		b.keys[use{n, o}], f = f.MapKey(), f.MapValue()
	}
	switch inner, o := n.held(o); {
	case f.Message() == nil:
		b.expect(inner.isSingle() || inner.kind == generatedKind, inner, f)
		b.values[useOf(inner, o)] = f
	case b.expect(!inner.isSingle(), inner, f):
		b.bindMessage(inner, o, f.Message())
	}
}

// isSingle reports whether n is one value that is not a message.
func (n *node) isSingle() bool { return !n.isMessage() && n.kind < pointerKind }

// held returns what each value of a field of type n is, and the options that
// apply to it. A pointer to a message needs no wrapper unless it may be nil.
func (n *node) held(o options) (*node, options) {
	if n.kind == mapKind {
		o.KeyEncoding = prototag.Default
	}
	switch {
	case n.holdsMessagePointers() && !o.Nullable:
		return n.elem.elem, o
	case n.isCollection() || n.isOptional():
		return n.elem, o
	}
	return n, o
}
