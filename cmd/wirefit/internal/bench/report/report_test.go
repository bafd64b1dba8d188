package report

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report/reporttest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

func madeUpBench() (s Bench) {
	s.Result, s.Verdict = reporttest.Bench()
	return s
}

func awkwardBench() Bench {
	s := Bench{Full: true, ShowValues: true}
	s.Result, s.Verdict = reporttest.AwkwardBench()
	return s
}

func writers(s Bench) map[string]func(io.Writer) error {
	return map[string]func(io.Writer) error{
		"text": func(w io.Writer) error { return s.WriteText(w, false) },
		"json": s.WriteJSON, "html": s.WriteHTML, "markdown": s.WriteMarkdown, "csv": s.WriteCSV, "benchstat": s.WriteBenchstat,
	}
}

func TestBenchGolden(t *testing.T) {
	s := madeUpBench()
	output := rendertest.Terminal(t, s.WriteText)
	if lines := strings.Count(output, "\n"); lines > 55 {
		t.Errorf("%d lines are more than a screen", lines)
	}
	rendertest.CheckGolden(t, "bench.txt", output)
	rendertest.CheckGolden(t, "bench.md", rendertest.Output(t, s.WriteMarkdown))
	s.Full = true
	rendertest.CheckGolden(t, "bench-full.txt", rendertest.Terminal(t, s.WriteText))
}

func TestColourChangesNoText(t *testing.T) {
	s := awkwardBench()
	coloured := rendertest.Output(t, func(w io.Writer) error { return s.WriteText(w, true) })
	stripped := regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(coloured, "")
	if stripped == coloured || stripped != rendertest.Terminal(t, s.WriteText) {
		t.Errorf("with colour:\n%s", coloured)
	}
}

func TestSampleValuesOnlyWhenAsked(t *testing.T) {
	for _, full := range []bool{false, true} {
		for show, want := range map[bool][]string{false: {"text", "json"}, true: {"text", "json", "html", "markdown"}} {
			s := madeUpBench()
			s.Full, s.ShowValues = full, show
			for name, write := range writers(s) {
				// The figures of a report may hold the same digits.
				got := regexp.MustCompile(`(SAVE|order )` + reporttest.Secret + `|\b` + reporttest.Secret + `\.5\b`).MatchString(rendertest.Output(t, write))
				if got != slices.Contains(want, name) {
					t.Errorf("%s, Full %t, ShowValues %t: quotes a sample: %t", name, full, show, got)
				}
			}
		}
	}
}

func TestAwkwardTextStaysText(t *testing.T) {
	s := awkwardBench()
	for _, s.Full = range []bool{false, true} {
		rendertest.Terminal(t, s.WriteText)
		for _, write := range writers(s) {
			rendertest.CheckPrintable(t, rendertest.Output(t, write))
		}
	}
	if page := rendertest.Output(t, s.WriteHTML); strings.Contains(page, "<img") || strings.Contains(page, "</script") || strings.Contains(page, "ZgotmplZ") {
		t.Errorf("markup got into the page:\n%s", page)
	}

	// Outside code, no tag may open, and a table's rows must keep their cells.
	output := regexp.MustCompile("(?ms)^````[a-z]+$.*?^````$").ReplaceAllString(rendertest.Output(t, s.WriteMarkdown), "")
	cells := 0
	for line := range strings.Lines(regexp.MustCompile(`\\.`).ReplaceAllString(output, "")) {
		n := strings.Count(line, "|")
		if strings.ContainsAny(line, "<&") || strings.Contains(line, "```") || cells > 0 && n > 0 && n != cells {
			t.Errorf("markup in %q", line)
		}
		cells = n
	}
}

func TestSpeedComparesLikeWithLike(t *testing.T) {
	speeds := map[string]string{}
	for _, st := range awkwardBench().entries() {
		speeds[st.Label()] = text.Times(st.speed)
	}
	for label, want := range map[string]string{
		"encoding/json": "1.00x", "sonic": "3.73x",
		"fastjson":               "10.0x", // against decoding alone
		"encoding/json+reuse":    "2.00x", // against encoding alone
		"encoding/json+parallel": "1.00x", "sonic+parallel": "4.60x",
	} {
		if speeds[label] != want {
			t.Errorf("%s: %s, want %s", label, speeds[label], want)
		}
	}
}

func TestSparseResults(t *testing.T) {
	for name, c := range map[string]struct {
		trim func(*result.Bench)
		want string
	}{
		"one codec":   {func(s *result.Bench) { s.Codecs = s.Codecs[:1] }, "against encoding/json"},
		"decode only": {func(s *result.Bench) { s.Codecs = s.Codecs[:1]; s.Codecs[0].Encode, s.Control = nil, nil }, "-/42"},
		"none timed":  {func(s *result.Bench) { s.Codecs = s.Codecs[17:18] }, "gob failed: refused a message"},
		"current failed": {func(s *result.Bench) {
			s.Codecs[0] = result.Measurement{Codec: s.Codecs[0].Codec, Status: result.Failed, Reason: "hung"}
		}, "against encoding/json/v2"},
		"no allocations": {func(s *result.Bench) {
			s.Codecs = s.Codecs[:1]
			s.Codecs[0].Encode.Allocs, s.Codecs[0].Decode.Allocs = 0, 0
		}, "0/0"},
	} {
		t.Run(name, func(t *testing.T) {
			s := Bench{Result: madeUpBench().Result}
			s.Result.Control.Edges = nil
			c.trim(s.Result)
			for i := range s.Result.Codecs {
				s.Result.Codecs[i].Edges = nil // one is named NaN
			}
			rendertest.CheckContains(t, rendertest.Terminal(t, s.WriteText), c.want)
			s.Full = true
			for format, write := range writers(s) {
				if bad := regexp.MustCompile(`NaN|\bInf\b`).FindString(rendertest.Output(t, write)); bad != "" {
					t.Errorf("%s holds %q", format, bad)
				}
			}
		})
	}
}

type brokenWriter struct{}

func (brokenWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestWriteErrors(t *testing.T) {
	for name, write := range writers(madeUpBench()) {
		if err := write(brokenWriter{}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBenchJSON(t *testing.T) {
	s := madeUpBench()
	var got struct {
		result.Bench
		Verdict *advise.Verdict
		Noise   result.Noise
		Fastest map[string][]string
	}
	if err := json.Unmarshal([]byte(rendertest.Output(t, s.WriteJSON)), &got); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(&got.Bench, s.Result) || !reflect.DeepEqual(got.Verdict, s.Verdict) {
		t.Errorf("it did not come back: %+v", got)
	}
	if got.Noise.Codec != codecs.Baseline || !slices.Equal(got.Fastest["both"], []string{"wirefit/proto"}) {
		t.Errorf("noise %+v, fastest %v", got.Noise, got.Fastest)
	}
}

func TestCSV(t *testing.T) {
	s := awkwardBench()
	records, err := csv.NewReader(strings.NewReader(rendertest.Output(t, s.WriteCSV))).ReadAll()
	if err != nil || len(records) != 1+len(s.measurements()) {
		t.Fatalf("%d records: %v", len(records), err)
	}
	cells := map[string]string{}
	for _, record := range records[1:] {
		for i, cell := range record {
			cells[record[0]+" "+record[1]+" "+records[0][i]] = cell
		}
	}
	for at, want := range map[string]string{
		"sonic plain decode_cpu_ns": "4321.5", "sonic plain zstd_batch_cpu_ns": "4000", "sonic reuse encode_allocs": "0",
		"sonic reuse decode_allocs": "", "vtprotobuf convert data": "lossy", "gob plain status": "failed", "gob plain speed": "",
		"goccy plain changed_messages": "14", "simdjson-go plain reason": "'" + text.Escape(rendertest.Awkward),
	} {
		if got, ok := cells[at]; !ok || got != want {
			t.Errorf("%s: %q, want %q", at, got, want)
		}
	}
}

func TestBenchstat(t *testing.T) {
	s := awkwardBench()
	rounds := map[string][]float64{}
	for r := benchfmt.NewReader(strings.NewReader(rendertest.Output(t, s.WriteBenchstat)), "report"); r.Scan(); {
		switch got := r.Result().(type) {
		case *benchfmt.SyntaxError:
			t.Fatal(got)
		case *benchfmt.Result:
			if _, parts := got.Name.Parts(); len(parts) != 3 || len(got.Values) != 4 || got.GetConfig("goarch") != "amd64" {
				t.Fatalf("%+v", got)
			}
			rounds[got.Name.String()] = append(rounds[got.Name.String()], got.Values[0].OrigValue)
		}
	}
	if got := rounds["Decode/format=json/codec=encoding_json_v2/mode=plain"]; !slices.Equal(got, []float64{8700, 8787, 8439, 8874, 8613, 9135}) {
		t.Errorf("rounds: %v", got)
	}
	if rounds["Encode/format=json/codec=fastjson/mode=plain"] != nil || len(rounds["Encode/format=json/codec=sonic/mode=reuse"]) != 6 {
		t.Errorf("rounds: %v", rounds)
	}
}
