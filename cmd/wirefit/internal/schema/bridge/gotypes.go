package bridge

import (
	"fmt"
	"go/types"
	"reflect"
	"strings"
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

// spell writes t without aliases, and has other write its defined types and
// structs.
func spell(t types.Type, other func(types.Type) string) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.Uint8 {
			return "byte"
		}
		return types.Typ[t.Kind()].Name()
	case *types.Pointer:
		return "*" + spell(t.Elem(), other)
	case *types.Slice:
		return "[]" + spell(t.Elem(), other)
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), spell(t.Elem(), other))
	case *types.Map:
		return "map[" + spell(t.Key(), other) + "]" + spell(t.Elem(), other)
	case *types.Interface:
		if t.Empty() {
			return "any"
		}
	}
	return other(types.Unalias(t))
}

// identity is equal for identical types.
func identity(t types.Type) string { return spell(t, types.Type.String) }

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

// hasOnlySecrets reports whether all that a struct holds is unexported.
func hasOnlySecrets(s *types.Struct) bool {
	secrets := false
	for i := range s.NumFields() {
		if s.Field(i).Exported() {
			return false
		}
		secrets = secrets || !isEmpty(s.Field(i).Type()) && !hiddenFromProto(reflect.StructTag(s.Tag(i)))
	}
	return secrets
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
