package guard

import (
	"errors"
	"reflect"

	"github.com/wirefit/wirefit/httpcodec/internal/message"
	"github.com/wirefit/wirefit/internal/engine/adapt"
	"github.com/wirefit/wirefit/internal/engine/typeinfo"
)

const (
	convertOrTrust = ": give it a conversion, or list it in Config.Trusted"

	bypassesJSON       = "the format would pass over its JSON methods" + convertOrTrust
	bypassesText       = "the format would pass over its text methods" + convertOrTrust
	bypassesConversion = "only the JSON codec has a conversion for it: give that to this codec too, or list the type in Config.Trusted"
	binaryMethod       = "its binary methods may write and take what JSON does not" + convertOrTrust
	errorText          = `the format would write the error's text, which JSON does not: make the field a string, or tag it json:"-"`
)

// node returns that of t. While a recursive type is compiled, the nodes that it is within
// are not yet complete.
func (g *Guard) node(t reflect.Type) *node {
	if n := g.nodes[t]; n != nil {
		return n
	}
	if g.nodes == nil {
		g.nodes = map[reflect.Type]*node{}
	}
	n := &node{typ: t}
	g.nodes[t] = n
	switch {
	case t.Kind() == reflect.Pointer:
		n.elem = g.node(t.Elem())
	case t.Kind() != reflect.Interface:
		g.compare(n, g.Binary.Form(t))
	case g.Binary.Form(t).Way == adapt.ByError && !g.Trusted[t]:
		n.unsafe = errorText
	}
	return n
}

// compare fills in the node of a type that has the given form in the binary format.
func (g *Guard) compare(n *node, form adapt.Form) {
	t, inJSON := n.typ, g.JSON.Form(n.typ)
	switch {
	case g.Trusted[t] || form.Way == adapt.Converted:
		g.trust(n)
		if !g.Trusted[t] && form.Carrier == inJSON.Carrier {
			n.carrier = g.node(form.Carrier)
		}
	case inJSON.Way == adapt.Converted && !isTimeOrNull(t) && form.Way != adapt.ByOwnMethods:
		n.unsafe = bypassesConversion
	case form.Way == adapt.Refused:
		n.unsafe = form.Reason
	case form.Way == adapt.BuiltIn || t == rawType || t == numberType:
		n.checks[Request] = g.sayable(t)
	case t.Kind() == reflect.Struct && message.Is(t):
		g.generated(n, form)
	case form.Way == adapt.ByOwnMethods:
		g.ownMethods(n)
	case form.Way == adapt.ByBinary || typeinfo.HasJSONMethods(t) || hasTextMethod(t):
		g.byMethods(n, form)
	default:
		g.byKind(n, form)
	}
}

// trust leaves a type to whoever has answered for it. JSON must still be able to write what was read.
func (g *Guard) trust(n *node) {
	if n.checks[Request] = g.sayable(n.typ); n.checks[Request] == nil && !isWellBehaved(n.typ) {
		n.checks[Request] = func(v reflect.Value, _ bool) error {
			_, err := g.JSONCodec.Append(nil, v.Addr().Interface())
			return err
		}
	}
}

// generated is for a message whose JSON is protojson.
func (g *Guard) generated(n *node, form adapt.Form) {
	if form.Way == adapt.ByKind {
		g.addFields(n, form.Fields)
		if !message.IsWellKnown(n.typ) {
			return // the walk will reach those within it
		}
	}
	if checker := message.Checker(n.typ); checker != nil {
		n.checks[Request] = func(v reflect.Value, _ bool) error { return checker(v.Addr().Interface()) }
	}
}

// ownMethods is for a type that writes itself in the binary format. Where a generator made
// those methods, its tags say what they write.
func (g *Guard) ownMethods(n *node) {
	switch t := n.typ; {
	case typeinfo.MarshalMsgpack.On(t) && g.Format == "msgpack":
		if g.trust(n); !typeinfo.MarshalMsgpack.DeclaredOn(t) && typeinfo.MarshalJSON.DeclaredOn(t) {
			n.unsafe = bypassesJSON // an embedded type's method cannot answer for this one's
		}
	case g.Format == "msgpack", typeinfo.Marshal.On(t) && typeinfo.HasJSONMethods(t):
		g.trust(n)
	case typeinfo.HasJSONMethods(t) || hasTextMethod(t):
		n.unsafe = "the format would pass over its JSON methods: list it in Config.Trusted"
	default:
		g.addFields(n, numberedFields(t))
		keepOutUnknown(n)
	}
}

// byKind is for a type that both formats write as its kind.
func (g *Guard) byKind(n *node, form adapt.Form) {
	switch t := n.typ; t.Kind() {
	case reflect.Struct:
		g.addFields(n, form.Fields)
	case reflect.Map:
		n.key, n.elem = g.node(t.Key()), g.node(t.Elem())
		if key := g.JSON.Form(t.Key()); key.Way != adapt.Converted && !isJSONKey(t.Key()) {
			n.checks[Request] = onlyEmpty
		}
	case reflect.Slice, reflect.Array:
		if n.elem = g.node(t.Elem()); form.Bytes {
			n.elem = &node{typ: t.Elem(), isByte: true}
			g.compare(n.elem, adapt.Form{Way: adapt.ByKind})
		}
	default:
		n.checks[Request] = g.sayable(t)
	}
}

func isJSONKey(t reflect.Type) bool {
	return t.Kind() == reflect.String || typeinfo.IsInteger(t) || typeinfo.UnmarshalText.On(t)
}

var errKey = errors.New("JSON has no keys of that type")

func onlyEmpty(v reflect.Value, _ bool) error {
	if v.Len() > 0 {
		return errKey
	}
	return nil
}
