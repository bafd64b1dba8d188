package bridge

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gosource"
	"github.com/wirefit/wirefit/internal/engine/protoprint"
)

// A bridge is a file that converts between the user's type and a target, which is
// its mirror or a generated message. Its methods write statements that set dst, which
// is zero, from src. Both are addressable expressions. The statements may return an error.
type bridge struct {
	*gosource.File
	t     *Type
	queue []func() // writes the functions that have been named
	funcs map[funcKey]string
	names protoprint.Scope
	err   error

	temps int    // variables in the current function
	label string // the field that is being converted
}

// A direction says which way a conversion goes.
type direction string

const (
	to   direction = "to" // the target
	from direction = "from"
)

// order turns the user's side and the target's into dst and src.
func (d direction) order(own, target string) (dst, src string) {
	if d == to {
		return target, own
	}
	return own, target
}

type funcKey struct {
	direction
	*node
	options
}

func (t *Type) newBridge(targetImportPath string) *bridge {
	b := &bridge{File: gosource.New(), t: t, funcs: map[funcKey]string{}, names: protoprint.Scope{}}
	b.Import("own", t.pkg.Path())
	b.Import("target", targetImportPath)
	return b
}

// finish writes the exported names, given the functions that convert the root,
// and then all other functions.
func (b *bridge) finish(pkgName, target, toRoot, fromRoot string) ([]byte, error) {
	b.Line(`
// Own is the measured type.
type Own = own.%s

// Target is what a codec takes in its place.
type Target = %s

// To converts src. The result may share memory with it.
func To(src *Own) (*Target, error) {
	dst := new(Target)
	if err := %s(dst, src); err != nil {
		return nil, err
	}
	return dst, nil
}

// From replaces all of dst. It may then share memory with src.
func From(src *Target, dst *Own) error {
	*dst = *new(Own)
	return %s(dst, src)
}`, b.t.alias, target, toRoot, fromRoot)
	for ; len(b.queue) > 0; b.queue = b.queue[1:] {
		b.queue[0]()
	}
	if b.err != nil {
		return nil, b.err
	}
	return finishFile(b.File, pkgName)
}

// function returns the name of a function that takes the pointers dst and src,
// and queues it for writing if it is new.
func (b *bridge) function(key funcKey, target string, body func()) string {
	if name := b.funcs[key]; name != "" {
		return name
	}
	subject := exported(key.nameHint)
	if key.kind == openKind {
		subject = "Open"
	}
	name, label := b.names.Claim(string(key.direction)+subject), b.label
	b.funcs[key], b.queue = name, append(b.queue, func() {
		b.temps, b.label = 0, label
		own, other := "src", "dst"
		if key.direction == from {
			own, other = other, own
		}
		typ, prologue := "*"+b.ownType(key.typ), ""
		if typ == "*" {
			// The type cannot be named here, so the function infers it from a variable.
			example := b.names.Claim(name + "Type")
			b.Line("\nvar %s = &%s", example, b.exampleOf(key.node))
			typ, prologue = "any", fmt.Sprintf("\n%s := like(%[1]sPointer, %s)", own, example)
			if key.kind == recordKind && len(key.fields) == 0 {
				prologue += "\n_ = " + own
			}
			own += "Pointer"
		}
		dst, src := key.order(own+" "+typ, other+" *"+target)
		b.Line("\nfunc %s(%s, %s) error {%s", name, dst, src, prologue)
		body()
		b.Line("return nil\n}")
	})
	return name
}

// call writes a call that may fail.
func (b *bridge) call(format string, args ...any) {
	b.Line("if err := %s; err != nil {\nreturn err\n}", fmt.Sprintf(format, args...))
}

// fail writes the return of an error that names the field. The reason may have
// verbs for the expressions in args.
func (b *bridge) fail(reason string, args ...string) {
	b.Line("return fmt.Errorf(%s)", strings.Join(append([]string{fmt.Sprintf("%q", b.label+": "+reason)}, args...), ", "))
}

func (b *bridge) failIf(condition, reason string, args ...string) {
	b.If(condition, func() { b.fail(reason, args...) })
}

func (b *bridge) temp(prefix string) string {
	b.temps++
	return fmt.Sprint(prefix, b.temps)
}

// ownType returns how the bridge writes one of the user's types, or "" if it
// cannot.
func (b *bridge) ownType(t types.Type) string {
	nameable := true
	var other func(types.Type) string
	other = func(t types.Type) string {
		named, ok := t.(*types.Named)
		if !ok || !named.Obj().Exported() || !b.mayImport(named.Obj().Pkg()) {
			nameable = false
			return ""
		}
		name := named.Obj().Name()
		if named.TypeArgs().Len() > 0 {
			var args []string
			for arg := range named.TypeArgs().Types() {
				args = append(args, typeString(arg, other))
			}
			name += "[" + strings.Join(args, ", ") + "]"
		}
		return b.Qualifier(named.Obj().Pkg().Path()) + "." + name
	}
	if text := typeString(t, other); nameable {
		return text
	}
	if types.Identical(t, b.t.root) {
		return "Own"
	}
	return ""
}

func (b *bridge) mayImport(pkg *types.Package) bool {
	parts := strings.Split(pkg.Path(), "/")
	return pkg.Path() == b.t.pkg.Path() || !slices.Contains(parts, "internal") && !slices.Contains(parts, "vendor")
}

// exampleOf returns an addressable expression of n's type.
func (b *bridge) exampleOf(n *node) string {
	if name := b.ownType(n.typ); name != "" {
		return "(*new(" + name + "))"
	}
	holder := b.exampleOf(n.parent)
	switch n.parent.kind {
	case recordKind:
		return b.selectField(holder, n.parent, n.via, func(pointer string, _ types.Type) string { return "newLike(" + pointer + ")" })
	case pointerKind:
		return "(*newLike(" + holder + "))"
	case nullKind:
		return holder + "." + nullField(n.parent)
	case mapKind:
		return "(*new(valueLike(" + holder + ")))"
	}
	return "sliceLike(" + holder + "[:], 1)[0]"
}

func nullField(n *node) string { return structOf(n.typ).Field(0).Name() }

// selectField returns the expression for a field of the struct at base. It calls
// follow with each embedded pointer on the way, and goes on from its result.
func (b *bridge) selectField(base string, owner *node, f *field, follow func(pointer string, target types.Type) string) string {
	if len(f.path) == 0 {
		return "(*" + base + ")" // all of a root that the mirror wraps
	}
	holder := owner.typ
	for i, step := range f.path {
		last, target := i == len(f.path)-1, pointee(step.Type())
		if !step.Exported() && !last && target == nil {
			continue // its fields can be reached only as promoted ones
		}
		if found, _, _ := types.LookupFieldOrMethod(holder, true, nil, step.Name()); found != step && b.err == nil {
			b.err = fmt.Errorf("%s: code outside its package cannot reach it, because of an unexported embedded type", f.label)
		}
		if base, holder = base+"."+step.Name(), step.Type(); !last && target != nil {
			base = follow(base, target)
		}
	}
	return base
}
