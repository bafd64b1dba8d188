package inspect_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/inspect/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protocheck"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/tree"
	"github.com/wirefit/wirefit/msgpack"
)

var (
	packSingle     = records.Reading{Format: records.Msgpack, Framing: records.Single}
	protoDelimited = records.Reading{Format: records.Proto, Framing: records.Delimited}
	protoGRPC      = records.Reading{Format: records.Proto, Framing: records.GRPC}
)

func compressedFrame(method string, message []byte) []byte {
	var b bytes.Buffer
	var w io.WriteCloser
	switch method {
	case "gzip":
		w = gzip.NewWriter(&b)
	case "deflate":
		w = zlib.NewWriter(&b)
	default:
		w = must(zstd.NewWriter(&b))
	}
	must(w.Write(message))
	w.Close()
	frame := framed(records.GRPC, b.Bytes())
	frame[0] = 1
	return frame
}

func walk(t testing.TB, in io.Reader, r records.Reading, schema *protocheck.Type) view.Summary {
	return inspect.Open(in, r, schema).Walk(t.Context(), recorder(func(*tree.Node) {}), false)
}

func TestDamage(t *testing.T) {
	schema := allTypes()
	for _, c := range []struct {
		records.Reading
		schema      *protocheck.Type
		data        string
		offset      int64
		path, cause string
	}{
		{protoSingle, nil, "\x08\x01\x00\x01", 2, "$", "field number 0"},
		{protoSingle, nil, "\x08\x01\x0f", 2, "$", "wire type 6 or 7"},
		{protoSingle, nil, "\x08\x01\x80", 2, "$", "the input ends within a tag"},
		{protoSingle, nil, "\x08" + strings.Repeat("\xff", 11), 0, "$.1", "runs past 64 bits"},
		{protoSingle, nil, "\x0d\x01\x02", 0, "$.1", "before the i32 of field 1 is complete"},
		{protoSingle, nil, "\x0b\x08\x01", 3, "$.1", "ends before group 1 does"},
		{protoSingle, nil, "\x0b\x14", 1, "$.1", "ends group 2, which is not open"},
		{protoSingle, nil, "\x0a\x20\x08\x01\x12\x09abc", 4, "$.1.2", "field 2 claims 9 bytes, and the input ends after 3"},
		{protoSingle, schema, "\x72\x03\x0a\x05a\x10\x01", 2, "$.more.name", "the enclosing message ends after 1"},
		{protoSingle, schema, "\x62\x05\x00\x00\x00\x00\x00", 6, "$.weights", "no whole float"},
		{protoSingle, schema, "\x4a\x04\x0a\x02a\xff", 5, "$.details.type_url", "not UTF-8"},
		{protoDelimited, nil, "\x02\x08\x01\x04\x08\x01", 3, "", "claims 4 bytes, and the input ends after 2"},
		{protoDelimited, nil, "\x02\x08\x01\x80", 3, "", "within the length"},
		{protoGRPC, nil, "\x00\x00\x00\x00\x00\x07", 5, "", "not with 0x07"},
		{protoGRPC, nil, "\x00\x00", 0, "", "after 2 of the 5 bytes"},
		{protoGRPC, nil, "\x01\x00\x00\x00\x02\x08\x01", 5, "", "not gzip, deflate, zstd or snappy"},
		{protoGRPC, nil, "\x01\x00\x00\x00\x03\x1f\x8b\x08", 5, "", "gzip data of the frame is damaged"},
		{packSingle, nil, "\x81\xa1a\x92\x01\xc1", 5, "$.a[1]", "never uses"},
		{packSingle, nil, "\x01\x93\x01", 3, "$", "after 1 of the 3 elements that the fixarray at offset 1 claims"},
		{packSingle, nil, "\x91\xcd\x01", 1, "$[0]", "after 2 of the 3 bytes"},
		{records.Reading{Format: records.Msgpack, Framing: records.Delimited}, nil, "\x02\x01\x01", 2, "$", "has 1 byte more"},
	} {
		s := walk(t, strings.NewReader(c.data), c.Reading, c.schema)
		if s.Damaged != 1 || s.Damage[0].Offset != c.offset || s.Damage[0].Path != c.path || !strings.Contains(s.Damage[0].Cause, c.cause) {
			t.Errorf("%q: %+v; want %q at %d in %s", c.data, s, c.cause, c.offset, c.path)
		}
	}
}

func TestCompressedFrames(t *testing.T) {
	message := bytes.Repeat([]byte("\x0a\x03abc"), 100)
	for _, method := range []string{"gzip", "deflate", "zstd"} {
		data := slices.Concat(compressedFrame(method, message), framed(records.GRPC, message))
		if got := checkSizes(t, data, records.Reading{}, nil)["$.1"]; got != 2*len(message) {
			t.Errorf("%s: field 1 has %d bytes", method, got)
		}
	}
}

// nested returns a payload within the given number of messages.
func nested(depth int, payload []byte) []byte {
	var heads []byte
	for range depth {
		heads = append(protowire.AppendVarint([]byte{0x72}, uint64(len(heads)+len(payload))), heads...)
	}
	return append(heads, payload...)
}

func TestDepthLimit(t *testing.T) {
	for _, depth := range []int{records.MaxDepth, records.MaxDepth + 1, 20_000} {
		for name, s := range map[string]view.Summary{
			"arrays":   walk(t, strings.NewReader(strings.Repeat("\x91", depth)+"\x01"), packSingle, nil),
			"groups":   walk(t, strings.NewReader(strings.Repeat("\x0b", depth)+strings.Repeat("\x0c", depth)), protoSingle, nil),
			"messages": walk(t, bytes.NewReader(nested(min(depth, 2000), []byte("\x10\x01"))), protoSingle, allTypes()),
		} {
			if refused := s.Damaged == 1 && s.Damage[0].Limit; refused != (depth > records.MaxDepth) || s.Damaged > 1 {
				t.Errorf("%d %s: %+v", depth, name, s)
			}
		}
	}
	// Without a schema, what lies deeper may be bytes as well.
	if s := walk(t, bytes.NewReader(nested(2000, []byte("\x10\x01"))), protoSingle, nil); s.Damaged > 0 {
		t.Errorf("guessed messages: %+v", s)
	}
}

// A cycle gives its text again and again.
type cycle struct {
	text string
	pos  int
}

func (c *cycle) Read(p []byte) (int, error) {
	n := copy(p, c.text[c.pos:])
	c.pos = (c.pos + n) % len(c.text)
	return n, nil
}

func TestSizeLimit(t *testing.T) {
	for r, head := range map[records.Reading]string{protoSingle: "\x0a", protoDelimited: "\xff\xff\xff\xff\x07", packSingle: "\xc6\xff\xff\xff\xff"} {
		s := walk(t, io.MultiReader(strings.NewReader(head), &cycle{text: strings.Repeat("x", 1<<16)}), r, nil)
		if s.Damaged != 1 || !s.Damage[0].Limit || !strings.Contains(s.Damage[0].Cause, "64 MiB") {
			t.Errorf("%v: %+v", r, s)
		}
	}
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestDamagedLengthsAllocateNothing(t *testing.T) {
	for _, data := range []string{"\xdd\xff\xff\xff\xff\x01", "\xc6\x03\xff\xff\xffa", "\x0a\xff\xff\xff\x1fa", "\xff\xff\xff\x1f\x08", "\x00\x03\xff\xff\xff\x08"} {
		var s view.Summary
		if n := allocated(func() { s = walk(t, strings.NewReader(data), records.Reading{}, nil) }); n > 1<<20 {
			t.Errorf("%q: %d bytes allocated for %+v", data, n, s)
		}
	}
}

func TestAVarintThatItsTypeCutsIsNamed(t *testing.T) {
	const wide = "\x81\x80\x80\x80\x10"
	for _, wire := range []string{"\x68" + wide, "\x18" + wide, "\x22\x06\x00" + wide} {
		text := render(t, []byte(wire), records.Reading{Format: records.Proto, Framing: records.Single}, allTypes(), view.Options{})
		if !bytes.Contains(text, []byte("varint is 4294967297, which this type does not hold")) {
			t.Errorf("%x:\n%s", wire, text)
		}
	}
}

func TestSizesOfAStreamNeedNoMemoryForIt(t *testing.T) {
	record := string(framed(records.Delimited, protowire.AppendString([]byte{0x0a}, strings.Repeat("x", 10_000))))
	const count = 2000
	n := allocated(func() {
		v := view.New(io.Discard, view.Options{Style: view.Style{Sizes: true}})
		in := io.LimitReader(&cycle{text: record}, int64(count*len(record)))
		if s := inspect.Open(in, records.Reading{}, nil).Walk(t.Context(), v, true); s.Records != count || s.Damaged > 0 {
			t.Errorf("%+v", s)
		}
	})
	if n > 4<<20 {
		t.Errorf("%d bytes allocated for a stream of %d", n, count*len(record))
	}
}

func TestSizesMergeKeysThatAreIDs(t *testing.T) {
	var data []byte
	for i := range 1000 {
		data = must(msgpack.Append(data, map[string]any{"users": map[string]any{fmt.Sprint("u", i): map[string]any{"age": 1}}}))
	}
	paths := checkSizes(t, data, packSingle, nil)
	if len(paths) != 4 || paths["$.users.*.age"] != 1000*len("\xa3age\x01") {
		t.Errorf("paths: %v", paths)
	}
}

func TestSizesOfEndlessPaths(t *testing.T) {
	var data []byte
	for number := range protowire.Number(60_000) {
		data = protowire.AppendString(protowire.AppendTag(data, number+1, protowire.BytesType), "\x08\x01")
	}
	if paths := checkSizes(t, data, protoSingle, nil); len(paths) > 50_001 {
		t.Errorf("%d paths", len(paths))
	}
}

func TestSizesOfRealData(t *testing.T) {
	root := testdata(t)
	for _, f := range protoFiles(root) {
		checkSizes(t, f.data, records.Reading{}, f.schema)
		checkSizes(t, f.data[:len(f.data)*2/3], records.Reading{}, nil)
	}
	for _, value := range suiteValues(t, root) {
		if s := walk(t, bytes.NewReader(value), packSingle, nil); s.Damaged > 0 || s.Records != 1 {
			t.Errorf("%x: %+v", value, s)
		}
		checkSizes(t, value, packSingle, nil)
	}
}

// BenchmarkNesting shows that a payload costs the same, however deep it lies.
func BenchmarkNesting(b *testing.B) {
	payload := protowire.AppendString([]byte{0x0a}, strings.Repeat("x", 1<<20)+"\xff")
	for _, depth := range []int{1, 900} {
		b.Run(fmt.Sprint("depth=", depth), func(b *testing.B) {
			data := nested(depth, payload)
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				walk(b, bytes.NewReader(data), protoSingle, nil)
			}
		})
	}
}
