package mapping

import (
	"cmp"
	"context"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping/typeserver"
)

// A Type is what the codecs say of a Go type, joined with its declaration.
type Type struct {
	typeserver.Type
	Go        types.Type // nil where the source does not show it, as behind cgo
	Key, Elem *Type
	Fields    []*Field
	Constants []*types.Const // the exported ones of a named type, in the order of their declaration

	index int
}

// A Field is a field of a struct, or of one that it embeds.
type Field struct {
	typeserver.Field
	Type *Type
	Var  *types.Var // may be nil, as Type.Go may
}

// GoName returns the field's own name.
func (f *Field) GoName() string { return f.Path[len(f.Path)-1] }

// Types returns all that the codecs reach, the root first.
func (p *Program) Types(ctx context.Context) ([]*Type, error) {
	response, err := p.ask(ctx, &typeserver.Request{Op: typeserver.ListTypes})
	if err != nil {
		return nil, err
	}
	all := make([]*Type, len(response.Types))
	for i, t := range response.Types {
		all[i] = &Type{Type: t, index: i}
		all[i].Name = strings.ReplaceAll(t.Name, gotype.MainName+".", "main.")
	}
	for _, t := range all {
		if t.Kind == reflect.Map && t.Class == typeserver.Plain {
			t.Key = all[t.Type.Key]
		}
		if t.hasElem() {
			t.Elem = all[t.Type.Elem]
		}
		for _, f := range t.Type.Fields {
			t.Fields = append(t.Fields, &Field{Field: f, Type: all[f.Type]})
		}
	}
	p.declare(all[0], p.user.Type)
	return all, nil
}

func (t *Type) hasElem() bool {
	return t.Class == typeserver.Null || t.Class == typeserver.Plain &&
		slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, t.Kind)
}

// declare joins t and all that it holds with their declarations.
func (p *Program) declare(t *Type, declared types.Type) {
	if t == nil || t.Go != nil || declared.Underlying() == types.Typ[types.Invalid] {
		return
	}
	t.Go = types.Unalias(declared)
	t.Name, t.Constants = types.TypeString(t.Go, (*types.Package).Name), p.constantsOf(t.Go)
	switch u := t.Go.Underlying().(type) {
	case *types.Map:
		p.declare(t.Key, u.Key())
		p.declare(t.Elem, u.Elem())
	case interface{ Elem() types.Type }:
		p.declare(t.Elem, u.Elem())
	case *types.Struct:
		if t.Class == typeserver.Null {
			p.declare(t.Elem, u.Field(0).Type())
		}
		for _, f := range t.Fields {
			if f.Var = fieldAt(u, f.Path); f.Var != nil {
				p.declare(f.Type, f.Var.Type())
			}
		}
	}
}

func fieldAt(t types.Type, path []string) *types.Var {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for field := range s.Fields() {
		switch {
		case field.Name() != path[0]:
		case len(path) == 1:
			return field
		default:
			return fieldAt(field.Type(), path[1:])
		}
	}
	return nil
}

func (p *Program) constantsOf(t types.Type) (constants []*types.Const) {
	named, ok := t.(*types.Named)
	if _, basic := t.Underlying().(*types.Basic); !ok || !basic {
		return nil
	}
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		// All constants of an unexported type count, since they are seldom exported.
		c, ok := scope.Lookup(name).(*types.Const)
		if ok && (c.Exported() || !named.Obj().Exported()) && types.Identical(c.Type(), t) && c.Val().Kind() != constant.Unknown {
			constants = append(constants, c)
		}
	}
	slices.SortFunc(constants, func(a, b *types.Const) int {
		x, y := p.user.Positions.Position(a.Pos()), p.user.Positions.Position(b.Pos())
		return cmp.Or(strings.Compare(x.Filename, y.Filename), x.Offset-y.Offset)
	})
	return constants
}
