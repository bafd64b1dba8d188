package convert

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/msgpack"
)

func testdata(t *testing.T, folder string) string {
	root := os.Getenv("WIREFIT_TESTDATA")
	if root == "" {
		t.Skip("WIREFIT_TESTDATA does not name a folder that holds " + folder)
	}
	return filepath.Join(root, folder)
}

// sameTokens has encoding/json compare two streams, order and repeated keys included.
func sameTokens(t *testing.T, before, after string) {
	t.Helper()
	a, b := json.NewDecoder(strings.NewReader(before)), json.NewDecoder(strings.NewReader(after))
	a.UseNumber()
	b.UseNumber()
	for {
		want, errA := a.Token()
		got, errB := b.Token()
		if errors.Is(errA, io.EOF) && errors.Is(errB, io.EOF) {
			return
		}
		x, _ := want.(json.Number)
		y, _ := got.(json.Number)
		if errA != nil || errB != nil || got != want && (x == "" || y == "" || !jsonwalk.SameNumber([]byte(x), []byte(y))) {
			t.Fatalf("at offset %d, %v (%v) became %v (%v)", a.InputOffset(), want, errA, got, errB)
		}
	}
}

func TestSamplesRoundTrip(t *testing.T) {
	files, _, err := records.FilesOf(JSON).Expand([]string{testdata(t, "samples")})
	if err != nil || len(files) < 10 {
		t.Fatal(files, err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			wire, notes, errThere := run(t, Options{From: JSON, To: Msgpack}, string(text))
			back, _, errBack := run(t, Options{From: Msgpack, To: JSON, Array: strings.Contains(notes, "--array")}, wire)
			if errThere != nil || errBack != nil {
				t.Fatal(errThere, errBack)
			}
			sameTokens(t, string(text), back)
		})
	}
}

func TestAgreesWithPackageMsgpack(t *testing.T) {
	values := []any{nil, true, false, 0.5, -1e300, uint64(1<<64 - 1), int64(-1 << 63)}
	for shift := range 63 {
		values = append(values, int64(1)<<shift, int64(1)<<shift-1, -int64(1)<<shift, -int64(1)<<shift-1)
	}
	for _, n := range []int{0, 15, 16, 31, 32, 255, 256, 65535, 65536} {
		entries := map[string]any{}
		for i := range n {
			entries[fmt.Sprint(i)] = i
		}
		values = append(values, strings.Repeat("x", n), make([]bool, n), entries, []any{slices.Repeat([]any{make([]int, 16)}, min(n, 40)), 1})
	}
	text, _ := json.Marshal(values)
	codec, _ := msgpack.New(msgpack.Config{Deterministic: true})
	want, err := codec.Marshal(values)
	if got := through(t, string(text), JSON, Msgpack); err != nil || got != string(want) {
		t.Errorf("the MessagePack differs: %d bytes, want %d; %v", len(got), len(want), err)
	}
	sameTokens(t, string(text), through(t, string(want), Msgpack, JSON))
}

func unhex(text string) []byte {
	b, _ := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	return b
}

// A suiteCase is a value of kawanet/msgpack-test-suite, with all its encodings.
type suiteCase map[string]json.RawMessage

// json returns the value as JSON, or nothing if it has none, and whether JSON tells its type.
func (c suiteCase) json() (text []byte, typed bool) {
	var binary string
	var stamp [2]int64
	switch {
	case json.Unmarshal(c["binary"], &binary) == nil:
		text, _ = json.Marshal(unhex(binary))
	case json.Unmarshal(c["timestamp"], &stamp) == nil:
		text, _ = json.Marshal(time.Unix(stamp[0], stamp[1]).UTC())
	case c["bignum"] != nil:
		return bytes.Trim(c["bignum"], `"`), true
	case c["ext"] == nil:
		return slices.Concat(c["nil"], c["bool"], c["number"], c["string"], c["array"], c["map"]), true
	}
	return text, false
}

func TestMsgpackTestSuite(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(testdata(t, "msgpack-test-suite"), "msgpack-test-suite.json"))
	var groups map[string][]suiteCase
	if err = errors.Join(err, json.Unmarshal(data, &groups)); err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, c := range slices.Concat(slices.Collect(maps.Values(groups))...) {
		var encodings []string
		_ = json.Unmarshal(c["msgpack"], &encodings)
		want, typed := c.json()
		if typed {
			ours := through(t, string(want), JSON, Msgpack)
			if !slices.ContainsFunc(encodings, func(e string) bool { return string(unhex(e)) == ours }) {
				t.Errorf("%s became %x, which is none of %v", want, ours, encodings)
			}
		}
		for _, encoding := range encodings {
			checked++
			got, _, err := run(t, Options{From: Msgpack, To: JSON}, string(unhex(encoding)))
			switch _, lost := errors.AsType[*loss.Error](err); {
			case lost != (want == nil), err != nil && !lost:
				t.Errorf("%s: %v", encoding, err)
			case strings.HasPrefix(encoding, "ca"): // the shortest spelling of a float 32 is not its exact value
				if asFloat32(got) != asFloat32(string(want)) {
					t.Errorf("%s became %s, want %s", encoding, got, want)
				}
			case !lost:
				sameTokens(t, string(want), got)
			}
		}
	}
	if checked != 233 {
		t.Errorf("checked %d encodings, want 233", checked)
	}
}

func asFloat32(text string) float64 {
	f, _ := strconv.ParseFloat(strings.TrimSpace(text), 32)
	return f
}

// FuzzConvert takes the same bytes for each format.
func FuzzConvert(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-0,1.0,1e400,0.1e-2,"\ud83d\ude00\ud800"],"a":{"name":null}}`, `[18446744073709551616,0.10000000000000001]`,
		"\x83\xa4name\xa1\xff\x01\xca\x7f\xc0\x00\x00\x91\xc0\xc4\x01a", "\x81\xa2at\xd6\xff\x00\x00\x00\x01", "\xdc\x00\x02\xd4\x07a\xd3\xff",
		"\x08\x10\xac\x02\x0a\x03名\x00", "\x3a\x05\x08\x01\x12\x01a\x22\x02\x08\x01",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, in string) {
		for _, from := range []records.Format{JSON, Msgpack, Proto} {
			for _, to := range []records.Format{JSON, Msgpack, Proto} {
				checkPair(t, Options{From: from, To: to, Whole: true}, in)
			}
		}
	})
}

func checkPair(t *testing.T, o Options, in string) {
	strict, _, err := run(t, o, in)
	o.Lossy = true
	out, notes, lossyErr := run(t, o, in)
	_, lost := errors.AsType[*loss.Error](err)
	if lost != strings.Contains(notes, "Lost at") && lossyErr == nil || !lost && (out != strict || (err == nil) != (lossyErr == nil)) {
		t.Fatalf("%s to %s: %q, %v, but with Lossy %q, %v, %s", o.From, o.To, strict, err, out, lossyErr, notes)
	}
	switch {
	case o.To == JSON:
		for line := range strings.Lines(out) {
			if !json.Valid([]byte(line)) || !utf8.ValidString(line) {
				t.Fatalf("%s became %q, which is not JSON", o.From, line)
			}
		}
	case o.From == JSON && o.To == Msgpack && err == nil && json.Valid([]byte(in)):
		sameTokens(t, in, through(t, out, Msgpack, JSON))
		var theirs any
		if err := msgpack.Unmarshal([]byte(out), &theirs); err != nil {
			t.Fatalf("package msgpack refuses %x: %v", out, err)
		}
	case o.From == Msgpack && o.To == Msgpack && err == nil && !strings.HasPrefix(in, "\x1f\x8b") && !strings.HasPrefix(in, "(\xb5") && !strings.HasPrefix(in, "P*M"):
		values := msgpack.NewDecoder(strings.NewReader(in))
		for err == nil {
			err = values.Decode(new(msgpack.RawMessage))
		}
		if out != in || !errors.Is(err, io.EOF) {
			t.Fatalf("copied as %x; package msgpack says %v", out, err)
		}
	}
}
