package scan

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/calls"
)

// An index leads from a variable to its values, and from a function to its callers.
type index struct {
	all        []*use                  // in the order of the source
	uses       map[types.Object][]*use // of functions, variables of functions, and generic types
	abstract   map[string][]*use       // the calls of interfaces' methods, by name
	values     map[types.Object][]value
	assigned   map[*ast.Ident]types.Object // the variable that a name is the value of
	results    map[types.Object][][]value  // the operands of each return statement
	parameters map[*types.Var]parameter
	generics   map[*types.TypeParam]parameter
}

// A value is an expression, or one of the results of a call.
type value struct {
	info   *types.Info
	expr   ast.Expr // nil if there is none to follow
	result int
	named  *types.Var // in the place of an expression, for a bare return
}

// A parameter is a function's parameter or type parameter.
type parameter struct {
	of    types.Object // a function, or the variable that holds a literal; nil for other literals
	index int
}

// A use is a mention of a function or of an instance of a generic type.
type use struct {
	pkg       *gotype.Package
	generated bool   // the file is
	within    string // the name of the declared function around it
	name      *ast.Ident
	object    types.Object
	call      *ast.CallExpr // nil if it is not called here
}

func newIndex(program *gotype.Program) *index {
	x := &index{
		uses: map[types.Object][]*use{}, abstract: map[string][]*use{},
		values: map[types.Object][]value{}, results: map[types.Object][][]value{},
		assigned:   map[*ast.Ident]types.Object{},
		parameters: map[*types.Var]parameter{}, generics: map[*types.TypeParam]parameter{},
	}
	for _, pkg := range program.Packages {
		for _, file := range pkg.Files {
			in := use{pkg: pkg, generated: ast.IsGenerated(file.Syntax)}
			for _, decl := range file.Syntax.Decls {
				w := walker{index: x, in: in, called: map[*ast.Ident]*ast.CallExpr{}, holders: map[*ast.FuncLit]types.Object{}}
				ast.Walk(w, decl)
			}
		}
	}
	return x
}

// A walker adds one declaration to the index. It is copied for each node.
type walker struct {
	*index
	in       use
	function types.Object
	called   map[*ast.Ident]*ast.CallExpr
	holders  map[*ast.FuncLit]types.Object
}

func (w walker) Visit(node ast.Node) ast.Visitor {
	info := w.in.pkg.Info
	switch n := node.(type) {
	case *ast.FuncDecl:
		w.in.within = n.Name.Name
		if fn, ok := info.Defs[n.Name].(*types.Func); ok {
			w.declare(fn, fn.Signature())
		}
	case *ast.FuncLit:
		if signature, ok := info.TypeOf(n).(*types.Signature); ok {
			w.declare(w.holders[n], signature)
		}
	case *ast.CallExpr:
		if name, _ := calls.Referent(info, n.Fun); name != nil {
			w.called[name] = n
		}
	case *ast.Ident:
		w.mention(n)
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			w.assign(target, i, n.Rhs)
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			w.assign(name, i, n.Values)
		}
	case *ast.RangeStmt:
		w.assign(n.Value, 0, []ast.Expr{nil})
	case *ast.TypeSwitchStmt:
		if guard, ok := n.Assign.(*ast.AssignStmt); ok {
			for _, clause := range n.Body.List {
				if assertion, ok := guard.Rhs[0].(*ast.TypeAssertExpr); ok && info.Implicits[clause] != nil {
					w.values[info.Implicits[clause]] = []value{{info: info, expr: assertion.X}}
				}
			}
		}
	case *ast.ReturnStmt:
		if fn, ok := w.function.(*types.Func); ok {
			operands := make([]value, fn.Signature().Results().Len())
			for i := range operands {
				operands[i] = operand(info, i, n.Results)
				if len(n.Results) == 0 {
					operands[i].named = fn.Signature().Results().At(i)
				}
			}
			w.results[fn] = append(w.results[fn], operands)
		}
	}
	return w
}

func (w *walker) declare(function types.Object, s *types.Signature) {
	w.function = function
	for i := range s.Params().Len() {
		w.parameters[s.Params().At(i)] = parameter{function, i}
	}
	for _, list := range []*types.TypeParamList{s.TypeParams(), s.RecvTypeParams()} {
		for i := range list.Len() {
			w.generics[list.At(i)] = parameter{function, i}
		}
	}
}

func operand(info *types.Info, i int, list []ast.Expr) value {
	switch {
	case len(list) == 1:
		return value{info: info, expr: list[0], result: i}
	case i < len(list):
		return value{info: info, expr: list[i]}
	}
	return value{}
}

func (w walker) assign(target ast.Expr, i int, sources []ast.Expr) {
	_, object := calls.Referent(w.in.pkg.Info, target)
	if v, ok := object.(*types.Var); !ok || v.IsField() || len(sources) == 0 {
		return
	}
	v := operand(w.in.pkg.Info, i, sources)
	w.values[object] = append(w.values[object], v)
	if literal, ok := v.expr.(*ast.FuncLit); ok {
		w.holders[literal] = object
	} else if name, _ := calls.Referent(v.info, v.expr); name != nil {
		w.assigned[name] = object
	}
}

func (w walker) mention(name *ast.Ident) {
	u := w.in
	u.name, u.object, u.call = name, u.pkg.Info.Uses[name], w.called[name]
	key := u.object
	switch object := u.object.(type) {
	case *types.Func:
		key = object.Origin()
		if receiver := object.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) && u.call != nil {
			w.abstract[object.Name()] = append(w.abstract[object.Name()], &u)
		}
	case *types.Var:
		if _, ok := object.Type().Underlying().(*types.Signature); !ok {
			return
		}
	case *types.TypeName:
		if u.pkg.Info.Instances[name].Type == nil {
			return
		}
		u.call = nil // a conversion
	default:
		return
	}
	w.uses[key], w.all = append(w.uses[key], &u), append(w.all, &u)
}

// callers returns the uses of a function, with the calls of the interfaces that it implements.
func (x *index) callers(function types.Object) []*use {
	uses := x.uses[function]
	fn, ok := function.(*types.Func)
	if !ok || fn.Signature().Recv() == nil || fn.Signature().RecvTypeParams().Len() > 0 {
		return uses
	}
	receiver := types.NewPointer(pointee(fn.Signature().Recv().Type()))
	uses = slices.Clip(uses)
	for _, u := range x.abstract[fn.Name()] {
		static := u.object.(*types.Func).Signature().Recv().Type()
		if s := u.selection(); s != nil && types.IsInterface(s.Recv()) {
			static = s.Recv() // which may ask for more than the interface that it embeds
		}
		if wanted, ok := static.Underlying().(*types.Interface); ok && types.Implements(receiver, wanted) {
			uses = append(uses, u)
		}
	}
	return uses
}

// instances returns where the generic type of a method gets its arguments, outside its methods.
func (x *index) instances(method types.Object) (uses []*use) {
	fn, ok := method.(*types.Func)
	if !ok || fn.Signature().Recv() == nil {
		return nil
	}
	named, ok := pointee(fn.Signature().Recv().Type()).(*types.Named)
	if !ok {
		return nil
	}
	for _, u := range x.uses[named.Obj()] {
		first, _ := u.typeArguments().At(0).(*types.TypeParam)
		if owner, ok := x.generics[first].of.(*types.Func); !ok || owner.Signature().Recv() == nil {
			uses = append(uses, u)
		}
	}
	return uses
}

func (u *use) pos() token.Pos { return u.name.Pos() }

// selection is that of a call of a method, or else nil.
func (u *use) selection() *types.Selection {
	selector, _ := ast.Unparen(u.call.Fun).(*ast.SelectorExpr)
	return u.pkg.Info.Selections[selector]
}

// argument returns what a call gives for a parameter, or for [calls.Receiver].
func (u *use) argument(i int) value {
	switch s := u.selection(); {
	case s != nil && s.Kind() == types.MethodExpr:
		i++
	case s != nil && i == calls.Receiver:
		return value{info: u.pkg.Info, expr: ast.Unparen(u.call.Fun).(*ast.SelectorExpr).X}
	case i < 0:
		return value{}
	}
	return operand(u.pkg.Info, i, u.call.Args)
}

// typeArguments returns those of the function, of the method's receiver, or of the type.
func (u *use) typeArguments() *types.TypeList {
	if fn, ok := u.object.(*types.Func); ok && fn.Signature().Recv() != nil {
		if named, ok := pointee(fn.Signature().Recv().Type()).(*types.Named); ok {
			return named.TypeArgs()
		}
	}
	return u.pkg.Info.Instances[u.name].TypeArgs
}
