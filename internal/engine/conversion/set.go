package conversion

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A Set holds the rules of one codec, by the type that each converts. It may be nil.
type Set map[reflect.Type]*Rule

// NewSet checks the Conversions of a Config. Refuse, which may be nil, returns an error
// for a type that the format does not allow to be converted.
func NewSet(format string, list []Conversion, refuse func(reflect.Type) error) (Set, error) {
	if len(list) == 0 {
		return nil, nil
	}
	s := Set{}
	blame := func(i int, err error) error {
		r := list[i].rule
		return fmt.Errorf("%s: Config.Conversions[%d], of %v to %v: %w", format, i, r.Type.Reflect, r.WireType.Reflect, err)
	}
	for i, c := range list {
		if c.rule == nil {
			return nil, fmt.Errorf("%s: Config.Conversions[%d] is empty: make it with Convert", format, i)
		}
		rule := *c.rule
		rule.format = format
		err := s.checkAlone(&rule)
		if err == nil && refuse != nil {
			err = refuse(rule.Type.Reflect)
		}
		if err != nil {
			return nil, blame(i, err)
		}
		s[rule.Type.Reflect] = &rule
	}
	for i, c := range list {
		if err := s.checkWireType(c.rule); err != nil {
			return nil, blame(i, err)
		}
	}
	return s, nil
}

func (s Set) checkAlone(r *Rule) error {
	switch t := r.Type.Reflect; {
	case r.to == nil || r.from == nil:
		return errors.New("a function is nil")
	case r.Type == r.WireType:
		return errors.New("a type cannot be converted to itself")
	case t.Kind() == reflect.Pointer:
		return fmt.Errorf("pointers are followed, so convert %v", t.Elem())
	case t.Kind() == reflect.Interface:
		return errors.New("an interface is written as the value that it holds, so convert the types of those")
	case t.PkgPath() == "":
		return errors.New("only a type that a package declares can be converted")
	case s[t] != nil:
		return errors.New("an earlier conversion has the same type")
	}
	return nil
}

func (s Set) checkWireType(r *Rule) error {
	switch {
	case s.Has(r.WireType.Reflect):
		return fmt.Errorf("%v is converted too: join the two conversions in one", r.WireType.Reflect)
	case s.leadsTo(r.Type.Reflect, r.WireType.Reflect, map[reflect.Type]bool{}):
		return fmt.Errorf("the wire type holds a %v again", r.Type.Reflect)
	}
	return nil
}

// leadsTo reports whether writing a t may come to a value of the goal type, other
// than through an interface.
func (s Set) leadsTo(goal, t reflect.Type, seen map[reflect.Type]bool) bool {
	if t == goal || seen[t] {
		return t == goal
	}
	seen[t] = true
	if r := s[t]; r != nil {
		return s.leadsTo(goal, r.WireType.Reflect, seen)
	}
	switch t.Kind() {
	case reflect.Map:
		return s.leadsTo(goal, t.Key(), seen) || s.leadsTo(goal, t.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return s.leadsTo(goal, t.Elem(), seen)
	case reflect.Struct:
		for f := range t.Fields() {
			if (f.IsExported() || f.Anonymous) && s.leadsTo(goal, f.Type, seen) {
				return true
			}
		}
	}
	return false
}

// Has reports whether t is converted.
func (s Set) Has(t reflect.Type) bool { return s[t] != nil }

// WireType returns the type that t is encoded as, which may be t.
func (s Set) WireType(t reflect.Type) reflect.Type {
	if r := s[t]; r != nil {
		return r.WireType.Reflect
	}
	return t
}

// IsBytes is [typeinfo.IsBytes], but false if each byte has to be converted.
func (s Set) IsBytes(t reflect.Type) bool { return typeinfo.IsBytes(t) && !s.Has(t.Elem()) }

// Embeds reports whether sf embeds a converted type. Its fields are not promoted, so it is
// itself a field.
func (s Set) Embeds(sf reflect.StructField) bool {
	return sf.Anonymous && s.Has(typeinfo.Indirect(sf.Type))
}

// Namer makes a format's namer give such a field the name of its type.
func (s Set) Namer(namer typeinfo.Namer) typeinfo.Namer {
	return func(sf reflect.StructField) (name string, hidden bool) {
		if name, hidden = namer(sf); name == "" && s.Embeds(sf) {
			name = sf.Name
		}
		return name, hidden
	}
}

// EmptyIsZero reports whether omitempty means omitzero for a field of type t. A
// converted struct or array is one value on the wire, and is empty when it is zero.
func (s Set) EmptyIsZero(t reflect.Type) bool {
	return s.Has(t) && (t.Kind() == reflect.Struct || t.Kind() == reflect.Array)
}
