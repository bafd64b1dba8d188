package report

import (
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const hostile = "\x1b[2J\r\n\u009b\u202e\xff名字"

// madeUp is a result with every status, the widest figures and awkward text.
func madeUp(t *testing.T, name string) lab.WorkloadResult {
	codecs, err := lab.Select(lab.Codecs(), "encoding/json", "encoding/json/v2", "sonic-default", "goccy", "sonic", "easyjson", "wirefit/json")
	if err != nil {
		t.Fatal(err)
	}
	findings := lab.Findings{Messages: 1, Examples: []lab.Change{
		{Where: "a.json:3", Path: "$." + hostile, Kind: lab.Presence, Before: strings.Repeat("长", 70)},
	}}
	w := lab.WorkloadResult{Name: name, Format: lab.JSON, Messages: 2, Bytes: 900, TypeLosses: findings}
	for i, ns := range []float64{999e3, 888e3, 700, 800, 0, 0, 1500} {
		m := lab.Measurement{Codec: codecs[i], Status: lab.OK}
		if ns > 0 {
			e := lab.NewEstimate([]float64{ns, ns * 1.01, ns * 0.98, ns * 1.02, ns * 0.99, ns * 1.2})
			m.Decode = &lab.Figures{CPU: e, Wall: e, FirstCall: 40 * ns, Allocs: ns / 3, Bytes: 400 * ns}
			m.Encode, m.EncodedBytes = m.Decode, 450e3
		}
		w.Codecs = append(w.Codecs, m)
	}
	w.Codecs[3].Status, w.Codecs[3].Changes = lab.Changed, findings
	w.Codecs[4].Status, w.Codecs[4].Reason = lab.Failed, "crashed"
	w.Codecs[4].Changes.Examples = []lab.Change{{Where: "a.json:3", Operation: "decode", Path: "$", Kind: lab.Crash, After: "panic: " + hostile}}
	w.Codecs[5].Status, w.Codecs[5].Reason = lab.Skipped, "could not download"
	w.Control = &w.Codecs[6]
	return w
}

// madeUpProto is a row in which Wirefit leads protobuf-go on plain structs only.
func madeUpProto(name string) lab.WorkloadResult {
	codecs := lab.Suite(lab.Protobuf)
	w := lab.WorkloadResult{Name: name, Format: lab.Protobuf, Messages: 2, Bytes: 400}
	for i, ns := range []float64{900, 400, 300, 1000} {
		figures := &lab.Figures{CPU: lab.NewEstimate([]float64{ns - 3, ns - 2, ns - 1, ns + 1, ns + 2, ns + 3})}
		w.Codecs = append(w.Codecs, lab.Measurement{Codec: codecs[i], Status: lab.OK, Decode: figures, Encode: figures})
	}
	return w
}

var madeUpSetting = lab.Setting{
	Wirefit: "v0.1.0", Go: "go1.26.0", Platform: "linux/amd64", CPU: "Some CPU", VectorPath: "avx2", Governor: "performance",
	Pinning: "none", GOMAXPROCS: 2, GOGC: "100", LiveHeap: 8 << 20, Rounds: 6, Window: 1e8, Seed: 1, SampleHash: "0123456789abcdef",
	Modules: map[string]string{"github.com/bytedance/sonic": "v1.15.0", "google.golang.org/protobuf": "v1.36.12"},
}

func madeUpSuite(t *testing.T) Suite {
	rows := []lab.WorkloadResult{madeUp(t, "order"), madeUp(t, "twitter")}
	rows = append(rows, madeUpProto("order"), madeUpProto("groups"))
	rows[2].FormatLosses = lab.Findings{Messages: 1, Examples: []lab.Change{{Path: "$.tags", Kind: lab.Presence, Before: "[]"}}}
	rows[3].GeneratedOnly = true
	// The widest row that there can be.
	rows[3].Name, rows[3].Codecs[1].Aliases = "google-message2", true
	rows[3].Limits = &lab.Limits{Value: rows[0].Codecs[6].Decode, Bytes: rows[0].Codecs[0].Decode}
	rows[0].Limits = rows[3].Limits
	extra := madeUpProto("order-append")
	extra.Extra = "into the same buffer each time"
	for i := range extra.Codecs {
		extra.Codecs[i].Decode = nil
	}
	rows = append(rows, extra)
	scores := append(advise.Scores(lab.JSON, rows), advise.Scores(lab.Protobuf, rows)...)
	scores[2].Missing = []string{"pprof"}
	return Suite{Result: &lab.Result{Setting: madeUpSetting, Workloads: rows}, Scores: scores}
}

func rendered(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// terminalText renders without colour, and checks that the text suits a terminal.
func terminalText(t *testing.T, write func(io.Writer, bool) error) string {
	t.Helper()
	text := rendered(t, func(w io.Writer) error { return write(w, false) })
	checkPrintable(t, text)
	for line := range strings.Lines(text) {
		if w := uniseg.StringWidth(line); w > width {
			t.Errorf("%d columns: %s", w, line)
		}
	}
	return text
}

func checkPrintable(t *testing.T, text string) {
	t.Helper()
	if i := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) }); i >= 0 {
		t.Errorf("unprintable text: %.20q", text[i:])
	}
}

func checkGolden(t *testing.T, name, got string) {
	t.Helper()
	golden := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || got != string(want) {
		t.Errorf("the report differs from %s (%v); -update rewrites it:\n%s", golden, err, got)
	}
}

func checkContains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestSuiteText(t *testing.T) {
	suite := madeUpSuite(t)
	checkGolden(t, "suite.txt", terminalText(t, suite.WriteText))
	suite.Result.Workloads, suite.Scores = suite.Result.Workloads[:1], nil
	checkGolden(t, "workload.txt", terminalText(t, suite.WriteText))
}

func TestSuiteJSON(t *testing.T) {
	text := rendered(t, madeUpSuite(t).WriteJSON)
	checkPrintable(t, text)
	var got struct {
		Version   int
		Codecs    []struct{ Name, Format, Status string }
		Workloads []lab.WorkloadResult
	}
	if err := json.Unmarshal([]byte(text), &got); err != nil {
		t.Fatal(err)
	}
	var statuses []string
	for _, c := range got.Codecs {
		statuses = append(statuses, c.Status)
	}
	if got.Version != 1 || strings.Join(statuses, " ") != "ok ok ok changed failed skipped ok ok ok ok ok" ||
		got.Codecs[6].Name != "wirefit/json" || got.Codecs[6].Format != "json" || got.Workloads[2].FormatLosses.Messages != 1 {
		t.Errorf("%+v", got)
	}
}

func TestGetText(t *testing.T) {
	w := madeUp(t, "a.json")
	for i, getter := range lab.Getters() {
		m := &w.Codecs[[]int{6, 2, 3, 4}[i]]
		m.Codec, m.Encode = getter, nil
		for place, missed := range [][]string{nil, []string{"a bad escape"}[:i%2], {"a bad escape", "a wrong bracket"}} {
			m.Validates = append(m.Validates, lab.Validation{Place: query.Places()[place], Faults: 2, Missed: missed})
		}
	}
	w.Codecs = []lab.Measurement{w.Codecs[6], w.Codecs[2], w.Codecs[3], w.Codecs[4], w.Codecs[0]}
	doc := Get{
		Result: &lab.Result{Setting: madeUpSetting, Workloads: []lab.WorkloadResult{w}},
		Query:  &query.Query{Path: "$." + hostile, Found: 1}, Current: lab.Baseline,
	}
	checkGolden(t, "get.txt", terminalText(t, doc.WriteText))
}

func TestWriteTypes(t *testing.T) {
	var out, notes strings.Builder
	inferred := &infer.Schema{
		Losses: []infer.Loss{{Path: "$.a\x1b", Reason: "a reason"}},
		Hints:  []infer.Hint{{Path: "$.b", Text: "a hint"}},
	}
	err := WriteTypes(&out, &notes, []byte("package p\n"), inferred, []string{"A note."})
	if want := "A note.\nLost at $.a\\x1b: a reason\nHint at $.b: a hint\n"; err != nil || out.String() != "package p\n" || notes.String() != want {
		t.Errorf("source %q, notes %q, error %v", &out, &notes, err)
	}
}

func TestProgress(t *testing.T) {
	for columns, want := range map[int]string{
		0:  "wirefit: a\\x1b\n",
		30: "\r[██████████          ] buildi\x1b[K\r\x1b[Kwirefit: a\\x1b\n",
	} {
		var out strings.Builder
		p := NewProgress(&out, columns)
		p.Progress("building", 1, 2)
		p.Notice("a\x1b")
		p.Clear()
		if out.String() != want {
			t.Errorf("%d columns: %q, want %q", columns, &out, want)
		}
	}
}
