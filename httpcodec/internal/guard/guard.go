// Package guard checks that a binary format reveals and accepts no more of a value than
// JSON does. It decides once for each type, and looks at a value only where the type is
// not enough: behind an interface, and where text methods produce the JSON.
package guard

import (
	"cmp"
	"reflect"

	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/fault"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

// A Guard compares one binary codec with a JSON codec. It is safe for concurrent use.
type Guard struct {
	Format       string
	Binary, JSON adapt.Mapping
	JSONCodec    adapt.Codec
	Trusted      map[reflect.Type]bool
	Protobuf     adapt.Codec // for what an Any holds

	MaxDepth, MaxMemory int // for data that only the checks decode

	plans typeinfo.Plans[reflect.Type, node, root]
}

// A Pass says where a value is going, or has come from.
type Pass uint8

// The passes.
const (
	Outgoing Pass = iota // it must show no more than JSON would
	Response             // it must pass the checks of its types' text methods
	Request              // likewise, and JSON must be able to represent it
	passes
)

// A root is what is known of the type of a whole body, or of a value in an interface.
type root struct {
	node   *node
	unsafe error
}

// A node is what is known of one type.
type node struct {
	typ    reflect.Type
	isByte bool // it is an element of a byte string, so its methods do not run

	unsafe  string       // why, and what to do about it
	field   string       // the field that makes it unsafe, if one does
	culprit reflect.Type // of that field

	zeroIsAbsent bool // JSON can leave it zero without asking its methods
	checks       [passes]check
	walks        [passes]bool // it has a check, or leads to one
	fields       []edge
	key          *node
	elem         *node
	same         *node // the same value, with the checks of its type
	typeOnly     *node // its type is checked, but its values are not walked
}

type edge struct {
	name  string // such as shop.Order.Items
	index []int
	node  *node
}

// A check looks at a value, which is addressable if its type has methods.
type check func(reflect.Value, *call) error

// Type returns an error that names the field and the fix, if the type of v is unsafe.
func (g *Guard) Type(v any) error {
	if v == nil {
		return nil
	}
	return g.root(v).unsafe
}

// Value is Type, and also looks at what v holds. It changes nothing.
func (g *Guard) Value(v any, pass Pass) error {
	_, err := g.walk(v, pass, false)
	return err
}

// Decoded is Value for what has just been read. A string with text methods is replaced by
// the result of UnmarshalText, as it would have in JSON. If an error is undecided, the
// input may be right, but could be checked only as JSON.
func (g *Guard) Decoded(v any, pass Pass) (undecided bool, err error) { return g.walk(v, pass, true) }

func (g *Guard) root(v any) *root { return g.plans.Root(v, g.compileRoot) }

func (g *Guard) compileRoot(t reflect.Type) *root {
	r := &root{node: g.node(t)}
	var all []*node
	r.node.visit("", map[*node]bool{}, func(n *node, field string) {
		if all = append(all, n); n.unsafe != "" && r.unsafe == nil {
			r.unsafe = g.refusal(cmp.Or(n.culprit, n.typ), cmp.Or(n.field, field), n.unsafe)
		}
	})
	markWalks(all)
	return r
}

func (g *Guard) refusal(t reflect.Type, field, reason string) error {
	return &fault.UnsupportedTypeError{Format: g.Format, Type: t, Field: field, Reason: reason}
}

// visit calls f for n and each node within it once, with the innermost field that leads there.
func (n *node) visit(field string, seen map[*node]bool, f func(n *node, field string)) {
	if n == nil || seen[n] {
		return
	}
	seen[n] = true
	f(n, field)
	for _, inner := range []*node{n.key, n.elem, n.same, n.typeOnly} {
		inner.visit(field, seen, f)
	}
	for _, e := range n.fields {
		e.node.visit(e.name, seen, f)
	}
}

// markWalks notes which nodes lead to a check. Those that earlier roots have are already
// marked, and are not written to, since other goroutines may be reading them.
func markWalks(all []*node) {
	for changed := true; changed; {
		changed = false
		for _, n := range all {
			for pass := range passes {
				if !n.walks[pass] && n.leadsToCheck(pass) {
					n.walks[pass], changed = true, true
				}
			}
		}
	}
}

func (n *node) leadsToCheck(pass Pass) bool {
	for _, e := range n.fields {
		if e.node.walks[pass] {
			return true
		}
	}
	for _, inner := range []*node{n.key, n.elem, n.same} {
		if inner != nil && inner.walks[pass] {
			return true
		}
	}
	return n.checks[pass] != nil || n.typ.Kind() == reflect.Interface
}
