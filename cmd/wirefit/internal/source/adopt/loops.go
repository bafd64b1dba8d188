package adopt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// noticesLoopVariables reports whether f may tell a variable for each loop from one for each
// turn of it. That takes a function literal or a pointer that outlasts a turn.
func noticesLoopVariables(f *file) (notices bool) {
	loops := map[types.Object]ast.Node{}
	ast.PreorderStack(f.Syntax, nil, func(n ast.Node, parents []ast.Node) bool {
		var declared []ast.Expr
		switch n := n.(type) {
		case *ast.RangeStmt:
			declared = []ast.Expr{n.Key, n.Value}
		case *ast.ForStmt:
			if init, ok := n.Init.(*ast.AssignStmt); ok {
				declared = init.Lhs
			}
		case *ast.Ident:
			if loop := loops[f.info.Uses[n]]; loop != nil {
				within := parents[slices.Index(parents, loop):]
				notices = notices || isCaptured(f.info, within) || isAddressed(f, n, within)
			}
		}
		for _, e := range declared {
			if name, ok := e.(*ast.Ident); ok && f.info.Defs[name] != nil {
				loops[f.info.Defs[name]] = n
			}
		}
		return !notices
	})
	return notices
}

// isCaptured reports whether a path from a loop leads through a function literal that may run later.
func isCaptured(info *types.Info, path []ast.Node) bool {
	for i, n := range path {
		literal, ok := n.(*ast.FuncLit)
		if !ok {
			continue
		}
		call, ok := path[i-1].(*ast.CallExpr)
		if !ok || is[*ast.GoStmt](path[i-2]) || is[*ast.DeferStmt](path[i-2]) || call.Fun != literal && !callsAtOnce(info, call, literal) {
			return true
		}
	}
	return false
}

// callsAtOnce knows the functions that are done with a literal when they return.
func callsAtOnce(info *types.Info, call *ast.CallExpr, literal *ast.FuncLit) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || info.Uses[selector.Sel] == nil || info.Uses[selector.Sel].Pkg() == nil {
		return false
	}
	switch info.Uses[selector.Sel].Pkg().Path() {
	case "sort", "strings", "bytes":
		return true
	case "testing":
		for n := range ast.Preorder(literal) {
			if name, ok := n.(*ast.Ident); ok && name.Name == "Parallel" {
				return false
			}
		}
		return selector.Sel.Name == "Run"
	}
	return false
}

// isAddressed reports whether the use of a variable at the end of a path takes the address of
// it or of a part of it.
func isAddressed(f *file, variable ast.Expr, path []ast.Node) bool {
	e := variable
	for _, parent := range slices.Backward(path) {
		var under types.Type
		if t := f.info.TypeOf(e); t != nil && t != types.Typ[types.Invalid] {
			under = t.Underlying()
		}
		_, isArray := under.(*types.Array)
		switch parent := parent.(type) {
		case *ast.UnaryExpr:
			return parent.Op == token.AND
		case *ast.SliceExpr:
			return parent.X == e && isArray
		case *ast.IndexExpr:
			if parent.X != e || !isArray {
				return false
			}
		case *ast.SelectorExpr:
			selection := f.info.Selections[parent]
			switch _, isPointer := under.(*types.Pointer); {
			case isPointer:
				return false
			case selection == nil: // it may be a method
				return f.unbuilt
			case selection.Kind() == types.MethodVal:
				_, takesPointer := selection.Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer)
				return takesPointer && !selection.Indirect()
			}
		case *ast.ParenExpr:
		default:
			return false
		}
		e = parent.(ast.Expr)
	}
	return false
}
