package numbering

import (
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// addUnreached takes account of the structs that the type does not reach, but that its new
// tags bear on.
func (p *plan) addUnreached(s *source) {
	var reached []*declaration
	for _, d := range s.structs {
		if slices.ContainsFunc(spelledFields(d.syntax), func(f spelledField) bool { return p.newField(s, f) != nil }) {
			reached = append(reached, d)
		}
	}
	for _, d := range reached {
		if d.unnamed {
			p.addSpellings(s, d)
		}
		for _, other := range s.named[d.id] {
			if other != d {
				p.addOtherBuild(s, d, other)
			}
		}
	}
	// Any struct may embed one that gets numbers.
	for _, d := range s.structs {
		m := &message{name: d.label(s)}
		p.addSpelled(s, m, d, map[*declaration]bool{d: true})
		if slices.ContainsFunc(m.uses, func(u use) bool { return u.isNew }) {
			p.messages = append(p.messages, m)
		}
	}
}

// newField returns nil unless f gets a tag.
func (p *plan) newField(s *source, f spelledField) *field {
	if found := p.fields[placeOf(s.positions, f.name.Pos())]; found != nil && found.isNew {
		return found
	}
	return nil
}

func (d *declaration) label(s *source) string {
	if d.id.name == "" {
		at := placeOf(s.positions, d.syntax.Pos())
		return fmt.Sprintf("the struct at %s:%d", filepath.Base(at.path), at.line)
	}
	if _, pkg, ok := strings.Cut(d.id.pkg, " "); ok {
		return pkg + "." + d.id.name
	}
	return s.packages[d.id.pkg] + "." + d.id.name
}

// addSpelled adds to m the fields of d that have a number or get one.
func (p *plan) addSpelled(s *source, m *message, d *declaration, seen map[*declaration]bool) {
	for _, f := range spelledFields(d.syntax) {
		if added := p.newField(s, f); added != nil {
			m.uses = append(m.uses, use{field: added})
		} else if tag, err := prototag.Parse(f.tags); err == nil {
			m.uses = append(m.uses, use{field: &field{owner: d.label(s), name: f.name.Name, tag: tag}})
		} else if f.Names == nil && !hasTag(f.tags) && !prototag.Hidden(f.tags) {
			for _, embedded := range s.resolve(d, f.Type, seen) {
				p.addSpelled(s, m, embedded, seen)
			}
		}
	}
}

// addSpellings gives the tags of a struct without a name to the others that spell the same
// type, in its package and in files that import that. Else they could no longer be assigned
// to one another.
func (p *plan) addSpellings(s *source, d *declaration) {
	pkg, _, _ := strings.Cut(d.id.pkg, " ")
	want, fields := spelling(d.syntax), spelledFields(d.syntax)
	for _, other := range s.structs {
		near := other.id.pkg == d.id.pkg ||
			slices.ContainsFunc(other.imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == strconv.Quote(pkg) })
		if !other.unnamed || !near || spelling(other.syntax) != want {
			continue
		}
		for i, f := range spelledFields(other.syntax) {
			if added := p.newField(s, fields[i]); added != nil && p.newField(s, f) == nil {
				p.fields[placeOf(s.positions, f.name.Pos())] = added
			}
		}
	}
}

// spelling is equal for types that are written alike, apart from layout and package names.
func spelling(t ast.Expr) string {
	var b strings.Builder
	ast.Inspect(t, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil:
		case *ast.StructType:
			for _, f := range spelledFields(n) {
				fmt.Fprintf(&b, "{%s %s %q}", f.name.Name, spelling(f.Type), f.tags)
			}
			return false
		case *ast.SelectorExpr:
			b.WriteString(n.Sel.Name + " ")
			return false
		case *ast.Ident:
			b.WriteString(n.Name + " ")
		default:
			fmt.Fprintf(&b, "%T ", n)
		}
		return true
	})
	return b.String()
}

// addOtherBuild makes d agree with its declaration under other build constraints. A field
// that both have gets one number, and no other field gets the number of any.
func (p *plan) addOtherBuild(s *source, d, other *declaration) {
	m := &message{name: d.label(s)}
	own := spelledFields(d.syntax)
	at := placeOf(s.positions, other.syntax.Pos())
	for _, f := range spelledFields(other.syntax) {
		var same *field
		if i := slices.IndexFunc(own, func(g spelledField) bool { return g.name.Name == f.name.Name && spelling(g.Type) == spelling(f.Type) }); i >= 0 {
			same = p.newField(s, own[i])
		}
		switch tag, err := prototag.Parse(f.tags); {
		case prototag.Hidden(f.tags):
		case err == nil && same == nil:
			m.uses = append(m.uses, use{field: &field{owner: m.name, name: f.name.Name, tag: tag}})
		case err == nil && same.wanted.Number == 0:
			same.wanted, same.wantedBy = tag, filepath.Base(at.path)
		case hasTag(f.tags):
		case same != nil:
			p.fields[placeOf(s.positions, f.name.Pos())] = same
		case f.Names != nil && f.name.IsExported():
			p.report(OtherBuild, at, m.name, "has other fields here, in a file that this build leaves out",
				"run this again with that file's GOOS, GOARCH or GOFLAGS=-tags=NAME")
		}
	}
	p.addSpelled(s, m, d, map[*declaration]bool{d: true, other: true})
	p.messages = append(p.messages, m)
}
