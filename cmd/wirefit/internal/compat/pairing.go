package compat

import (
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// A pairing maps each field of two messages to the same field in the other.
type pairing map[*model.Field]*model.Field

// matchRules say that two fields are the same one, the most reliable first. Names count for more
// than numbers, or a swap of two numbers would pass as two renames.
var matchRules = []func(a, b *model.Field) bool{
	func(a, b *model.Field) bool {
		return a.Name == b.Name && (shares(a, b, model.Proto) || similarTypes(a, b))
	},
	func(a, b *model.Field) bool { return sharesKey(a, b) && similarTypes(a, b) },
	func(a, b *model.Field) bool { return shares(a, b, model.Proto) && similarTypes(a, b) },
	func(a, b *model.Field) bool { return a.Name == b.Name },
	sharesKey,
	func(a, b *model.Field) bool {
		return a.Number == 0 && a.Place != 0 && a.Place == b.Place && a.Type.Name == b.Type.Name
	},
}

func shares(a, b *model.Field, f model.Format) bool { return a.Keys[f] != "" && a.Keys[f] == b.Keys[f] }

func sharesKey(a, b *model.Field) bool {
	return shares(a, b, model.JSON) || shares(a, b, model.Msgpack)
}

// similarTypes reports whether two fields hold the same sort of thing.
func similarTypes(a, b *model.Field) bool {
	family := func(f *model.Field) model.Kind {
		switch kind := f.Type.Leaf().Kind; {
		case f.Type.Bare().Kind == model.Map:
			return model.Struct
		case kind == model.Uint:
			return model.Int
		case kind == model.Bytes:
			return model.String
		default:
			return kind
		}
	}
	return family(a) == family(b)
}

// pairing matches the fields of two messages, in either order.
func (c *comparison) pairing(a, b *model.Message) pairing {
	p, known := c.pairings[pair[*model.Message]{a, b}]
	if known {
		return p
	}
	p = pairing{}
	for _, same := range matchRules {
		for _, f := range a.Fields {
			if p[f] != nil {
				continue
			}
			if i := slices.IndexFunc(b.Fields, func(g *model.Field) bool { return same(f, g) && p[g] == nil }); i >= 0 {
				p[f], p[b.Fields[i]] = b.Fields[i], f
			}
		}
	}
	c.pairings[pair[*model.Message]{a, b}], c.pairings[pair[*model.Message]{b, a}] = p, p
	return p
}

// pairTypes pairs the messages and enums that are at the same position in two types.
func (c *comparison) pairTypes(a, b *model.Type) {
	switch a, b = a.Bare(), b.Bare(); {
	case a.Kind == model.List && b.Kind == model.List:
		c.pairTypes(a.Elem, b.Elem)
	case a.Kind == model.List:
		c.pairTypes(a.Elem, b)
	case b.Kind == model.List:
		c.pairTypes(a, b.Elem)
	case a.Kind == model.Map || b.Kind == model.Map:
		aKey, aValue := entryTypes(a)
		if bKey, bValue := entryTypes(b); aKey != nil && bKey != nil {
			c.pairTypes(aKey, bKey)
			c.pairTypes(aValue, bValue)
		}
	case a.Enum != nil && b.Enum != nil && (a.Kind == model.String) == (b.Kind == model.String):
		c.addEnumPair(pair[*model.Enum]{a.Enum, b.Enum})
	case comparedSeparately(a.Message, b.Message):
		c.addPair(pair[*model.Message]{a.Message, b.Message})
	}
}

// comparedSeparately reports whether two messages get a comparison of their own. Otherwise
// their difference is one of type, in the field that holds them.
func comparedSeparately(a, b *model.Message) bool {
	return a != nil && b != nil && !a.Builtin && !b.Builtin
}

// entryFields returns the two fields by which a message can act as a map's entry.
func entryFields(m *model.Message) (key, value *model.Field) {
	if m == nil {
		return nil, nil
	}
	if key, value = numbered(m, 1), numbered(m, 2); key == nil || value == nil {
		return nil, nil
	}
	return key, value
}

func entryTypes(t *model.Type) (key, value *model.Type) {
	if k, v := entryFields(t.Message); k != nil {
		return k.Type, v.Type
	}
	return t.Key, t.Elem
}

// numbered returns the field with a number, or nil.
func numbered(m *model.Message, number int64) *model.Field {
	return model.Find(m.Fields, func(f *model.Field) bool { return f.Number == number && number != 0 })
}
