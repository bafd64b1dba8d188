package typeinfo

import (
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// Plans holds what one codec has compiled for one direction. A Root is what a call
// needs to know of the type of its argument, and any goroutine may look one up. A Plan
// is for a type within a root, and roots share those. The zero Plans is empty.
type Plans[Key comparable, Plan, Root any] struct {
	Cache[Root]
	byKey map[Key]*Plan // guarded by the lock of Cache.Compile
}

// Root returns the entry for the type of v, which compile makes if there is none yet.
// No two calls of compile run at the same time.
func (c *Cache[P]) Root(v any, compile func(reflect.Type) *P) *P {
	id := mem.Unpack(v).Type
	if root := c.Load(id); root != nil {
		return root
	}
	t := reflect.TypeOf(v)
	return c.Compile(id, func() *P { return compile(t) })
}

// Plan returns the plan for a key, and has fill make it from zero if it is new. Only the
// function that compiles a root may call it. Within a recursive type it returns the
// outer plan, which is not yet complete.
func (ps *Plans[Key, Plan, Root]) Plan(key Key, fill func(plan *Plan, key Key)) *Plan {
	plan := ps.byKey[key]
	if plan == nil {
		if ps.byKey == nil {
			ps.byKey = map[Key]*Plan{}
		}
		plan = new(Plan)
		ps.byKey[key] = plan
		fill(plan, key)
	}
	return plan
}
