package convert

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/msgwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protomap"
	"github.com/wirefit/wirefit/internal/engine/mem"
)

// MessagePack and Protobuf are converted through a [protomap.Value], which unlike JSON keeps bytes,
// times, both sizes of float and the type of a key.

// Pack returns a Value as MessagePack, or the first loss.
func Pack(v protomap.Value) ([]byte, error) {
	p := newValuePacker(nil, nil)
	v.Emit(p)
	return p.out, p.err
}

// Unpack is the inverse of Pack. It requires one whole, well-formed value.
func Unpack(wire []byte) (protomap.Value, error) { return newUnpacker(nil, nil).build(wire) }

// build is convert with a Value for its result, which is valid until the next call.
func (u *unpacker) build(wire []byte) (protomap.Value, error) {
	const growth = 4 // for the one byte of -32, which is about the most
	u.wire, u.err = wire, nil
	u.built.Reset(growth * len(wire))
	u.node(0)
	return u.built.Value(), u.err
}

func (u *unpacker) node(i int) (next int) {
	h, payload, next := u.read(i)
	switch h.Kind {
	case msgwalk.Array, msgwalk.Map:
		return u.branch(next, h)
	case msgwalk.Ext:
		u.extensionNode(h.ExtType, payload)
	default:
		u.built.Scalar(u.leaf(h, payload))
	}
	return next
}

// leaf returns a Value that is valid until the next call.
func (u *unpacker) leaf(h msgwalk.Head, payload []byte) protomap.Value {
	switch h.Kind {
	case msgwalk.Bool:
		return protomap.Value{Kind: protomap.Bool, Text: strconv.FormatBool(h.N == 1)}
	case msgwalk.Uint, msgwalk.Int:
		u.out = appendScalar(u.out[:0], h)
		return protomap.Value{Kind: protomap.Number, Text: mem.String(u.out)}
	case msgwalk.Float32:
		return protomap.Float(h.Float(), 32)
	case msgwalk.Float64:
		return protomap.Float(h.Float(), 64)
	case msgwalk.Str:
		return stringNode(mem.String(payload))
	case msgwalk.Bin:
		return protomap.Value{Kind: protomap.Bytes, Text: mem.String(payload)}
	}
	return protomap.Value{}
}

func stringNode(s string) protomap.Value { return protomap.Value{Kind: protomap.String, Text: s} }

func (u *unpacker) branch(i int, h msgwalk.Head) (next int) {
	kind, isMap := protomap.Array, h.Kind == msgwalk.Map
	if isMap {
		kind = protomap.Object
	}
	u.built.Open(kind, int(h.N))
	depth := u.enter(isMap)
	for n := range int(h.N) {
		if u.steps[depth].at = n; isMap {
			u.steps[depth].at = i
			i = u.keyNode(i)
		}
		i = u.node(i)
	}
	u.leave()
	u.built.Close(kind)
	return i
}

func (u *unpacker) keyNode(i int) (next int) {
	h, payload, next := u.read(i)
	switch h.Kind {
	case msgwalk.Str, msgwalk.Uint, msgwalk.Int, msgwalk.Bool:
		u.built.Key(u.leaf(h, payload))
		return next
	}
	u.loseKey(h.Kind)
	text, next := u.keyText(i)
	u.built.Key(stringNode(mem.String(text)))
	return next
}

func (u *unpacker) extensionNode(number int8, payload []byte) {
	if t, ok := writableTime(number, payload); ok {
		u.built.Scalar(protomap.Value{Kind: protomap.Time, Text: t.Format(time.RFC3339Nano)})
		return
	}
	u.loseExtension(number)
	u.built.Open(protomap.Object, 2)
	u.built.Key(stringNode("type"))
	u.built.Scalar(protomap.Value{Kind: protomap.Number, Text: strconv.Itoa(int(number))})
	u.built.Key(stringNode("data"))
	u.built.Scalar(protomap.Value{Kind: protomap.Bytes, Text: mem.String(payload)})
	u.built.Close(protomap.Object)
}

// A valuePacker is a [protomap.Writer] of MessagePack.
type valuePacker struct {
	packer
	drain drain
	keys  [][]byte // the start of the current key at each depth
}

func newValuePacker(losses *loss.Counter, to drain) *valuePacker {
	p := &valuePacker{drain: to}
	p.losses, p.keyAt = losses, func(depth int) string { return loss.ClipKey(p.keys[depth]) }
	return p
}

func (p *valuePacker) reset(dst []byte) { p.out, p.steps, p.err = dst, p.steps[:0], nil }

// next starts a value.
func (p *valuePacker) next() {
	p.out = drained(p.out, p.drain)
	if last := len(p.steps) - 1; last >= 0 && !p.steps[last].isKey {
		p.steps[last].at++
	}
}

func (p *valuePacker) Open(kind protomap.Kind, count int) {
	p.next()
	fix, depth := byte(fixArray), p.enter(kind == protomap.Object)
	if depth == len(p.keys) {
		p.keys = append(p.keys, nil)
	}
	if p.steps[depth].at = -1; kind == protomap.Object {
		fix, p.steps[depth].at = fixMap, depth
	}
	if count <= maxFixCount {
		p.out = append(p.out, fix|byte(count))
	} else {
		p.out = appendLongHead(p.out, fix, count)
	}
}

func (p *valuePacker) Close(protomap.Kind) { p.leave() }

func (p *valuePacker) Key(v protomap.Value) {
	key := &p.keys[len(p.steps)-1]
	*key = append((*key)[:0], v.Text[:min(len(v.Text), loss.MaxKeyBytes)]...)
	p.Scalar(v)
}

// Scalar relies on a Value's text being what its kind promises.
func (p *valuePacker) Scalar(v protomap.Value) {
	switch p.next(); v.Kind {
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
	}
}
