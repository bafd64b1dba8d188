package result

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
)

func TestSettingWarnings(t *testing.T) {
	for want, s := range map[string]Setting{
		"":                       {GOMAXPROCS: 2, Throttling: machine.Throttling{Quota: 1, Periods: 90}, Profiles: []Profile{{}}},
		"--governor performance": {Governor: "schedutil", Scaling: true},
		"7 of 90 periods. Lift":  {Throttling: machine.Throttling{Quota: 1.5, Periods: 90, Throttled: 7}},
		"0.5 CPUs may have":      {GOMAXPROCS: 2, Throttling: machine.Throttling{Quota: 0.5}},
		"on one: --cpus 0-7.":    {Nodes: []string{"0-7", "8-15"}},
		"a/b.decode is off.":     {Profiles: []Profile{{Files: "a/b.decode", Problem: "is off"}}},
	} {
		if got := strings.Join(Warnings(&Run{Setting: s}), " "); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("warned %q, want %q", got, want)
		}
	}
}

func TestSampleWarningsCountDistinctMessages(t *testing.T) {
	messages := slices.Repeat([][]byte{[]byte("0")}, 100)
	if SampleWarnings(messages) == nil {
		t.Error("no warning for one message repeated")
	}
	for i := range fewMessages {
		messages[i] = fmt.Append(nil, i)
	}
	if got := SampleWarnings(messages); got != nil {
		t.Errorf("warned %q", got)
	}
}
