// Package gomodel describes a Go type for a comparison.
//
// The user's code is not built. Its structs are rebuilt by reflection, tags and
// embedding included, and run by Wirefit's own three codecs. A type that writes or
// reads itself cannot be run that way, and is replaced by a string.
package gomodel

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/compat/model"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

// maxArray bounds the arrays that are filled with values.
const maxArray = 4096

type describer struct {
	schema    *model.Schema
	positions *token.FileSet
	byType    map[types.Type]*model.Type
	open      map[types.Type]bool          // the types that are being described, since the last struct
	native    map[*model.Type]reflect.Type // for those that exist in this program
	made      map[level]reflect.Type
	seen      map[visit]bool
	numbered  bool // some field has a protobuf tag
}

// Describe returns the schema of a type, under the name that the user gave it.
func Describe(name string, root types.Type, positions *token.FileSet) (*model.Schema, error) {
	if gotype.IsGenerated(root) {
		return nil, fmt.Errorf("%s is generated from a .proto file; compare the two versions of that", name)
	}
	d := &describer{
		schema: &model.Schema{Name: name}, positions: positions, byType: map[types.Type]*model.Type{},
		seen: map[visit]bool{}, made: map[level]reflect.Type{},
		open: map[types.Type]bool{}, native: map[*model.Type]reflect.Type{model.Placeholder: reflect.TypeFor[string]()},
	}
	t := d.describe(root, typeName(root))
	if d.schema.Root = t.Bare().Message; d.schema.Root == nil {
		d.schema.Root = d.wrap(typeName(root), t)
		d.schema.Root.Source = d.source(root)
	}
	d.findReachable()
	return d.schema, nil
}

func typeName(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

func (d *describer) source(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok {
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

// standard holds the types that the codecs know by name, and that are run as they are.
var standard = func() map[string]reflect.Type {
	byName := map[string]reflect.Type{"encoding/json.RawMessage": reflect.TypeFor[json.RawMessage]()}
	for _, v := range []any{
		time.Time{}, time.Duration(0), json.Number(""), json.RawMessage{},
		sql.NullBool{}, sql.NullByte{}, sql.NullFloat64{}, sql.NullInt16{}, sql.NullInt32{}, sql.NullInt64{}, sql.NullString{}, sql.NullTime{},
		sql.Null[bool]{}, sql.Null[int]{}, sql.Null[int32]{}, sql.Null[int64]{}, sql.Null[float64]{}, sql.Null[string]{}, sql.Null[time.Time]{},
	} {
		t := reflect.TypeOf(v)
		byName[t.PkgPath()+"."+t.Name()] = t
	}
	return byName
}()

// describe takes a name for t, in case it is a struct without one.
func (d *describer) describe(t types.Type, name string) *model.Type {
	t = types.Unalias(t)
	if d.open[t] {
		return notRunnable(t) // it holds itself, which reflection cannot rebuild
	}
	if known := d.byType[t]; known != nil {
		return known
	}
	described := &model.Type{Name: typeName(t)}
	if _, named := t.(*types.Named); named {
		name = described.Name
	}
	d.byType[t] = described
	if native := standard[types.TypeString(t, nil)]; native != nil {
		d.fillStandard(described, t, native)
		return described
	}
	described.Methods = methodsOf(t)
	if s, ok := t.Underlying().(*types.Struct); ok && !gotype.IsGenerated(t) {
		outer := d.open
		d.open = map[types.Type]bool{}
		d.fillStruct(described, s, name, d.source(t))
		d.open = outer
		return described
	}
	d.open[t] = true
	d.fill(described, t, name)
	delete(d.open, t)
	return described
}

func (d *describer) fillStandard(described *model.Type, t types.Type, native reflect.Type) {
	switch s, isStruct := t.Underlying().(*types.Struct); {
	case native == reflect.TypeFor[time.Time]():
		described.Kind = model.Time
	case isStruct:
		described.Kind, described.Elem = model.Optional, d.describe(s.Field(0).Type(), "")
	case native.Kind() == reflect.Slice:
		described.Kind, described.Raw = model.Bytes, true
	default:
		d.fillBasic(described, t.Underlying().(*types.Basic))
	}
	described.Shape, d.native[described] = described.Name, native
}

func (d *describer) fill(described *model.Type, t types.Type, name string) {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if d.fillBasic(described, u) {
			d.addEnum(described, t)
			return
		}
	case *types.Pointer:
		described.Kind, described.Shape, described.Elem = model.Optional, "*", d.describe(u.Elem(), name)
		return
	case *types.Slice:
		d.fillList(described, "[]", d.describe(u.Elem(), name))
		return
	case *types.Array:
		if u.Len() > 0 && u.Len() <= maxArray {
			described.Len = int(u.Len())
			d.fillList(described, fmt.Sprintf("[%d]", u.Len()), d.describe(u.Elem(), name))
			return
		}
	case *types.Map:
		described.Kind, described.Shape = model.Map, "map"
		described.Key, described.Elem = d.describe(u.Key(), name), d.describe(u.Elem(), name)
		if kind := described.Key.Kind; kind > model.String && kind != model.Time {
			described.Key = notRunnable(u.Key())
		}
		return
	case *types.Interface:
		if u.Empty() {
			described.Kind, described.Shape, d.native[described] = model.Open, "any", reflect.TypeFor[any]()
			return
		}
	}
	*described = *notRunnable(t)
}

// notRunnable describes a type that cannot be run in any format.
func notRunnable(t types.Type) *model.Type {
	name := typeName(t)
	return &model.Type{Kind: model.String, Name: name, Shape: name, Methods: model.PerFormat{name, name, name}}
}

func (d *describer) fillList(described *model.Type, shape string, elem *model.Type) {
	if elem.Shape != "uint8" || elem.Methods != (model.PerFormat{}) {
		described.Kind, described.Shape, described.Elem = model.List, shape, elem
		return
	}
	described.Kind, described.Shape, d.native[described] = model.Bytes, shape+"byte", reflect.TypeFor[[]byte]()
	if described.Len > 0 {
		d.native[described] = reflect.ArrayOf(described.Len, reflect.TypeFor[byte]())
	}
}

var basics = map[types.BasicKind]any{
	types.Bool: false, types.String: "", types.Float32: float32(0), types.Float64: 0.0,
	types.Int: 0, types.Int8: int8(0), types.Int16: int16(0), types.Int32: int32(0), types.Int64: int64(0),
	types.Uint: uint(0), types.Uint8: uint8(0), types.Uint16: uint16(0), types.Uint32: uint32(0), types.Uint64: uint64(0),
	types.Uintptr: uintptr(0),
}

// fillBasic reports whether the type has an encoding.
func (d *describer) fillBasic(described *model.Type, basic *types.Basic) bool {
	zero := reflect.ValueOf(basics[basic.Kind()])
	switch {
	case !zero.IsValid():
		return false
	case zero.CanInt():
		described.Kind = model.Int
	case zero.CanUint():
		described.Kind = model.Uint
	case zero.CanFloat():
		described.Kind = model.Float
	case zero.Kind() == reflect.String:
		described.Kind = model.String
	}
	described.Shape, described.Bits, d.native[described] = zero.Kind().String(), 8*int(zero.Type().Size()), zero.Type()
	return true
}

// addEnum treats a named type as an enum if its package exports several constants of it.
func (d *describer) addEnum(described *model.Type, t types.Type) {
	named, ok := t.(*types.Named)
	if !ok || described.Kind == model.Bool || described.Kind == model.Float {
		return
	}
	var constants []*types.Const
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Exported() && types.Identical(c.Type(), t) && c.Val().Kind() != constant.Unknown {
			constants = append(constants, c)
		}
	}
	if len(constants) < 2 {
		return
	}
	slices.SortFunc(constants, func(a, b *types.Const) int {
		p, q := d.positions.Position(a.Pos()), d.positions.Position(b.Pos())
		return cmp.Or(strings.Compare(p.Filename, q.Filename), p.Offset-q.Offset)
	})
	described.Enum = &model.Enum{
		Name: described.Name, Source: d.source(t),
		Wrapper: func() (*model.Message, error) { return d.enumWrapper(described), nil },
	}
	for _, c := range constants {
		value := &model.Constant{Name: c.Name(), Source: d.position(c), Value: constant.Val(c.Val())}
		if described.Kind == model.Uint {
			value.Value, _ = constant.Uint64Val(c.Val())
		}
		described.Enum.Values = append(described.Enum.Values, value)
	}
}

// ownMethods are those by which a type takes over from a codec.
var ownMethods = map[model.Format][]string{
	model.JSON: {"MarshalJSON", "UnmarshalJSON", "MarshalJSONTo", "UnmarshalJSONFrom", "MarshalText", "UnmarshalText"},
	model.Msgpack: {
		"MarshalMsgpack", "UnmarshalMsgpack", "EncodeMsgpack", "DecodeMsgpack",
		"MarshalBinary", "UnmarshalBinary", "MarshalText", "UnmarshalText",
	},
}

func methodsOf(t types.Type) (methods model.PerFormat) {
	if _, isPointer := t.Underlying().(*types.Pointer); isPointer {
		return methods
	}
	for f, names := range ownMethods {
		if slices.ContainsFunc(names, func(name string) bool { return gotype.HasMethod(t, name) }) {
			methods[f] = typeName(t)
		}
	}
	if gotype.HasMethod(t, "MarshalToSizedBuffer") || gotype.HasMethod(t, "MarshalText") && gotype.HasMethod(t, "UnmarshalText") && lacksMapping(t) {
		methods[model.Proto] = typeName(t)
	}
	return methods
}

// lacksMapping reports whether Protobuf can write t only by its text methods.
func lacksMapping(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			if tag := reflect.StructTag(u.Tag(i)).Get("protobuf"); tag != "" && tag != "-" {
				return false
			}
		}
		return true
	case *types.Array:
		return !types.Identical(u.Elem().Underlying(), types.Typ[types.Byte])
	}
	return false
}
