package report

import (
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/query"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report/reporttest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render/rendertest"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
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
	inferred, err := infer.Infer([][]byte{[]byte(`{"a":1}`), []byte(`{"a":null}`), []byte(`{}`)}, infer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	inferred.UserLosses = []loss.Count{{Path: "$.a\x1b", Reason: "a reason", Times: 2}}
	inferred.Hints = []schema.Note{{Path: "$.b", Text: "a hint"}}
	var out, notes strings.Builder
	err = WriteTypes(&out, &notes, inferred, []string{"A note."})
	want := "A note.\nLost at $.a\\x1b: a reason (2 times)\nHint at $.b: a hint\n"
	if err != nil || !strings.Contains(out.String(), "type Message struct") || notes.String() != want {
		t.Errorf("source %q, notes %q, error %v", &out, &notes, err)
	}
}
