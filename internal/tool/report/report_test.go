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

	"github.com/wirefit/wirefit/internal/tool/advise"
	"github.com/wirefit/wirefit/internal/tool/lab"
	"github.com/wirefit/wirefit/internal/tool/schema"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const hostile = "\x1b[2J\r\n\u009b\u202e\xff名字"

// madeUp is a result with every status, the widest figures and awkward text.
func madeUp(t *testing.T, name string) lab.WorkloadResult {
	codecs, err := lab.Select([]string{"encoding/json", "encoding/json/v2", "sonic-default", "goccy", "sonic", "easyjson", "wirefit/json"}, lab.JSON)
	if err != nil {
		t.Fatal(err)
	}
	findings := lab.Findings{Messages: 1, Examples: []lab.Change{
		{Where: "a.json:3", Path: "$." + hostile, Kind: "lost", Before: strings.Repeat("长", 70)},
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
	w.Codecs[4].Status, w.Codecs[4].Reason = lab.Failed, "crashed: panic: "+hostile
	w.Codecs[5].Status, w.Codecs[5].Reason = lab.Skipped, "could not download"
	w.Control = &w.Codecs[6]
	return w
}

// madeUpProto is a row in which Wirefit leads protobuf-go on plain structs only.
func madeUpProto(t *testing.T, name string) lab.WorkloadResult {
	codecs, err := lab.Select(nil, lab.Protobuf)
	if err != nil {
		t.Fatal(err)
	}
	w := lab.WorkloadResult{Name: name, Format: lab.Protobuf, Messages: 2, Bytes: 400}
	for i, ns := range []float64{900, 400, 300, 1000} {
		figures := &lab.Figures{CPU: lab.NewEstimate([]float64{ns - 3, ns - 2, ns - 1, ns + 1, ns + 2, ns + 3})}
		w.Codecs = append(w.Codecs, lab.Measurement{Codec: codecs[i], Status: lab.OK, Decode: figures, Encode: figures})
	}
	return w
}

type document interface {
	WriteText(io.Writer, bool) error
	WriteJSON(io.Writer) error
}

func documents(t *testing.T) map[string]document {
	setting := lab.Setting{
		Go: "go1.26.0", Platform: "linux/amd64", CPU: "Some CPU", VectorPath: "avx2", Governor: "performance",
		Pinning: "none", GOMAXPROCS: 2, GOGC: "100", LiveHeap: 8 << 20, Rounds: 6, Seed: 1, SampleHash: "0123456789abcdef",
	}
	rows := []lab.WorkloadResult{madeUp(t, "order"), madeUp(t, "twitter")}
	rows = append(rows, madeUpProto(t, "order"), madeUpProto(t, "groups"))
	rows[3].GeneratedOnly = true
	scores := append(advise.Scores(lab.JSON, rows), advise.Scores(lab.Protobuf, rows)...)
	scores[2].Missing = []string{"pprof"}
	return map[string]document{
		"bench": Bench{
			Result: &lab.Result{Setting: setting, Workloads: []lab.WorkloadResult{madeUp(t, hostile)}},
			Input:  Input{Paths: []string{hostile}, Notes: []string{"A note about " + hostile}},
			Sizes: lab.Sizes{Minified: 450, Compressed: []lab.Compression{
				{Name: "gzip", Alone: lab.Packed{Bytes: 300, CPU: 2e4}, Batch: lab.Packed{Bytes: 90, CPU: 9e3}},
			}},
			Limits:   []schema.Loss{{Path: "$." + hostile, Reason: "a reason"}},
			Warnings: []string{"A warning."},
		},
		"suite": Suite{Result: &lab.Result{Setting: setting, Workloads: rows}, Scores: scores},
	}
}

func checkPrintable(t *testing.T, text string) {
	t.Helper()
	if i := strings.IndexFunc(text, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) }); i >= 0 {
		t.Errorf("unprintable text: %.20q", text[i:])
	}
}

func TestText(t *testing.T) {
	for name, doc := range documents(t) {
		var out strings.Builder
		if err := doc.WriteText(&out, false); err != nil {
			t.Fatal(err)
		}
		checkPrintable(t, out.String())
		for line := range strings.Lines(out.String()) {
			if w := uniseg.StringWidth(line); w > width {
				t.Errorf("%d columns: %s", w, line)
			}
		}
		golden := filepath.Join("testdata", name+".txt")
		if *update {
			if err := os.WriteFile(golden, []byte(out.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(golden); err != nil || out.String() != string(want) {
			t.Errorf("%s differs from %s (%v); -update rewrites it:\n%s", name, golden, err, &out)
		}
	}
}

func TestJSON(t *testing.T) {
	for name, doc := range documents(t) {
		var out strings.Builder
		if err := doc.WriteJSON(&out); err != nil {
			t.Fatal(err)
		}
		checkPrintable(t, out.String())
		var got struct {
			Version int
			Codecs  []struct{ Name, Format, Status string }
		}
		if err := json.Unmarshal([]byte(out.String()), &got); err != nil {
			t.Fatal(err)
		}
		var statuses []string
		for _, c := range got.Codecs {
			statuses = append(statuses, c.Status)
		}
		want := "ok ok ok changed failed skipped ok"
		if name == "suite" {
			want += " ok ok ok ok"
		}
		if got.Version != 1 || strings.Join(statuses, " ") != want ||
			got.Codecs[6].Name != "wirefit/json" || got.Codecs[6].Format != "json" {
			t.Errorf("%s: %+v", name, got)
		}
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
