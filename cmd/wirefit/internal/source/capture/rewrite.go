package capture

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/build/constraint"
	"go/token"
	"go/types"
	"go/version"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/calls"
)

// The names under which a rewritten file imports the recorder's packages.
const (
	recorderName = "_wirefit"
	webName      = "_wirefitweb"
)

// A rewriter wraps the JSON functions that one file mentions. It only inserts text, and no line
// breaks, so that every import stays in use and every line keeps its number.
type rewriter struct {
	positions *token.FileSet
	pkg       *gotype.Package
	file      *gotype.File

	called     map[ast.Expr]*ast.CallExpr
	insertions []insertion
	usesWeb    bool

	wrapped int
	missed  []token.Position // of JSON calls that cannot be recorded
}

type insertion struct {
	at   token.Pos
	text string
}

func (r *rewriter) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.CallExpr:
		r.called[ast.Unparen(n.Fun)] = n
	case *ast.SelectorExpr:
		if fn, ok := r.pkg.Info.Uses[n.Sel].(*types.Func); ok {
			r.mention(n, fn)
		}
		ast.Inspect(n.X, r.visit)
		return false
	case *ast.Ident:
		if fn, ok := r.pkg.Info.Uses[n].(*types.Func); ok { // under a dot import
			r.mention(n, fn)
		}
	}
	return true
}

func (r *rewriter) mention(e ast.Expr, fn *types.Func) {
	var receiver ast.Expr
	if selector, ok := e.(*ast.SelectorExpr); ok && r.pkg.Info.Selections[selector] != nil {
		if r.pkg.Info.Selections[selector].Kind() != types.MethodVal {
			return
		}
		receiver = selector.X
	}
	if codec := constructs(fn); codec != "" {
		r.surround(e, recorderName+".Constructor(", fmt.Sprintf(", %q)", codec))
		return
	}
	roles := calls.Roles(fn)
	if len(roles) == 0 {
		// An interface of the user's may hold a JSON encoder. The recorder sees whether it does.
		if receiver != nil && types.IsInterface(r.pkg.Info.TypeOf(receiver)) {
			r.wrapCoder(receiver, fn)
		}
		return
	}
	switch role, ok := roles[0].In(r.pkg.Info, r.called[e]); {
	case !ok || role.Value == calls.Untyped || !role.IsJSON() && role.Format != "":
	case role.Value == calls.Receiver && ast.IsGenerated(r.file.Syntax):
	case role.IsJSON() && role.Value >= 0 && (r.wrapCoder(receiver, fn) || r.wrapFunction(e, receiver, fn, role)):
		r.wrapped++
	default:
		r.missed = append(r.missed, r.positions.PositionFor(e.Pos(), false))
	}
}

// constructs returns the JSON codec whose encoder or decoder a function makes, or "".
func constructs(fn *types.Func) string {
	if (fn.Name() == "NewEncoder" || fn.Name() == "NewDecoder") && parameterOf(fn, "io.Reader", "io.Writer") == 0 {
		if role, _ := calls.Library(fn.Pkg().Path()); role.IsJSON() {
			return role.Codec
		}
	}
	return ""
}

// wrapCoder puts a stand-in for the receiver of Encode(any) error or Decode(any) error.
func (r *rewriter) wrapCoder(receiver ast.Expr, fn *types.Func) bool {
	tuple := func(name string) *types.Tuple {
		return types.NewTuple(types.NewParam(token.NoPos, nil, "", types.Universe.Lookup(name).Type()))
	}
	method := types.NewSignatureType(nil, nil, nil, tuple("any"), tuple("error"), false)
	if receiver == nil || fn.Name() != "Encode" && fn.Name() != "Decode" || !types.Identical(fn.Type(), method) {
		return false
	}
	address := ""
	if types.NewMethodSet(r.pkg.Info.TypeOf(receiver)).Lookup(nil, fn.Name()) == nil {
		address = "&" // which the call took without saying
	}
	standIn := map[string]string{"Encode": "Encoder", "Decode": "Decoder"}[fn.Name()]
	r.surround(receiver, recorderName+"."+standIn+"("+address, ")")
	return true
}

func (r *rewriter) wrapFunction(e, receiver ast.Expr, fn *types.Func, role calls.Role) bool {
	source := sourceOf(fn, role)
	if role.Framework != "" {
		source = r.webSource(e, receiver, fn, role)
	}
	if source == "" || fn.Signature().TypeParams().Len() > 0 {
		return false
	}
	r.usesWeb = r.usesWeb || role.Framework != ""
	r.surround(e, recorderName+".Call(", fmt.Sprintf(", %q, %d, %s)", role.Codec, role.Value, source))
	return true
}

// sourceOf returns the expression that gets at the bytes of a codec's function, or "".
func sourceOf(fn *types.Func, role calls.Role) string {
	stream, data, results := parameterOf(fn, "io.Reader", "io.Writer"), parameterOf(fn, "[]byte", "string"), fn.Signature().Results()
	switch {
	case stream >= 0:
		return fmt.Sprintf("%s.Stream(%d)", recorderName, stream)
	case role.Operation == result.Decode && data >= 0:
		return fmt.Sprintf("%s.Argument(%d)", recorderName, data)
	case role.Operation == result.Encode && results.Len() > 0 && slices.Contains([]string{"[]byte", "string"}, results.At(0).Type().String()):
		return fmt.Sprintf("%s.Result(%d)", recorderName, parameterOf(fn, "[]byte"))
	}
	return ""
}

// webSource is that of a framework's helper. It names the context a second time, so that must be
// a variable or a field.
func (r *rewriter) webSource(e, context ast.Expr, fn *types.Func, role calls.Role) string {
	if call := r.called[e]; role.Framework == calls.Echo && role.Operation == result.Decode && fn.Signature().Params().Len() == 2 {
		if context = nil; call != nil && len(call.Args) == 2 {
			context = call.Args[1-role.Value] // of a binder
		}
	}
	switch {
	case !isVariable(context):
		return ""
	case role.Operation == result.Encode:
		return fmt.Sprintf("%s.Response(%s)", webName, types.ExprString(context))
	}
	return fmt.Sprintf("%s.Request(%s, %t)", webName, types.ExprString(context), role.ByContentType)
}

func isVariable(e ast.Expr) bool {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return isVariable(selector.X)
	}
	_, ok := e.(*ast.Ident)
	return ok
}

// parameterOf returns the index of the first parameter with one of the types, or -1.
func parameterOf(fn *types.Func, typeNames ...string) int {
	return slices.IndexFunc(slices.Collect(fn.Signature().Params().Variables()), func(p *types.Var) bool {
		return slices.Contains(typeNames, p.Type().String())
	})
}

func (r *rewriter) surround(e ast.Expr, before, after string) {
	r.insertions = append(r.insertions, insertion{e.Pos(), before}, insertion{e.End(), after})
}

// rewrite returns the file with its calls wrapped, or nil if it has none.
func (r *rewriter) rewrite() []byte {
	r.called = map[ast.Expr]*ast.CallExpr{}
	ast.Inspect(r.file.Syntax, r.visit)
	if len(r.insertions) == 0 {
		return nil
	}
	name := r.file.Syntax.Name
	imports := fmt.Sprintf("; import %s %q", recorderName, recorderPath(r.pkg.ModulePath))
	if r.usesWeb {
		imports += fmt.Sprintf("; import %s %q", webName, recorderPath(r.pkg.ModulePath)+"/web")
	}
	// This undoes the header, and the name of the copy that cover would give the file.
	at := r.positions.Position(name.End())
	imports += fmt.Sprintf("/*line %s:%d:%d*/", at.Filename, at.Line, max(at.Column, 1))
	r.insertions = append(r.insertions, insertion{name.End(), imports})
	header := ""
	if version.Compare(r.pkg.GoVersion, "go1.18") < 0 {
		header = r.raiseLanguage()
	}
	slices.SortStableFunc(r.insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })

	const byteOrderMark = "\ufeff"
	out, done := []byte(header), len(r.file.Source)-len(bytes.TrimPrefix(r.file.Source, []byte(byteOrderMark)))
	for _, in := range r.insertions {
		offset := r.positions.File(in.at).Offset(in.at)
		out, done = append(append(out, r.file.Source[done:offset]...), in.text...), offset
	}
	return append(out, r.file.Source[done:]...)
}

// raiseLanguage returns a header that lets the file call generic functions, with the file's own
// build constraints, which it makes plain comments.
func (r *rewriter) raiseLanguage() string {
	var all constraint.Expr = &constraint.TagExpr{Tag: "go1.21"}
	for _, group := range r.file.Syntax.Comments {
		for _, comment := range group.List {
			if expr, err := constraint.Parse(comment.Text); err == nil && comment.Pos() < r.file.Syntax.Package {
				all = &constraint.AndExpr{X: all, Y: expr}
				r.insertions = append(r.insertions, insertion{comment.Pos(), "// "})
			}
		}
	}
	return fmt.Sprintf("//go:build %s\n\n", all)
}
