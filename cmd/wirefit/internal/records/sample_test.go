package records

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func load(t *testing.T, text string, o Options) (*Set, error) {
	o.Stdin = strings.NewReader(text)
	return Load(t.Context(), []string{"-"}, o)
}

func TestFormsOfTheSameMessages(t *testing.T) {
	for text, skipped := range map[string]int{
		"\uFEFF{ \"a\": 1.0 }\r\n\r\n{}\r\n": 0,
		`[{"a":1.0}, {}]`:                    0,
		"\xff\xfe" + strings.Join(strings.Split(`{"a":1.0}{}`, ""), "\x00") + "\x00": 0,
		string(zstd.EncodeTo(nil, []byte(`{"a":1.0}{}`))):                            0,
		"Title\n{\"x\":\n{\"a\":1.0}\n{}\n{\"x":                                      3,
		`[{"a":1.0},{"x":oops},{},]`:                                                 2,
	} {
		set, err := load(t, text, Options{SkipBad: true})
		if err != nil || string(bytes.Join(set.Messages, nil)) != `{"a":1.0}{}` || set.Skipped != skipped {
			t.Errorf("%q: got %+v, %v", text, set, err)
		}
	}
}

func TestErrorsNamePlaceAndCause(t *testing.T) {
	for _, c := range [][3]string{
		{"Orders\n{}", ":1:1:", "title"},
		{"{}\n// x", ":2:1:", "comment"},
		{`{"é":1,}`, ":1:7:", "trailing comma"},
		{"{}\n{\"a\":1\n", ":2:7:", "cut off"},
		{"\"caf\xe9 \"", ":1:5:", "not UTF-8"},
		{"\"gr\xf6\xdfe\"", ":1:4:", "not UTF-8"},
		{`data: {"a":1}`, ":1:1:", "as in a log"},
		{`2020-01-02T03:04:05Z INFO request {"a":1}`, ":1:1:", "as in a log"},
		{"\x7fELF\x02\x01", ":1:1:", "binary"},
		{"\"\xd6\xd0\xce\xc4\"", ":1:2:", "save the file as UTF-8"},
		{"\xff\xfe\"\x00\x3d\xd8\"\x00", ":1:2:", "not UTF-8"},
		{strings.Repeat("[", MaxDepth+1), ":1:1001:", "1,000"},
		{`"` + strings.Repeat("a", MaxMessageBytes) + `"`, ":1:1:", "64 MiB"},
	} {
		_, err := load(t, c[0], Options{})
		if got := fmt.Sprint(err); !strings.Contains(got, c[1]) || !strings.Contains(got, c[2]) {
			t.Errorf("%.20q: got %s, want %s and %s", c[0], got, c[1], c[2])
		}
	}
}

func TestBinarySamplesAreNotTakenForBadText(t *testing.T) {
	for name, want := range map[string]string{"a.msgpack": "makes of MessagePack", "a.binpb": "with its schema", "a.json": "as UTF-8"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte("\x81\xa1a\xa1b"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(t.Context(), []string{path}, Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestSampleIsSeededAndBounded(t *testing.T) {
	var text strings.Builder
	for i := range 500 {
		fmt.Fprintln(&text, 1000+i)
	}
	hash := func(o Options) string {
		set, err := load(t, text.String(), o)
		if err != nil || len(set.Messages) != 10 || set.Total != 500 {
			t.Fatalf("got %+v, %v", set, err)
		}
		return fmt.Sprintf("%s", set.Messages)
	}
	first := hash(Options{MaxMessages: 10})
	if first != hash(Options{MaxBytes: 40}) || first == hash(Options{MaxMessages: 10, Seed: 1}) {
		t.Error("the sample should depend on the seed alone")
	}
}
