package transcode

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wirefit/wirefit/internal/tool/loss"
	"github.com/wirefit/wirefit/internal/tool/msgwalk"
	"github.com/wirefit/wirefit/internal/tool/protomap"
)

// MessagePack and Protobuf meet in a [protomap.Value], which unlike JSON keeps bytes,
// times, both sizes of float and the type of a key.

// Pack returns a Value as MessagePack, or the first loss.
func Pack(v protomap.Value) ([]byte, error) { return newTreePacker(nil).convert(nil, v) }

// Unpack is the inverse of Pack. It requires one whole, well-formed value.
func Unpack(wire []byte) (protomap.Value, error) { return newUnpacker(nil).tree(wire) }

// tree is convert with a Value for its result.
func (u *unpacker) tree(wire []byte) (protomap.Value, error) {
	u.wire, u.err = wire, nil
	v, _ := u.node(0)
	return v, u.err
}

func (u *unpacker) node(i int) (v protomap.Value, next int) {
	h, payload, next := u.read(i)
	switch h.Kind {
	case msgwalk.Array, msgwalk.Map:
		return u.branch(next, h)
	case msgwalk.Bool:
		v = protomap.Value{Kind: protomap.Bool, Text: strconv.FormatBool(h.N == 1)}
	case msgwalk.Uint, msgwalk.Int:
		v = protomap.Value{Kind: protomap.Number, Text: string(appendScalar(nil, h))}
	case msgwalk.Float32:
		v = protomap.Float(h.Float(), 32)
	case msgwalk.Float64:
		v = protomap.Float(h.Float(), 64)
	case msgwalk.Str:
		v = stringNode(string(payload))
	case msgwalk.Bin:
		v = protomap.Value{Kind: protomap.Bytes, Text: string(payload)}
	case msgwalk.Ext:
		v = u.extensionNode(h.ExtType, payload)
	}
	return v, next
}

func stringNode(s string) protomap.Value { return protomap.Value{Kind: protomap.String, Text: s} }

func (u *unpacker) branch(i int, h msgwalk.Head) (v protomap.Value, next int) {
	v = protomap.Value{Kind: protomap.Array, Items: make([]protomap.Value, h.Values())} // they are all there
	isMap := h.Kind == msgwalk.Map
	if isMap {
		v.Kind = protomap.Object
	}
	depth := u.enter(isMap)
	for n := range v.Items {
		if isMap && n%2 == 0 {
			u.steps[depth].at = i
			v.Items[n], i = u.keyNode(i)
			continue
		}
		if !isMap {
			u.steps[depth].at = n
		}
		v.Items[n], i = u.node(i)
	}
	u.leave()
	return v, i
}

func (u *unpacker) keyNode(i int) (v protomap.Value, next int) {
	h, _, _ := u.read(i)
	switch h.Kind {
	case msgwalk.Str, msgwalk.Uint, msgwalk.Int, msgwalk.Bool:
		return u.node(i)
	}
	u.loseKey(h.Kind)
	text, next := u.keyText(i)
	return stringNode(string(text)), next
}

func (u *unpacker) extensionNode(number int8, payload []byte) protomap.Value {
	if t, ok := writableTime(number, payload); ok {
		return protomap.Value{Kind: protomap.Time, Text: t.Format(time.RFC3339Nano)}
	}
	u.loseExtension(number)
	return protomap.Value{Kind: protomap.Object, Items: []protomap.Value{
		stringNode("type"), {Kind: protomap.Number, Text: strconv.Itoa(int(number))},
		stringNode("data"), {Kind: protomap.Bytes, Text: string(payload)},
	}}
}

// A treePacker writes a Value as MessagePack.
type treePacker struct {
	packer
	keys []string // the one at hand in each open map
}

func newTreePacker(losses *loss.Ledger) *treePacker {
	p := new(treePacker)
	p.losses, p.keyAt = losses, func(depth int) string { return clip([]byte(p.keys[depth])) }
	return p
}

func (p *treePacker) convert(dst []byte, v protomap.Value) ([]byte, error) {
	p.out, p.long, p.err = dst, p.long[:0], nil
	p.node(v)
	p.widenHeads()
	return p.out, p.err
}

// node relies on a Value's text being what its kind promises.
func (p *treePacker) node(v protomap.Value) {
	switch v.Kind {
	case protomap.Null:
		p.out = append(p.out, codeNil)
	case protomap.Bool, protomap.Number:
		p.text = v.Text
		p.value(0)
	case protomap.Float32:
		f, _ := strconv.ParseFloat(v.Text, 32)
		p.out = appendFloat32(p.out, float32(f))
	case protomap.Float64:
		f, _ := strconv.ParseFloat(v.Text, 64)
		p.out = appendFloat64(p.out, f)
	case protomap.String:
		if !utf8.ValidString(v.Text) { // from a field that holds JSON text
			p.lose(halfSurrogate)
			v.Text = strings.ToValidUTF8(v.Text, "\uFFFD")
		}
		p.out = appendStr(p.out, v.Text)
	case protomap.Bytes:
		p.out = append(appendSized(p.out, bin8, uint64(len(v.Text))), v.Text...)
	case protomap.Time:
		t, _ := time.Parse(time.RFC3339Nano, v.Text)
		p.out = appendTimestamp(p.out, t)
	case protomap.Array:
		p.elements(v.Items)
	case protomap.Object:
		p.entries(v.Items)
	}
}

func (p *treePacker) elements(items []protomap.Value) {
	head, depth := p.open(fixArray), p.enter(false)
	for i, item := range items {
		p.steps[depth].at = i
		p.node(item)
	}
	p.leave()
	p.close(head, len(items))
}

func (p *treePacker) entries(items []protomap.Value) {
	head, depth, level := p.open(fixMap), p.enter(true), len(p.keys)
	p.steps[depth].at = level
	for i := 0; i < len(items); i += 2 {
		p.keys = append(p.keys[:level], items[i].Text)
		p.node(items[i])
		p.node(items[i+1])
	}
	p.keys = p.keys[:level]
	p.leave()
	p.close(head, len(items)/2)
}
