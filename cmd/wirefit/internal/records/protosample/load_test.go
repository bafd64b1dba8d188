package protosample_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/protosample"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protofile"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
)

// folder writes files into a new folder.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	if err := protofile.Output(files).Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func open(t *testing.T, text, message string) *protosource.Schema {
	t.Helper()
	s, err := protosource.Open(filepath.Join(folder(t, map[string]string{"a.proto": text}), "a.proto"), message, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustLoad(t *testing.T, s *protosource.Schema, path string) *protosample.Set {
	t.Helper()
	set, err := protosample.Load(t.Context(), s.Type, []string{path}, records.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func loadText(t *testing.T, s *protosource.Schema, input string, o records.Options) (*protosample.Set, error) {
	o.Stdin = strings.NewReader(input)
	return protosample.Load(t.Context(), s.Type, []string{"-"}, o)
}

func delimited[T string | []byte](messages ...T) string {
	var stream []byte
	for _, m := range messages {
		stream = protowire.AppendBytes(stream, []byte(m))
	}
	return string(stream)
}

func example(t *testing.T) (*protosource.Schema, *protosample.Set) {
	t.Helper()
	s, err := protosource.Open("../../../../../examples/order.proto", "Order", nil)
	if err != nil {
		t.Fatal(err)
	}
	return s, mustLoad(t, s, "../../../../../examples/orders.ndjson")
}

func TestFormsOfTheExample(t *testing.T) {
	s, fromJSON := example(t)
	if len(fromJSON.Wire) != 400 || fromJSON.Binary || len(fromJSON.Notes) != 1 || !bytes.Contains(fromJSON.Messages[0], []byte(`"user_id":5`)) {
		t.Fatalf("got %d messages with notes %q", len(fromJSON.Wire), fromJSON.Notes)
	}
	stream, each := delimited(fromJSON.Wire...), map[string]string{"README": "not a sample"}
	for i, wire := range fromJSON.Wire {
		each[fmt.Sprintf("%03d.binpb", i)] = string(wire)
	}
	var zipped bytes.Buffer
	z := gzip.NewWriter(&zipped)
	fmt.Fprint(z, stream)
	z.Close()
	for _, files := range []map[string]string{
		each, {"a.bin": stream}, {"a.pb.gz": zipped.String()}, {"a.pb.zst": string(zstd.EncodeTo(nil, []byte(stream)))},
	} {
		set := mustLoad(t, s, folder(t, files))
		if !set.Binary || !slices.EqualFunc(set.Wire, fromJSON.Wire, bytes.Equal) || !bytes.Contains(set.Messages[0], []byte(`","userId":"5`)) {
			t.Errorf("got %d messages with notes %q", len(set.Wire), set.Notes)
		}
	}

	o := records.Options{MaxMessages: 7, Seed: 3}
	text, err := loadText(t, s, string(bytes.Join(fromJSON.Messages, []byte("\n"))), o)
	if err != nil {
		t.Fatal(err)
	}
	binary, err := loadText(t, s, stream, o)
	if err != nil || binary.Total != 400 || len(binary.Origins) != 7 || !slices.Equal(binary.Origins, text.Origins) {
		t.Errorf("JSON and binary are sampled differently: %v", err)
	}

	if _, err := protosample.Load(t.Context(), s.Type, []string{folder(t, map[string]string{"a.json": "{}", "b.bin": stream})}, o); !strings.Contains(fmt.Sprint(err), "one kind") {
		t.Errorf("loading both kinds: %v", err)
	}
}

const small = `syntax = "proto3"; import "google/protobuf/any.proto";
	enum Colour { RED = 0; }
	message M { string name = 1; int64 user_id = 2; repeated M parts = 3; map<string, Colour> colours = 4; google.protobuf.Any any = 5; }`

func name(text string) string { return "\x0a" + delimited(text) }

// Lengths pass through every byte that could start JSON, UTF-16 or a tag.
func TestDetectsAtEveryLength(t *testing.T) {
	s := open(t, small, "")
	for n := 1; n < 300; n++ {
		for _, filler := range []string{"x", " ", `"`, "{}", "\x10\x01"} {
			m := name(strings.Repeat(filler, n)[:n])
			for input, count := range map[string]int{m: 1, delimited(m): 1, delimited(m, "", m): 3} {
				set, err := loadText(t, s, input, records.Options{})
				if err == nil && !set.Binary && strings.Trim(input, "\n\t\r\x1a\x1e {}") == "" {
					continue // it is JSON as well, and fits
				}
				if err != nil || !set.Binary || len(set.Wire) != count || string(set.Wire[0]) != m {
					t.Errorf("%q: got %+v, %v", input, set, err)
				}
			}
		}
	}
}

func TestNotesAndErrors(t *testing.T) {
	s, good := open(t, small, ""), name("a good message")
	for _, c := range []struct {
		input, want string
		left        int // under SkipBad
	}{
		{"\n{\"userId\":1}\n{\"user_id\":\"2\"}", "Read 1 file as the JSON form of M.", 2},
		{"\xff\xfe{\x00}\x00", "JSON form", 1},
		{`[{"name":"a"}] []`, "array", 1},
		{`{"name":"a","x":1,"parts":[{"y":{}}],"colours":{"k":"PINK"}}`, "lacks: $.colours.*, $.parts[].y, $.x.", 1},
		{`{"any":{"@type":"x/google.protobuf.Duration","value":"1s"}}`, "JSON form", 1},
		{"{}\n{\"name\":1}", "standard input:2: this message does not fit M: invalid value for string field name: 1", 1},
		{`{"other":1}`, "none of its keys is a field: $.other", 0},
		{"Title\n{}", ":1:1: ", 1},
		{"", "is empty", 0},
		{good + "\x78\x01", "leaves out fields that M lacks", 1},
		{good + good, "back to back, which would be merged; give --framing single", 0},
		{"\x78\x01", "all of its fields are unknown", 0},
		{"\x08\x01", "all of its fields are unknown", 0},
		{"\x0a\x01\xff", "not UTF-8", 0},
		{"\x00\x00\x00", "most messages are empty", 0},
		{good + "\x10", "does not fit M without framing", 0},
		{"\x2a" + delimited(name("x/Absent")), "has no JSON form", 0},
		{delimited(good, "\x78\x01", good), "standard input:2: this message does not fit M: all of", 2},
		{delimited(good, good, good)[:40], "standard input:3: the message claims 16 bytes, and the input ends after 5", 2},
		{delimited(good, good) + "\xff\xff\xff\x7f", "64 MiB", 2},
	} {
		set, err := loadText(t, s, c.input, records.Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(set.Notes, " ")
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.input, got, c.want)
		}
		set, skipErr := loadText(t, s, c.input, records.Options{SkipBad: true})
		if (skipErr != nil) != (c.left == 0) || skipErr == nil && (len(set.Wire) != c.left || (set.Skipped == 1) != (err != nil)) {
			t.Errorf("%q, skipping: got %+v, %v", c.input, set, skipErr)
		}
	}
}

func TestHexIDsAreNoted(t *testing.T) {
	s := open(t, `syntax = "proto3"; message M { bytes span_id = 1; repeated bytes links = 2; bytes blob = 3; }`, "")
	set, err := loadText(t, s, `{"spanId":"eee19b7ec3c1b174","links":["0011223344556677"],"blob":"AAAAAAAAAAEAAAAA"}`, records.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if notes := strings.Join(set.Notes, "\n"); !strings.Contains(notes, "The bytes in links, spanId look like hex") {
		t.Error(notes)
	}
}
