package sweep

import (
	"encoding/json"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestTooFewRoundsForAnIntervalCanBeSaved(t *testing.T) {
	figures := func() *result.Figures {
		return &result.Figures{CPU: result.NewEstimate([]float64{3, 1}), Wall: result.NewEstimate([]float64{4, 2})}
	}
	measured := &result.Run{Workloads: []result.Workload{{
		Codecs:  []result.Measurement{{Decode: figures(), Encode: figures()}},
		Control: &result.Measurement{Decode: figures()},
	}}}
	dimensions, err := Select([]string{"depth"}, true)
	if err != nil {
		t.Fatal(err)
	}
	d := newDimension(dimensions[0], measured)
	if _, err := json.Marshal(d); err != nil {
		t.Error(err)
	}
	if cpu := d.Points[0].Formats[0].Codecs[0].Decode.CPU; cpu.Low != 1 || cpu.High != 3 {
		t.Errorf("the interval is %+v", cpu)
	}
}
