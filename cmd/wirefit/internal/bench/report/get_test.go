package report

import (
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report/reporttest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
)

func TestGetText(t *testing.T) {
	w := reporttest.Workload(t, "a.json")
	for i, getter := range codecs.Getters() {
		m := &w.Codecs[[]int{6, 2, 3, 4}[i]]
		m.Codec, m.Encode = getter, nil
		for place, missed := range [][]string{nil, []string{"a bad escape"}[:i%2], {"a bad escape", "a wrong bracket"}} {
			m.Validates = append(m.Validates, result.Validation{Place: query.Places()[place], Faults: 2, Missed: missed})
		}
	}
	w.Codecs = []result.Measurement{w.Codecs[6], w.Codecs[2], w.Codecs[3], w.Codecs[4], w.Codecs[0]}
	doc := Get{
		Result: &result.Run{Setting: reporttest.Setting, Workloads: []result.Workload{w}},
		Query:  &query.Query{Path: "$." + rendertest.Hostile, Found: 1}, Current: codecs.Baseline,
	}
	rendertest.CheckGolden(t, "get.txt", rendertest.Terminal(t, doc.WriteText))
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
