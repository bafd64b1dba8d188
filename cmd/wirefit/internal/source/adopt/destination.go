package adopt

import (
	"go/ast"
	"go/types"
	"slices"
)

// isAsserted reports whether the type e is that of a type assertion, or a case of a type switch.
func isAsserted(e ast.Expr, parents []ast.Node) bool {
	assertion, ok := parents[len(parents)-1].(*ast.TypeAssertExpr)
	return ok && assertion.Type == e || is[*ast.CaseClause](parents[len(parents)-1])
}

func isInterface(t types.Type) bool { return t != nil && types.IsInterface(t) }

// destination returns the type to which the value e is assigned or converted, or nil.
func destination(info *types.Info, e ast.Expr, parents []ast.Node) types.Type {
	switch parent := parents[len(parents)-1].(type) {
	case *ast.AssignStmt:
		if i := slices.Index(parent.Rhs, e); i >= 0 {
			return info.TypeOf(parent.Lhs[i])
		}
	case *ast.ValueSpec:
		if slices.Contains(parent.Values, e) {
			return info.TypeOf(parent.Type)
		}
	case *ast.SendStmt:
		if e == parent.Value {
			return elemOf(info.TypeOf(parent.Chan))
		}
	case *ast.CallExpr:
		if i := slices.Index(parent.Args, e); i >= 0 {
			return parameter(info.Types[parent.Fun], i)
		}
	case *ast.ReturnStmt:
		if results := enclosingResults(info, parents); results.Len() == len(parent.Results) {
			return results.At(slices.Index(parent.Results, e)).Type()
		}
	case *ast.KeyValueExpr:
		if key, ok := parent.Key.(*ast.Ident); ok && e == parent.Value {
			if field, ok := info.Uses[key].(*types.Var); ok && field.IsField() {
				return field.Type()
			}
		}
		if e == parent.Value {
			return elemOf(info.TypeOf(parents[len(parents)-2].(ast.Expr)))
		}
	case *ast.CompositeLit:
		if t, i := info.TypeOf(parent), slices.Index(parent.Elts, e); t != nil && i >= 0 {
			if s, ok := t.Underlying().(*types.Struct); ok && i < s.NumFields() {
				return s.Field(i).Type()
			}
			return elemOf(t)
		}
	}
	return nil
}

func elemOf(t types.Type) types.Type {
	if t != nil {
		if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok {
			return container.Elem()
		}
	}
	return nil
}

// parameter returns the type of a function's argument i, or that of a conversion.
func parameter(function types.TypeAndValue, i int) types.Type {
	if function.IsType() || function.Type == nil {
		return function.Type
	}
	signature, ok := function.Type.Underlying().(*types.Signature)
	if !ok {
		return nil
	}
	switch last := signature.Params().Len() - 1; {
	case signature.Variadic() && i >= last:
		return elemOf(signature.Params().At(last).Type())
	case i <= last:
		return signature.Params().At(i).Type()
	}
	return nil
}

func enclosingResults(info *types.Info, parents []ast.Node) *types.Tuple {
	for _, n := range slices.Backward(parents) {
		var function ast.Expr
		switch n := n.(type) {
		case *ast.FuncLit:
			function = n
		case *ast.FuncDecl:
			function = n.Name
		}
		if signature, ok := info.TypeOf(function).(*types.Signature); ok {
			return signature.Results()
		}
	}
	return nil
}
