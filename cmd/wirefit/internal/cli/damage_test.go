package cli

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// withoutEach calls try with each key beneath a JSON value removed in turn, and with
// each element but a number set to null.
func withoutEach(value any, path string, try func(path string)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			kept := value[key]
			delete(value, key)
			try(path + "." + key)
			value[key] = kept
			withoutEach(kept, path+"."+key, try)
		}
	case []any:
		for i, kept := range value {
			if _, isNumber := kept.(float64); !isNumber {
				value[i] = nil
				try(path + "[]")
				value[i] = kept
				withoutEach(kept, path+"[]", try)
			}
		}
	}
}

func TestADamagedBenchIsRefusedOrRendered(t *testing.T) {
	data, err := os.ReadFile("../bench/result/testdata/v1.json")
	var tree any
	if err != nil || json.Unmarshal(data, &tree) != nil {
		t.Fatal("no fixture:", err)
	}
	whole := besideSavedBench(t)
	tried, rendered := map[string]int{}, 0
	withoutEach(tree, "$", func(path string) {
		if tried[path]++; tried[path] > 2 { // the current codec and a rival stand for the rest
			return
		}
		damaged, _ := json.Marshal(tree) // it came from JSON
		file, err := result.Open(t.Context(), "-", bytes.NewReader(damaged))
		if err != nil {
			return
		}
		s := file.Bench
		rendered++
		service := advise.Service{CPUShare: 0.5, Rate: 1000, Prices: advise.DefaultPrices()}
		doc := report.Bench{Result: s, Verdict: advise.Decide(s, advise.Needs{}, service), Full: true, ShowValues: true}
		text := func(out io.Writer) error { return doc.WriteText(out, false) }
		for _, render := range []func(io.Writer) error{text, doc.WriteJSON, doc.WriteHTML, doc.WriteMarkdown, doc.WriteCSV, doc.WriteBenchstat} {
			if err := render(io.Discard); err != nil {
				t.Errorf("without %s: %v", path, err)
			}
		}
		if err := (report.Comparison{Comparison: advise.Compare(whole, s)}).WriteJSON(io.Discard); err != nil {
			t.Errorf("without %s, compare: %v", path, err)
		}
	})
	if rendered < 100 {
		t.Errorf("only %d were rendered", rendered)
	}
}
