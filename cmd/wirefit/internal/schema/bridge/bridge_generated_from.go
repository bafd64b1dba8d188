package bridge

import "fmt"

// fromFunction returns the function that reads the message for n.
func (b *generatedBridge) fromFunction(n *node, o options) string {
	if n.isMessage() {
		o = options{}
	}
	return b.function(funcKey{from, n, o}, b.messageType(n, o), func() {
		switch n.kind {
		case recordKind:
			b.fromRecord(n)
		case openKind:
			b.fromOpen()
		case numberKind:
			b.fromNumber()
		default:
			b.fromWrapper(deref("dst"), "src", n, o)
		}
	})
}

func (b *generatedBridge) fromRecord(n *node) {
	for _, f := range n.fields {
		g := b.goField(n, f)
		if f.proto.Oneof == "" {
			src := "src." + g.GoName
			b.If(f.whenSet(src), func() {
				b.writeField(n, f, func(dst string) { b.fromField(dst, src, f.node, f.proto.Options) })
			})
			continue
		}
		b.If(fmt.Sprintf("member, ok := src.%s.(*target.%s); ok", g.Oneof.GoName, g.GoIdent.GoName), func() {
			inner, o := f.held(f.proto.Options)
			b.writeField(n, f, func(dst string) { b.fromValue(b.fillOptional(dst, f.node), "member."+g.GoName, inner, o) })
		})
	}
	if f := n.unknown; f != nil {
		b.If("unknown := []byte(src.ProtoReflect().GetUnknown()); len(unknown) > 0", func() {
			b.writeField(n, f, func(dst string) { b.fromValue(dst, "unknown", f.node, options{}) })
		})
	}
}

func (b *generatedBridge) fromWrapper(dst, src string, n *node, o options) {
	if !n.isCollection() {
		b.fromField(dst, src+".Value", n, o)
		return
	}
	b.fromField(dst, src+".Values", n, o)
	if n.kind != arrayKind {
		b.If(fmt.Sprintf("%s == nil && !%s.Null", bare(dst), src), func() { b.makeCollection(dst, b.ownType(n.typ), n, "0") })
	}
}

func (b *generatedBridge) fromField(dst, src string, n *node, o options) {
	switch {
	case b.isShared(n, o):
		b.assign(dst, src)
	case n.isOptional():
		b.If(src+" != nil", func() {
			if n.elem.isByValue() {
				src = deref(src)
			}
			b.fromPresent(b.fillOptional(dst, n), src, n.elem, o)
		})
	case n.isCollection():
		b.If("len("+src+") > 0", func() { b.fromCollection(dst, src, n, o) })
	default:
		b.fromValue(dst, src, n, o)
	}
}

func (b *generatedBridge) fromCollection(dst, src string, n *node, o options) {
	inner, innerOptions := n.held(o)
	value := part{typ: b.ownType(n.elem.typ), convert: func(dst, src string) {
		if inner != n.elem {
			dst = b.fillOptional(dst, n.elem)
		}
		b.fromValue(dst, src, inner, innerOptions)
	}}
	b.sizeOwn(dst, src, n)
	if n.isList() {
		b.eachElement(dst, src, value.convert)
		return
	}
	keyType := b.keyType(n, o)
	key := part{typ: b.ownType(n.key.typ), convert: func(dst, src string) { b.fromSingle(dst, src, keyType, n.key) }}
	key.same, value.same = key.typ == keyType, value.typ == b.valueType(inner, innerOptions)
	b.eachEntry(dst, src, key, value)
}

// fromValue leaves dst zero for a nil message.
func (b *generatedBridge) fromValue(dst, src string, n *node, o options) {
	condition := src + " != nil"
	if n.isSingle() {
		condition = ""
	}
	b.If(condition, func() { b.fromPresent(dst, src, n, o) })
}

func (b *generatedBridge) fromPresent(dst, src string, n *node, o options) {
	switch {
	case n.isSingle():
		b.fromSingle(dst, src, b.valueType(n, o), n)
	case b.codesItself(n):
		b.failIf("err := "+dst+".Unmarshal("+src+"); err != nil", "%w", "err")
	case n.kind == generatedKind:
		b.Line("%s(%s, %s)", b.protoFunc("Merge"), address(dst), src)
	case n.kind == timeKind:
		b.failIf("err := "+src+".CheckValid(); err != nil", "%w", "err")
		b.assign(dst, src+".AsTime()")
	case n.kind == durationKind:
		b.failIf("err := "+src+".CheckValid(); err != nil", "%w", "err")
		b.assign(dst, src+".AsDuration()")
	case n.isMessage() || n.recursive:
		b.call("%s(%s, %s)", b.fromFunction(n, o), address(dst), src)
	default:
		b.fromWrapper(dst, src, n, o)
	}
}

func (b *generatedBridge) fromSingle(dst, src, srcType string, n *node) {
	switch {
	case n.kind == scalarKind:
		b.cast(dst, b.ownType(n.typ), src, srcType, n)
		if narrowTypes[n.basic().String()] {
			b.failIf(fmt.Sprintf("%s(%s) != %s", srcType, bare(dst), bare(src)), "%d is out of range", bare(src))
		}
	case n.isMarshaled():
		b.marshal(from, dst, src, n)
	case n.kind == rawKind: // an empty one is not valid JSON, and a nil one is null
		b.If("len("+src+") > 0", func() { b.assign(dst, src) })
	case !n.hasPlainBytes():
		b.If(src+" != nil", func() {
			b.sizeOwn(dst, src, n)
			b.eachElement(dst, src, func(dst, src string) { b.cast(dst, b.ownType(n.elem.typ), src, "byte", n.elem) })
		})
	case n.kind == byteArrayKind:
		b.sizeOwn(dst, src, n)
		b.Line("copy(%s[:], %s)", dst, src)
	default:
		b.assign(dst, src)
	}
}

// narrowTypes are smaller than their Protobuf types.
var narrowTypes = map[string]bool{"int8": true, "int16": true, "uint8": true, "uint16": true}
