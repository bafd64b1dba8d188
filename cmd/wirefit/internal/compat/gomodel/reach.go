package gomodel

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
)

// A visit says that a format reaches a type: by its codec alone, or behind the
// methods of a type that holds it.
type visit struct {
	of            *model.Type
	format        model.Format
	behindMethods bool
}

// findReachable finds how each format reaches each struct, and whether Protobuf takes them all.
func (d *describer) findReachable() {
	root := &model.Type{Kind: model.Struct, Message: d.schema.Root, Methods: d.schema.Root.Methods}
	for _, f := range model.Formats {
		owners := map[*model.Message]string{} // empty for those that the codec reaches
		d.follow(root, f, "", owners)
		for _, m := range d.schema.Messages {
			owner, reached := owners[m]
			m.Methods[f], m.Unreachable[f] = cmp.Or(m.Methods[f], owner), !reached
		}
	}
	for _, m := range d.schema.Messages {
		if m.Unreachable[model.Proto] {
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

// follow visits what a format writes of t. Owner names the type whose methods write it, if any.
func (d *describer) follow(t *model.Type, f model.Format, owner string, owners map[*model.Message]string) {
	if t == nil || d.seen[visit{t, f, owner != ""}] {
		return
	}
	d.seen[visit{t, f, owner != ""}] = true
	if own := t.Methods[f]; own != "" && owner == "" && !slices.Contains(d.schema.OwnCode, own) {
		d.schema.OwnCode = append(d.schema.OwnCode, own)
	}
	owner = cmp.Or(owner, t.Methods[f])
	d.follow(t.Key, f, owner, owners)
	d.follow(t.Elem, f, owner, owners)
	if t.Message == nil {
		return
	}
	if _, reached := owners[t.Message]; !reached || owner == "" {
		owners[t.Message] = owner
	}
	for _, field := range t.Message.Fields {
		if field.Keys[f] != "" {
			d.follow(field.Type, f, owner, owners)
		}
	}
}

// enumWrapper returns a struct in which to test the constants of a type.
func (d *describer) enumWrapper(t *model.Type) *model.Message {
	m := d.wrap(t.Name, t)
	for _, f := range model.Formats {
		m.Unreachable[f] = !d.seen[visit{t, f, false}] && !d.seen[visit{t, f, true}]
	}
	return m
}
