package cli

import (
	"encoding/json"
	"errors"
	"os"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// besideSavedBench moves to an empty folder that holds a result of bench as old.json, and returns it.
func besideSavedBench(t *testing.T) *result.Bench {
	t.Helper()
	file, err := result.Open(t.Context(), "../bench/result/testdata/v1.json", nil)
	if err != nil {
		t.Fatal(err)
	}
	s := file.Bench
	t.Chdir(t.TempDir())
	saveAs(t, "old.json", s)
	return s
}

func saveAs(t *testing.T, path string, s *result.Bench) {
	t.Helper()
	if err := (result.File{Bench: s}).Save(path); err != nil {
		t.Fatal(err)
	}
}

func TestReportAdvisesAgain(t *testing.T) {
	besideSavedBench(t)
	for flags, want := range map[string]string{
		"":                                  "wirefit/json",
		"--use rpc":                         "vtprotobuf",
		"--use rpc --readable":              "wirefit/json",
		"--use rpc --no-codegen":            "wirefit/json",
		"--use rpc --strict":                "wirefit/json",
		"--use queue --cross-language":      "vtprotobuf",
		"--no-unsafe":                       "encoding/json",
		"--arch arm64 --use public-api":     "encoding/json",
		"--cpu-share 60% --rate 1e3 --full": "wirefit/json",
	} {
		code, stdout, stderr := run(t.Context(), nil, "report old.json --json "+flags)
		var doc struct{ Verdict advise.Verdict }
		if err := json.Unmarshal([]byte(stdout), &doc); code != exitOK || err != nil || doc.Verdict.Pick.Codec != want {
			t.Fatalf("%q: exit %d, %v, picked %+v, want %s\n%s", flags, code, err, doc.Verdict.Pick, want, stderr)
		}
		// The JSON report is a result of bench too.
		if _, text, stderr := run(t.Context(), strings.NewReader(stdout), "report - "+flags); !strings.Contains(text, doc.Verdict.Pick.Summary) {
			t.Errorf("%q: no %q in\n%s%s", flags, doc.Verdict.Pick.Summary, text, stderr)
		}
	}
}

func TestReportAcceptsLosses(t *testing.T) {
	s := besideSavedBench(t)
	zone := result.Change{Path: "$.at", Kind: result.TimeZone, Count: 1}
	s.Formats = []result.Format{{Name: "proto", Losses: result.Findings{Messages: 1, Examples: []result.Change{zone}}}}
	saveAs(t, "zones.json", s)
	for flags, want := range map[string]string{
		"":                            "With --accept time-zone the pick is vtprotobuf",
		"--accept presence,time-zone": "Move to Protobuf with vtprotobuf",
		"--accept zones":              `unknown kind "zones"; the kinds are spelling, presence, time-zone, precision, field, value`,
	} {
		_, stdout, stderr := run(t.Context(), nil, "report zones.json --use rpc --rate 50000 "+flags)
		if said := strings.Join(strings.Fields(stdout+stderr), " "); !strings.Contains(said, want) {
			t.Errorf("%q: no %q in\n%s%s", flags, want, stdout, stderr)
		}
	}
}

func TestReportTakesPrices(t *testing.T) {
	besideSavedBench(t)
	_, stdout, stderr := run(t.Context(), nil, "report old.json --json --cpu-share 0.5 --rate 2000 --price-core 3 --price-gb 0 --link-mbps 10")
	for _, want := range []string{"= 50% ×", "2000/s", "× $3 +", "× $0 =", "10 Mbit/s"} {
		if !strings.Contains(stdout, want) {
			t.Errorf("no %q: %s", want, stderr)
		}
	}
}

func TestReportWritesEveryOutput(t *testing.T) {
	besideSavedBench(t)
	code, stdout, stderr := run(t.Context(), nil, "report old.json --html r.html --markdown r.md --csv - --benchstat r.txt --save new.json")
	if code != exitOK || strings.Contains(stdout, "Keep what you have") || !strings.Contains(stdout, "goccy,") {
		t.Fatalf("exit %d:\n%s%s", code, stdout, stderr)
	}
	for path, want := range map[string]string{"r.html": "<html", "r.md": "| ", "r.txt": "Benchmark", "new.json": "private"} {
		data, err := os.ReadFile(path)
		if text := string(data); err != nil || !strings.Contains(text, want) || path == "r.html" && strings.Contains(text, "private") {
			t.Errorf("%s: %v, want %q and no values in the page", path, err, want)
		}
	}
	if _, page, _ := run(t.Context(), nil, "report old.json --html - --show-values"); !strings.Contains(page, "private") {
		t.Error("no values with --show-values")
	}
}

func TestReportAndCompareMistakes(t *testing.T) {
	s := besideSavedBench(t)
	s.Codecs, s.Codecs[0].Name, s.Current = s.Codecs[:1], "other", "other"
	saveAs(t, "other.json", s)
	idle, err := os.Create("idle.pprof")
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(pprof.WriteHeapProfile(idle), idle.Close()); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		"report":                                       "name one result",
		"report absent\x1b":                            `cannot read "absent\x1b"`,
		"report .":                                     "cannot read .",
		"report old.json --use web":                    "the uses are public-api, rpc",
		"report old.json --arch x86_64":                "architectures are amd64, arm64",
		"report old.json --cpu-share 60":               "write 60% if",
		"report old.json --cpu-share NaN":              "such as 10%",
		"report old.json --cpu-share 120%":             "at most 100%",
		"report old.json --cpu-share 5% --profile p":   "not both",
		"report old.json --profile absent":             "--profile: cannot read absent",
		"report old.json --profile old.json":           "old.json: it is not a pprof profile",
		"report old.json --profile idle.pprof":         "not a CPU profile",
		"report old.json --rate 0":                     "--rate must be from",
		"report old.json --rate NaN":                   "--rate must be from",
		"report old.json --rate 1 --price-gb -1":       "--price-gb must be from 0",
		"report old.json --price-core 1":               "no effect without --rate",
		"report old.json --html --full":                "want the name of a file",
		"report old.json --html - --json":              "cannot share standard output",
		"report old.json --html r --csv ./r":           "both name ./r",
		"report old.json --html r --csv absent/r":      "there is no folder absent",
		"report old.json --csv ./old.json":             "would overwrite an input",
		"compare old.json":                             "name two saved results",
		"compare - -":                                  "only one input",
		"compare old.json idle.pprof":                  "idle.pprof",
		"compare old.json other.json":                  "no codec in common",
		"compare old.json old.json --codecs sonic":     `old.json has no codec "sonic"`,
		"compare old.json old.json --fail-over 10":     "write 10% if",
		"compare old.json old.json --fail-over minute": "such as 10%",
	} {
		if code, stdout, stderr := run(t.Context(), nil, args); code != exitUsage || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: exit %d, output %q, errors %q; want exit 2 and %q", args, code, stdout, stderr, want)
		}
	}
	if entries, _ := os.ReadDir("."); slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !strings.Contains(e.Name()[1:], ".") }) {
		t.Errorf("a refused command left files behind: %v", entries)
	}
}
