package inspect_test

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/klauspost/compress/snappy"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
	"github.com/wirefit/wirefit/internal/engine/enginetest"
	"github.com/wirefit/wirefit/msgpack"
)

func allTypes() *protocheck.Type {
	s := must(protosource.Open("testdata/all.proto", "All", nil))
	return &protocheck.Type{Message: s.Message, Types: s.Types}
}

func seeds() [][]byte {
	message := []byte("\x0a\x06名字\x10\x03\x22\x02\x00\x01\x2a\x0e\x0a\x01k\x12\x09\x09\x00\x00\x00\x00\x00\x00\xf8\x3f\x33\x08\x01\x34" +
		"\x3a\x02\x08\x01\x4a\x0f\x0a\x08/zoo.All\x12\x03\x0a\x01x\x62\x04\x00\x00\xc0\x7f\x72\x05\x72\x03\x0a\x01\x1b\xa2\x06\x01z")
	packed := []byte("\x85\xa4name\xa3\x1b[m\xa4more\x92\x81\x01\xc0\xcb\x7f\xf0\x00\x00\x00\x00\x00\x00\x91\x01\xd6\xff\x00\x00\x00\x01\xc4\x01k\xc7\x01\x05x\xa1\xff\xd3\x80\x00\x00\x00\x00\x00\x00\x00")
	return [][]byte{
		message, packed, append(bytes.Clone(packed), packed...), framed(records.Delimited, message, nil, message), framed(records.Delimited, packed, packed),
		append(framed(records.GRPC, message), "\x80\x00\x00\x00\x04a:\r\n"...), compressedFrame("gzip", message), compressedFrame("zstd", packed),
		framed(records.BigEndian, message, packed), framed(records.Newline, message, nil, message), framed(records.Hex, message), framed(records.Base64, packed, packed),
		written(records.Reading{Format: records.Proto, Framing: "newline+confluent"}, message, message), framed(records.Snappy, packed, packed),
		[]byte("\xdd\xff\xff\xff\xff\x01"), []byte("\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"), []byte("\x0b\x13\x0c"), {0xc1}, {},
	}
}

func FuzzInspect(f *testing.F) {
	for _, seed := range seeds() {
		for way := range ways {
			f.Add(seed, uint8(way))
		}
	}
	schema := allTypes()
	f.Fuzz(func(t *testing.T, data []byte, way uint8) { check(t, data, int(way), schema) })
}

func TestDamagedSeeds(t *testing.T) {
	schema, seeds := allTypes(), seeds()
	enginetest.Run(t, 1000, func(r enginetest.Rand) error {
		check(t, enginetest.Damage(r, bytes.Clone(enginetest.Pick(r, seeds...)), "\x00", "\x0c", "\x80", "\xc1", "\xdc\xff"), r.IntN(ways), schema)
		return nil
	})
}

// ways counts the readings, guessed ones among them, with and without a schema.
const ways = 3 * 2 * len(fuzzedFramings)

var fuzzedFramings = [...]records.Framing{
	"", records.Single, records.Delimited, records.GRPC, records.BigEndian, records.Newline, records.Hex, records.Base64, records.Confluent, "newline+confluent",
}

func check(t *testing.T, data []byte, way int, schema *protocheck.Type) {
	checkValidity(t, data, schema)
	r := records.Reading{
		Format:  []records.Format{"", records.Proto, records.Msgpack}[way%3],
		Framing: fuzzedFramings[way/6%len(fuzzedFramings)],
	}
	checkViews(t, data, r, []*protocheck.Type{nil, schema}[way/3%2])
}

func validProto(b []byte, group protowire.Number) (rest []byte, ok bool) {
	for len(b) > 0 {
		number, wire, n := protowire.ConsumeTag(b)
		if n < 0 || number > protowire.MaxValidNumber {
			return nil, false
		}
		switch b = b[n:]; wire {
		case protowire.EndGroupType:
			return b, number == group
		case protowire.StartGroupType:
			if b, ok = validProto(b, number); !ok {
				return nil, false
			}
		default:
			if n = protowire.ConsumeFieldValue(number, wire, b); n < 0 {
				return nil, false
			}
			b = b[n:]
		}
	}
	return nil, group == 0
}

func checkValidity(t *testing.T, data []byte, schema *protocheck.Type) {
	agree := func(reference string, valid bool, r records.Reading, schema *protocheck.Type, one bool) {
		inAny := false
		s := inspect.Open(iotest.OneByteReader(bytes.NewReader(data)), r, schema).Walk(t.Context(), recorder(func(n *tree.Node) {
			inAny = inAny || n.Name == "type_url" // protobuf-go does not look into an Any
		}), false)
		// Nor does it check the numbers of the fields within an unknown group.
		if s.Damaged > 0 && (s.Damage[0].Limit || inAny || schema != nil && strings.Contains(s.Damage[0].Cause, "number above")) {
			return
		}
		if ours := s.Damaged == 0 && (!one || s.Records == 1); ours != valid {
			t.Fatalf("%q: valid is %t for %s, and we have %+v", data, valid, reference, s)
		}
	}
	_, valid := validProto(data, 0)
	agree("protowire", valid, protoSingle, nil, false)
	if valid, known := validTyped(data, schema); known {
		agree("protobuf-go", valid, protoSingle, schema, false)
	}
	var raw msgpack.RawMessage
	agree("msgpack", msgpack.Unmarshal(data, &raw) == nil, packSingle, nil, true)
}

func validTyped(data []byte, schema *protocheck.Type) (valid, known bool) {
	defer func() { _ = recover() }() // dynamicpb panics on a map entry whose key comes in two wire types
	err := proto.UnmarshalOptions{Resolver: schema.Types}.Unmarshal(data, dynamicpb.NewMessage(schema.Message))
	return err == nil, true
}

func render(t *testing.T, data []byte, r records.Reading, schema *protocheck.Type, o view.Options) []byte {
	var out bytes.Buffer
	source := inspect.Open(bytes.NewReader(data), r, schema)
	o.Guess = source.Guess
	v := view.New(&out, o)
	if err := v.Finish(source.Walk(t.Context(), v, o.Sizes)); err != nil {
		t.Fatal(err)
	}
	if !utf8.Valid(out.Bytes()) || strings.ContainsFunc(out.String(), func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) }) {
		t.Fatalf("%q as %v: the output has control codes: %q", data, r, out.Bytes())
	}
	return out.Bytes()
}

func checkViews(t *testing.T, data []byte, r records.Reading, schema *protocheck.Type) {
	render(t, data, r, schema, view.Options{})
	render(t, data, r, schema, view.Options{Style: view.Style{Sizes: true}})
	if out := render(t, data, r, schema, view.Options{Style: view.Style{JSON: true}}); !json.Valid(out) {
		t.Fatalf("%q as %v: not JSON: %s", data, r, out)
	}
	checkSizes(t, data, r, schema)
}

// checkSizes checks that each byte is counted once, and returns the paths.
func checkSizes(t *testing.T, data []byte, r records.Reading, schema *protocheck.Type) map[string]int {
	var sizes struct {
		Framing records.Framing
		Size    int
		Totals  struct{ Tags, Lengths, Values, Framing, Unread, Compression int }
		Paths   []struct {
			Path                         string
			Bytes, Tags, Lengths, Values int
		}
	}
	out := render(t, data, r, schema, view.Options{Style: view.Style{JSON: true, Sizes: true}})
	if err := json.Unmarshal(out, &sizes); err != nil {
		t.Fatalf("%q as %v: %v in %s", data, r, err, out)
	}
	if sizes.Framing.IsSnappy() { // as in a compressed file, sizes count what it holds
		data = must(snappy.Decode(nil, data))
	}
	paths, own, all := map[string]int{}, 0, sizes.Totals
	for _, p := range sizes.Paths {
		if min(p.Tags, p.Lengths, p.Values) < 0 {
			t.Fatalf("%q as %v: %+v", data, r, p)
		}
		own += p.Tags + p.Lengths + p.Values
		paths[p.Path] = p.Bytes
	}
	if own != paths["$"] || own != all.Tags+all.Lengths+all.Values || own+all.Framing+all.Unread-all.Compression != len(data) || sizes.Size != len(data) {
		t.Fatalf("%.200q as %v: the sizes do not add up to %d: %.2000s", data, r, len(data), out)
	}
	return paths
}
