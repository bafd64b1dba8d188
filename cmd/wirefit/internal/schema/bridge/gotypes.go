package bridge

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"unicode"
	"unicode/utf8"
)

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

// exported returns a Go name that other packages can use.
func exported(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if upper := string(unicode.ToUpper(first)) + name[size:]; token.IsExported(upper) {
		return upper
	}
	return "X" + name
}
