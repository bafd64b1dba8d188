package infer

import (
	"cmp"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// A guide carries over the decisions of an earlier inference, which other samples
// might tip the other way.
type guide struct {
	first map[*schema.Struct]*object
	alike [][2]*object  // had one type
	open  schema.Struct // stands for none, so that what an open value holds adds to no old struct
}

// steer decides the form of the objects that have one in old, which may be nil, and makes
// a map of those with a key that no .proto file can name.
func (g *guide) steer(v *value, old *schema.Type) {
	if v == nil || v.mixed() {
		return
	}
	if old = old.Direct(); old == nil {
		old = &schema.Type{Kind: schema.Scalar} // decides nothing
	}
	inner := func(t *schema.Type) *schema.Type {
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

func isOpen(t *schema.Type) bool { return t.Kind == schema.Open || t.Kind == schema.Raw }

func (g *guide) decide(o *object, old *schema.Type) {
	switch filled := len(o.fields) > 0; {
	case o.form != undecided:
	case filled && o.share(naming.FitsProto) < 1, old.Kind == schema.Map && (filled || old.Elem.Kind != schema.Open):
		o.becomeMap()
	case old.Kind == schema.Record:
		o.form = asStruct
	}
	if isOpen(old) {
		o.was = &g.open
	}
	if o.form == asStruct && old.Kind == schema.Record {
		o.was, g.first[old.Struct] = old.Struct, cmp.Or(g.first[old.Struct], o)
		g.alike = append(g.alike, [2]*object{g.first[old.Struct], o})
	}
}
