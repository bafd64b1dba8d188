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

	bypassesJSON       = "the format would ignore its JSON methods" + convertOrTrust
	bypassesText       = "the format would ignore its text methods" + convertOrTrust
	bypassesConversion = "only the JSON codec has a conversion for it: give that to this codec too, or list the type in Config.Trusted"
	binaryMethod       = "its binary methods may write and take what JSON does not" + convertOrTrust
	errorText          = `the format would write the error's text, which JSON does not: make the field a string, or tag it json:"-"`
)

func (g *Guard) node(t reflect.Type) *node { return g.plans.Plan(t, g.fill) }

func (g *Guard) fill(n *node, t reflect.Type) {
	n.typ = t
	switch {
	case t.Kind() == reflect.Pointer:
		n.elem = g.node(t.Elem())
	case t.Kind() != reflect.Interface:
		g.compare(n, g.Binary.Form(t))
	case g.Binary.Form(t).Strategy == adapt.ByError && !g.Trusted[t]:
		n.unsafe = errorText
	}
}

// compare fills in the node of a type that has the given form in the binary format.
func (g *Guard) compare(n *node, form adapt.Form) {
	t, inJSON := n.typ, g.JSON.Form(n.typ)
	switch {
	case form.Strategy == adapt.Converted && form.WireType == inJSON.WireType && !g.Trusted[t]:
		n.typeOnly = g.node(form.WireType)
	case form.Strategy == adapt.Converted || g.Trusted[t]:
		g.trust(n, form)
	case inJSON.Strategy == adapt.Converted && !isTimeOrNull(t) && form.Strategy != adapt.ByOwnMethods:
		n.unsafe = bypassesConversion
	case form.Strategy == adapt.Refused:
		n.unsafe = form.Reason
	case form.Strategy == adapt.BuiltIn || t == rawType || t == numberType:
		n.checks[Request] = g.representable(t)
	case t.Kind() == reflect.Struct && message.Is(t):
		g.generated(n, form)
	case form.Strategy == adapt.ByOwnMethods:
		g.ownMethods(n)
	case form.Strategy == adapt.ByBinary || typeinfo.HasJSONMethods(t) || hasTextMethod(t):
		g.byMethods(n, form)
	default:
		g.byKind(n, form)
	}
}

// trust accepts a type's own methods and tags unchecked. The types within it are still checked.
func (g *Guard) trust(n *node, form adapt.Form) {
	switch kind := n.typ.Kind(); {
	case form.Strategy == adapt.ByKind && kind > reflect.Float64 && kind != reflect.String:
		g.byKind(n, form)
	case g.JSON.Form(n.typ).Strategy != adapt.Converted && (n.typ == timeType || !typeinfo.HasJSONMethods(n.typ) && !hasTextMethod(n.typ)):
		n.checks[Request] = g.representable(n.typ)
	}
}

// generated is for a message whose JSON is protojson.
func (g *Guard) generated(n *node, form adapt.Form) {
	byFields := form.Strategy == adapt.ByKind
	if byFields { // whose types may be unsafe
		n.typeOnly = &node{typ: n.typ}
		g.addFields(n.typeOnly, form.Fields)
	}
	if byFields || message.MayHoldMore(n.typ) {
		n.checks[Request] = func(v reflect.Value, in *call) error {
			return message.Check(v.Addr().Interface(), byFields, g.MaxDepth, func(data []byte, m any) error {
				if err := in.spend(len(data)); err != nil {
					return err
				}
				return g.Protobuf.Unmarshal(data, m)
			})
		}
	}
}

// ownMethods is for a type that writes itself in the binary format. Where a generator made
// those methods, its tags say what they write.
func (g *Guard) ownMethods(n *node) {
	switch t := n.typ; {
	case g.Format == "msgpack":
		if typeinfo.MarshalMsgpack.On(t) && !typeinfo.MarshalMsgpack.DeclaredOn(t) && declaresMethods(t) {
			n.unsafe = bypassesJSON // an embedded type's method bypasses those of this one
		}
	case typeinfo.Marshal.On(t) && typeinfo.HasJSONMethods(t):
	case typeinfo.HasJSONMethods(t) || hasTextMethod(t):
		n.unsafe = "the format would ignore its JSON methods: list it in Config.Trusted"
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
		if key := g.JSON.Form(t.Key()); key.Strategy != adapt.Converted && !isJSONKey(t.Key()) {
			n.checks[Request] = onlyEmpty
		}
	case reflect.Slice, reflect.Array:
		if n.elem = g.node(t.Elem()); form.Bytes {
			n.elem = &node{typ: t.Elem(), isByte: true}
			g.compare(n.elem, adapt.Form{Strategy: adapt.ByKind})
		}
	default:
		n.checks[Request] = g.representable(t)
	}
}

func isJSONKey(t reflect.Type) bool {
	return t.Kind() == reflect.String || typeinfo.IsInteger(t) || typeinfo.UnmarshalText.On(t)
}

var errKey = errors.New("JSON has no keys of that type")

func onlyEmpty(v reflect.Value, _ *call) error {
	if v.Len() > 0 {
		return errKey
	}
	return nil
}
