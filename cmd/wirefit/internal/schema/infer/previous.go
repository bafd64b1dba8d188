package infer

import (
	"cmp"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/naming"
)

// previousDecisions repeats the decisions of an earlier inference, which other samples
// might otherwise change.
type previousDecisions struct {
	first    map[*schema.Struct]*object
	sameType [][2]*object  // the pairs that had one type
	open     schema.Struct // a placeholder, so that objects inside an open value are merged into no old struct
}

// apply decides the form of the objects that have one in old, which may be nil, and makes
// a map of those with a key that no .proto file can name.
func (p *previousDecisions) apply(v *value, old *schema.Type) {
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
	p.apply(v.elem, inner(old.Elem))
	o := v.object()
	if o == nil {
		return
	}
	p.decide(o, old)
	p.apply(o.entry, inner(old.Elem))
	for _, f := range o.fields {
		p.apply(&f.value, inner(old.Member(f.key)))
	}
}

func isOpen(t *schema.Type) bool { return t.Kind == schema.Open || t.Kind == schema.Raw }

func (p *previousDecisions) decide(o *object, old *schema.Type) {
	switch filled := len(o.fields) > 0; {
	case o.form != undecided:
	case filled && o.share(naming.FitsProto) < 1, old.Kind == schema.Map && (filled || old.Elem.Kind != schema.Open):
		o.becomeMap()
	case old.Kind == schema.Record:
		o.form = asStruct
	}
	if isOpen(old) {
		o.was = &p.open
	}
	if o.form == asStruct && old.Kind == schema.Record {
		o.was, p.first[old.Struct] = old.Struct, cmp.Or(p.first[old.Struct], o)
		p.sameType = append(p.sameType, [2]*object{p.first[old.Struct], o})
	}
}
