package schema

import (
	"cmp"

	"github.com/wirefit/wirefit/internal/tool/blueprint"
	"github.com/wirefit/wirefit/internal/tool/naming"
)

// A guide carries over the decisions of an earlier inference, which other samples
// might tip the other way.
type guide struct {
	first map[*blueprint.Struct]*object
	alike [][2]*object     // had one type
	open  blueprint.Struct // stands for none, so that what an open value holds adds to no old struct
}

// steer decides the form of the objects that have one in old, which may be nil, and makes
// a map of those with a key that no .proto file can name.
func (g *guide) steer(v *value, old *blueprint.Type) {
	if v == nil || v.mixed() {
		return
	}
	if old = old.Direct(); old == nil {
		old = &blueprint.Type{Kind: blueprint.Scalar} // decides nothing
	}
	inner := func(t *blueprint.Type) *blueprint.Type {
		if isOpen(old) {
			return old
		}
		return t
	}
	g.steer(v.elem, inner(old.Elem))
	o := v.object()
	if o == nil {
		return
	}
	g.decide(o, old)
	g.steer(o.entry, inner(old.Elem))
	for _, f := range o.fields {
		g.steer(&f.value, inner(old.Member(f.key)))
	}
}

func isOpen(t *blueprint.Type) bool { return t.Kind == blueprint.Open || t.Kind == blueprint.Raw }

func (g *guide) decide(o *object, old *blueprint.Type) {
	switch filled := len(o.fields) > 0; {
	case o.form != undecided:
	case filled && o.share(naming.FitsProto) < 1, old.Kind == blueprint.Map && (filled || old.Elem.Kind != blueprint.Open):
		o.becomeMap()
	case old.Kind == blueprint.Record:
		o.form = asStruct
	}
	if isOpen(old) {
		o.was = &g.open
	}
	if o.form == asStruct && old.Kind == blueprint.Record {
		o.was, g.first[old.Struct] = old.Struct, cmp.Or(g.first[old.Struct], o)
		g.alike = append(g.alike, [2]*object{g.first[old.Struct], o})
	}
}
