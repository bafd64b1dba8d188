package bridge

import (
	"cmp"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

var pathStep = regexp.MustCompile(`\["(?:[^"\\]|\\.)*"\]|\[\d*\]|\.[^.\[]+`)

// GeneralizePath rewrites a JSON path within a message: an index becomes [] and the key
// of a map .*. Keys that the type does not describe stay, as within an open value.
// A nil Type describes nothing.
func (t *Type) GeneralizePath(path string) string {
	return t.rewrite(path, func(n *node) bool { return n != nil && n.kind == mapKind })
}

// RedactPath is like GeneralizePath, but only the keys of structs stay, so that the path holds
// no sample values.
func (t *Type) RedactPath(path string) string {
	return t.rewrite(path, func(n *node) bool { return n == nil || n.kind != recordKind && n.kind != nullKind })
}

func (t *Type) rewrite(path string, hidesKeys func(*node) bool) string {
	var n *node
	if t != nil {
		n = t.jsonRoot()
	}
	return pathStep.ReplaceAllStringFunc(path, func(step string) string {
		key := strings.TrimPrefix(step, ".")
		switch {
		case strings.HasPrefix(step, `["`):
			key, _ = strconv.Unquote(step[1 : len(step)-1]) // a step that does not unquote matches no field
		case step[0] == '[':
			n = n.element()
			return jsonwalk.Element
		}
		if n = n.pointedTo(); hidesKeys(n) {
			step = jsonwalk.AnyKey
		}
		n, _ = n.member(key)
		return step
	})
}

// Fit narrows the mirror to the samples, which are JSON. Call it before any other
// method.
//
// Without it, each slice or map of pointers to structs is given a wrapper message
// for every element, in case one is nil. That costs Protobuf time and bytes
// which a schema written by hand would not. Fit keeps the wrappers only in the
// fields where a sample has such a null.
func (t *Type) Fit(samples [][]byte) {
	nulls := t.nullsIn(samples)
	for _, n := range t.mirror.nodes {
		for _, f := range n.fields {
			// An array has nil elements whenever JSON leaves it out or cuts it short.
			if f.mayBeNull && !slices.ContainsFunc(f.chain(), func(n *node) bool { return n.kind == arrayKind }) {
				f.proto.Nullable = nulls[f]
			}
		}
	}
}

// HoldsNull returns a function that reports whether a sample has a null in place of a message,
// within a field's slice or map.
func (t *Type) HoldsNull(samples [][]byte) func(field *types.Var) bool {
	found := map[*types.Var]bool{}
	for f := range t.nullsIn(samples) {
		if f != nil && len(f.path) > 0 {
			found[f.path[len(f.path)-1].Origin()] = true
		}
	}
	return func(field *types.Var) bool { return found[field.Origin()] }
}

func (t *Type) nullsIn(samples [][]byte) map[*field]bool {
	nulls := map[*field]bool{}
	for _, sample := range samples {
		if c, err := jsonwalk.New(sample); err == nil {
			findNulls(c, t.jsonRoot(), t.wrapper(), nulls)
		}
	}
	return nulls
}

// findNulls consumes a value of type n that is inside the field in.
func findNulls(c *jsonwalk.Cursor, n *node, in *field, nulls map[*field]bool) {
	n = n.pointedTo()
	visit := func(inner *node, in *field) {
		if c.Kind() == jsonwalk.Null && n.holdsMessagePointers() {
			nulls[in] = true
		}
		findNulls(c, inner, in, nulls)
	}
	switch {
	case n != nil && c.Kind() == jsonwalk.Array:
		for range c.Elements() {
			visit(n.element(), in)
		}
	case n != nil && c.Kind() == jsonwalk.Object:
		for key := range c.Members() {
			inner, f := n.member(string(key))
			visit(inner, cmp.Or(f, in))
		}
	default:
		c.Value()
	}
}

// wrapper returns the field in which the mirror holds a root that is not a struct.
func (t *Type) wrapper() *field {
	if t.Wrapped() {
		return t.mirror.root.fields[0]
	}
	return nil
}

func (t *Type) jsonRoot() *node {
	if t.Wrapped() {
		return t.wrapper().node
	}
	return t.mirror.root
}

// The methods below follow JSON into a type. They take and return nil for a value
// that the type does not describe.

func (n *node) pointedTo() *node {
	if n == nil {
		return nil
	}
	for _, inner := range n.chain() {
		if inner.kind != pointerKind && inner.kind != promotedKind {
			return inner
		}
	}
	return nil
}

func (n *node) element() *node {
	if n = n.pointedTo(); n != nil && n.isList() {
		return n.elem
	}
	return nil
}

// member also returns the field, in a struct. As in encoding/json, case matters
// only between keys that differ in nothing else.
func (n *node) member(key string) (*node, *field) {
	if n == nil {
		return nil, nil
	}
	if n.kind == mapKind || n.kind == nullKind && strings.EqualFold(key, nullField(n)) {
		return n.elem, nil
	}
	i := slices.IndexFunc(n.fields, func(f *field) bool { return f.jsonKey == key })
	if i < 0 {
		i = slices.IndexFunc(n.fields, func(f *field) bool { return strings.EqualFold(f.jsonKey, key) })
	}
	if i < 0 {
		return nil, nil
	}
	return n.fields[i].node, n.fields[i]
}
