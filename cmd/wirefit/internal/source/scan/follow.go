package scan

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/calls"
)

// maxDepth bounds the wrappers around a call, and the steps from a value to its source.
const maxDepth = 12

// An origin is one thing that a value may be, as seen within one function. Exactly one of the
// first three fields is set.
type origin struct {
	typ       types.Type
	parameter *types.Var // the callers know
	unknown   string     // why nobody does

	// envelope is the type of what is serialized, if the value is only in a field or an entry of it.
	envelope types.Type
}

func unknown(format string, args ...any) []origin {
	return []origin{{unknown: fmt.Sprintf(format, args...)}}
}

// A tracer follows one value back to its sources, in whatever order they are assigned.
type tracer struct {
	*index
	active []types.Object // the variables and functions that are being followed
	steps  *int           // that are left, since the paths through a program can be very many
}

func (x *index) origins(v value) []origin { return tracer{index: x, steps: new(10_000)}.origins(v) }

func (t tracer) origins(v value) []origin {
	if v.named != nil {
		return t.variable(v.named)
	} else if v.expr == nil {
		return unknown("it comes out of a list, a map or a channel")
	}
	if *t.steps--; *t.steps < 0 || len(t.active) > maxDepth {
		return unknown("it comes a long way")
	}
	e := ast.Unparen(v.expr)
	typ := v.info.TypeOf(e)
	if tuple, ok := typ.(*types.Tuple); ok && v.result < tuple.Len() {
		typ = tuple.At(v.result).Type()
	}
	switch {
	case typ == nil || pointee(typ) == types.Typ[types.Invalid]:
		return unknown("the code does not compile")
	case v.info.Types[e].IsNil():
		return nil
	case !isOpen(pointee(typ)):
		return append([]origin{{typ: typ}}, t.contents(v, typ)...)
	}
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op != token.AND {
			break
		}
		if found := t.origins(value{info: v.info, expr: e.X}); len(found) > 0 {
			return found
		}
		return []origin{{typ: typ}} // an empty interface, which the decoder fills
	case *ast.StarExpr:
		return t.origins(value{info: v.info, expr: e.X})
	case *ast.TypeAssertExpr:
		return t.origins(value{info: v.info, expr: e.X})
	case *ast.CallExpr:
		return t.returned(v, e)
	}
	_, object := calls.Referent(v.info, e)
	variable, ok := object.(*types.Var)
	switch {
	case !ok:
		return unknown("it comes out of a list, a map or a channel")
	case variable.IsField():
		return unknown("it is in the field %s", variable.Name())
	}
	return t.variable(variable)
}

func (t tracer) variable(v *types.Var) (found []origin) {
	if slices.Contains(t.active, types.Object(v)) {
		return nil
	}
	t.active = append(slices.Clip(t.active), v)
	if _, ok := t.parameters[v]; ok {
		found = []origin{{parameter: v}}
	} else if len(t.values[v]) == 0 && v.Kind() == types.PackageVar {
		return unknown("it is in the variable %s", v.Name())
	}
	for _, source := range t.values[v] {
		found = append(found, t.origins(source)...)
	}
	return found
}

// returned follows the result of a call into the function.
func (t tracer) returned(v value, call *ast.CallExpr) (found []origin) {
	if v.info.Types[call.Fun].IsType() && len(call.Args) == 1 {
		return t.origins(value{info: v.info, expr: call.Args[0]})
	}
	name, object := calls.Referent(v.info, call.Fun)
	fn, ok := object.(*types.Func)
	switch {
	case !ok || t.results[fn.Origin()] == nil:
		return unknown("it is what %s returns", types.ExprString(call.Fun))
	case slices.Contains(t.active, types.Object(fn.Origin())):
		return nil
	}
	t.active = append(slices.Clip(t.active), fn.Origin())
	i := slices.IndexFunc(t.uses[fn.Origin()], func(u *use) bool { return u.name == name })
	for _, operands := range t.results[fn.Origin()] {
		for _, o := range t.origins(operands[min(v.result, len(operands)-1)]) {
			found = append(found, t.bind(o, fn.Origin(), t.uses[fn.Origin()][i])...)
		}
	}
	return found
}

// contents returns what the literals of a value put in its open fields and entries.
func (t tracer) contents(v value, envelope types.Type) (found []origin) {
	switch e := ast.Unparen(v.expr).(type) {
	case *ast.UnaryExpr:
		return t.contents(value{info: v.info, expr: e.X}, envelope)
	case *ast.Ident:
		if object := v.info.ObjectOf(e); !slices.Contains(t.active, object) && len(t.active) <= maxDepth {
			t.active = append(slices.Clip(t.active), object)
			for _, source := range t.values[object] {
				found = append(found, t.contents(source, envelope)...)
			}
		}
	case *ast.CallExpr:
		if hasOpenPart(envelope) {
			found = slices.DeleteFunc(t.returned(v, e), func(o origin) bool { return o.envelope == nil })
		}
	case *ast.CompositeLit:
		for i, element := range e.Elts {
			var key ast.Expr
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				key, element = pair.Key, pair.Value
			}
			if slot := slotOf(v.info, envelope, key, i); slot != nil && isOpen(slot) {
				found = append(found, within(envelope, t.origins(value{info: v.info, expr: element}))...)
			}
		}
	}
	return found
}

func hasOpenPart(t types.Type) bool {
	switch t := pointee(t).Underlying().(type) {
	case *types.Map:
		return isOpen(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return isOpen(f.Type()) })
	}
	return false
}

// slotOf returns the type of the place that an element of a literal fills, or nil.
func slotOf(info *types.Info, literal types.Type, key ast.Expr, i int) types.Type {
	switch t := pointee(literal).Underlying().(type) {
	case *types.Map:
		return t.Elem()
	case *types.Struct:
		if key != nil {
			return info.TypeOf(key)
		} else if i < t.NumFields() {
			return t.Field(i).Type()
		}
	}
	return nil
}

func within(envelope types.Type, found []origin) []origin {
	if envelope != nil {
		for i := range found {
			found[i].envelope = envelope
		}
	}
	return found
}

// bind returns an origin within a function as it is seen at a use of that function.
func (t tracer) bind(o origin, function types.Object, u *use) []origin {
	arguments := u.typeArguments()
	with := func(p *types.TypeParam) types.Type {
		if declared := t.generics[p]; declared.of == function && declared.index < arguments.Len() {
			return arguments.At(declared.index)
		}
		return p
	}
	o.typ, o.envelope = substitute(o.typ, with), substitute(o.envelope, with)
	switch declared := t.parameters[o.parameter]; {
	case o.parameter == nil || declared.of != function:
		return []origin{o}
	case u.call == nil:
		return within(o.envelope, unknown("%s is passed on as a value", function.Name()))
	default:
		return within(o.envelope, t.origins(u.argument(declared.index)))
	}
}

// A finding is what a codec's call serializes for one of the calls that lead to it.
type finding struct {
	origin
	path []*use // from the codec's call outwards
}

// follow returns the types that reach a call's argument, going out through its callers until each
// is known. Where two paths meet, only the shorter goes on.
func (x *index) follow(call *use, argument value) (done []finding) {
	type step struct {
		*use
		parameter     *types.Var
		typ, envelope string
	}
	taken := map[step]bool{}
	var queue []finding
	add := func(path []*use, origins []origin) {
		for _, o := range origins {
			queue = append(queue, finding{o, path})
		}
	}
	origins := x.origins(argument)
	if len(origins) == 0 {
		origins = []origin{{typ: types.Typ[types.UntypedNil]}}
	}
	for add([]*use{call}, origins); len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		function, uses, why := x.outwards(f.origin)
		if len(uses) == 0 || len(f.path) > maxDepth {
			if why != "" {
				f.origin = origin{unknown: why, envelope: f.envelope}
			}
			done = append(done, f)
			continue
		}
		for _, u := range uses {
			if s := (step{u, f.parameter, fmt.Sprint(f.typ), fmt.Sprint(f.envelope)}); !taken[s] {
				taken[s] = true
				add(append(slices.Clip(f.path), u), tracer{index: x, steps: new(10_000)}.bind(f.origin, function, u))
			}
		}
	}
	if len(done) == 0 {
		return []finding{{origin{unknown: "its callers give it only nil"}, []*use{call}}}
	}
	return done
}

// outwards returns the function whose uses say more about an origin, and what to say if they do not.
func (x *index) outwards(o origin) (function types.Object, uses []*use, why string) {
	generic := typeParameter(o.typ)
	switch {
	case o.parameter != nil:
		function = x.parameters[o.parameter].of
		if function == nil {
			return nil, nil, "it is a parameter of a function literal"
		}
		uses = x.callers(function)
	case generic != nil && x.generics[generic].of != nil:
		function = x.generics[generic].of
		if uses = x.uses[function]; len(uses) == 0 {
			uses = x.instances(function)
		}
	case generic != nil:
		return nil, nil, "it is the type parameter " + generic.String()
	default:
		return nil, nil, ""
	}
	if len(uses) == 0 {
		return function, nil, "these packages do not call " + function.Name()
	}
	return function, uses, "it comes a long way"
}
