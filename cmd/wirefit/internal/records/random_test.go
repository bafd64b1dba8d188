package records_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/klauspost/compress/snappy"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/internal/engine/protokind"
	"github.com/wirefit/wirefit/msgpack"
)

// A generator makes random messages, in which the byte 10 is common.
type generator struct{ *rand.Rand }

func (g generator) size() int {
	return []int{10, g.IntN(12), g.IntN(40), g.IntN(40), g.IntN(300)}[g.IntN(5)]
}

func (g generator) number() uint64 {
	return []uint64{10, g.Uint64N(128), g.Uint64N(1 << 20), g.Uint64N(1 << 31)}[g.IntN(4)]
}

func (g generator) text() string {
	letters := []rune("abcdefghijklmnopqrstuvwxyzABCDEF0123456789 -_.:/é")
	if g.IntN(20) == 0 {
		letters = append(letters, '\n', '名')
	}
	text := make([]rune, g.size())
	for i := range text {
		text[i] = letters[g.IntN(len(letters))]
	}
	return string(text)
}

func (g generator) bytes() []byte {
	b := make([]byte, g.size())
	for i := range b {
		b[i] = byte(g.Uint32())
	}
	return b
}

// proto writes some of the fields, in the order of their numbers as encoders do.
func (g generator) proto(typ protoreflect.MessageDescriptor) (b []byte) {
	for i := range typ.Fields().Len() {
		d, count := typ.Fields().Get(i), min(g.IntN(5), 1)
		if d.IsList() {
			count = g.IntN(4)
		}
		for range count {
			switch b = protowire.AppendTag(b, d.Number(), protokind.WireType(d.Kind())); d.Kind() {
			case protoreflect.StringKind:
				b = protowire.AppendString(b, g.text())
			case protoreflect.BytesKind:
				b = protowire.AppendBytes(b, g.bytes())
			case protoreflect.MessageKind:
				b = protowire.AppendBytes(b, g.proto(d.Message()))
			case protoreflect.FloatKind:
				b = protowire.AppendFixed32(b, math.Float32bits(g.Float32()))
			case protoreflect.DoubleKind, protoreflect.Fixed64Kind:
				b = protowire.AppendFixed64(b, math.Float64bits(float64(g.number())/8))
			case protoreflect.BoolKind:
				b = append(b, 1)
			default:
				b = protowire.AppendVarint(b, g.number())
			}
		}
	}
	return b
}

func (g generator) value(depth int) any {
	kind := g.IntN(8)
	if depth == 0 {
		kind = []int{0, 0, 0, 1}[g.IntN(4)]
	}
	switch {
	case kind == 0 && depth < 3:
		m := map[string]any{}
		for range g.IntN(6) {
			m[[]string{"id", "n", "city", "tags", "createdAt", "user", "a"}[g.IntN(7)]] = g.value(depth + 1)
		}
		return m
	case kind == 1 && depth < 3:
		list := make([]any, g.IntN(5))
		for i := range list {
			list[i] = g.value(depth + 1)
		}
		return list
	case kind <= 3:
		return g.text()
	case kind <= 5:
		return g.number()
	}
	return []any{nil, true, g.Float64(), g.bytes()}[g.IntN(4)]
}

var sortedCodec = must(msgpack.New(msgpack.Config{Deterministic: true}))

// messages returns n of the type, or of MessagePack if that is nil.
func (g generator) messages(typ protoreflect.MessageDescriptor, n int) (all [][]byte) {
	for len(all) < n {
		if typ == nil {
			all = append(all, must(sortedCodec.Marshal(g.value(0))))
		} else if m := g.proto(typ); len(m) > 0 || len(all) > 0 {
			all = append(all, m)
		}
	}
	return all
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// frame lays out messages without the package's writer. Header is Confluent's.
func frame(framing records.Framing, header []byte, messages [][]byte) (b []byte) {
	for i, m := range messages {
		if framing.HasConfluent() {
			m = slices.Concat(header, m)
		}
		if framing.IsText() && len(m) == 0 && i == len(messages)-1 { // blank lines at the end are no messages
			b = append(b, `""`...)
		}
		switch size := uint32(len(m)); framing.Separator() {
		case records.Delimited:
			b = protowire.AppendBytes(b, m)
		case records.GRPC:
			b = append(binary.BigEndian.AppendUint32(append(b, 0), size), m...)
		case records.BigEndian:
			b = append(binary.BigEndian.AppendUint32(b, size), m...)
		case records.LittleEndian:
			b = append(binary.LittleEndian.AppendUint32(b, size), m...)
		case records.Newline:
			b = append(append(b, m...), '\n')
		case records.Hex:
			b = append(hex.AppendEncode(b, m), '\n')
		case records.Base64:
			b = append(base64.StdEncoding.AppendEncode(b, m), '\n')
		default:
			b = append(b, m...)
		}
	}
	if framing.IsSnappy() {
		return snappy.Encode(nil, b)
	}
	return b
}
