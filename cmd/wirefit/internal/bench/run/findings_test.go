package run

import (
	"fmt"
	"slices"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestEveryKindIsReportedTheGravestFirst(t *testing.T) {
	const zoned, utc = `"2026-01-02T08:00:00+08:00"`, `"2026-01-02T00:00:00Z"`
	before, after := `{"tags":[],`, `{"tags":null`
	for i := range maxExamples + 5 {
		before, after = before+fmt.Sprintf(`"t%d":%s,`, i, zoned), after+fmt.Sprintf(`,"t%d":%s`, i, utc)
	}
	var f findings
	for _, c := range compare([]byte(before+`"note":"x"}`), []byte(after+"}")) {
		f = append(f, finding{Change: c})
	}
	got := f.result(nil)
	var kinds []result.Kind
	for _, c := range got.Examples {
		kinds = append(kinds, c.Kind)
	}
	if kinds = slices.Compact(kinds); !slices.Equal(kinds, []result.Kind{result.Field, result.TimeZone, result.Presence}) || got.More != 6 {
		t.Errorf("the kinds are %v, with %d more", kinds, got.More)
	}
}
