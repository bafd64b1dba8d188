package protomap

import (
	"encoding/binary"
	"slices"

	"github.com/wirefit/wirefit/internal/engine/mem"
)

// The items of an array or an object lie back to back in its Text, so that a document
// takes a few times its size in any format, however small its values are. An item is a
// byte with its kind above and its length below, and then its own Text. A length that
// does not fit follows in four bytes, and a Bool has its value in place of a length.
const (
	kindShift    = 4
	longLength   = 1<<kindShift - 1
	longHeadSize = 5
)

// cutItem returns the first of some items, and the others.
func cutItem(items string) (first Value, rest string) {
	kind, start, size := Kind(items[0]>>kindShift), 1, int(items[0]&longLength)
	switch {
	case kind == Bool:
		return boolean(size == 1), items[1:]
	case size == longLength:
		start, size = longHeadSize, int(binary.LittleEndian.Uint32(mem.Bytes(items[1:longHeadSize])))
	}
	return Value{kind, items[start : start+size]}, items[start+size:]
}

// A Builder is a [Writer] that makes a Value. It needs no counts. The zero value is ready to use.
type Builder struct {
	items []byte
	open  []int // where each container starts that has not ended
}

// Reset starts over with space for size bytes, and invalidates the Value that was built.
func (b *Builder) Reset(size int) {
	b.items, b.open = slices.Grow(b.items[:0], size), b.open[:0]
}

// Value returns what was written, which must be one whole value.
func (b *Builder) Value() Value {
	v, _ := cutItem(mem.String(b.items))
	return v
}

// Scalar implements [Writer].
func (b *Builder) Scalar(v Value) {
	switch head := byte(v.Kind) << kindShift; {
	case v.Kind == Bool && v.Text == "true":
		b.items = append(b.items, head|1)
	case v.Kind == Bool:
		b.items = append(b.items, head)
	case len(v.Text) < longLength:
		b.items = append(append(b.items, head|byte(len(v.Text))), v.Text...)
	default:
		b.items = append(binary.LittleEndian.AppendUint32(append(b.items, head|longLength), uint32(len(v.Text))), v.Text...)
	}
}

// Key implements [Writer].
func (b *Builder) Key(v Value) { b.Scalar(v) }

// Open implements [Writer].
func (b *Builder) Open(kind Kind, _ int) {
	b.open = append(b.open, len(b.items))
	b.items = append(b.items, byte(kind)<<kindShift|longLength, 0, 0, 0, 0)
}

// Close implements [Writer].
func (b *Builder) Close(kind Kind) {
	start := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	if content := b.items[start+longHeadSize:]; len(content) < longLength {
		b.items = append(append(b.items[:start], byte(kind)<<kindShift|byte(len(content))), content...)
	} else {
		binary.LittleEndian.PutUint32(b.items[start+1:], uint32(len(content)))
	}
}
