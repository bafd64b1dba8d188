package gomodel

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// A sighting says that a format reaches a type: by its codec alone, or veiled by the
// methods of a type that holds it.
type sighting struct {
	of     *model.Type
	format model.Format
	veiled bool
}

// survey finds how each format reaches each struct, and whether Protobuf takes them all.
func (d *describer) survey() {
	root := &model.Type{Kind: model.Struct, Message: d.schema.Root, Methods: d.schema.Root.Methods}
	for _, f := range model.Formats {
		veils := map[*model.Message]string{} // empty for those that the codec reaches
		d.follow(root, f, "", veils)
		for _, m := range d.schema.Messages {
			veil, reached := veils[m]
			m.Methods[f], m.Unseen[f] = cmp.Or(m.Methods[f], veil), !reached
		}
	}
	for _, m := range d.schema.Messages {
		if m.Unseen[model.Proto] {
			continue
		}
		if err := m.Codec.(*codec).refusal(); err != nil {
			d.schema.Refused, d.schema.Unusable[model.Proto] = m, m.Name+": "+err.Error()
			break
		}
	}
	if !d.numbered {
		d.schema.Refused, d.schema.Unusable[model.Proto] = d.schema.Root, "no field has a protobuf tag"
	}
}

// follow visits what a format writes of t. Veil names the type whose methods do that.
func (d *describer) follow(t *model.Type, f model.Format, veil string, veils map[*model.Message]string) {
	if t == nil || d.seen[sighting{t, f, veil != ""}] {
		return
	}
	d.seen[sighting{t, f, veil != ""}] = true
	if own := t.Methods[f]; own != "" && veil == "" && !slices.Contains(d.schema.OwnCode, own) {
		d.schema.OwnCode = append(d.schema.OwnCode, own)
	}
	veil = cmp.Or(veil, t.Methods[f])
	d.follow(t.Key, f, veil, veils)
	d.follow(t.Elem, f, veil, veils)
	if t.Message == nil {
		return
	}
	if _, reached := veils[t.Message]; !reached || veil == "" {
		veils[t.Message] = veil
	}
	for _, field := range t.Message.Fields {
		if field.Keys[f] != "" {
			d.follow(field.Type, f, veil, veils)
		}
	}
}

// carrier returns a struct in which to try the constants of a type.
func (d *describer) carrier(t *model.Type) *model.Message {
	m := d.wrap(t.Name, t)
	for _, f := range model.Formats {
		m.Unseen[f] = !d.seen[sighting{t, f, false}] && !d.seen[sighting{t, f, true}]
	}
	return m
}
