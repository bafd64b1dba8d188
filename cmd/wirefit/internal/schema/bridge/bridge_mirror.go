package bridge

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

// BridgeToMirror returns a file of package pkgName that converts between the type
// and the root of its mirror, which is at mirrorImportPath. The file declares:
//
//	type Own, Target = ...
//	func To(*Own) (*Target, error)
//	func From(*Target, *Own) error
//
// Where the two hold the same type, they share its memory.
func (t *Type) BridgeToMirror(pkgName, mirrorImportPath, rootName string) ([]byte, error) {
	m, err := t.mirrorNamed(pkgName, rootName)
	if err != nil {
		return nil, err
	}
	m.prefix = "target."
	shared := t.newBridge(mirrorImportPath)
	there, back := mirrorBridge{shared, m, to}, mirrorBridge{shared, m, from}
	root := t.mirror.root
	return shared.finish(pkgName, m.typeOf(root), there.declared(root), back.declared(root))
}

// A mirrorBridge writes one direction.
type mirrorBridge struct {
	*bridge
	mirror *mirror
	way    direction
}

func (b mirrorBridge) declared(n *node) string {
	return b.function(funcKey{direction: b.way, node: n}, b.mirror.typeOf(n), func() {
		if n.kind != recordKind {
			b.expand(deref("dst"), deref("src"), n)
		}
		for _, f := range n.fields {
			if b.way == to {
				b.readField(n, f, func(src string) { b.convert("dst."+f.name, src, f.node) })
				continue
			}
			b.If(f.whenSet("src."+f.name), func() {
				b.writeField(n, f, func(dst string) { b.convert(dst, "src."+f.name, f.node) })
			})
		}
	})
}

// typesOf returns n's type in dst and in src.
func (b mirrorBridge) typesOf(n *node) (dst, src string) {
	return b.way.order(b.ownType(n.typ), b.mirror.typeOf(n))
}

// isSame reports whether the mirror has exactly the user's type.
func (b mirrorBridge) isSame(n *node) bool {
	dst, src := b.typesOf(n)
	standard, ok := standardKinds[gotype.FullName(n.typ)]
	return dst == src || ok && n.kind == standard
}

// isAssignable also holds if the user has only given that type a name.
func (b mirrorBridge) isAssignable(n *node) bool {
	return b.isSame(n) || n.kind != scalarKind && !n.isMarshaled() && b.ownType(n.typ.Underlying()) == b.mirror.typeOf(n)
}

func (b mirrorBridge) convert(dst, src string, n *node) {
	switch {
	case n.isDeclared():
		b.call("%s(%s, %s)", b.declared(n), address(dst), address(src))
	case b.isAssignable(n):
		b.assign(dst, src)
	default:
		b.expand(dst, src, n)
	}
}

func (b mirrorBridge) expand(dst, src string, n *node) {
	dstType, srcType := b.typesOf(n)
	switch {
	case n.kind == scalarKind:
		b.cast(dst, dstType, src, srcType, n)
	case n.isMarshaled():
		b.marshal(b.way, dst, src, n)
	case n.isOptional():
		b.optional(dst, src, n)
	case n.kind == byteArrayKind:
		b.eachElement(dst, src, b.part(n.elem).convert)
	default:
		b.collection(dst, dstType, src, n)
	}
}

func (b mirrorBridge) optional(dst, src string, n *node) {
	condition, value := readOptional(src, n)
	b.If(condition, func() {
		switch {
		case n.kind == promotedKind && b.way == from:
			b.convert(dst, deref(src), n.elem)
		case n.kind == nullKind || b.way == from:
			b.convert(b.fillOptional(dst, n), value, n.elem)
		default:
			b.allocate(dst, b.mirror.typeOf(n.elem))
			b.convert(deref(bare(dst)), value, n.elem)
		}
	})
}

func (b mirrorBridge) collection(dst, dstType, src string, n *node) {
	condition := bare(src) + " != nil"
	if n.kind == arrayKind {
		condition = ""
	}
	b.If(condition, func() {
		if b.way == from {
			b.sizeOwn(dst, src, n)
		} else {
			b.makeCollection(dst, dstType, n, "len("+bare(src)+")")
		}
		if n.kind == mapKind {
			b.eachEntry(dst, src, b.part(n.key), b.part(n.elem))
		} else {
			b.eachElement(dst, src, b.part(n.elem).convert)
		}
	})
}

func (b mirrorBridge) part(n *node) part {
	typ, _ := b.typesOf(n)
	return part{typ: typ, same: b.isSame(n), convert: func(dst, src string) { b.convert(dst, src, n) }}
}
