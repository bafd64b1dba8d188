package bridge

import (
	"go/types"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// toFunction returns the function that fills the message for n.
func (b *generatedBridge) toFunction(n *node, o options) string {
	if n.isMessage() {
		o = options{}
	}
	return b.function(funcKey{to, n, o}, b.messageType(n, o), func() {
		switch n.kind {
		case recordKind:
			b.toRecord(n)
		case openKind:
			b.toOpen()
		default:
			b.toWrapper("dst", deref("src"), n, o)
		}
	})
}

func (b *generatedBridge) toRecord(n *node) {
	for _, f := range n.fields {
		g := b.goField(n, f)
		b.readField(n, f, func(src string) {
			if f.proto.Oneof == "" {
				b.toField("dst."+g.GoName, src, f.node, f.proto.Options)
				return
			}
			condition, value := readOptional(src, f.node)
			b.If(condition, func() {
				oneof := "dst." + g.Oneof.GoName
				b.failIf(oneof+" != nil", "another member of its oneof is set too")
				b.Line("member := new(target.%s)", g.GoIdent.GoName)
				inner, o := f.held(f.proto.Options)
				b.toValue("member."+g.GoName, value, inner, o)
				b.assign(oneof, "member")
			})
		})
	}
	if f := n.unknown; f != nil {
		b.readField(n, f, func(src string) {
			b.If("len("+src+") > 0", func() {
				b.Line("var unknown []byte")
				b.toValue("unknown", src, f.node, options{})
				b.Line("dst.ProtoReflect().SetUnknown(unknown)")
			})
		})
	}
}

func (b *generatedBridge) toWrapper(dst, src string, n *node, o options) {
	if !n.isCollection() {
		b.toField(dst+".Value", src, n, o)
		return
	}
	b.toField(dst+".Values", src, n, o)
	if n.kind != arrayKind {
		b.Line("%s.Null = %s == nil", dst, bare(src))
	}
}

func (b *generatedBridge) toField(dst, src string, n *node, o options) {
	switch {
	case b.isShared(n, o):
		b.assign(dst, src)
	case n.isOptional():
		condition, value := readOptional(src, n)
		b.If(condition, func() { b.toOptional(dst, value, n.elem, o) })
	case n.isCollection():
		b.If(nonEmpty(src, n.typ), func() { b.toCollection(dst, src, n, o) })
	default:
		b.If(b.unlessZero(src, n), func() { b.toValue(dst, src, n, o) })
		if n.kind == recordKind {
			b.If(b.isEmpty(dst, n), func() { b.assign(dst, "nil") })
		}
	}
}

// isEmpty returns the condition under which the message m for a struct has no bytes.
func (b *generatedBridge) isEmpty(m string, n *node) string {
	var conditions []string
	for _, g := range b.message(n, options{}).Fields {
		value := m + "." + g.GoName
		switch f := g.Desc; {
		case g.Oneof != nil && !g.Oneof.Desc.IsSynthetic():
			if g == g.Oneof.Fields[0] {
				conditions = append(conditions, m+"."+g.Oneof.GoName+" == nil")
			}
		case f.HasPresence():
			conditions = append(conditions, value+" == nil")
		case f.Cardinality() == protoreflect.Repeated || f.Kind() == protoreflect.StringKind || f.Kind() == protoreflect.BytesKind:
			conditions = append(conditions, "len("+value+") == 0")
		case f.Kind() == protoreflect.BoolKind:
			conditions = append(conditions, "!"+value)
		case f.Kind() == protoreflect.FloatKind || f.Kind() == protoreflect.DoubleKind: // -0.0 is written
			conditions = append(conditions, b.Qualifier("math")+".Float64bits(float64("+value+")) == 0")
		default:
			conditions = append(conditions, value+" == 0")
		}
	}
	if n.unknown != nil {
		conditions = append(conditions, "len("+m+".ProtoReflect().GetUnknown()) == 0")
	}
	return strings.Join(conditions, " && ")
}

// unlessZero returns the condition under which a field without presence is
// written, if generated code would not leave its zero out by itself.
func (b *generatedBridge) unlessZero(src string, n *node) string {
	switch n.kind {
	case generatedKind:
		if !b.codesItself(n) {
			return b.protoFunc("Size") + "(" + address(src) + ") > 0"
		}
	case textKind:
		if b.bound.view.mirrored { // whose string holds the text of zero too
			return ""
		}
		if !types.Comparable(n.typ) {
			return "!" + b.Qualifier("reflect") + ".ValueOf(" + address(src) + ").Elem().IsZero()"
		}
		return "!isZero(" + bare(src) + ")"
	case timeKind:
		return "!" + src + ".IsZero()"
	case byteArrayKind:
		return "!isZero(" + bare(src) + ")"
	case openKind, numberKind, durationKind:
		return nonEmpty(src, n.typ)
	}
	return ""
}

func (b *generatedBridge) toOptional(dst, src string, n *node, o options) {
	if n.isByValue() {
		b.allocate(dst, b.valueType(n, o))
		dst = deref(dst)
	}
	b.toValue(dst, src, n, o)
	if n.isSingle() && !n.isByValue() {
		b.If(dst+" == nil", func() { b.assign(dst, "[]byte{}") })
	}
}

func (b *generatedBridge) toCollection(dst, src string, n *node, o options) {
	inner, innerOptions := n.held(o)
	value := part{typ: b.valueType(inner, innerOptions), convert: func(dst, src string) {
		if inner != n.elem {
			b.failIf(src+" == nil", "a nil message would come back empty, unless the field is tagged nullable")
			src = deref(src)
		}
		b.toValue(dst, src, inner, innerOptions)
	}}
	b.makeCollection(dst, b.fieldType(n, o), n, "len("+bare(src)+")")
	if n.isList() {
		b.eachElement(dst, src, value.convert)
		return
	}
	key := part{typ: b.keyType(n, o)}
	key.convert = func(dst, src string) { b.toSingle(dst, key.typ, src, n.key) }
	key.same, value.same = key.typ == b.ownType(n.key.typ), value.typ == b.ownType(n.elem.typ)
	b.eachEntry(dst, src, key, value)
}

func (b *generatedBridge) toValue(dst, src string, n *node, o options) {
	switch {
	case n.isSingle():
		b.toSingle(dst, b.valueType(n, o), src, n)
	case b.codesItself(n):
		data, err := b.temp("data"), b.temp("err")
		b.Line("%s, %s := %s.Marshal()", data, err, src)
		b.failIf(err+" != nil", "%w", err)
		b.assign(dst, data)
	case n.kind == generatedKind:
		b.assign(dst, address(src))
	case n.kind == timeKind:
		b.Line("%s = timestamppb.New(%s)", dst, bare(src))
		b.failIf("err := "+dst+".CheckValid(); err != nil", "%w", "err")
	case n.kind == durationKind:
		b.Line("%s = durationpb.New(%s)", dst, bare(src))
	case n.kind == numberKind:
		b.allocate(dst, b.messageType(n, o))
		b.If(nonEmpty(src, n.typ), func() { b.setMember(dst, "number_value", "string("+bare(src)+")") })
	case n.isDeclared() || n.kind == openKind:
		b.allocate(dst, b.messageType(n, o))
		b.call("%s(%s, %s)", b.toFunction(n, o), dst, address(src))
	default:
		b.allocate(dst, b.messageType(n, o))
		b.toWrapper(dst, src, n, o)
	}
}

func (b *generatedBridge) toSingle(dst, typ, src string, n *node) {
	switch {
	case n.kind == scalarKind:
		b.cast(dst, typ, src, b.ownType(n.typ), n)
	case n.isMarshaled():
		b.marshal(to, dst, src, n)
	case !n.hasPlainBytes():
		b.If(nonEmpty(src, n.typ), func() {
			b.makeCollection(dst, typ, n, "len("+bare(src)+")")
			b.eachElement(dst, src, func(dst, src string) { b.assign(dst, "byte("+src+")") })
		})
	case n.kind == byteArrayKind:
		b.assign(dst, src+"[:]")
	default:
		b.assign(dst, src)
	}
}
