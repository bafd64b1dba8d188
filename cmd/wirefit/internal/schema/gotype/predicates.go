package gotype

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/internal/engine/prototag"
	"github.com/wirefit/wirefit/internal/engine/prototag/tagform"
)

// This file answers for go/types what the library asks of reflect types, in
// proto/model_generated.go, proto/model_plain.go and proto/gogo.go. The two must agree.

// signatures has those of the methods that a codec ignores if they have another.
var signatures = func() map[string]*types.Signature {
	tuple := func(list ...types.Type) *types.Tuple {
		var vars []*types.Var
		for _, t := range list {
			vars = append(vars, types.NewParam(token.NoPos, nil, "", t))
		}
		return types.NewTuple(vars...)
	}
	function := func(params, results *types.Tuple) *types.Signature {
		return types.NewSignatureType(nil, nil, nil, params, results, false)
	}
	bytes, err := types.NewSlice(types.Typ[types.Byte]), types.Universe.Lookup("error").Type()
	marshal, unmarshal := function(nil, tuple(bytes, err)), function(tuple(bytes), tuple(err))
	marshalTo := function(tuple(bytes), tuple(types.Typ[types.Int], err))
	return map[string]*types.Signature{
		"Marshal": marshal, "MarshalJSON": marshal, "MarshalText": marshal,
		"Unmarshal": unmarshal, "UnmarshalJSON": unmarshal, "UnmarshalText": unmarshal,
		"MarshalTo": marshalTo, "MarshalToSizedBuffer": marshalTo,
		"IsZero": function(nil, tuple(types.Typ[types.Bool])),
	}
}()

// HasMethod reports whether an addressable t has the method. A standard method, such as
// MarshalJSON, must also have its standard signature.
func HasMethod(t types.Type, name string) bool {
	found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	method, ok := found.(*types.Func)
	return ok && (signatures[name] == nil || types.Identical(method.Signature(), signatures[name]))
}

// declares is [HasMethod], but false if t only has the method from a field that it embeds.
func declares(t types.Type, name string) bool {
	_, path, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return len(path) == 1 && HasMethod(t, name)
}

func hasMethods(t types.Type, names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !HasMethod(t, name) })
}

// IsGenerated reports whether t is a message of the current protoc-gen-go, or a dynamic one,
// which only its descriptor describes. A struct that embeds such a message is a plain one.
func IsGenerated(t types.Type) bool { return IsAnyGenerated(t) && declares(t, "ProtoReflect") }

// IsAnyGenerated also holds for the messages of gogo/protobuf and of the older protoc-gen-go,
// whose fields the command can read like those of a plain struct.
func IsAnyGenerated(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	if !ok || !hasMessageMethods(t) && !isSelfCoder(t) {
		return false
	}
	for i := range s.NumFields() {
		if tagform.IsShort(reflect.StructTag(s.Tag(i)).Get("protobuf")) {
			return false
		}
	}
	return true
}

func hasMessageMethods(t types.Type) bool {
	if HasMethod(t, "ProtoReflect") {
		return declares(t, "ProtoReflect")
	}
	return declares(t, "ProtoMessage") && hasMethods(t, "Reset", "String") && HasMethod(t, "Marshal") == declares(t, "Marshal")
}

func isSelfCoder(t types.Type) bool {
	return declares(t, "Marshal") && hasMethods(t, "Reset", "Size", "MarshalTo", "Unmarshal") &&
		(declares(t, "ProtoMessage") || HasMethod(t, "MarshalToSizedBuffer"))
}

// PromotesFields reports whether Protobuf promotes the fields of a t that is embedded
// without a tag.
func PromotesFields(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && !IsSQLNull(t) && !IsAnyGenerated(t) && !HasOnlyUnexported(s)
}

// IsSQLNull reports whether t is sql.NullString or another of the sql.Null types.
func IsSQLNull(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && s.NumFields() == 2 && strings.HasPrefix(FullName(t), "database/sql.Null")
}

// FullName returns the import path and name of a defined type, or "".
func FullName(t types.Type) string {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

// HasOnlyUnexported reports whether a struct has state, and all of it in unexported fields.
func HasOnlyUnexported(s *types.Struct) bool {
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
