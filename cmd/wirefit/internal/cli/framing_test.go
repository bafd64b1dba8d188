package cli

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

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

// A framingCase is a file, and what every command should make of it.
type framingCase struct {
	name, content string
	framing       records.Framing // the guess
	messages      int             // that are whole
	damaged       bool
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
		if !slices.Contains(r.Marks, "trailers") {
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
	if _, piped, _ := run(t.Context(), iotest.OneByteReader(strings.NewReader(c.content)), "convert --to json --skip-bad "+flags); piped != stdout {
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
		{name: "empty"},

		{name: "delimited, cut off", content: stream[:len(stream)-2], framing: records.Delimited, messages: 2, damaged: true},
		{name: "gRPC, cut off", content: frames[:len(frames)-2], framing: records.GRPC, messages: 2, damaged: true},
		{name: "damaged message", content: withPrefix(varintPrefix, a, "\x12\x01x\x07", b), framing: records.Delimited, messages: 2, damaged: true},
		{name: "damaged compressed frame", content: frames + "\x01" + withPrefix(uint32Prefix, "\x1f\x8b\x08") + frames, framing: records.GRPC, messages: 6, damaged: true},

		{name: "single, cut off", content: a[:5], refusal: "does not fit shop.Order"},
		{name: "ambiguous", content: "\x1a\x1a\x18" + strings.Repeat("a", 24) + "\x00", refusal: "ambiguous"},
		{name: "back to back", content: a + b + a, refusal: "would be merged"},
		{name: "four-byte lengths", content: withPrefix(uint32Prefix, a, b), refusal: "most messages are empty"},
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
		{name: "four-byte lengths", content: withPrefix(uint32Prefix, a, a), refusal: "it may be a length"},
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
