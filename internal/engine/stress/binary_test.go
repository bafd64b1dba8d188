package stress_test

import (
	"encoding/binary"
	"encoding/json"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/wirefit/wirefit/msgpack"
	"github.com/wirefit/wirefit/proto"
)

// The first bytes of MessagePack's forms with a length of four bytes.
const str32, array32, map32 = "\xdb", "\xdd", "\xdf"

// counted puts a MessagePack header before an input, which claims n.
func counted(head string, body input) input {
	return func(n int) []byte { return append(binary.BigEndian.AppendUint32([]byte(head), uint32(n)), body(n)...) }
}

func units(unit string) input { return repeated("", unit, "") }

// sameBytesClaimed nests a hundred headers, each of which claims all that follows them.
func sameBytesClaimed(head, key string) input {
	return func(n int) []byte {
		header := append(binary.BigEndian.AppendUint32([]byte(head), uint32(n/2)), key...)
		return append(slices.Repeat(header, 100), units("\xc1")(n)...)
	}
}

var msgpackDecodings = []decoding{
	{"false length", million, counted(str32, units("")), into(new(string), new([]byte), new(any)), refused("unexpected EOF", 0)},
	{"false count", million, counted(array32, units("")), into(new([]wide), new(any)), refused("unexpected EOF", 0)},
	{"nested false counts", million, sameBytesClaimed(array32, ""), into(new(any), new(nest)), refused("0xc1", 65)},
	{"nested false maps", million, sameBytesClaimed(map32, "\xa4Next"), into(new(any), new(node)), refused("0xc1", 0)},
	{"deep arrays", million, repeated("", "\x91", "\xc0"), into(new(any), new(nest), new(msgpack.RawMessage)), refused("MaxDepth", 0)},
	{"deep maps", million, repeated("", "\x81\xa4Next", "\xc0"), into(new(node), new(any), new(struct{})), refused("MaxDepth", 0)},
	{"deep keys", million, nestedText("\x81", "\xc0", "\xc0"), into(new(any), new(node)), refused("MaxDepth", 0)},

	{"digits", million, counted(str32, units("7")), into(new(int64), new(uint8), new(float64)), refused("cannot unmarshal str", 0)},
	{"digits kept", million, counted(str32, units("7")), into(new(json.Number), new(any)), taken(2)},
	{"digits in a key", million, func(n int) []byte { return append(counted("\x81"+str32, units("7"))(n), 1) },
		into(new(map[int]int), new(map[uint8]int)), refused("cannot unmarshal str", 2)},

	{"unknown keys", million, counted(map32, numbered("", "\xa6%06x\x01", "")), into(new(node)), taken(0)},
	{"distinct keys", million / 10, counted(map32, numbered("", "\xa6%06x\x01", "")), into(new(any), new(map[any]int)), taken(32)},
	{"repeated keys", million, counted(map32, units("\xa4Name\xa0")), into(new(node), new(map[string]string)), taken(1)},
	{"repeated lists", million / 4, counted(map32, units("\xa4Kids\x91\x80")), into(new(node)), taken(24)},
	{"repeated maps", million / 10, counted(map32, numbered("", "\xa5Index\x81\xa6%06x\x80", "")), into(new(node)), taken(40)},

	{"tiny elements", million / 100, counted(array32, units("\x80")), into(new([]wide), new([]*wide)), taken(5000)},
	{"tiny entries", million / 100, counted(map32, numbered("", "\xa7%07d\x80", "")), into(new(map[int]wide)), taken(200)},
	{"tiny maps", million / 10, counted(array32, units("\x81\xa0\x00")), into(new(any)), taken(140)},
	{"type errors", million, counted(array32, units("\x01")), into(new([]wide), new([]level)), refused("cannot unmarshal integer", 65)},
}

// enclosed puts an input in Protobuf fields with these tags, the outermost first.
func enclosed(tags string, body input) input {
	return func(n int) []byte { return enclose(tags, body(n)) }
}

// deep nests fields with these tags n times over.
func deep(tags string) input {
	return func(n int) []byte { return enclose(string(units(tags)(n)), nil) }
}

// enclose writes backwards, so that it copies nothing twice.
func enclose(tags string, data []byte) []byte {
	slices.Reverse(data)
	for i := len(tags) - 1; i >= 0; i-- {
		start := len(data)
		data = protowire.AppendVarint(append(data, tags[i]), uint64(start))
		slices.Reverse(data[start:])
	}
	slices.Reverse(data)
	return data
}

type wides struct {
	List     []wide          `protobuf:"1"`
	Pointers []*wide         `protobuf:"2"`
	Index    map[string]wide `protobuf:"3"`
	Levels   []level         `protobuf:"4"`
}

// Generated messages. The options of a descriptor are handed to protobuf-go.
type (
	descriptor = descriptorpb.DescriptorProto
	object     = structpb.Struct
	value      = structpb.Value
)

var trees = into(new(node), new(descriptor))

var protoDecodings = []decoding{
	{"false length", million, repeated("\x0a\xff\xff\xff\xff\x07", "a", ""), trees, refused("unexpected EOF", 0)},
	{"false run", million, repeated("\x1a\x01\x00", "\x1a\x00", ""), trees, refused("field number", 65)},
	{"deep lists", million, deep("\x1a"), trees, refused("MaxDepth", 0)},
	{"deep maps", million / 2, deep("\x22\x12"), into(new(node)), refused("MaxDepth", 0)},
	{"deep oneofs", million / 2, deep("\x32\x0a"), into(new(value)), refused("MaxDepth", 0)},
	{"deep open values", million / 2, deep("\x42\x0a"), into(new(any)), refused("MaxDepth", 0)},
	{"deep groups", million, nestedText("\x7b", "", "\x7c"), trees, refused("unknown field 15", 0)},

	{"endless varint", million, repeated("\x78", "\xff", "\x01"), trees, refused("overflow", 0)},
	{"endless packed varint", million, enclosed("\x2a", repeated("", "\xff", "\x01")), into(new(node)), refused("64 bits", 0)},
	{"digits kept", million, enclosed("\x32", units("7")), into(new(json.Number), new(any)), taken(2)},

	{"unknown fields", million, units("\x78\x01"), trees, taken(8)},
	{"repeated fields", million, units("\x0a\x01a"), trees, taken(2)},
	{"distinct keys", million / 10, numbered("", "\x0a\x08\x0a\x06%06x", ""), into(new(object)), taken(24)},
	{"repeated keys", million, units("\x0a\x00"), into(new(map[string]string), new(object)), taken(40)},
	{"broken runs", million / 4, units("\x1a\x00\x78\x01"), trees, taken(160)},
	{"broken packed runs", million, units("\x2a\x01\x01"), into(new(node)), taken(16)},
	{"broken maps", million / 10, numbered("", "\x22\x08\x0a\x06%06x\x78\x01", ""), into(new(node)), taken(64)},
	{"merged messages", million / 4, units("\x12\x02\x1a\x00"), into(new(node)), taken(160)},
	{"merged oneofs", million / 4, units("\x32\x02\x0a\x00"), into(new(value)), taken(40)},
	{"merged open values", million / 4, units("\x42\x02\x0a\x00"), into(new(any)), taken(40)},
	{"merged options", million / 4, units("\x3a\x02\x78\x01"), into(new(descriptor)), taken(8)},

	{"tiny elements", million / 100, units("\x0a\x00"), into(new(wides)), taken(2500)},
	{"tiny pointers", million / 100, units("\x12\x00"), into(new(wides), new(descriptor)), taken(600)},
	{"tiny entries", million / 100, numbered("", "\x1a\x08\x0a\x06%06x", ""), into(new(wides)), taken(200)},
	{"tiny converted", million, units("\x22\x00"), into(new(wides)), taken(8)},
}

// falseFrameCases claim just under and far over the default limit of a stream, and
// then end.
func falseFrameCases() (cases []costCase) {
	for _, frame := range []struct {
		name, head string
		outcome
	}{
		{"msgpack/false frame", str32 + "\x00\x3f\xff\x00", refused("unexpected EOF", bufferCost)},
		{"msgpack/huge frame", array32 + "\xff\xff\xff\xff", refused("MaxSize", 0)},
		{"proto/false frame", "\xff\xff\xff\x01", refused("unexpected EOF", bufferCost)},
		{"proto/huge frame", "\xff\xff\xff\xff\xff\xff\xff\xff\x7f", refused("MaxSize", 0)},
	} {
		cases = append(cases, costCase{frame.name + "/byte by byte", million / 4, func(n int) (int, func() error) {
			data := repeated(frame.head, "a", "")(n)
			if frame.name[0] == 'm' {
				return len(data), func() error { return msgpack.NewDecoder(trickle(data)).Decode(new(node)) }
			}
			return len(data), func() error { return proto.NewDecoder(trickle(data)).Decode(new(node)) }
		}, frame.outcome})
	}
	return cases
}
