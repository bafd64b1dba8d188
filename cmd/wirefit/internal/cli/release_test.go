package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The files in this folder are version 1 of the stored formats. The first release wrote
// them, all but parcels.ndjson, and they stand for what users keep: they are never edited
// or regenerated. A later format gets files of its own beside them.
const released = "testdata/release/"

func mustRun(t *testing.T, args string) (stdout string) {
	t.Helper()
	code, stdout, stderr := run(t.Context(), nil, args)
	if code != exitOK {
		t.Fatalf("%s: exit %d: %s", args, code, stderr)
	}
	return stdout
}

func TestReleasedSchemaAndArchive(t *testing.T) {
	const schema, records, archive = released + "parcel.proto", released + "parcels.ndjson", released + "parcels.binpb"
	for args, file := range map[string]string{
		"convert --to json --proto " + schema + " " + archive:  records,
		"convert --to proto --proto " + schema + " " + records: archive,
		"schema --previous " + schema + " " + records:          schema,
	} {
		if got, want := mustRun(t, args), contentOf(file); got != want {
			t.Errorf("%s:\n got %q\nwant %q", args, got, want)
		}
	}
}

// leaves returns each scalar and each empty container of a JSON file by its path.
func leaves(t *testing.T, file string) map[string]string {
	t.Helper()
	var root any
	decoder := json.NewDecoder(strings.NewReader(contentOf(file)))
	decoder.UseNumber()
	if err := decoder.Decode(&root); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	found := map[string]string{}
	var walk func(path string, v any)
	walk = func(path string, v any) {
		before := len(found)
		switch v := v.(type) {
		case map[string]any:
			for key, member := range v {
				walk(path+"."+key, member)
			}
		case []any:
			for i, element := range v {
				walk(fmt.Sprintf("%s[%d]", path, i), element)
			}
		}
		if len(found) == before {
			found[path] = fmt.Sprintf("%#v", v)
		}
	}
	walk("$", root)
	return found
}

func TestReleasedResultsOpenWhole(t *testing.T) {
	for name, shown := range map[string]string{"bench.json": "easyjson", "load.json": "wirefit/proto", "sweep.json": "vmihailenco"} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			args := "report --full " + released + name
			for _, output := range []string{"save", "html", "markdown", "csv"} {
				args += " --" + output + " " + filepath.Join(folder, output)
			}
			if text := mustRun(t, args); !strings.Contains(text, shown) {
				t.Errorf("the text lacks %s:\n%s", shown, text)
			}
			for _, output := range []string{"html", "markdown", "csv"} {
				if !strings.Contains(contentOf(filepath.Join(folder, output)), shown) {
					t.Errorf("--%s lacks %s", output, shown)
				}
			}
			again := leaves(t, filepath.Join(folder, "save"))
			for path, want := range leaves(t, released+name) {
				if again[path] != want {
					t.Errorf("%s was %s, and is saved again as %q", path, want, again[path])
				}
			}
		})
	}
}

func TestReleasedBenchIsCompared(t *testing.T) {
	const old = released + "bench.json"
	worse := filepath.Join(t.TempDir(), "new.json")
	mustRun(t, "compare --fail-over 0% "+old+" "+old)
	if err := os.WriteFile(worse, []byte(strings.Replace(contentOf(old), `"status": "ok"`, `"status": "changed"`, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	if code, stdout, stderr := run(t.Context(), nil, "compare --fail-over 5% "+old+" "+worse); code != exitFailure || !strings.Contains(stdout, "encoding/json") {
		t.Errorf("a status that got worse: exit %d: %s%s", code, stdout, stderr)
	}
}
