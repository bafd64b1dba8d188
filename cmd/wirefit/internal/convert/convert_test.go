package convert

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/protosource"
	"github.com/wirefit/wirefit/msgpack"
)

const (
	JSON, Proto, Msgpack    = records.JSON, records.Proto, records.Msgpack
	Single, Delimited, GRPC = records.Single, records.Delimited, records.GRPC
)

var recordSchema = sync.OnceValues(func() (*protosource.Schema, error) { return protosource.Open("testdata/record.proto", "", nil) })

// runOn converts standard input, by the schema of a Record unless o has another.
func runOn(t testing.TB, o Options, in io.Reader, out io.Writer) (notes string, err error) {
	t.Helper()
	if o.Schema == nil {
		if o.Schema, err = recordSchema(); err != nil {
			t.Fatal(err)
		}
	}
	o.Stdin, o.Notice = in, func(note string) { notes += note + "\n" }
	o.Inputs, o.Output, o.Stdout = []string{"-"}, "-", out
	err = Run(t.Context(), o)
	return notes, err
}

func run(t testing.TB, o Options, in string) (out, notes string, err error) {
	t.Helper()
	var b strings.Builder
	notes, err = runOn(t, o, strings.NewReader(in), &b)
	return b.String(), notes, err
}

// through converts in from the first format to each of the others in turn.
func through(t testing.TB, in string, formats ...records.Format) string {
	t.Helper()
	for i, to := range formats[1:] {
		out, _, err := run(t, Options{From: formats[i], To: to, Whole: true}, in)
		if err != nil {
			t.Fatalf("%.200q from %s to %s: %v", in, formats[i], to, err)
		}
		in = out
	}
	return in
}

func pack(t testing.TB, v any) string {
	t.Helper()
	wire, err := msgpack.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(wire)
}

func TestAllPairs(t *testing.T) {
	forms := map[records.Format]string{
		JSON:    `{"count":300,"name":"名"}` + "\n{}\n" + `{"parts":[{"wide":0.5}]}` + "\n",
		Msgpack: "\x82\xa5count\xcd\x01\x2c\xa4name\xa3名" + "\x80" + "\x81\xa5parts\x91\x81\xa4wide\xcb\x3f\xe0\x00\x00\x00\x00\x00\x00",
		Proto:   "\x08\x10\xac\x02\x0a\x03名" + "\x00" + "\x0b\x42\x09\x29\x00\x00\x00\x00\x00\x00\xe0\x3f",
	}
	for from, in := range forms {
		for to, want := range forms {
			var slowly strings.Builder
			_, err := runOn(t, Options{From: from, To: to}, iotest.OneByteReader(strings.NewReader(in)), &slowly)
			if got := through(t, in, from, to); got != want || slowly.String() != want || err != nil {
				t.Errorf("%s to %s: %q, and byte by byte %q, %v; want %q", from, to, got, slowly.String(), err, want)
			}
		}
	}
}

func TestJSONRoundTrip(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{in: `{"z":1,"a":2,"z":3,"":{}}`},
		{in: `[1.0,0.0,-0.0,1,0,-1,0.1,1e+21,1e-7,5e-324,1.7976931348623157e+308,0.30000000000000004]`},
		{in: `[9007199254740993,18446744073709551615,-9223372036854775808]`},
		{in: `["\"\\\b\f\n\r\t\u0000\u001b","名字😀<&>",true,false,null,[],[[]]]`},
		{in: `"` + strings.Repeat(`名\n`, 20_000) + `"`},
		{in: strings.Repeat("[", 1000) + strings.Repeat("]", 1000)},
		{`[-0,1E2,1.50,0e999,100000000000000000000.0]`, `[-0.0,100.0,1.5,0.0,100000000000000000000.0]`},
		{`"\u00E9\/\uD83D\ude00\ufffd"`, "\"é/😀\uFFFD\""},
	} {
		if c.want == "" {
			c.want = c.in
		}
		if got := through(t, c.in, JSON, Msgpack, JSON); got != c.want+"\n" {
			t.Errorf("%.200s came back as %.200s", c.in, got)
		}
	}
}

func TestMsgpackAsJSON(t *testing.T) {
	in := pack(t, []any{float32(0.1), float32(2), []byte("hi?"), time.Unix(1, 5e8), int64(-5)})
	if got, want := through(t, in, Msgpack, JSON), `[0.1,2.0,"aGk/","1970-01-01T00:00:01.5Z",-5]`+"\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// A record is the Go struct that goes with the schema.
type record struct {
	Name   string           `json:"name,omitzero"`
	Count  int64            `json:"count,omitzero"`
	Data   []byte           `json:"data,omitzero"`
	At     time.Time        `json:"at,omitzero"`
	Wide   float64          `json:"wide,omitzero"`
	Narrow float32          `json:"narrow,omitzero"`
	Names  map[int32]string `json:"names,omitzero"`
	Parts  []record         `json:"parts,omitzero"`
	Big    uint64           `json:"big,omitzero"`
	Flags  map[bool]float64 `json:"flags,omitzero"`
}

func TestProtobufKeepsWhatJSONWouldNot(t *testing.T) {
	nan := math.Float64frombits(0x7ff8000000000001)
	for _, r := range []record{
		{Name: "a", Count: math.MinInt64, Data: []byte{0, 0xff}, Big: math.MaxUint64},
		{Wide: 1, Narrow: 0.1, Names: map[int32]string{-7: "x"}, Flags: map[bool]float64{true: math.Copysign(0, -1)}},
		{Wide: nan, Narrow: float32(math.Inf(-1)), Parts: make([]record, 70_000)},
		{At: time.Unix(1, 0), Parts: []record{{At: time.Unix(1, 1)}, {At: time.Unix(-1, 1)}}},
	} {
		if in := pack(t, r); through(t, in, Msgpack, Proto, Msgpack) != in {
			t.Errorf("%.200x came back as %.200x", in, through(t, in, Msgpack, Proto, Msgpack))
		}
	}
}

func TestLosses(t *testing.T) {
	for _, c := range []struct {
		from, to         records.Format
		in, path, reason string
		lossy            string // the output, as JSON
	}{
		{JSON, Msgpack, `{"a":[0,18446744073709551616]}`, "$.a[1]", "past 64 bits", `{"a":[0,18446744073709552000.0]}`},
		{JSON, Msgpack, `-9223372036854775809`, "$", "past 64 bits", `-9223372036854776000.0`},
		{JSON, Msgpack, `{"x":{},"a\u001bb":9007199254740993.0}`, `$["a\x1bb"]`, "float64 would change", `{"x":{},"a\u001bb":9007199254740992.0}`},
		{JSON, Msgpack, `[1e-400]`, "$[0]", "float64 would change", `[0.0]`},
		{JSON, Msgpack, `[4e-324]`, "$[0]", "float64 would change", `[5e-324]`},
		{JSON, Msgpack, `[1e400]`, "$[0]", "range of float64", `[null]`},
		{JSON, Msgpack, `{"a":"\ud83d\u0041"}`, "$.a", "half a surrogate", "{\"a\":\"\uFFFDA\"}"},
		{Msgpack, JSON, pack(t, map[string]any{"a": []any{math.NaN()}}), "$.a[0]", "NaN", `{"a":[null]}`},
		{Msgpack, JSON, "\x81\xa1a\x81\xff\x02", "$.a", "key of type integer", `{"a":{"-1":2}}`},
		{Msgpack, JSON, "\x81\x92\x91\x01\x02\x03", "$", "key of type array", `{"kpEBAg==":3}`},
		{Msgpack, JSON, "\x91\xd4\x07a", "$[0]", "extension type 7", `[{"type":7,"data":"YQ=="}]`},
		{Msgpack, JSON, pack(t, time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)), "$", "years 0 to 9999", `{"type":-1,"data":"AAAAAAAAADr/9EGA"}`},
		{Msgpack, JSON, "\x91\xa3a\xff\n", "$[0]", "not UTF-8", "[\"a\uFFFD\\n\"]"},
		{JSON, Proto, `{"parts":[{"name":"a","other":1}]}`, "$.parts[0].other", "no such key", `{"parts":[{"name":"a"}]}`},
		{Msgpack, Proto, "\x82\xa4name\xa1a\xa4data\xd4\x07a", "$.data", "extension type 7", `{"name":"a"}`},
		{Msgpack, Proto, "\x81\xa5names\x81\xc0\xa1a", "$.names", "key of type nil", `{}`},
		{Proto, Msgpack, "\x04\x10\x01\x78\x01", "$", "no field 15", `{"count":1}`},
	} {
		_, _, err := run(t, Options{From: c.from, To: c.to}, c.in)
		if lost, ok := errors.AsType[*loss.Error](err); !ok || lost.Path != c.path || !strings.Contains(lost.Reason, c.reason) {
			t.Errorf("%q: %v; want %q at %s", c.in, err, c.reason, c.path)
		}
		twice := c.in + c.in
		if c.from == JSON {
			twice = c.in + "\n" + c.in
		}
		out, notes, err := run(t, Options{From: c.from, To: c.to, Lossy: true}, twice)
		text, _, _ := run(t, Options{From: c.to, To: JSON, FromFraming: Options{To: c.to}.target().Framing, Lossy: true, Whole: true}, out)
		if err != nil || text != strings.Repeat(c.lossy+"\n", 2) || !strings.Contains(notes, " (2 times)") || !strings.Contains(notes, c.reason) {
			t.Errorf("%q, lossy: %q, %v, with notes %q; want %s", c.in, text, err, notes, c.lossy)
		}
	}
}

func TestTerminalGetsNoControlCodes(t *testing.T) {
	got, _, err := run(t, Options{From: JSON, To: JSON, IsTerminal: func(io.Writer) bool { return true }}, "\"名 \x7f\u009b\u202e\U000e0001\"")
	if want := `"名 \u007f\u009b\u202e\udb40\udc01"` + "\n"; got != want || err != nil {
		t.Errorf("%q, %v; want %q", got, err, want)
	}
}

func TestRecordsAllocateNothing(t *testing.T) {
	text := strings.Repeat(`{"a":[1,-2,2.5,"x\n名",null],"b":{"c":0.30000000000000004}}`+"\n", 20_000)
	for from, in := range map[records.Format][]byte{JSON: []byte(text), Msgpack: []byte(through(t, text, JSON, Msgpack))} {
		o := Options{From: from, To: map[records.Format]records.Format{JSON: Msgpack, Msgpack: JSON}[from]}
		if n := testing.AllocsPerRun(1, func() { _, _ = runOn(t, o, bytes.NewReader(in), io.Discard) }); n > 1000 { // most are for the guess
			t.Errorf("%v allocations for 20,000 records of %s", n, from)
		}
	}
}
