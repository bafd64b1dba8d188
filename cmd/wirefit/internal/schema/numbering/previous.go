package numbering

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/marks"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

const previousSchema = "the previous schema"

// A version pairs a message with what the previous schema has in its place.
type version struct {
	now *message
	old protoreflect.FullName
}

func (p *plan) followRoot() {
	if !p.readsMessage(p.user.Type, p.Previous, new(prototag.Options), 0) {
		p.report(Conflict, p.rootPlace(), p.user.Name, "cannot read the message "+string(p.Previous.FullName()), "name another with --message")
	}
}

// follow matches the fields of m with those that it had: by JSON key, by name, and else by
// the number in the tag.
func (p *plan) follow(m *message, old protoreflect.MessageDescriptor) {
	if p.followed[version{m, old.FullName()}] {
		return
	}
	p.followed[version{m, old.FullName()}] = true
	m.reserved = append(m.reserved, old.ReservedRanges(), old.ExtensionRanges())
	var unmatched []protoreflect.FieldDescriptor
	for i := range old.Fields().Len() {
		unmatched = append(unmatched, old.Fields().Get(i))
		m.floor = max(m.floor, unmatched[i].Number())
	}
	matched := map[*field]protoreflect.FieldDescriptor{}
	match := func(f *field, is func(protoreflect.FieldDescriptor) bool) {
		if i := slices.IndexFunc(unmatched, is); i >= 0 && f != nil && matched[f] == nil {
			matched[f] = unmatched[i]
			unmatched = slices.Delete(unmatched, i, i+1)
		}
	}
	for _, f := range m.jsonFields() {
		match(f.field, func(d protoreflect.FieldDescriptor) bool { return d.JSONName() == f.key })
	}
	for _, u := range m.uses {
		match(u.field, func(d protoreflect.FieldDescriptor) bool { return string(d.Name()) == protoprint.FieldName(u.name) })
	}
	for _, u := range m.uses {
		match(u.field, func(d protoreflect.FieldDescriptor) bool { return d.Number() == u.tag.Number })
		if u.isNew {
			p.followNew(u, matched[u.field])
		} else {
			p.checkTagged(u, matched[u.field], old)
		}
	}
	for _, d := range unmatched {
		p.note("%s has no field for %s, whose number %d stays unused.", m.name, d.Name(), d.Number())
	}
}

func (p *plan) followNew(u use, old protoreflect.FieldDescriptor) {
	if old == nil {
		return
	}
	tag := prototag.Tag{Number: old.Number()}
	if oneof := old.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		if _, isPointer := u.member.Type().Underlying().(*types.Pointer); isPointer {
			tag.Oneof = string(oneof.Name())
		}
	}
	switch {
	case !p.readsField(u.member.Type(), old, &tag.Options, 0):
		p.note("%s gets a new number, since %s cannot read what number %d held.", u.label(), typeName(u.member.Type()), old.Number())
	case u.wanted.Number != 0 && u.wanted != tag:
		p.report(Conflict, u.at, u.label(), fmt.Sprintf("is both %q and %q in %s", u.wanted.Short(), tag.Short(), previousSchema),
			"declare the field in each struct that has it, in place of sharing it")
	default:
		u.wanted, u.wantedBy = tag, previousSchema
	}
}

func (p *plan) checkTagged(u use, old protoreflect.FieldDescriptor, parent protoreflect.MessageDescriptor) {
	n := u.tag.Number
	reads := old != nil && p.readsField(u.member.Type(), old, new(prototag.Options), 0)
	const fix = "remove its number and run this again"
	switch {
	case n == 0:
	case reads && old.Number() != n:
		p.report(Conflict, u.at, u.label(), fmt.Sprintf("has number %d, and had %d in %s", n, old.Number(), previousSchema), fix)
	case !reads && (parent.Fields().ByNumber(n) != nil || parent.ReservedRanges().Has(n)):
		p.report(Conflict, u.at, u.label(), fmt.Sprintf("has number %d, which %s reserves or uses for something else", n, previousSchema), fix)
	}
}

// readsField reports whether a field of type t reads what old wrote, and sets the options that
// it needs for that. It follows the messages that it finds on both sides.
func (p *plan) readsField(t types.Type, old protoreflect.FieldDescriptor, o *prototag.Options, depth int) bool {
	switch shape, elem := p.shapeOf(t); {
	case (shape == listShape) != old.IsList() || (shape == mapShape) != old.IsMap():
		return false
	case shape == mapShape:
		key, keyOptions := t.Underlying().(*types.Map).Key(), prototag.Options{}
		asText := kindOf(key) == 0 && old.MapKey().Kind() == protoreflect.StringKind
		return (asText || readsScalar(key, old.MapKey().Kind(), &keyOptions) && keyOptions == prototag.Options{}) &&
			p.readsElement(elem, old.MapValue(), o, depth)
	case shape == listShape:
		return p.readsElement(elem, old, o, depth)
	case shape == optionalShape:
		return p.readsValue(elem, old, o, depth)
	}
	return p.readsValue(t, old, o, depth)
}

func (p *plan) readsElement(t types.Type, old protoreflect.FieldDescriptor, o *prototag.Options, depth int) bool {
	if pointed := p.pointedMessage(t); pointed != nil {
		if o.Nullable = isNullable(old.Message()); !o.Nullable {
			t = pointed
		}
	}
	return p.readsValue(t, old, o, depth)
}

// isNullable reports whether m is the wrapper of a message that may be nil.
func isNullable(m protoreflect.MessageDescriptor) bool {
	if m == nil || m.Fields().Len() != 1 || m.Fields().Get(0).Message() == nil || m.Fields().Get(0).IsList() {
		return false
	}
	set, _ := marks.Of(m) // a bad mark is not this one
	return set.Has(marks.Unwrap) || strings.HasPrefix(string(m.Name()), "Nullable")
}

func (p *plan) readsValue(t types.Type, old protoreflect.FieldDescriptor, o *prototag.Options, depth int) bool {
	switch shape, _ := p.shapeOf(t); shape {
	case unmappedShape:
		return true // a conversion decides
	case scalarShape:
		return readsScalar(t, old.Kind(), o)
	case bytesShape:
		return old.Kind() == protoreflect.BytesKind
	case textShape:
		return old.Kind() == protoreflect.StringKind
	}
	return old.Kind() == protoreflect.MessageKind && p.readsMessage(t, old.Message(), o, depth)
}

func readsScalar(t types.Type, old protoreflect.Kind, o *prototag.Options) bool {
	_, o.Encoding = prototag.GoKind(old)
	return schema.ReadsKind(prototag.ProtoKind(kindOf(t), o.Encoding), old)
}

func (p *plan) readsMessage(t types.Type, old protoreflect.MessageDescriptor, o *prototag.Options, depth int) bool {
	const deepest = 100 // only a type that holds itself has this many wrappers
	switch shape, _ := p.shapeOf(t); shape {
	case timeShape:
		return old.FullName() == "google.protobuf.Timestamp"
	case durationShape:
		return old.FullName() == "google.protobuf.Duration"
	case openShape:
		return isOpenValue(old)
	case generatedShape:
		return true
	case structShape:
		if isOpenValue(old) || old.ParentFile().Package() == "google.protobuf" {
			return false
		}
		p.follow(p.reached[typeKey(t)], old)
		return true
	}
	wrapped := old.Fields().ByNumber(1)
	return wrapped != nil && (depth > deepest || p.readsField(t, wrapped, o, depth+1))
}

func isOpenValue(m protoreflect.MessageDescriptor) bool {
	for i, member := range prototag.OpenMembers {
		if f := m.Fields().ByNumber(protoreflect.FieldNumber(i + 1)); f == nil || string(f.Name()) != member.Name {
			return false
		}
	}
	return true
}
