package convert

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
)

func TestStreams(t *testing.T) {
	const one = "\x0a\x01a" // a Record named a
	for _, c := range []struct {
		name           string
		o              Options // JSON where no format is named
		in, want       string
		notes, problem string
	}{
		{name: "minified", in: "\uFEFF{ \"a\" : 1.10 }\r\n\r\n[ 1 ]", want: "{\"a\":1.10}\n[1]\n"},
		{name: "empty", notes: "The input is empty"},
		{name: "split", in: `[{"a":1},2]`, want: "{\"a\":1}\n2\n", notes: "Split 1 top-level array into 2 records"},
		{name: "whole", o: Options{Whole: true}, in: `[{"a":1},2] []`, want: "[{\"a\":1},2]\n[]\n"},
		{name: "put back", o: Options{Array: true}, in: `[{"a":1},[]]`, want: "[\n{\"a\":1},\n[]\n]\n"},
		{name: "empty batches", in: `[] [{}] []`, want: "{}\n", notes: "Took 2 empty top-level arrays for no records"},
		{name: "empty arrays", in: `[] [1] []`, want: "[]\n[1]\n[]\n"},
		{name: "only an empty array", in: `[]`, want: "[]\n"},
		{name: "empty array put back", o: Options{Array: true}, in: `[]`, want: "[]\n", notes: "Took 1"},
		{name: "empty array for a message", o: Options{To: Proto}, in: `[]`, notes: "Took 1"},
		{name: "bad line", in: "{}\n{\"a\":1,}\n{}", want: "{}\n", problem: "standard input:2:7: trailing comma"},
		{name: "array stays open", o: Options{Array: true}, in: "{}\n{", want: "[\n{}", problem: ":2:2:"},
		{name: "skipped line", o: Options{SkipBad: true}, in: "{}\nx\n[]", want: "{}\n[]\n", notes: "Skipped 1 bad record, starting with standard input:2:1"},
		{name: "all skipped", o: Options{SkipBad: true}, in: "x", problem: "no record is left"},
		{name: "a loss is not skipped", o: Options{To: Msgpack, SkipBad: true}, in: "{}\n\n1e999", want: "\x80", problem: "standard input:3: record 2: $: "},

		{name: "kept as written", o: Options{From: Msgpack, To: Msgpack}, in: "\xd1\x00\x01\xd4\x07a", want: "\xd1\x00\x01\xd4\x07a"},
		{name: "never used", o: Options{From: Msgpack}, in: "\x80\x91\xc1", want: "{}\n", problem: "record 2 at offset 1: at offset 2, 0xc1"},
		{name: "cut value", o: Options{From: Msgpack}, in: "\x92\xa5ab", problem: "this fixstr needs 6 bytes, and the input ends after 3"},
		{name: "cut container", o: Options{From: Msgpack}, in: "\x82\xa1a", problem: "ends where a value should start"},
		{name: "cut tail skipped", o: Options{From: Msgpack, SkipBad: true}, in: "\x80\x92\x01", want: "{}\n", notes: "left out the last 2 bytes"},
		{name: "too deep", o: Options{From: Msgpack}, in: strings.Repeat("\x91", 1000) + "\x90", problem: "offset 1000 nests deeper than the limit of 1,000 levels"},
		{name: "JSON for MessagePack", o: Options{From: Msgpack}, in: "{\n \"a\": 1}", problem: "give --from json"},
		{name: "like gzip", o: Options{From: Msgpack, FromFraming: Single}, in: "\x1f\x8b" + strings.Repeat("\xa0\x01", 11),
			want: "31\n{" + strings.Repeat(`"":1,`, 10) + "\"\":1}\n", notes: "starts like gzip"},

		{name: "delimited by default", o: Options{To: Proto}, in: `{"name":"a"}`, want: "\x03" + one, notes: "--framing single writes"},
		{name: "single", o: Options{To: Proto, ToFraming: Single}, in: `{"name":"a"}`, want: one},
		{name: "two for single", o: Options{To: Proto, ToFraming: Single}, in: `{"name":"a"} {}`, problem: "record 2: the single framing holds one"},
		{name: "none for single", o: Options{To: Proto, ToFraming: Single}, problem: "the input has none"},
		{name: "single detected", o: Options{From: Proto}, in: one, want: "{\"name\":\"a\"}\n", notes: "as one Protobuf message"},
		{name: "stream of one detected", o: Options{From: Proto}, in: "\x03" + one, want: "{\"name\":\"a\"}\n", notes: "(--framing delimited)"},
		{name: "empty message detected", o: Options{From: Proto}, in: "\x00", want: "{}\n", notes: "(--framing delimited)"},
		{name: "no bytes", o: Options{From: Proto}, notes: "--framing single reads it as one empty message"},
		{name: "no bytes as single", o: Options{From: Proto, FromFraming: Single}, want: "{}\n"},
		{name: "both fit", o: Options{From: Proto}, in: "\x10\x10\x0a\x0a\x0c123456789\x1a\x01x", problem: "give --framing single or --framing delimited"},
		{name: "gRPC frame", o: Options{From: Proto, To: Proto, ToFraming: Delimited}, in: "\x00\x00\x00\x00\x03" + one, want: "\x03" + one, notes: "(--from-framing grpc)"},
		{name: "gRPC written", o: Options{To: Proto, ToFraming: GRPC}, in: `{"name":"a"} {}`, want: "\x00\x00\x00\x00\x03" + one + "\x00\x00\x00\x00\x00"},
		{name: "framed MessagePack written", o: Options{To: Msgpack, ToFraming: Delimited}, in: `[1] {}`, want: "\x02\x91\x01\x01\x80"},
		{name: "bad framed values skipped", o: Options{From: Msgpack, FromFraming: Delimited, SkipBad: true}, in: "\x02\x80\x80\x01\x91\x00\x01\xc1\x01\x80",
			want: "{}\n", notes: "Skipped 4 bad records, starting with standard input: record 1 at offset 0: the message has 1 byte after its MessagePack value"},
		{name: "small integers", o: Options{From: Msgpack}, in: "\x01\x02\x01\x03", problem: "bare small integer"},
		{name: "small integers as given", o: Options{From: Msgpack, FromFraming: Single}, in: "\x01\x02\x01\x03", want: "1\n2\n1\n3\n"},
		{name: "reframed with unknown fields", o: Options{From: Proto, To: Proto, ToFraming: Single}, in: "\x05" + one + "\x78\x01", want: one + "\x78\x01", notes: "delimited"},
		{name: "neither fits", o: Options{From: Proto}, in: "\xff\xff", problem: "does not fit Record without framing"},
		{name: "JSON for Protobuf", o: Options{From: Proto}, in: `{"name":"a"}`, problem: "give --from json"},
		{name: "cut message", o: Options{From: Proto}, in: "\x03" + one + "\x09" + one + one, want: "{\"name\":\"a\"}\n", notes: "delimited",
			problem: "record 2 at offset 4: the message claims 9 bytes, and the input ends after 6"},
		{name: "damaged message skipped", o: Options{From: Proto, FromFraming: Delimited, SkipBad: true}, in: "\x01\x0a\x00", want: "{}\n", notes: "Skipped 1 bad record"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.o.From, c.o.To = cmp.Or(c.o.From, JSON), cmp.Or(c.o.To, JSON)
			got, notes, err := run(t, c.o, c.in)
			if got != c.want || !strings.Contains(notes, c.notes) || c.notes == "" && notes != "" ||
				(err != nil) != (c.problem != "") || !strings.Contains(fmt.Sprint(err), c.problem) {
				t.Errorf("%q with notes %q and error %v;\nwant %q, %q and %q", got, notes, err, c.want, c.notes, c.problem)
			}
		})
	}
}

// A message's length is also a tag, and some lengths are those of real fields. A few inputs
// then fit the schema in two framings, and must be refused.
func TestFramingOfEveryLength(t *testing.T) {
	refused := 0
	for size := range 300 {
		for _, text := range []string{`{"name":"%s"}`, `{"count":1,"parts":[{"name":"%s"}]}`} {
			line := fmt.Sprintf(text, "x"+strings.Repeat("x", size)) + "\n"
			for _, c := range []struct {
				framing records.Framing
				lines   string
			}{{Single, line}, {Delimited, line}, {Delimited, line + line}, {GRPC, line}, {GRPC, line + line}} {
				wire, _, _ := run(t, Options{From: JSON, To: Proto, ToFraming: c.framing}, c.lines)
				back, _, err := run(t, Options{From: Proto, To: JSON}, wire)
				if back == "" && strings.Contains(fmt.Sprint(err), "ambiguous") {
					refused++
				} else if back != c.lines || err != nil {
					t.Errorf("%s as %s comes back as %s, %v", c.lines, c.framing, back, err)
				}
			}
		}
	}
	if refused > 3 {
		t.Errorf("%d inputs are refused as ambiguous", refused)
	}
}

// silentPipe returns a pipe that holds text and then stays open.
func silentPipe(t *testing.T, text string) (io.Reader, *io.PipeWriter) {
	r, w := io.Pipe()
	t.Cleanup(func() { w.Close() })
	return io.MultiReader(strings.NewReader(text), r), w
}

func TestDamagedLengthsAreRefusedAtOnce(t *testing.T) {
	const limit = "limit of 64 MiB"
	for _, c := range []struct {
		o        Options
		in, want string
	}{
		{Options{From: Msgpack, To: JSON}, "\xdd\xff\xff\xff\xff", limit},
		{Options{From: Msgpack, To: JSON}, "\xdb\x04\x00\x00\x00", limit},
		{Options{From: Msgpack, To: JSON}, "\xdd\x03\x00\x00\x00\xdf\x01\x00\x00\x00", limit},
		{Options{From: Proto, To: JSON, FromFraming: Delimited}, "\xff\xff\xff\xff\x0f", limit},
		{Options{From: Proto, To: JSON}, "\xff\xff\xff\xff\x0f", "does not fit Record"},
	} {
		in, _ := silentPipe(t, c.in)
		if _, err := runOn(t, c.o, in, io.Discard); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%x: %v", c.in, err)
		}
	}
}

func TestSlowPipeGetsItsRecords(t *testing.T) {
	for _, c := range []struct {
		from     records.Format
		in, want string
	}{
		{JSON, "{}\n", "{}\n"},
		{JSON, "\xff\xfe{\x00}\x00", "{}\n"},
		{Msgpack, "\x80", "{}\n"},
		{Proto, "\x02\x10\x01", "{\"count\":1}\n"},
		{Msgpack, "\x81\xa1a\x01", "{\"a\":1}\n"},
		{Msgpack, "\x04\x81\xa1a\x01", "{\"a\":1}\n"},
		{Proto, "\x00\x00\x00\x00\x02\x10\x01", "{\"count\":1}\n"},
	} {
		in, feed := silentPipe(t, c.in)
		r, out := io.Pipe()
		done := make(chan error)
		go func() {
			_, err := runOn(t, Options{From: c.from, To: JSON}, in, out)
			done <- err
		}()
		stuck := time.AfterFunc(20*time.Second, func() { out.Close() })
		got := make([]byte, len(c.want))
		_, err := io.ReadFull(r, got)
		stuck.Stop()
		feed.Close()
		if err = cmp.Or(err, <-done); err != nil || string(got) != c.want {
			t.Errorf("%q: %q, %v", c.in, got, err)
		}
	}
}
