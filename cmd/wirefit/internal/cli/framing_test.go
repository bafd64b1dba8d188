package cli

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/snappy"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protosample"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

func withPrefix(prefix func(size int) []byte, messages ...string) (all string) {
	for _, m := range messages {
		all += string(prefix(len(m))) + m
	}
	return all
}

func varintPrefix(size int) []byte { return binary.AppendUvarint(nil, uint64(size)) }
func uint32Prefix(size int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(size)) }
func grpcPrefix(size int) []byte   { return append([]byte{0}, uint32Prefix(size)...) }

// eachLine spells each message in some way, and puts a newline after it.
func eachLine(spell func([]byte) string, messages ...string) (all string) {
	for _, m := range messages {
		all += spell([]byte(m)) + "\n"
	}
	return all
}

func asItIs(b []byte) string { return string(b) }

func snappyBlock(content string) string { return string(snappy.Encode(nil, []byte(content))) }

func snappyStream(content string) string {
	var b strings.Builder
	w := snappy.NewBufferedWriter(&b)
	_, _ = io.WriteString(w, content)
	w.Close()
	return b.String()
}

// schemaSeven is Confluent's header up to the message indexes.
const schemaSeven = "\x00\x00\x00\x00\x07"

// A framingCase is a file, and what every command should make of it.
type framingCase struct {
	name, content string
	framing       records.Framing // the guess
	messages      int             // that are whole
	damaged       bool
	late          bool   // a slow pipe passes on the first record before the separator shows, and is then refused
	refusal       string // if set, only inspect reads it without a flag, and warns
}

// inspected is the part of inspect's JSON output that says how it read the input.
type inspected struct {
	Framing   records.Framing
	Also      []struct{}
	Suspicion string
	Damaged   int
	Records   []struct{ Marks []string }
}

func (c framingCase) checkInspect(t *testing.T, flags string) {
	code, stdout, stderr := run(t.Context(), nil, "inspect --json in.bin "+flags)
	var got inspected
	if err := json.Unmarshal([]byte(stdout), &got); err != nil {
		t.Fatalf("inspect: exit %d, %v: %s", code, err, stderr)
	}
	if c.refusal != "" {
		if len(got.Also) == 0 && got.Suspicion == "" && got.Damaged == 0 {
			t.Errorf("inspect gives no warning: %s", stdout)
		}
		return
	}
	messages := 0
	for _, r := range got.Records {
		if !slices.Contains(r.Marks, "trailers") && !slices.Contains(r.Marks, "blank") {
			messages++
		}
	}
	if messages -= got.Damaged; messages != c.messages || c.framing != "" && got.Framing != c.framing || (code == exitFailure) != c.damaged {
		t.Errorf("inspect: exit %d, %d messages as %s: %s", code, messages, got.Framing, stderr)
	}
}

// checkConvert returns the records as JSON.
func (c framingCase) checkConvert(t *testing.T, flags string) string {
	strict, _, _ := run(t.Context(), nil, "convert --to json in.bin "+flags)
	code, stdout, stderr := run(t.Context(), nil, "convert --to json --skip-bad in.bin "+flags)
	switch {
	case c.refusal != "":
		if code != exitUsage || stdout != "" || !strings.Contains(stderr, c.refusal) || !strings.Contains(stderr, "give --framing") {
			t.Errorf("convert: exit %d, %q, %s", code, stdout, stderr)
		}
	case code != exitOK || strings.Count(stdout, "\n") != c.messages || (strict != exitOK) != c.damaged:
		t.Errorf("convert: exit %d, and %d without --skip-bad: %s%s", code, strict, stdout, stderr)
	}
	code, piped, _ := run(t.Context(), iotest.OneByteReader(strings.NewReader(c.content)), "convert --to json --skip-bad "+flags)
	if c.late && (code != exitUsage || strings.Count(piped, "\n") != 1) || !c.late && piped != stdout {
		t.Errorf("convert: a slow pipe gives %q, and the file %q", piped, stdout)
	}
	return stdout
}

func (c framingCase) checkLoad(t *testing.T, schema *protosource.Schema) {
	set, err := protosample.Load(t.Context(), schema.Type, []string{"in.bin"}, records.Options{SkipBad: true})
	switch {
	case c.refusal != "" || c.messages == 0:
		if !strings.Contains(fmt.Sprint(err), cmp.Or(c.refusal, "is empty")) {
			t.Errorf("load: %v", err)
		}
	case err != nil:
		t.Errorf("load: %v", err)
	case set.Total != c.messages || (set.Skipped > 0) != c.damaged || !set.Binary:
		t.Errorf("load: %d messages: %q", set.Total, set.Notes)
	}
}

func TestCommandsAgreeOnProtobuf(t *testing.T) {
	a, b, long := someWire, "\x12\x03bye\x1a\x01x", lengthField(2, strings.Repeat("long ", 60))
	stream, frames := withPrefix(varintPrefix, a, long, b), withPrefix(grpcPrefix, a, long, b)
	const header = schemaSeven + "\x00"
	for _, c := range []framingCase{
		{name: "single", content: a, framing: records.Single, messages: 1},
		{name: "delimited", content: stream, framing: records.Delimited, messages: 3},
		{name: "one delimited", content: withPrefix(varintPrefix, a), framing: records.Delimited, messages: 1},
		{name: "with an empty message", content: withPrefix(varintPrefix, "", a, b), framing: records.Delimited, messages: 3},
		{name: "gRPC", content: frames, framing: records.GRPC, messages: 3},
		{name: "one gRPC frame", content: withPrefix(grpcPrefix, a), framing: records.GRPC, messages: 1},
		{name: "gRPC-Web trailers", content: frames + "\x80" + withPrefix(uint32Prefix, "grpc-status:0\r\n"), framing: records.GRPC, messages: 3},
		{name: "compressed frame", content: "\x01" + withPrefix(uint32Prefix, gzipped(a)) + frames, framing: records.GRPC, messages: 4},
		{name: "gzip", content: gzipped(stream), framing: records.Delimited, messages: 3},
		{name: "zstd", content: zstdOf(frames), framing: records.GRPC, messages: 3},
		{name: "four-byte lengths", content: withPrefix(uint32Prefix, a, long, b), framing: records.BigEndian, messages: 3},
		{name: "little-endian lengths", content: "\x0a\x00\x00\x00" + a + "\x08\x00\x00\x00" + b, framing: records.LittleEndian, messages: 2},
		{name: "newlines", content: eachLine(asItIs, a, long, b), framing: records.Newline, messages: 3},
		{name: "hex", content: eachLine(hex.EncodeToString, a, long, b), framing: records.Hex, messages: 3},
		{name: "base64", content: eachLine(base64.StdEncoding.EncodeToString, a, long, b), framing: records.Base64, messages: 3},
		{name: "hex with a line of spaces", content: eachLine(hex.EncodeToString, a, b) + "  \r\n", framing: records.Hex, messages: 2},
		{name: "hex with a blank line at the end", content: eachLine(hex.EncodeToString, a, b) + "\n", framing: records.Hex, messages: 2},
		{name: "base64 with blank lines at the end", content: eachLine(base64.StdEncoding.EncodeToString, a, b) + "\r\n\r\n", framing: records.Base64, messages: 2},
		{name: "Confluent", content: header + a, framing: records.Confluent, messages: 1},
		{name: "Confluent by kcat", content: eachLine(asItIs, header+a, header+b), framing: "newline+confluent", messages: 2},
		{name: "Confluent with lengths", content: withPrefix(uint32Prefix, header+a, header+b), framing: "be32+confluent", messages: 2},
		{name: "snappy block", content: snappyBlock(long), framing: records.Snappy, messages: 1},
		{name: "snappy stream", content: snappyStream(stream), framing: records.Delimited, messages: 3},
		{name: "empty"},

		{name: "delimited, cut off", content: stream[:len(stream)-2], framing: records.Delimited, messages: 2, damaged: true},
		{name: "gRPC, cut off", content: frames[:len(frames)-2], framing: records.GRPC, messages: 2, damaged: true},
		{name: "kcat's tombstone", content: withPrefix(uint32Prefix, header+a) + "\xff\xff\xff\xff" + withPrefix(uint32Prefix, header+b), framing: "be32+confluent", messages: 2, damaged: true},
		{name: "damaged message", content: withPrefix(varintPrefix, a, "\x12\x01x\x07", b), framing: records.Delimited, messages: 2, damaged: true},
		{name: "damaged compressed frame", content: frames + "\x01" + withPrefix(uint32Prefix, "\x1f\x8b\x08") + frames, framing: records.GRPC, messages: 6, damaged: true},

		{name: "single, cut off", content: a[:5], refusal: "does not fit shop.Order"},
		{name: "ambiguous", content: "\x1a\x1a\x18" + strings.Repeat("a", 24) + "\x00", refusal: "ambiguous"},
		{name: "back to back", content: a + b + a, refusal: "would be merged"},
		{name: "hex with a blank line", content: eachLine(hex.EncodeToString, a, "", b), refusal: "may be an empty message", late: true},
		{name: "two-byte lengths", content: withPrefix(varintPrefix, "", a, "", b), refusal: "a wider length"},
		{name: "eight-byte lengths", content: withPrefix(uint32Prefix, "", a, "", b), refusal: "a wider length"},
		{name: "zeros", content: strings.Repeat("\x00", 10), refusal: "most messages are empty"},
	} {
		t.Run(c.name, func(t *testing.T) {
			convertFolder(t, map[string]string{"in.bin": c.content, "a.proto": someProto})
			schema, err := protosource.Open("a.proto", "", nil)
			if err != nil {
				t.Fatal(err)
			}
			c.checkLoad(t, schema)
			c.checkConvert(t, "--from proto --proto a.proto")
			c.checkInspect(t, "--from proto --proto a.proto")
			if c.refusal == "" && c.content != "" {
				c.checkInspect(t, "")
			}
		})
	}
}

func TestCommandsAgreeOnMessagePack(t *testing.T) {
	a, long := "\x82\xa2id\x01\xa4name\xa5hello", "\x81\xa4name\xd9\xc8"+strings.Repeat("long ", 40)
	const lines = `{"id":1,"name":"hello"}` + "\n"
	for _, c := range []framingCase{
		{name: "back to back", content: a + long + a, framing: records.Single, messages: 3},
		{name: "delimited", content: withPrefix(varintPrefix, a, long, a), framing: records.Delimited, messages: 3},
		{name: "gRPC", content: withPrefix(grpcPrefix, a, long), framing: records.GRPC, messages: 2},
		{name: "gzip", content: gzipped(a + a), framing: records.Single, messages: 2},
		{name: "cut off", content: a + a + a[:9], framing: records.Single, messages: 2, damaged: true},
		{name: "delimited, cut off", content: withPrefix(varintPrefix, a, a, a)[:40], framing: records.Delimited, messages: 2, damaged: true},
		{name: "empty"},
		{name: "four-byte lengths", content: withPrefix(uint32Prefix, a, a), framing: records.BigEndian, messages: 2},
		{name: "newlines", content: eachLine(asItIs, a, long), framing: records.Newline, messages: 2, late: true},
		{name: "base64", content: eachLine(base64.StdEncoding.EncodeToString, a, long), framing: records.Base64, messages: 2},
		{name: "Confluent", content: schemaSeven + a + schemaSeven + a, framing: records.Confluent, messages: 2},
		{name: "snappy block", content: snappyBlock(a + long), framing: records.Snappy, messages: 2},
		{name: "another separator", content: a + "," + a + ",", refusal: "a length or a separator", late: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			convertFolder(t, map[string]string{"in.bin": c.content, "a.proto": someProto})
			if got := c.checkConvert(t, "--from msgpack"); c.messages > 0 && !strings.HasPrefix(got, lines) {
				t.Errorf("convert gives %s", got)
			}
			c.checkInspect(t, "--from msgpack")
			// bench takes no MessagePack, and must not mistake it for Protobuf.
			if code, stdout, _ := run(t.Context(), nil, "bench --types --proto a.proto in.bin"); code != exitUsage {
				t.Errorf("bench: exit %d: %s", code, stdout)
			}
		})
	}
}

func TestNoCommandTakesJSONForBinary(t *testing.T) {
	convertFolder(t, map[string]string{"in.bin": someJSON, "a.proto": someProto})
	for args, want := range map[string]string{
		"bench --types --proto a.proto":                  "as the JSON form of shop.Order",
		"convert --from proto --to json --proto a.proto": "this is JSON text, not Protobuf",
		"convert --from msgpack --to json":               "this is JSON text, not MessagePack",
		"inspect":                                        "looks like JSON text",
	} {
		if _, _, stderr := run(t.Context(), nil, args+" in.bin"); !strings.Contains(stderr, want) {
			t.Errorf("%s: %s", args, stderr)
		}
	}
}

func TestFramingFlagOverridesARefusal(t *testing.T) {
	convertFolder(t, map[string]string{"in.bin": someWire + someWire, "a.proto": someProto, "in.msgpack": "\x01\x80"})
	for args, want := range map[string]string{
		"--from proto --to json --framing single in.bin":                    `{"name":"hello","tags":[],"id":150}` + "\n",
		"--from msgpack --to proto --from-framing delimited in.msgpack":     "\x00",
		"--from proto --to proto --framing single --to-framing grpc in.bin": withPrefix(grpcPrefix, someWire+someWire),
	} {
		if code, stdout, stderr := run(t.Context(), nil, "convert --proto a.proto "+args); code != exitOK || stdout != want {
			t.Errorf("%s: exit %d, %q: %s", args, code, stdout, stderr)
		}
	}
	schema, err := protosource.Open("a.proto", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	if set, err := protosample.Load(t.Context(), schema.Type, []string{"in.bin"}, records.Options{Framing: records.Single}); err != nil || set.Total != 1 {
		t.Errorf("load: %v", err)
	}
}

func TestDelimitedMessagePackCutInItsFirstMessage(t *testing.T) {
	whole := withPrefix(varintPrefix, "\x83\xa2id\x01\xa4name\xa5hello\xa4tags\x92\xa1a\xa1b")
	for size := 2; size < len(whole); size++ {
		for _, flags := range []string{"", " --skip-bad"} {
			code, stdout, stderr := run(t.Context(), strings.NewReader(whole[:size]), "convert --from msgpack --to json"+flags)
			if code != exitUsage || stdout != "" {
				t.Errorf("%d bytes%s: exit %d, %q: %s", size, flags, code, stdout, stderr)
			}
		}
	}
}

func TestConvertWritesEachFraming(t *testing.T) {
	const a, b, header = someWire, "\x12\x03bye", schemaSeven + "\x00"
	convertFolder(t, map[string]string{"a.proto": someProto, "in.binpb": withPrefix(varintPrefix, a, b)})
	for framing, want := range map[string]string{
		"be32":                            withPrefix(uint32Prefix, a, b),
		"le32":                            "\x0a\x00\x00\x00" + a + "\x05\x00\x00\x00" + b,
		"newline":                         a + "\n" + b + "\n",
		"hex":                             "120568656c6c6f389601\n1203627965\n",
		"base64":                          "EgVoZWxsbziWAQ==\nEgNieWU=\n",
		"snappy+grpc":                     snappyBlock(withPrefix(grpcPrefix, a, b)),
		"confluent --schema-id 7":         header + a + header + b,
		"be32+confluent --schema-id 7":    withPrefix(uint32Prefix, header+a, header+b),
		"newline+confluent --schema-id 7": eachLine(asItIs, header+a, header+b),
	} {
		if code, stdout, stderr := run(t.Context(), nil, "convert --proto a.proto --to proto in.binpb --to-framing "+framing); code != exitOK || stdout != want {
			t.Errorf("%s: exit %d, %q: %s", framing, code, stdout, stderr)
		}
	}
}

func TestConfluentIndexesNameTheMessage(t *testing.T) {
	const first, nested = schemaSeven + "\x00" + "\x08\x01", "\x00\x00\x01\x86\xca" + "\x04\x02\x00" + "\x0a\x01x"
	convertFolder(t, map[string]string{
		"a.proto":  `syntax = "proto3"; message A { int32 n = 1; } message B { message C { string s = 1; } }`,
		"in.binpb": withPrefix(uint32Prefix, first, nested), "bare.binpb": "\x08\x01", "c.json": `{"s":"x"}`,
	})
	for _, c := range []struct {
		args       string
		code       int
		out, notes string
	}{
		{"convert --to json in.binpb", exitOK, `{"n":1}` + "\n" + `{"s":"x"}`, "schema id 100042 and the message indexes [1 0]: B.C"},
		{"convert --to proto --to-framing confluent in.binpb", exitOK, first + nested, "schema id 7"},
		{"convert --to proto --message C --framing confluent --schema-id 100042 c.json", exitOK, nested, ""},
		{"convert --to json --message A in.binpb", exitUsage, `{"n":1}`, "this is B.C, not A"},
		{"convert --to json --message C --skip-bad in.binpb", exitOK, `{"s":"x"}`, "Skipped 1 bad record"},
		{"convert --to json bare.binpb", exitUsage, "", "--message"},
		{"convert --to proto --message C --framing confluent c.json", exitUsage, "", "give --schema-id"},
		{"convert --to proto --message C --schema-id 7 c.json", exitUsage, "", "--schema-id is for output with Confluent's header"},
		{"convert --to json --framing confluent+be32 in.binpb", exitUsage, "", "only +confluent after it"},
		{"inspect in.binpb", exitOK, "schema id 100042, message indexes [1 0]", ""},
		{"inspect bare.binpb", exitUsage, "", "--message"},
		{"bench --types --message A in.binpb", exitUsage, "", "this is B.C, not A"},
	} {
		code, stdout, stderr := run(t.Context(), nil, c.args+" --proto a.proto")
		if code != c.code || !strings.Contains(stdout, c.out) || !strings.Contains(stderr, c.notes) {
			t.Errorf("%s: exit %d, %q: %s", c.args, code, stdout, stderr)
		}
	}
}

func TestReencodedBytesAreNamed(t *testing.T) {
	var latin1, utf16 string
	for _, c := range []byte(someWire) {
		latin1, utf16 = latin1+string(rune(c)), utf16+string([]byte{c, 0})
	}
	for content, want := range map[string]string{
		"\xff\xfe" + utf16 + "\r\x00\n\x00":     "saved as UTF-16 text",
		"\uFEFF" + latin1:                       "with a byte-order mark",
		strings.ToValidUTF8(someWire, "\uFFFD"): "U+FFFD has replaced",
		latin1:                                  "converted from Latin-1",
		strings.ReplaceAll(withPrefix(varintPrefix, someWire, someWire), "\n", "\r\n"): "written in text mode",
	} {
		convertFolder(t, map[string]string{"a.proto": someProto, "in.binpb": content})
		for _, command := range []string{"convert --to json", "bench --types", "inspect"} {
			code, stdout, stderr := run(t.Context(), nil, command+" --proto a.proto in.binpb")
			if said := strings.Join(strings.Fields(stdout+stderr), " "); code == exitOK && command != "inspect" || !strings.Contains(said, want) {
				t.Errorf("%s of %q: exit %d: %s", command, content, code, said)
			}
		}
	}
}

func TestNewlineAfterAValueLongerThanTheHead(t *testing.T) {
	long := "\x91\xdb" + withPrefix(uint32Prefix, strings.Repeat("x", 2*records.HeadBytes))
	code, stdout, stderr := run(t.Context(), strings.NewReader(eachLine(asItIs, long, "\x80")), "convert --from msgpack --to json")
	if code != exitOK || !strings.HasSuffix(stdout, `x"]`+"\n{}\n") || !strings.Contains(stderr, "--framing newline") {
		t.Errorf("exit %d: %s", code, stderr)
	}
}

func TestWhatFitsNoFramingIsNamed(t *testing.T) {
	const avro, request = schemaSeven + "\x0ahello\xac\x02\x04\x02x\x02y\x00", "\x12\x40" + "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	encoded := base64.StdEncoding.EncodeToString([]byte(request))
	for _, c := range []struct {
		content, want string
		inspect       bool
	}{
		{avro, "schema id 7, and what follows may be Avro", true},
		{withPrefix(uint32Prefix, avro, avro), "schema id 7, and what follows may be Avro", true},
		{eachLine(asItIs, schemaSeven+`{"id":1}`, schemaSeven+`{"id":2}`), "schema id 7, and what follows is JSON", true},
		{encoded[:76] + "\n" + encoded[76:] + "\n", "base64 -d", false},
		{eachLine(base64.StdEncoding.EncodeToString, withPrefix(grpcPrefix, request)), "gRPC-Web text", false},
		{withPrefix(grpcPrefix, someWire+request)[:40], "cut off in its first message", false},
	} {
		convertFolder(t, map[string]string{"a.proto": someProto, "in.bin": c.content})
		if code, stdout, stderr := run(t.Context(), nil, "convert --from proto --to json --proto a.proto in.bin"); code != exitUsage || stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("convert of %q: exit %d, %q: %s", c.content, code, stdout, stderr)
		}
		if _, stdout, _ := run(t.Context(), nil, "inspect in.bin"); c.inspect && !strings.Contains(stdout, c.want) {
			t.Errorf("inspect of %q: %s", c.content, stdout)
		}
	}
}

func TestTwoMembersOfAOneofAreNotMerged(t *testing.T) {
	convertFolder(t, map[string]string{"a.proto": `syntax = "proto3"; message E { oneof kind { string opened = 2; string closed = 3; } }`})
	code, stdout, stderr := run(t.Context(), strings.NewReader("\x12\x03one\x1a\x03two"), "convert --from proto --to json --proto a.proto")
	if code != exitUsage || stdout != "" || !strings.Contains(stderr, "the oneof kind comes twice") {
		t.Errorf("exit %d, %q: %s", code, stdout, stderr)
	}
}

func TestTextFramingTakesTextFilesFromAFolder(t *testing.T) {
	convertFolder(t, map[string]string{"a.proto": someProto, "in/a.hex": eachLine(hex.EncodeToString, someWire), "in/b.binpb": someWire})
	for _, command := range []string{"convert --from proto --to json", "inspect", "bench --types"} {
		if code, _, stderr := run(t.Context(), nil, command+" --proto a.proto --framing hex in"); code != exitOK || !strings.Contains(stderr, "Left out 1 file") {
			t.Errorf("%s: exit %d: %s", command, code, stderr)
		}
	}
}
