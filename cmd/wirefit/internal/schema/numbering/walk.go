package numbering

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// A field is a declared field that has a number or needs one.
type field struct {
	at       place
	owner    string // the struct that declares it
	name     string
	tag      prototag.Tag
	isNew    bool         // the source has no tag for it
	wanted   prototag.Tag // what it has in the previous schema, or under other build constraints
	wantedBy string       // names that source
	messages []*message   // all that it is in; set only if it is new
}

func (f *field) label() string { return f.owner + "." + f.name }

// A use is a field within one message, where a generic field has its own type.
type use struct {
	*field
	member member
}

// walkRoot finds the messages and the fields that the type reaches. It repeats until it finds
// no more, since a struct with text methods becomes a message once a struct that it embeds
// has numbers.
func (p *plan) walkRoot() {
	for found := -1; found < len(p.added); {
		found, p.reached, p.messages = len(p.added), map[string]*message{}, nil
		p.walk(p.user.Type, &field{at: p.rootPlace(), owner: p.user.Package.Name(), name: p.user.Name})
	}
}

func (p *plan) rootPlace() place {
	if named, ok := p.user.Type.(interface{ Obj() *types.TypeName }); ok {
		return placeOf(p.user.Positions, named.Obj().Pos())
	}
	return place{}
}

func typeKey(t types.Type) string { return types.Unalias(t).String() }

func typeName(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// walk visits t, which the field in holds.
func (p *plan) walk(t types.Type, in *field) {
	shape, elem := p.shapeOf(t)
	if shape == unmappedShape {
		p.reportUnmapped(t, in)
		return
	}
	if _, seen := p.reached[typeKey(t)]; seen {
		return
	}
	p.reached[typeKey(t)] = nil
	switch {
	case elem != nil:
		p.walk(elem, in)
	case shape == structShape:
		m := &message{name: structName(t, in.label()), typ: structOf(t)}
		p.reached[typeKey(t)], p.messages = m, append(p.messages, m)
		p.collect(m, t, m.name)
		for _, u := range m.uses {
			p.walk(u.member.Type(), u.field)
		}
		if gotype.HasMethod(t, "MarshalJSON") && slices.ContainsFunc(m.uses, func(u use) bool { return u.isNew }) {
			p.note("%s has a MarshalJSON method, which Protobuf does not call: it stores the fields, also any that the method hides.", m.name)
		}
	}
}

func structName(t types.Type, unnamed string) string {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj().Pkg().Name() + "." + named.Obj().Name()
	}
	return unnamed
}

func (p *plan) reportUnmapped(t types.Type, in *field) {
	const leaveOut, convert = `tag it protobuf:"-" to leave it out`, "give the type a conversion with proto.Convert"
	reason, fix := "which Protobuf cannot hold", leaveOut
	switch t.Underlying().(type) {
	case *types.Interface:
		reason = "an interface with methods, so a decoder cannot know which type to make"
		fix = "use a pointer field for each type, with the option oneof=NAME, or " + convert + ", or " + leaveOut
	case *types.Array:
		reason, fix = "an array that is not of bytes", "use a slice, or "+convert
	case *types.Struct:
		reason, fix = "which has only unexported fields", convert+", or "+leaveOut
	}
	p.report(Unmapped, in.at, in.label(), fmt.Sprintf("holds %s, %s", typeName(t), reason), fix)
}

// collect adds to m the fields of the struct t, which is m's own or is inlined in it.
func (p *plan) collect(m *message, t types.Type, name string) {
	s := structOf(t)
	// Tags are part of the identity of a struct type without a name, so all its spellings need the same.
	first := s
	if _, unnamed := types.Unalias(t).(*types.Struct); unnamed {
		first = cmp.Or(p.unnamed[typeKey(t)], s)
		p.unnamed[typeKey(t)] = first
	}
	for i, declared := range membersOf(s) {
		inlined := p.isInlined(declared)
		switch {
		case prototag.Hidden(declared.tags):
		case inlined && !p.isBetterNested(declared, s):
			p.collect(m, declared.Type(), structName(declared.Type(), name))
		case inlined || p.isNumbered(declared) || declared.needsNumber():
			f := p.field(member{first.Field(i), declared.tags}, name)
			p.fields[placeOf(p.user.Positions, declared.Pos())] = f
			p.use(m, use{f, declared})
		}
	}
}

// isBetterNested reports whether an embedded struct should get a number of its own: if numbers
// within it would end its mapping to text, or if JSON has it under a key. A parent that the
// library takes as it is stays as it is.
func (p *plan) isBetterNested(embedded member, parent *types.Struct) bool {
	if shape, _ := p.shapeOf(embedded.Type()); shape == textShape {
		return true
	}
	key, _ := embedded.jsonName()
	return key != "" && slices.ContainsFunc(membersOf(parent), p.lacksTag)
}

// lacksTag reports whether the source has no number for a member, or for a field that it inlines.
func (p *plan) lacksTag(m member) bool {
	switch {
	case prototag.Hidden(m.tags) || hasTag(m.tags):
		return false
	case m.Embedded() && gotype.PromotesFields(m.Type()):
		return slices.ContainsFunc(membersOf(structOf(m.Type())), p.lacksTag)
	}
	return m.needsNumber()
}

func (p *plan) field(declared member, owner string) *field {
	at := placeOf(p.user.Positions, declared.Pos())
	if f := p.fields[at]; f != nil {
		return f
	}
	f := &field{at: at, owner: owner, name: declared.Name(), isNew: !hasTag(declared.tags)}
	p.fields[at] = f
	if f.isNew {
		f.tag.Nullable = p.Nullable != nil && p.holdsMessagePointers(declared.Type()) && p.Nullable(declared.Var)
		p.added = append(p.added, f)
		return f
	}
	var err error
	if f.tag, err = prototag.Parse(declared.tags); err != nil {
		p.report(Conflict, at, f.label(), "has an invalid tag: "+err.Error(), "correct it, or remove it and run this again")
	}
	return f
}

func (p *plan) use(m *message, u use) {
	for _, other := range m.uses {
		if other.field == u.field || u.tag.Number != 0 && other.tag.Number == u.tag.Number {
			fix := "give one of them another number"
			if other.owner != m.name || u.owner != m.name {
				fix = "give the embedded struct a number of its own in " + m.name + ", which makes it a nested message"
			}
			p.report(Conflict, u.at, u.label(), fmt.Sprintf("has the same number as %s within %s", other.label(), m.name), fix)
		}
	}
	m.uses = append(m.uses, u)
}

// holdsMessagePointers reports whether the option nullable applies to a field of type t.
func (p *plan) holdsMessagePointers(t types.Type) bool {
	for seen := map[types.Type]bool{}; t != nil && !seen[t]; {
		seen[t] = true
		shape, elem := p.shapeOf(t)
		if (shape == listShape || shape == mapShape) && p.pointedMessage(elem) != nil {
			return true
		}
		t = elem
	}
	return false
}

// pointedMessage returns M if t is a pointer to the message M, and else nil.
func (p *plan) pointedMessage(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		if shape, _ := p.shapeOf(pointer.Elem()); shape >= structShape {
			return pointer.Elem()
		}
	}
	return nil
}

func (m member) jsonName() (name string, hidden bool) {
	tag := m.tags.Get("json")
	name, _, _ = strings.Cut(tag, ",")
	return name, tag == "-"
}
