package numbering

import (
	"fmt"
	"go/types"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/internal/engine/prototag"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A message is a set of fields whose numbers must differ.
type message struct {
	name string
	typ  *types.Struct // nil for a struct that the type does not reach
	uses []use

	floor    protowire.Number // numbers up to this one may have had another meaning
	reserved []protoreflect.FieldRanges
}

// holder returns the field that has the number, or nil.
func (m *message) holder(n protowire.Number) *field {
	if i := slices.IndexFunc(m.uses, func(u use) bool { return u.tag.Number == n }); i >= 0 {
		return m.uses[i].field
	}
	return nil
}

// A jsonField is a key of a message's JSON. Its field is nil if Protobuf does not have it in
// that message, as when it lies behind an embedded pointer.
type jsonField struct {
	key string
	*field
}

func (m *message) jsonFields() (fields []jsonField) {
	members := func(s *types.Struct) (all []typeinfo.Member[*types.Struct, member]) {
		for _, declared := range membersOf(s) {
			one := typeinfo.Member[*types.Struct, member]{Field: declared, GoName: declared.Name(), Exported: declared.Exported()}
			if t := declared.Type(); declared.Embedded() {
				if pointer, ok := t.Underlying().(*types.Pointer); ok {
					t = pointer.Elem()
				}
				one.Embeds = structOf(t)
			}
			all = append(all, one)
		}
		return all
	}
	for _, visible := range typeinfo.VisibleFields(m.typ, members, member.jsonName) {
		found := jsonField{key: visible.Name}
		if i := slices.IndexFunc(m.uses, func(u use) bool { return u.member.Var == visible.Field.Var }); i >= 0 {
			found.field = m.uses[i].field
		}
		fields = append(fields, found)
	}
	return fields
}

// number gives each new field a number that is free in all of its messages.
func (p *plan) number() {
	for _, m := range p.messages {
		hasOwnNumbers := slices.ContainsFunc(m.uses, func(u use) bool { return u.owner == m.name && u.tag.Number != 0 })
		for _, u := range m.uses {
			if u.isNew {
				u.messages = append(u.messages, m)
			} else if hasOwnNumbers {
				m.floor = max(m.floor, u.tag.Number)
			}
		}
	}
	for _, f := range p.added {
		p.giveWanted(f)
	}
	// The order of JSON is part of the stored format: schemas were published with these numbers.
	counted := map[*message]protowire.Number{}
	for _, m := range p.messages {
		if m.typ != nil && m.floor == 0 {
			counted[m] = m.countInJSONOrder()
		}
	}
	for m, highest := range counted {
		m.floor = highest
	}
	for _, f := range p.added {
		if f.tag.Number != 0 {
			continue
		}
		if f.tag.Number = f.nextFree(1); f.tag.Number > protowire.MaxValidNumber {
			f.tag.Number = 0
			p.report(Conflict, f.at, f.label(), "has no number left above those in use", "give it an unused one by hand")
		}
	}
}

func (p *plan) giveWanted(f *field) {
	if f.wanted.Number == 0 {
		return
	}
	for _, m := range f.messages {
		if other := m.holder(f.wanted.Number); other != nil {
			p.report(Conflict, f.at, f.label(),
				fmt.Sprintf("has number %d in %s, but %s has that number within %s", f.wanted.Number, f.wantedBy, other.label(), m.name),
				"change that number, or declare the embedded fields in each parent")
			return
		}
	}
	f.tag = f.wanted
}

// countInJSONOrder offers each key of m's JSON the next number that no tag has, and returns
// the last. A number that a field cannot take stays unused.
func (m *message) countInJSONOrder() (n protowire.Number) {
	isTaken := func(n protowire.Number) bool {
		f := m.holder(n)
		return prototag.IsReserved(n) || f != nil && !f.isNew
	}
	for _, f := range m.jsonFields() {
		if f.field != nil && !f.isNew {
			continue
		}
		for n++; isTaken(n); {
			n++
		}
		if f.field != nil && f.tag.Number == 0 && f.nextFree(n) == n {
			f.tag.Number = n
		}
	}
	return n
}

// nextFree returns the first number from n on that f may have in all of its messages.
func (f *field) nextFree(n protowire.Number) protowire.Number {
	for tried := protowire.Number(0); tried != n; {
		if tried = n; prototag.IsReserved(n) {
			n = protowire.LastReservedNumber + 1
		}
		for _, m := range f.messages {
			if n = max(n, m.floor+1); m.holder(n) != nil {
				n++
			}
			for _, ranges := range m.reserved {
				for i := range ranges.Len() {
					if span := ranges.Get(i); span[0] <= n && n < span[1] {
						n = span[1]
					}
				}
			}
		}
	}
	return n
}
