package bridge

import (
	"fmt"
	"go/types"
	"maps"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gosource"
)

// CopyFunc is the name under which [DeepCopies] declares the copy of a root.
func CopyFunc(root string) string { return "Copy_" + root }

// DeepCopies returns a file with a func(any) any for each root, and for the root
// "any". It takes a pointer to a value and returns one to a copy that shares no
// memory with it, strings included, as one would write it by hand.
//
// Unexported fields are only assigned, as suits a time.Time. An interface may hold
// what encoding/json puts there. Only an exported struct may contain itself.
func DeepCopies(pkgName string, roots map[string]*Type) ([]byte, error) {
	c := &copier{File: gosource.New()}
	c.Line("func %s(v any) any { return new(copyOpen(*v.(*any))) }", CopyFunc("any"))
	for _, name := range slices.Sorted(maps.Keys(roots)) {
		t := roots[name]
		c.Line("")
		c.Block(fmt.Sprintf("func %s(v any) any", CopyFunc(name)), func() {
			c.Line("p := new(*v.(*%s.%s))", c.Qualifier(t.pkg.Path()), t.name)
			c.unshare("(*p)", t.root, 0)
			c.Line("return p")
		})
	}
	for i := 0; i < len(c.structs); i++ { //nolint:intrange // writing one finds more
		name := c.structs[i].Obj()
		c.Line("")
		c.Block(fmt.Sprintf("func unshare%d(p *%s.%s)", i, c.Qualifier(name.Pkg().Path()), name.Name()), func() {
			c.unshare("p", c.structs[i].Underlying(), 0)
		})
	}
	c.Line("\n%s", copyHelpers)
	return finishFile(c.File, pkgName)
}

type copier struct {
	*gosource.File
	structs []*types.Named // each has a function
}

// unshare writes what turns x from a shallow copy into a deep one.
func (c *copier) unshare(x string, t types.Type, depth int) {
	if isFlat(t) {
		return
	}
	each := func(elem types.Type) {
		if i := fmt.Sprint("i", depth); !isFlat(elem) {
			c.Block("for "+i+" := range "+x, func() { c.unshare(x+"["+i+"]", elem, depth+1) })
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		c.Line("%s = cloneString(%[1]s)", x)
	case *types.Interface:
		c.Line("%s = copyOpen(%[1]s)", x)
	case *types.Pointer:
		c.If(x+" != nil", func() {
			c.Line("%s = new(*%[1]s)", x)
			c.unshare("(*"+x+")", u.Elem(), depth)
		})
	case *types.Array:
		each(u.Elem())
	case *types.Slice:
		c.Line("%s = slices.Clone(%[1]s)", x)
		each(u.Elem())
	case *types.Map:
		m, k, v := fmt.Sprint("m", depth), fmt.Sprint("k", depth), fmt.Sprint("v", depth)
		c.If(x+" != nil", func() {
			c.Line("%s := mapLike(%s, len(%[2]s))", m, x)
			c.Block("for "+k+", "+v+" := range "+x, func() {
				c.unshare(k, u.Key(), depth+1)
				c.unshare(v, u.Elem(), depth+1)
				c.Line("%s[%s] = %s", m, k, v)
			})
			c.Line("%s = %s", x, m)
		})
	case *types.Struct:
		if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Exported() {
			c.Line("unshare%d(&%s)", c.index(named), x)
			return
		}
		for f := range u.Fields() {
			if f.Exported() {
				c.unshare(x+"."+f.Name(), f.Type(), depth)
			}
		}
	}
}

func (c *copier) index(named *types.Named) int {
	if !slices.Contains(c.structs, named) {
		c.structs = append(c.structs, named)
	}
	return slices.Index(c.structs, named)
}

// isFlat reports whether assignment copies all of a type that can be reached.
func isFlat(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return u.Info()&types.IsString == 0
	case *types.Array:
		return isFlat(u.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return f.Exported() && !isFlat(f.Type()) })
	}
	return false
}

const copyHelpers = `func cloneString[S ~string](s S) S { return S(strings.Clone(string(s))) }

func copyOpen(v any) any {
	switch v := v.(type) {
	case string:
		return strings.Clone(v)
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = copyOpen(element)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, value := range v {
			object[strings.Clone(key)] = copyOpen(value)
		}
		return object
	}
	return v
}`
