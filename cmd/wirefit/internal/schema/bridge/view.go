package bridge

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
	"github.com/wirefit/wirefit/internal/engine/prototag"
)

type kind uint8

const (
	openKind kind = iota // the empty interface
	numberKind
	timeKind
	durationKind
	generatedKind // a generated message within a plain struct
	recordKind

	scalarKind
	bytesKind
	byteArrayKind
	rawKind  // json.RawMessage
	textKind // converted to the string that its own methods write and read
	jsonKind // likewise, as JSON

	pointerKind
	nullKind     // sql.NullString and the other sql.Null types
	promotedKind // a field behind an embedded pointer, which the mirror gives a pointer of its own
	sliceKind
	arrayKind // a slice in the mirror
	mapKind
)

var standardKinds = map[string]kind{
	"time.Time": timeKind, "time.Duration": durationKind, "encoding/json.Number": numberKind,
	"encoding/json.RawMessage": rawKind, "encoding/json/jsontext.Value": rawKind,
}

// A node is one of the user's types, as a view sees it.
type node struct {
	kind      kind
	typ       types.Type
	key, elem *node
	fields    []*field
	unknown   *field // keeps the fields that Protobuf's decoder does not know
	nameHint  string // for its name: the type's own, or that of the field that holds it
	recursive bool   // it holds itself without a struct between

	// Where it first occurs. A bridge uses that to reach a type that it cannot name.
	parent *node
	via    *field
}

// isMessage reports whether n is a Protobuf message without a wrapper.
func (n *node) isMessage() bool { return n.kind <= recordKind }

func (n *node) isOptional() bool {
	return n.kind == pointerKind || n.kind == nullKind || n.kind == promotedKind
}

func (n *node) isMarshaled() bool { return n.kind == textKind || n.kind == jsonKind }

func (n *node) isList() bool { return n.kind == sliceKind || n.kind == arrayKind }

func (n *node) isCollection() bool { return n.isList() || n.kind == mapKind }

// isDeclared reports whether n cannot be written out in place, and so gets a
// type in the mirror and functions in a bridge.
func (n *node) isDeclared() bool { return n.kind == recordKind || n.recursive }

// basic requires a scalar.
func (n *node) basic() reflect.Kind { return goKinds[n.typ.Underlying().(*types.Basic).Kind()] }

// length requires an array.
func (n *node) length() int64 { return n.typ.Underlying().(*types.Array).Len() }

// chain returns n, what it holds, and so on to a struct or a scalar.
func (n *node) chain() []*node {
	var chain []*node
	for seen := map[*node]bool{}; !seen[n]; n = n.elem {
		chain, seen[n] = append(chain, n), true
		if n.kind < pointerKind {
			break
		}
	}
	return chain
}

// A field is one of a struct's, or one that embedding promotes into it.
type field struct {
	*node
	name  string       // in Go; in the mirror, unique within its struct
	label string       // as errors name it
	path  []*types.Var // the embedded fields that lead to it, and itself
	tags  reflect.StructTag
	proto prototag.Tag

	jsonKey     string
	jsonOptions []string
	mayBeNull   bool // it is tagged nullable only because nothing rules nil out
}

// A view is a type as encoding/json sees it, which is what the mirror declares,
// or else by its protobuf tags.
type view struct {
	mirrored bool
	tags     map[*types.Var]reflect.StructTag // in place of the declared ones
	root     *node
	nodes    []*node // in the order in which they were found
	faithful bool
	err      error // the first

	openList, openMap *node // what an open value may hold

	byType   map[string]*node
	building map[*node]int // how many structs were open when each began
	structs  int
}

func newMirrorView(root types.Type, name string) *view {
	v := &view{mirrored: true, faithful: true, byType: map[string]*node{}, building: map[*node]int{}}
	whole := &field{name: name, label: name}
	v.root = v.node(root, nil, whole)
	if v.root.kind != recordKind {
		whole.node, whole.name, whole.jsonKey = v.root, "Value", "value"
		v.root = &node{kind: recordKind, typ: root, fields: []*field{whole}, nameHint: name}
		v.nodes, v.faithful = append([]*node{v.root}, v.nodes...), false
	}
	// Tags depend on what fields hold, which in a cycle is not known any earlier.
	for _, n := range v.nodes {
		v.adaptFields(n.fields)
		numberFields(n.fields)
	}
	return v
}

func (v *view) fail(in *field, format string, args ...any) {
	if v.err == nil {
		v.err = fmt.Errorf("%s: %s", in.label, fmt.Sprintf(format, args...))
	}
}

// node returns the node for t, which parent holds within the field in.
func (v *view) node(t types.Type, parent *node, in *field) *node {
	id := identity(t)
	if n := v.byType[id]; n != nil {
		if structs, open := v.building[n]; open && structs == v.structs {
			n.recursive = true
		}
		return n
	}
	n := &node{typ: t, nameHint: cmp.Or(ownName(t), in.name), parent: parent, via: in}
	v.byType[id], v.nodes, v.building[n] = n, append(v.nodes, n), v.structs
	v.fill(n)
	delete(v.building, n)
	if n.kind <= numberKind && v.openList == nil {
		v.addOpenNodes(in)
	}
	return n
}

func (v *view) addOpenNodes(in *field) {
	open := types.NewInterfaceType(nil, nil)
	v.openList = &node{kind: sliceKind, typ: types.NewSlice(open)}
	v.openList.elem = v.node(open, nil, in)
	key := v.node(types.Typ[types.String], nil, in)
	v.openMap = &node{kind: mapKind, typ: types.NewMap(key.typ, open), key: key, elem: v.openList.elem}
}

func (v *view) fill(n *node) {
	var standard bool
	if n.kind, standard = standardKinds[gotype.FullName(n.typ)]; standard {
		return
	}
	if gotype.IsSQLNull(n.typ) {
		n.kind, n.elem = nullKind, v.node(structOf(n.typ).Field(0).Type(), n, n.via)
		return
	}
	if v.mirrored && v.useMethods(n) {
		return
	}
	if !v.mirrored && gotype.IsAnyGenerated(n.typ) {
		n.kind = generatedKind
		return
	}
	switch t := n.typ.Underlying().(type) {
	case *types.Struct:
		n.kind = recordKind
		v.structs++
		if v.mirrored {
			v.addJSONFields(n)
		} else {
			v.addTaggedFields(n, t, nil)
		}
		v.structs--
		v.useText(n, len(n.fields) == 0 && n.unknown == nil && t.NumFields() > 0)
	case *types.Pointer:
		n.kind = pointerKind
		n.elem = v.node(t.Elem(), n, n.via)
	case *types.Slice:
		v.fillList(n, t.Elem(), sliceKind, bytesKind)
	case *types.Array:
		v.fillList(n, t.Elem(), arrayKind, byteArrayKind)
		v.useText(n, n.kind == arrayKind)
		v.faithful = v.faithful && n.kind != arrayKind
	case *types.Map:
		n.kind = mapKind
		n.key = v.mapKey(t.Key(), n)
		n.elem = v.node(t.Elem(), n, n.via)
	default:
		v.fillLeaf(n)
	}
}

func (v *view) fillList(n *node, elem types.Type, list, bytes kind) {
	n.kind = list
	if n.elem = v.node(elem, n, n.via); n.elem.kind == scalarKind && n.elem.basic() == reflect.Uint8 {
		n.kind = bytes
	}
}

func (v *view) fillLeaf(n *node) {
	written := types.TypeString(n.typ, (*types.Package).Name)
	switch face, isInterface := n.typ.Underlying().(*types.Interface); {
	case isBasic(n.typ, types.IsBoolean|types.IsInteger|types.IsFloat|types.IsString):
		n.kind = scalarKind
	case v.useText(n, !isInterface):
	case !isInterface:
		v.fail(n.via, "%s cannot be encoded: tag the field json:\"-\" to leave it out", written)
	case !face.Empty():
		v.fail(n.via, "%s is an interface with methods, so a decoder cannot know which type to make", written)
	}
}

// useMethods gives a kind to a type that has marshaling methods. A struct that
// has only an unmarshaling method is still written field by field, and so keeps its fields.
func (v *view) useMethods(n *node) bool {
	if types.IsInterface(n.typ) || pointee(n.typ) != nil {
		return false
	}
	has := func(method string) bool { return gotype.HasMethod(n.typ, method) }
	writes, reads := has("MarshalJSON") || has("MarshalText"), has("UnmarshalJSON") || has("UnmarshalText")
	if !writes && !reads {
		return false
	}
	v.faithful = false
	if s := structOf(n.typ); !writes && s != nil && !gotype.HasOnlyUnexported(s) {
		return false
	}
	if n.kind = jsonKind; !has("MarshalJSON") && !has("UnmarshalJSON") && has("MarshalText") && has("UnmarshalText") {
		n.kind = textKind
	}
	return true
}

// mapKey has rules of its own: JSON methods do not count, nor do text methods on
// a string, and a Duration is an integer.
func (v *view) mapKey(t types.Type, parent *node) *node {
	key := &node{kind: scalarKind, typ: t}
	switch text := gotype.HasMethod(t, "MarshalText") && gotype.HasMethod(t, "UnmarshalText"); {
	case isBasic(t, types.IsString):
		v.faithful = v.faithful && !gotype.HasMethod(t, "UnmarshalText")
	case !v.mirrored && isBasic(t, types.IsInteger|types.IsBoolean):
	case text && pointee(t) == nil && !types.IsInterface(t):
		key.kind, v.faithful = textKind, false
	case !isBasic(t, types.IsInteger|types.IsBoolean):
		key.kind = textKind
		v.fail(parent.via, "a map key must be a string, an integer or text, not %s", types.TypeString(t, (*types.Package).Name))
	}
	return key
}

// newField returns the field that path leads to, without its node.
func newField(owner *node, path []*types.Var, tags string) *field {
	name := path[len(path)-1].Name()
	return &field{name: name, label: owner.nameHint + "." + name, path: path, tags: reflect.StructTag(tags)}
}
