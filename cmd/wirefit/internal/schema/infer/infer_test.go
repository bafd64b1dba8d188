package infer

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/records"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsondiff"
)

// shapes gives messages, one per line, and a part of the Go that the harness gets for them.
var shapes = [][2]string{
	{`{"a":null}` + "\n{}\n" + `{"a":0}`, "A *int64"},
	{`{"a":null,"b":[],"c":{}}`, "B []any"},
	{`{"a":[],"n":1}` + "\n" + `{"n":1.5}`, "N float64"},
	{`{"a":-0}`, "A float64"},
	{`{"a":18446744073709551615,"b":0.1234567890123456789012}`, "B json.RawMessage `json:\"b\" protobuf:\"2\"` // number; raw to keep every digit"},
	{`{"a":[9007199254740993,"x"]}`, "A []json.RawMessage"},
	{`{"a":{"1":1,"2":2}}`, "A map[string]int64"},
	{`{"a":{"1":null,"2":2}}`, "A map[string]*int64"},
	{`{"a":{"x":null,"y":null,"z":"s"},"n":1}`, "A A"},
	{`{"a":{},"n":1e400}` + "\n{}\n" + `{"n":null}`, "A json.RawMessage"},
	{`{"a":[],"n":1}` + "\n{}\n" + `{"a":null}`, "A any"},
	{`{"a":null}` + "\n{}", "A json.RawMessage"},
	{`{"a":1}` + "\n" + `{"a":"x"}`, "A any `json:\"a\" protobuf:\"1\"` // number or string"},
	{`{"options":{"fsType":"ext4"},"n":1}`, "Options map[string]string"},
	{strings.Repeat(`{"options":{"fsType":"ext4"},"n":1}`+"\n", 3) + `{"n":1}`, "Options *Options"},
	{`{"a":[[1,null]]}`, "A [][]*int64"},
	{`{"+1":1,"1xx":"","Body Mass (g)":1,"名字":1,"type":1,"m":1,"M":2,"a_b":1,"aB":2,"*/":1,"</script>":1}`, "Plus1 int64"},
	{"{\"`\":1,\"\":2,\"\\\"\\n\\u001b\":3}", "map[string]int64"},
	{`{"t":"2020-01-02T03:04:05Z","u":"2020-01-02T03:04:05.000Z"}`, "T time.Time `json:\"t\" protobuf:\"1\"` U string"},
	{`{"t":"2020-01-02T03:04:05+02:00"}`, "T string"},
	{`{"v":1,"kids":[{"v":2,"kids":[{"v":3,"kids":[]}]}]}`, "Kids []Message"},
	{`{"from":{"x":1},"n":1,"to":{"x":2}}`, "To From"},
	{`{"a":"\ud800"}`, "A string"},
	{"null\n{\"a\":1}", "Message = *"},
	{`[{"a":1},null]`, "type Message []*Item"},
	{`{"n":1,"a":null}` + "\n" + `{"n":1,"a":{}}` + "\n" + `{"n":1,"a":{"1":1}}`, "A map[string]int64"},
	{"1\n2", "type Message int64"},
	{`{"msgsize":1,"s":""}` + "\n" + `{"msgsize":2}`, "Msgsize2 int64 `json:\"msgsize\" protobuf:\"1\"` S *string `json:\"s,omitempty\" protobuf:\"2\"`"},
	{strings.Repeat("[", 1000) + strings.Repeat("]", 1000), "[]json.RawMessage"},
}

const roundTripper = `package main
import ("encoding/json"; "os"; "bytes"; "fmt"; %s)
func run[T any](file string) {
	text, err := os.ReadFile(file)
	if err != nil { panic(err) }
	for line := range bytes.Lines(text) {
		var v T
		if err := json.Unmarshal(line, &v); err != nil { panic(fmt.Sprint(file, err)) }
		if err := json.NewEncoder(os.Stdout).Encode(&v); err != nil { panic(err) }
	}
}
func main() { %s }`

func TestGeneratedTypesRoundTrip(t *testing.T) {
	var sets [][][]byte
	for _, c := range shapes {
		sets = append(sets, bytes.Split([]byte(c[0]), []byte("\n")))
	}
	sets = append(sets, publicSamples(t)...)
	dir := t.TempDir()
	write := func(name string, data []byte) {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var imports, calls string
	var schemas []*Schema
	for i, set := range sets {
		s, err := Infer(set, Options{})
		if err != nil {
			t.Fatal(err)
		}
		pkg := fmt.Sprint("p", i)
		src, err := s.GoForHarness(pkg)
		if err != nil {
			t.Fatal(err)
		}
		if i < len(shapes) && !strings.Contains(strings.Join(strings.Fields(string(src)), " "), shapes[i][1]) {
			t.Errorf("want %s in:\n%s", shapes[i][1], src)
		}
		write(pkg+"/types.go", src)
		write(pkg+"/in", bytes.Join(set, []byte("\n")))
		imports += fmt.Sprintf("%q;", "m/"+pkg)
		calls += fmt.Sprintf("run[%s.Message](%q);", pkg, pkg+"/in")
		schemas = append(schemas, s)
	}
	write("go.mod", []byte("module m\ngo 1.26\n"))
	write("main.go", fmt.Appendf(nil, roundTripper, imports, calls))
	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir, cmd.Stderr = dir, t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, set := range sets {
		for _, before := range set {
			var after []byte
			after, out, _ = bytes.Cut(out, []byte("\n"))
			changes, err := jsondiff.Compare(before, after)
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range changes {
				if !slices.ContainsFunc(schemas[i].Losses, func(l Loss) bool { return l.Path == c.Path }) {
					t.Errorf("set %d: unlisted change %+v", i, c)
				}
			}
		}
	}
}

func publicSamples(t *testing.T) (sets [][][]byte) {
	root := os.Getenv("WIREFIT_TESTDATA")
	if root == "" {
		t.Log("WIREFIT_TESTDATA is not set: skipping the public samples")
		return nil
	}
	files, _ := filepath.Glob(filepath.Join(root, "samples", "*json"))
	if len(files) == 0 {
		t.Fatal("no samples under WIREFIT_TESTDATA")
	}
	for _, file := range files {
		set, err := records.Load(t.Context(), []string{file}, records.Options{})
		if err != nil {
			t.Fatal(err)
		}
		sets = append(sets, set.Messages)
	}
	return sets
}
