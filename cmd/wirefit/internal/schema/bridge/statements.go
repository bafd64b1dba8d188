package bridge

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/gotype"
)

// This file writes the statements that both bridges need. A type given as "" is
// one that the bridge cannot name, and is then inferred from dst.

func deref(pointer string) string { return "(*" + pointer + ")" }

// address undoes deref where it can.
func address(value string) string {
	if inner, ok := strings.CutPrefix(value, "(*"); ok && strings.HasSuffix(inner, ")") {
		return strings.TrimSuffix(inner, ")")
	}
	return "&" + value
}

// bare drops the parentheses where they are not needed.
func bare(value string) string {
	if pointer := address(value); pointer[0] != '&' {
		return "*" + pointer
	}
	return value
}

func (b *bridge) assign(dst, src string) { b.Line("%s = %s", bare(dst), bare(src)) }

func (b *bridge) allocate(dst, target string) {
	if target == "" {
		b.assign(dst, "newLike("+bare(dst)+")")
	} else {
		b.assign(dst, "new("+target+")")
	}
}

func (b *bridge) makeCollection(dst, typ string, n *node, size string) {
	switch {
	case typ != "":
		b.Line("%s = make(%s, %s)", bare(dst), typ, size)
	case n.kind == mapKind:
		b.Line("%s = mapLike(%[1]s, %s)", bare(dst), size)
	default:
		b.Line("%s = sliceLike(%[1]s, %s)", bare(dst), size)
	}
}

// cast sets the scalar n, of type typ, from a src of type srcType.
func (b *bridge) cast(dst, typ, src, srcType string, n *node) {
	switch {
	case typ == srcType:
		b.assign(dst, src)
	case typ != "":
		b.Line("%s = %s(%s)", bare(dst), typ, bare(src))
	case isBasic(n.typ, types.IsBoolean):
		b.Line("setBool(%s, %s)", address(dst), bare(src))
	case isBasic(n.typ, types.IsString):
		b.Line("setString(%s, %s)", address(dst), bare(src))
	default:
		b.Line("setNumber(%s, %s)", address(dst), bare(src))
	}
}

// eachElement requires that dst is as long as src.
func (b *bridge) eachElement(dst, src string, convert func(dst, src string)) {
	i := b.temp("i")
	b.Block(fmt.Sprintf("for %s := range %s", i, bare(src)), func() { convert(dst+"["+i+"]", src+"["+i+"]") })
}

// A part says how to convert the keys or the values of a map.
type part struct {
	typ     string // in dst
	same    bool   // in src too
	convert func(dst, src string)
}

// eachEntry requires that dst has been made.
func (b *bridge) eachEntry(dst, src string, key, value part) {
	k, v := b.temp("k"), b.temp("v")
	converted := func(p part, name, helper string) string {
		switch {
		case p.same:
			return name
		case p.typ == "":
			b.Line("%sOut := %s(%s)", name, helper, bare(dst))
		default:
			b.Line("var %sOut %s", name, p.typ)
		}
		p.convert(name+"Out", name)
		return name + "Out"
	}
	b.Block(fmt.Sprintf("for %s, %s := range %s", k, v, bare(src)), func() {
		b.Line("%s[%s] = %s", dst, converted(key, k, "keyLike"), converted(value, v, "valueLike"))
	})
}

// sizeOwn makes the user's slice or map as long as src, or checks that their
// array is. Src may be empty, as when its field was absent.
func (b *bridge) sizeOwn(dst, src string, n *node) {
	size := "len(" + bare(src) + ")"
	if n.kind == arrayKind || n.kind == byteArrayKind {
		b.failIf(fmt.Sprintf("%s != 0 && %[1]s != %d", size, n.length()), fmt.Sprintf("%%d elements for an array of %d", n.length()), size)
		return
	}
	b.makeCollection(dst, b.ownType(n.typ), n, size)
}

// readOptional returns the condition under which the user's src has a value, and
// that value.
func readOptional(src string, n *node) (condition, value string) {
	switch n.kind {
	case pointerKind:
		return bare(src) + " != nil", deref(bare(src))
	case nullKind:
		return src + ".Valid", src + "." + nullField(n)
	case promotedKind:
		return "", src
	}
	return bare(src) + " != nil", src
}

// fillOptional makes the user's dst present, and returns the place of its value.
func (b *bridge) fillOptional(dst string, n *node) string {
	switch n.kind {
	case pointerKind:
		b.allocate(dst, b.ownType(n.elem.typ))
	case nullKind:
		b.Line("%s.Valid = true", dst)
	}
	_, value := readOptional(dst, n)
	return value
}

// marshal converts a type by its own methods. Where it has only some of them,
// encoding/json does the rest.
func (b *bridge) marshal(d direction, dst, src string, n *node) {
	write, read := src+".MarshalText()", dst+".UnmarshalText([]byte("+bare(src)+"))"
	if n.kind == jsonKind {
		write, read = "json.Marshal("+address(src)+")", "json.Unmarshal("+bare(src)+", "+address(dst)+")"
		if gotype.HasMethod(n.typ, "MarshalJSON") && gotype.HasMethod(n.typ, "UnmarshalJSON") {
			write, read = src+".MarshalJSON()", dst+".UnmarshalJSON("+bare(src)+")"
		}
	}
	if d == from {
		b.If("len("+bare(src)+") > 0", func() { b.failIf("err := "+read+"; err != nil", "%w", "err") })
		return
	}
	text, err := b.temp("text"), b.temp("err")
	b.Line("%s, %s := %s", text, err, write)
	b.failIf(err+" != nil", "%w", err)
	if n.kind == textKind {
		text = "string(" + text + ")"
	}
	b.assign(dst, text)
}

// nonEmpty returns the condition under which omitempty keeps a value of type t.
func nonEmpty(value string, t types.Type) string {
	value = bare(value)
	switch t.Underlying().(type) {
	case *types.Slice, *types.Map:
		return "len(" + value + ") > 0"
	case *types.Pointer, *types.Interface:
		return value + " != nil"
	case *types.Struct, *types.Array:
		return ""
	}
	switch {
	case isBasic(t, types.IsBoolean):
		return value
	case isBasic(t, types.IsString):
		return value + ` != ""`
	}
	return value + " != 0"
}

// unlessOmitted returns the condition under which JSON writes the user's field,
// for the kinds whose target would not show it by itself.
func (f *field) unlessOmitted(src string) string {
	switch {
	case !f.isMarshaled() && f.kind != arrayKind && f.kind != promotedKind:
	case f.has("omitempty") && nonEmpty(src, f.typ) != "":
		return nonEmpty(src, f.typ)
	case !f.has("omitzero"):
	case gotype.HasMethod(f.typ, "IsZero"):
		return "!" + src + ".IsZero()"
	case types.Comparable(f.typ):
		return "!isZero(" + src + ")"
	case nonEmpty(src, f.typ) != "":
		return src + " != nil"
	}
	return ""
}

// readField calls convert with the user's field in src, if it is there.
func (b *bridge) readField(owner *node, f *field, convert func(src string)) {
	b.label = f.label
	var conditions []string
	src := b.selectField("src", owner, f, func(pointer string, _ types.Type) string {
		conditions = append(conditions, pointer+" != nil")
		return pointer
	})
	if kept := f.unlessOmitted(src); kept != "" {
		conditions = append(conditions, kept)
	}
	b.If(strings.Join(conditions, " && "), func() { convert(src) })
}

// writeField calls convert with the user's field in dst. It allocates the
// embedded pointers on the way, so call it only for a value that is there.
func (b *bridge) writeField(owner *node, f *field, convert func(dst string)) {
	b.label = f.label
	convert(b.selectField("dst", owner, f, func(pointer string, target types.Type) string {
		b.If(pointer+" == nil", func() { b.allocate(pointer, b.ownType(target)) })
		return pointer
	}))
}

// whenSet returns the condition under which the target's field src requires
// allocating the embedded pointers that lead to f, if there are any.
func (f *field) whenSet(src string) string {
	switch {
	case !f.behindPointer():
		return ""
	case f.kind == promotedKind:
		return src + " != nil"
	}
	return nonEmpty(src, f.typ)
}
