package scan

import (
	"go/types"
	"slices"
	"strings"
)

// pointee drops pointers and aliases, which no codec sees.
func pointee(t types.Type) types.Type {
	for {
		pointer, ok := types.Unalias(t).(*types.Pointer)
		if !ok {
			return types.Unalias(t)
		}
		t = pointer.Elem()
	}
}

// isOpen reports whether only the value knows its type.
func isOpen(t types.Type) bool {
	_, isParameter := t.(*types.TypeParam)
	return !isParameter && types.IsInterface(t)
}

// messageOf returns the named struct that t is, or is a list or an unnamed map of.
func messageOf(t types.Type) *types.Named {
	switch t := pointee(t).(type) {
	case *types.Named:
		if _, ok := t.Underlying().(*types.Struct); ok {
			return t
		}
	case interface{ Elem() types.Type }:
		return messageOf(t.Elem())
	}
	return nil
}

// substitute returns t with each type parameter replaced.
func substitute(t types.Type, with func(*types.TypeParam) types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return with(t)
	case *types.Pointer:
		return types.NewPointer(substitute(t.Elem(), with))
	case *types.Slice:
		return types.NewSlice(substitute(t.Elem(), with))
	case *types.Array:
		return types.NewArray(substitute(t.Elem(), with), t.Len())
	case *types.Map:
		return types.NewMap(substitute(t.Key(), with), substitute(t.Elem(), with))
	case *types.Named:
		arguments := slices.Collect(t.TypeArgs().Types())
		for i, argument := range arguments {
			arguments[i] = substitute(argument, with)
		}
		if len(arguments) > 0 {
			if instance, err := types.Instantiate(nil, t.Origin(), arguments, false); err == nil {
				return instance
			}
		}
	}
	return t
}

// typeParameter returns one that t mentions, or nil.
func typeParameter(t types.Type) (found *types.TypeParam) {
	substitute(t, func(p *types.TypeParam) types.Type {
		found = p
		return p
	})
	return found
}

// display writes a type for people.
func display(t types.Type) string {
	t = pointee(t)
	name := types.TypeString(types.Default(t), (*types.Package).Name)
	if start := strings.Index(name, "struct{"); start >= 0 {
		name = name[:start] + "struct{…}"
	}
	return strings.ReplaceAll(name, "interface{}", "any")
}
