package adopt

import (
	"fmt"
	"go/ast"
	"go/types"
	"go/version"
	"regexp"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/goedit"
)

// A candidate is one file's import of a package that the library replaces.
type candidate struct {
	*file
	*replacement
	named bool // the request covers it
	// shares is set unless each value of one of the ownTypes stays in the function that makes it.
	shares  bool
	follows bool // it is a test that changes if the code under test does

	reason string // why it is left; empty while it is to be changed
	line   int    // what the reason is about
}

// testReason holds unless the test would not compile.
const testReason = "it is a test"

func (j *job) findImports(isNamed func(dir string) bool) {
	for _, f := range j.files {
		for _, r := range replacements {
			spec := f.importOf(r.from)
			if spec == nil || spec.Name != nil && spec.Name.Name == "_" {
				continue
			}
			c := &candidate{file: f, replacement: r, named: isNamed(f.pkg.Dir)}
			c.shares = c.sharesValues(spec)
			j.imports = append(j.imports, c)
			at, reason := c.obstacle(spec, j.goVersion)
			c.line, c.reason = j.Positions.PositionFor(at.Pos(), false).Line, reason
		}
	}
	// The compiler cannot tell what a file that it does not build passes to others.
	for _, unbuilt := range j.imports {
		if !unbuilt.unbuilt || !unbuilt.shares {
			continue
		}
		for _, c := range j.imports {
			near := c.pkg.Dir == unbuilt.pkg.Dir && c.Syntax.Name.Name == unbuilt.Syntax.Name.Name || unbuilt.importOf(c.pkg.Types.Path()) != nil
			if near && c.shares && c.replacement == unbuilt.replacement && c.reason == "" {
				c.reason = fmt.Sprintf("it may share a %s with a file that this build leaves out", c.typeNames())
			}
		}
	}
}

func (r *replacement) typeNames() string { return r.name + "." + strings.Join(r.ownTypes, " or ") }

var ignoreConstraint = regexp.MustCompile(`(?m)^//(go:| \+)build ignore\b`)

// obstacle returns what is known to speak against the change without compiling it.
func (c *candidate) obstacle(spec *ast.ImportSpec, goVersion string) (at ast.Node, reason string) {
	switch {
	case !c.named:
		return spec, "it was not named"
	case goedit.IsGenerated(c.Syntax):
		return spec, "it is generated"
	case c.replacement == jsonV2Package && version.IsValid(goVersion) && version.Compare(version.Lang(goVersion), "go1.27") < 0:
		return spec, "wirefit/json/v2 needs Go 1.27 or later, and the go command is " + goVersion
	case c.unbuilt && ignoreConstraint.Match(c.Source):
		return spec, "it has the build constraint ignore, so go.mod does not provide for it"
	case spec.Name != nil && spec.Name.Name == ".":
		return spec, "it has a dot import, to which Wirefit's package would add names"
	case c.importOf(c.to) != nil:
		return spec, "it uses both packages"
	case c.unbuilt && c.shares:
		return spec, fmt.Sprintf("it passes on a %s, and this build leaves it out, so the result cannot be checked", c.typeNames())
	}
	at = spec
	ast.PreorderStack(c.Syntax, nil, func(n ast.Node, parents []ast.Node) bool {
		if reason == "" {
			if reason = c.changedBehaviour(n, parents); reason != "" {
				at = n
			}
		}
		return reason == ""
	})
	if reason == "" && c.isTest() {
		reason, c.follows = testReason, c.replacement == protojsonPackage
	}
	return at, reason
}

// changedBehaviour says how n would act differently, though it would compile.
func (c *candidate) changedBehaviour(n ast.Node, parents []ast.Node) string {
	e, ok := n.(ast.Expr)
	if !ok {
		return ""
	}
	if selector, ok := e.(*ast.SelectorExpr); ok && selector.Sel.Name == "Buffered" && c.replacement == jsonPackage {
		if method := c.info.Uses[selector.Sel]; method == nil && c.unbuilt || method != nil && method.Pkg().Path() == c.from {
			return "it calls Decoder.Buffered, and Wirefit's decoder reads further ahead"
		}
	}
	if name, ok := e.(*ast.Ident); ok && c.info.Defs[name] != nil && c.isAPI(c.info.Defs[name], parents) {
		if held := c.ownTypeIn(declaredType(c.info.Defs[name])); held != "" {
			return fmt.Sprintf("the exported %s has a %s in its type, so code in other modules may depend on that", name.Name, held)
		}
	}
	typed := c.info.Types[e]
	switch held := c.ownTypeIn(typed.Type); {
	case held == "":
	case typed.IsType() && isAsserted(e, parents):
		return fmt.Sprintf("it tests whether a value is a %s, which would be another type", held)
	case typed.IsValue() && isInterface(destination(c.info, e, parents)):
		return fmt.Sprintf("it puts a %s in an interface, where other code may test for that type", held)
	}
	return ""
}

// isAPI reports whether code in other modules may use an object, or find it as a method.
func (c *candidate) isAPI(object types.Object, parents []ast.Node) bool {
	if !object.Exported() || c.isTest() || slices.ContainsFunc(parents, is[*ast.BlockStmt]) {
		return false
	}
	if f, ok := object.(*types.Func); ok && f.Signature().Recv() != nil {
		return true
	}
	return c.pkg.Types.Name() != "main" && !strings.Contains(c.pkg.Types.Path()+"/", "/internal/")
}

func is[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

func declaredType(object types.Object) types.Type {
	if name, ok := object.(*types.TypeName); ok && !name.IsAlias() {
		return name.Type().Underlying()
	}
	return object.Type()
}

// ownTypeIn returns the name of one of the ownTypes that is part of t, or "". It does not look
// into structs and interfaces, whose members are declarations of their own.
func (r *replacement) ownTypeIn(t types.Type) string {
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && pkg.Path() == r.from && slices.Contains(r.ownTypes, t.Obj().Name()) {
			return r.name + "." + t.Obj().Name()
		}
		parts = slices.Collect(t.TypeArgs().Types())
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	case *types.Signature:
		parts = append(parts, t.Params(), t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	}
	for _, part := range parts {
		if name := r.ownTypeIn(part); name != "" {
			return name
		}
	}
	return ""
}

// sharesValues needs no types of other files. A value stays where it is if only its fields and
// methods are used, at once or through a variable that := declares.
func (c *candidate) sharesValues(spec *ast.ImportSpec) (shares bool) {
	qualifier := c.name
	if spec.Name != nil {
		qualifier = spec.Name.Name
	}
	isMember := func(e ast.Node, names []string) bool {
		selector, ok := e.(*ast.SelectorExpr)
		return ok && slices.Contains(names, selector.Sel.Name) && types.ExprString(selector.X) == qualifier
	}
	held := map[types.Object]bool{}
	// stays reports whether the value e, whose parents are given, goes no further.
	stays := func(e ast.Node, parents []ast.Node) bool {
		for ; is[*ast.ParenExpr](parents[len(parents)-1]) || is[*ast.UnaryExpr](parents[len(parents)-1]); parents = parents[:len(parents)-1] {
			e = parents[len(parents)-1]
		}
		if assign, ok := parents[len(parents)-1].(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && assign.Rhs[0] == e {
			name, _ := assign.Lhs[0].(*ast.Ident)
			held[c.info.Defs[name]] = c.info.Defs[name] != nil
			return c.info.Defs[name] != nil
		}
		return is[*ast.SelectorExpr](parents[len(parents)-1])
	}
	ast.PreorderStack(c.Syntax, nil, func(n ast.Node, parents []ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok && held[c.info.Uses[name]] {
			shares = shares || !stays(n, parents)
		} else if isMember(n, c.ownTypes) || isMember(n, c.makers) {
			call, _ := parents[len(parents)-1].(*ast.CallExpr)
			literal, _ := parents[len(parents)-1].(*ast.CompositeLit)
			makes := call != nil && call.Fun == n || literal != nil && literal.Type == n
			shares = shares || !makes || !stays(parents[len(parents)-1], parents[:len(parents)-1])
		}
		return !shares
	})
	return shares || qualifier == "."
}
