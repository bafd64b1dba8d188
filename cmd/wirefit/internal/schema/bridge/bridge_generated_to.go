package bridge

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
			if f.proto.oneof == "" {
				b.toField("dst."+g.GoName, src, f.node, f.proto.options)
				return
			}
			condition, value := readOptional(src, f.node)
			b.when(condition, func() {
				oneof := "dst." + g.Oneof.GoName
				b.refuseIf(oneof+" != nil", "another member of its oneof is set too")
				b.line("member := new(carrier.%s)", g.GoIdent.GoName)
				inner, o := f.held(f.proto.options)
				b.toValue("member."+g.GoName, value, inner, o)
				b.assign(oneof, "member")
			})
		})
	}
	if f := n.unknown; f != nil {
		b.readField(n, f, func(src string) {
			b.when("len("+src+") > 0", func() {
				b.line("var unknown []byte")
				b.toValue("unknown", src, f.node, options{})
				b.line("dst.ProtoReflect().SetUnknown(unknown)")
			})
		})
	}
}

func (b *generatedBridge) toWrapper(dst, src string, n *node, o options) {
	if n.isOptional() {
		b.toField(dst+".Value", src, n, o)
		return
	}
	b.toField(dst+".Values", src, n, o)
	if n.kind != arrayKind {
		b.line("%s.Null = %s == nil", dst, bare(src))
	}
}

func (b *generatedBridge) toField(dst, src string, n *node, o options) {
	switch {
	case b.isShared(n, o):
		b.assign(dst, src)
	case n.isOptional():
		condition, value := readOptional(src, n)
		b.when(condition, func() { b.toOptional(dst, value, n.elem, o) })
	case n.isCollection():
		b.when(nonEmpty(src, n.typ), func() { b.toCollection(dst, src, n, o) })
	default:
		b.when(unlessZero(src, n), func() { b.toValue(dst, src, n, o) })
	}
}

// unlessZero returns the condition under which a field without presence is
// written, if generated code would not leave its zero out by itself.
func unlessZero(src string, n *node) string {
	switch n.kind {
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
		b.when(dst+" == nil", func() { b.assign(dst, "[]byte{}") })
	}
}

func (b *generatedBridge) toCollection(dst, src string, n *node, o options) {
	inner, innerOptions := n.held(o)
	value := part{typ: b.valueType(inner, innerOptions), convert: func(dst, src string) {
		if inner != n.elem {
			b.refuseIf(src+" == nil", "a nil message would come back empty, unless the field is tagged nullable")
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
	case n.kind == timeKind:
		b.line("%s = timestamppb.New(%s)", dst, bare(src))
		b.refuseIf("err := "+dst+".CheckValid(); err != nil", "%w", "err")
	case n.kind == durationKind:
		b.line("%s = durationpb.New(%s)", dst, bare(src))
	case n.kind == numberKind:
		b.allocate(dst, b.messageType(n, o))
		b.when(nonEmpty(src, n.typ), func() { b.setMember(dst, numberMember, "string("+bare(src)+")") })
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
		b.when(nonEmpty(src, n.typ), func() {
			b.makeCollection(dst, typ, n, "len("+bare(src)+")")
			b.eachElement(dst, src, func(dst, src string) { b.assign(dst, "byte("+src+")") })
		})
	case n.kind == byteArrayKind:
		b.assign(dst, src+"[:]")
	default:
		b.assign(dst, src)
	}
}
