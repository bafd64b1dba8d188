package gomodel

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
)

// A visit says that a format reaches a type: by its codec alone, or behind the
// methods of a type that holds it.
type visit struct {
	of            *model.Type
	format        model.Format
	behindMethods bool
}

// findReachable finds how each format reaches each struct.
func (d *describer) findReachable() {
	root := &model.Type{Kind: model.Struct, Message: d.schema.Root, Methods: d.schema.Root.Methods}
	for _, f := range model.Formats {
		owners := map[*model.Message]string{} // empty for those that the codec reaches
		d.follow(root, f, "", owners)
		for _, m := range d.schema.Messages {
			owner, reached := owners[m]
			m.Behind[f], m.Unreachable[f] = owner, !reached
		}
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
	if _, reached := owners[t.Message]; !reached || owner == "" {
		owners[t.Message] = owner
	}
	owner = cmp.Or(owner, t.Methods[f])
	d.follow(t.Key, f, owner, owners)
	d.follow(t.Elem, f, owner, owners)
	if t.Message == nil {
		return
	}
	for _, field := range t.Message.Fields {
		if field.Keys[f] != "" {
			d.follow(field.Type, f, owner, owners)
		}
	}
}

// enumWrapper returns a struct in which to test the constants of a type.
func (d *describer) enumWrapper(of *mapping.Type, t *model.Type) *model.Message {
	m := d.wrap(of, t)
	for _, f := range model.Formats {
		m.Unreachable[f] = !d.seen[visit{t, f, false}] && !d.seen[visit{t, f, true}]
	}
	return m
}
