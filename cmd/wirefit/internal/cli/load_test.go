package cli

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/load/view"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// savedLoad represents the files that users keep, and is never edited.
const savedLoad = "testdata/load-v1.json"

func readSavedLoad(t *testing.T) string {
	data, err := os.ReadFile(savedLoad)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestLoadMistakes(t *testing.T) {
	saved := readSavedLoad(t)
	edited := func(old, with string) string { return strings.Replace(saved, old, with, 1) }
	for _, test := range []struct{ args, stdin, want string }{
		{"load --via htp", "", `unknown transport "htp"; did you mean http? The transports are http, grpc`},
		{"load --via=", "", "the transports are http, grpc"},
		{"load --rate 0", "", "--rate must be at least 1"},
		{"load --rate -5", "", "--rate must be from 1 to 1000000"},
		{"load --rate NaN", "", "--rate must be from 1 to 1000000"},
		{"load --rate 1e7", "", "--rate must be from 1 to 1000000"},
		{"load --slice 1h", "", "--slice must be from"},
		{"load --benchstat a.txt", "", "use --csv"},
		{"load --json --html -", "", "cannot share standard output"},
		{"load --type a.B --untyped", "", "give only one of"},
		{"load --save " + savedLoad + " " + savedLoad, "", "would overwrite an input"},
		{"load absent.json", "", "absent.json"},
		{"load -", "{}\n{\"a\":1,}", ":2:"},
		{"report --rate 100 -", saved, "--rate is for the verdict on a result of bench"},
		{"report --benchstat - -", saved, "use --csv"},
		{"compare - " + savedLoad, saved, "is a result of wirefit load, not of bench"},
		{"report -", edited(`"version":1`, `"version":2`), "in version 2, and this wirefit reads up to 1"},
		{"report -", edited(`"version":1`, `"version":"1"`), "its version is missing"},
		{"report -", edited(`"done":`, `"done":-`), "is damaged: done cannot be -"},
		{"report -", edited(`"cores":2`, `"cores":[]`), "is damaged: cores cannot hold this array"},
		{"report -", `{"kind":"load","version":1}`, "lacks its codecs or its rows"},
	} {
		code, stdout, stderr := run(t.Context(), strings.NewReader(test.stdin), test.args)
		if code != exitUsage || stdout != "" || !strings.Contains(stderr, test.want) {
			t.Errorf("%q: exit %d, output %q, errors %q; want exit 2 and %q", test.args, code, stdout, stderr, test.want)
		}
	}
}

func TestReportShowsASavedLoad(t *testing.T) {
	var whole struct {
		result.Load
		Gains []result.Gain
	}
	decoder := json.NewDecoder(strings.NewReader(readSavedLoad(t)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&whole); err != nil {
		t.Errorf("a field of version 1 is lost: %v", err)
	}

	again, page := filepath.Join(t.TempDir(), "again.json"), filepath.Join(t.TempDir(), "load.html")
	code, text, stderr := run(t.Context(), nil, "report "+savedLoad+" --save "+again+" --html "+page)
	if code != exitOK || !strings.Contains(text, "Conclusion: Alone, wirefit/proto is") {
		t.Fatalf("exit %d: %s%s", code, text, stderr)
	}
	if _, second, _ := run(t.Context(), nil, "report "+again); second != text {
		t.Errorf("saved again, it reads:\n%s", second)
	}
	if html, err := os.ReadFile(page); err != nil || !strings.Contains(string(html), "<polyline") {
		t.Errorf("the page has no curves: %v", err)
	}
}

func TestADamagedLoadIsRefusedOrRendered(t *testing.T) {
	var tree map[string]any
	if err := json.Unmarshal([]byte(readSavedLoad(t)), &tree); err != nil {
		t.Fatal(err)
	}
	tried, rendered := map[string]int{}, 0
	withoutEach(tree, "$", func(path string) {
		// The parts that bench saves too have their own test.
		if tried[path]++; tried[path] > 2 || strings.HasPrefix(path, "$.alone.") && strings.Count(path, ".") > 3 {
			return
		}
		damaged, _ := json.Marshal(tree) // it came from JSON
		saved, err := result.Parse(damaged, result.LoadKind)
		if err != nil {
			return
		}
		rendered++
		doc := view.Load{Result: saved.Load}
		for _, render := range []func(io.Writer) error{saved.Write, doc.WriteHTML, doc.WriteCSV} {
			if err := render(io.Discard); err != nil {
				t.Errorf("without %s: %v", path, err)
			}
		}
	})
	if rendered < 100 {
		t.Errorf("only %d were rendered", rendered)
	}
}
