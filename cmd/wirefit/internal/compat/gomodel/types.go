// Package gomodel describes a Go type for a comparison.
//
// Keys, numbers and bytes come from the library, which package mapping runs on the real type.
// The source gives only names, positions, constants and what is reserved.
package gomodel

import (
	"context"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/mapping/typeserver"
)

// maxArray bounds the arrays that are filled with values.
const maxArray = 4096

type describer struct {
	runner
	schema    *model.Schema
	positions *token.FileSet
	byType    map[*mapping.Type]*model.Type
	open      map[*mapping.Type]bool // the types that are being described, since the last struct
	seen      map[visit]bool
}

// Describe returns the schema of one of a program's types, under the name that the user gave
// it. The schema's codecs work while the program runs and ctx lasts.
func Describe(ctx context.Context, name string, p *mapping.Program, root *mapping.Type, positions *token.FileSet) (*model.Schema, error) {
	d := &describer{
		runner: newRunner(ctx, p), schema: &model.Schema{Name: name}, positions: positions,
		byType: map[*mapping.Type]*model.Type{}, open: map[*mapping.Type]bool{}, seen: map[visit]bool{},
	}
	t := d.describe(root, root.Name)
	if d.schema.Root = t.Bare().Message; d.schema.Root == nil {
		d.schema.Root = d.wrap(root, t)
		d.schema.Root.Source = d.source(root)
	}
	d.findReachable()
	if err := d.schema.Root.Codec.Read(model.Proto, nil, nil).Err; err != nil && !d.isValid(root) {
		d.schema.Refused, d.schema.Unusable[model.Proto] = d.schema.Root, err.Error()
	}
	return d.schema, p.Err()
}

// isValid reports whether Protobuf writes a zero root. One with a required field does so,
// though it does not read empty input.
func (d *describer) isValid(root *mapping.Type) bool {
	_, err := d.write(root, model.Proto, nil)
	return err == nil
}

func (d *describer) source(t *mapping.Type) string {
	if named, ok := t.Go.(*types.Named); ok {
		return d.position(named.Obj())
	}
	return ""
}

func (d *describer) position(of types.Object) string {
	at := d.positions.Position(of.Pos())
	if here, err := os.Getwd(); err == nil {
		if short, err := filepath.Rel(here, at.Filename); err == nil && len(short) < len(at.Filename) {
			at.Filename = short
		}
	}
	return fmt.Sprintf("%s:%d", at.Filename, at.Line)
}

// describe takes a name for t, in case it is a struct without one.
func (d *describer) describe(t *mapping.Type, name string) *model.Type {
	if d.open[t] { // it holds itself, so its test values would have no end
		return &model.Type{Kind: model.String, Name: t.Name, Shape: t.Name, Opaque: true}
	}
	if known := d.byType[t]; known != nil {
		return known
	}
	described := &model.Type{Name: t.Name, Shape: t.Name}
	if _, named := t.Go.(*types.Named); named {
		name = t.Name
	}
	d.byType[t] = described
	for _, f := range model.Formats {
		// A generated message has Protobuf's fields, whatever code writes them.
		if t.Methods[f] && (f != model.Proto || t.Class != typeserver.Generated) {
			described.Methods[f] = t.Name
		}
	}
	if t.Kind == reflect.Struct && !t.IsOpaque() && (t.Class == typeserver.Plain || t.Class == typeserver.Generated) {
		outer := d.open
		d.open = map[*mapping.Type]bool{}
		d.fillStruct(described, t, name)
		d.open = outer
		return described
	}
	d.open[t] = true
	d.fill(described, t, name)
	delete(d.open, t)
	return described
}

func (d *describer) fill(described *model.Type, t *mapping.Type, name string) {
	shape := "[]"
	if t.Kind == reflect.Array {
		shape, described.Len = fmt.Sprintf("[%d]", t.Len), t.Len
	}
	if t.Elem != nil {
		described.Elem = d.describe(t.Elem, name)
	}
	switch {
	case t.IsOpaque() || t.Len > maxArray || t.Kind == reflect.Array && t.Len == 0:
		*described = model.Type{Kind: model.String, Name: t.Name, Shape: t.Name, Methods: described.Methods, Opaque: true, Samples: t.Samples}
	case t.Class == typeserver.Time:
		described.Kind = model.Time
	case t.Class == typeserver.Null:
		described.Kind = model.Optional
	case t.Class == typeserver.Raw:
		described.Kind, described.Raw = model.Bytes, true
	case t.Class == typeserver.Bytes:
		described.Kind, described.Shape = model.Bytes, shape+"byte"
	case t.Kind == reflect.Pointer:
		described.Kind, described.Shape = model.Optional, "*"
	case t.Kind == reflect.Map:
		described.Kind, described.Shape, described.Key = model.Map, "map", d.describe(t.Key, name)
	case t.Kind == reflect.Interface:
		described.Kind, described.Shape = model.Open, "any"
	case t.Elem != nil:
		described.Kind, described.Shape = model.List, shape
	default:
		d.fillBasic(described, t)
	}
}

func (d *describer) fillBasic(described *model.Type, t *mapping.Type) {
	switch described.Bits = t.Bits; {
	case t.Kind == reflect.Bool:
		described.Kind = model.Bool
	case t.Kind <= reflect.Int64:
		described.Kind = model.Int
	case t.Kind <= reflect.Uintptr:
		described.Kind = model.Uint
	case t.Kind <= reflect.Float64:
		described.Kind = model.Float
	default:
		described.Kind = model.String
	}
	if t.Class != typeserver.Plain {
		return
	}
	described.Shape = t.Kind.String()
	if len(t.Constants) > 1 && described.Kind != model.Bool && described.Kind != model.Float {
		d.addEnum(described, t)
	}
}

func (d *describer) addEnum(described *model.Type, t *mapping.Type) {
	described.Enum = &model.Enum{
		Name: t.Name, Source: d.source(t),
		Wrapper: func() (*model.Message, error) { return d.enumWrapper(t, described), nil },
	}
	for _, c := range t.Constants {
		value := &model.Constant{Name: c.Name(), Source: d.position(c), Value: constant.Val(c.Val())}
		if described.Kind == model.Uint {
			value.Value, _ = constant.Uint64Val(c.Val())
		}
		described.Enum.Values = append(described.Enum.Values, value)
	}
}
