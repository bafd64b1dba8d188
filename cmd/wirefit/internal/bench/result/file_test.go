package result

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
)

// fixture represents the files that users keep, and is never edited.
const fixture = "testdata/v1.json"

func open(t *testing.T) (text string, s *Bench) {
	t.Helper()
	data, err := os.ReadFile(fixture)
	if err == nil {
		s, err = openBench(t, fixture, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(data), s
}

func TestVersion1OpensWhole(t *testing.T) {
	text, s := open(t)
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	var whole Bench
	if err := decoder.Decode(&whole); err != nil || !reflect.DeepEqual(s, &whole) {
		t.Fatalf("a field of version 1 is lost: %v", err)
	}
	if m, _ := s.Codec("jsoniter"); m.Changes.Examples[0].Before != `"private"` || len(m.Decode.CPU.Rounds) != 6 {
		t.Errorf("%+v", m)
	}
}

func TestSave(t *testing.T) {
	_, s := open(t)
	path := filepath.Join(t.TempDir(), "étude 1.json")
	if err := (File{Bench: s}).Save(path); err != nil {
		t.Fatal(err)
	}
	broken := *s
	broken.Input.Minified = math.NaN()
	if err := (File{Bench: &broken}).Save(path); err == nil {
		t.Error("saved NaN")
	}
	if again, err := openBench(t, path, nil); err != nil || !reflect.DeepEqual(again, s) {
		t.Errorf("came back as %+v, %v", again, err)
	}
}

func TestReadTakesWhatShellsAndArchivesMake(t *testing.T) {
	text, want := open(t)
	var zipped bytes.Buffer
	z := gzip.NewWriter(&zipped)
	_, _ = z.Write([]byte(text))
	_ = z.Close()
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
	for name, variant := range map[string]string{
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16":       string(wide),
		"gzip":         zipped.String(),
		"a report":     `{"verdict": {"pick": {}},` + text[1:],
	} {
		if s, err := openBench(t, "-", strings.NewReader(variant)); err != nil || !reflect.DeepEqual(s, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	text, _ := open(t)
	with := func(old, replacement string) string { return strings.Replace(text, old, replacement, 1) }
	for _, test := range []struct{ input, want string }{
		{"", "standard input is empty"},
		{text[:len(text)/2], "cut off"},
		{text + text, "more follows the result"},
		{"codec,encode\n", "standard input:1:"},
		{`{"id": 1}`, "standard input is not a saved result"},
		{`[1]`, "standard input is not a saved result"},
		{`{"version": 7, "name": "a package"}`, "standard input is not a saved result"},
		{`{"version": 1, "setting": {}, "scores": []}`, "report of wirefit suite"},
		{`{"version": 2, "setting": 0}`, "version 2, and this wirefit reads up to 1"},
		{with(`"messages": 400`, `"messages": "400"`), "input.messages cannot hold this string"},
		{with(`"version": 1`, `"version": "1"`), "not a whole number"},
		{with(`"zstd"`, `"Zstd"`), `unknown compression "Zstd"`},
		{with(`"messages": 400`, `"messages": 0`), "no messages"},
		{with(`"current": "encoding/json"`, `"current": "x"`), `"x", is not among`},
		{with(`"name": "goccy"`, `"name": "jsoniter"`), `"jsoniter" twice`},
		{with(`"name": "goccy"`, `"name": ""`), "no name"},
		{with(`"skipped", `, `"fine", `), `unknown status "fine"`},
		{with(`"skipped", `, `"ok", `), "easyjson has no times"},
		{with(`"rounds": [`, `"rounds": [1, `), "lacks some rounds"},
		{with(`"low": `, `"low": -`), "not above zero"},
		{with(`"median": `, `"median": 9`), "outside its interval"},
		{with(`"allocs": 1`, `"allocs": -1`), "allocs cannot be -1"},
		{with(`"encoded_bytes": 440`, `"encoded_bytes": 1e-320`), "encoded_bytes cannot be"},
	} {
		if _, err := openBench(t, "-", strings.NewReader(test.input)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v, want %q", err, test.want)
		}
	}
}

func openBench(t *testing.T, path string, stdin io.Reader) (*Bench, error) {
	f, err := Open(t.Context(), path, stdin, BenchKind)
	return f.Bench, err
}
