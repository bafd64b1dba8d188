package bridge

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/engine/prototag"
)

// fullName returns the import path and name of a defined type, or "".
func fullName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

// ownName returns the name of a defined type, or "".
func ownName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj().Name()
	}
	return ""
}

// typeString writes t without aliases, and has other write its defined types and
// structs.
func typeString(t types.Type, other func(types.Type) string) string {
	element := func(t types.Type) string {
		if types.Identical(t, types.Typ[types.Byte]) {
			return "byte" // as package schema prints it
		}
		return typeString(t, other)
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Pointer:
		return "*" + typeString(t.Elem(), other)
	case *types.Slice:
		return "[]" + element(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), element(t.Elem()))
	case *types.Map:
		return "map[" + typeString(t.Key(), other) + "]" + typeString(t.Elem(), other)
	case *types.Interface:
		if t.Empty() {
			return "any"
		}
	}
	return other(types.Unalias(t))
}

var goKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64,
	types.Uintptr: reflect.Uintptr,
}

// identity is equal for identical types.
func identity(t types.Type) string { return typeString(t, types.Type.String) }

func structOf(t types.Type) *types.Struct {
	s, _ := t.Underlying().(*types.Struct)
	return s
}

// pointee returns T for *T, and nil for other types.
func pointee(t types.Type) types.Type {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		return p.Elem()
	}
	return nil
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	b, ok := t.Underlying().(*types.Basic)
	return ok && b.Info()&info != 0
}

func isSQLNull(t types.Type) bool {
	return strings.HasPrefix(fullName(t), "database/sql.Null") && structOf(t) != nil && structOf(t).NumFields() == 2
}

// The signatures of the methods that encoding/json looks for.
var signatures = map[string]string{
	"MarshalJSON": "([]byte,error,)", "MarshalText": "([]byte,error,)",
	"UnmarshalJSON": "[]byte,(error,)", "UnmarshalText": "[]byte,(error,)",
	"IsZero": "(bool,)",
}

// hasMethod reports whether an addressable t has the method, with its signature
// if that is listed.
func hasMethod(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, ok := found.(*types.Func)
	if !ok {
		return false
	}
	list := func(vars *types.Tuple) (text string) {
		for v := range vars.Variables() {
			text += identity(v.Type()) + ","
		}
		return text
	}
	want, listed := signatures[name]
	return !listed || want == list(method.Signature().Params())+"("+list(method.Signature().Results())+")"
}

func isGenerated(t types.Type) bool {
	s := structOf(t)
	return s != nil && s.NumFields() > 0 && hasMethod(t, "ProtoReflect") &&
		fullName(s.Field(0).Type()) == "google.golang.org/protobuf/internal/impl.MessageState"
}

// hasOnlyUnexported reports whether all that a struct holds is unexported.
func hasOnlyUnexported(s *types.Struct) bool {
	hasState := false
	for i := range s.NumFields() {
		if s.Field(i).Exported() {
			return false
		}
		hasState = hasState || !isEmpty(s.Field(i).Type()) && !prototag.Hidden(reflect.StructTag(s.Tag(i)))
	}
	return hasState
}

// isEmpty reports whether a t takes no memory.
func isEmpty(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return t.Len() == 0 || isEmpty(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			if !isEmpty(f.Type()) {
				return false
			}
		}
		return true
	}
	return false
}

// exported returns a Go name that other packages can use.
func exported(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if upper := string(unicode.ToUpper(first)) + name[size:]; token.IsExported(upper) {
		return upper
	}
	return "X" + name
}
