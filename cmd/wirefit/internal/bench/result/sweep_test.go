package result

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

// A series is a codec's median time at each point, where 0 is a failure.
type series struct {
	name   string
	times  []float64
	spread float64 // between one round and the next, as a fraction
	status Status
}

func dimensionOf(rounds int, bytes []int64, list ...series) Dimension {
	d := Dimension{Name: "size", Rounds: rounds}
	for i, size := range bytes {
		w := Workload{Format: codecs.JSON, Messages: 1, Bytes: size}
		for _, r := range list {
			m := Measurement{Codec: codecs.Codec{Name: r.name, Strict: true, Ours: r.name == "ours"}, Status: Failed}
			if r.times[i] > 0 {
				var times []float64
				for round := range rounds {
					times = append(times, r.times[i]*(1+max(r.spread, 0.01)*(float64(round)-float64(rounds-1)/2)))
				}
				m.Decode = &Figures{CPU: BoundedEstimate(times)}
				if m.Status, m.Encode, m.EncodedBytes = OK, m.Decode, float64(size); r.status != "" {
					m.Status = r.status
				}
			}
			w.Codecs = append(w.Codecs, m)
		}
		d.Points = append(d.Points, Point{Value: i, Label: fmt.Sprint(i), Formats: []Workload{w}})
	}
	return d
}

func TestRangesAndChanges(t *testing.T) {
	ours := series{name: "ours", times: []float64{100, 100, 100, 100}}
	for _, test := range []struct {
		name            string
		peer            series
		ranges, changes string
	}{
		{"ahead", series{times: []float64{200, 150, 200, 300}}, "0-3[ours]", "[]"},
		{"overtaken", series{times: []float64{200, 200, 50, 50}}, "0-1[ours]2-3[peer]", "[{1 2 [ours] [peer]}]"},
		{"a passing tie", series{times: []float64{200, 101, 200, 200}}, "0-0[ours]1-1[ours peer]2-3[ours]", "[]"},
		{"through a tie", series{times: []float64{200, 99, 50, 50}}, "0-0[ours]1-1[ours peer]2-3[peer]", "[{1 2 [ours] [peer]}]"},
		{"fast and wrong", series{times: []float64{1, 1, 1, 1}, status: Changed}, "0-3[ours]", "[]"},
		{"fails late", series{times: []float64{50, 50, 50, 0}}, "0-2[peer]3-3[ours]", "[{2 3 [peer] [ours]}]"},
	} {
		test.peer.name = "peer"
		c, ranges := dimensionOf(6, []int64{10, 10, 10, 10}, ours, test.peer).Trends()[0], ""
		for _, r := range c.Ranges {
			ranges += fmt.Sprintf("%s-%s%v", r.From, r.To, r.Leaders)
		}
		if changes := fmt.Sprint(c.Changes); ranges != test.ranges || changes != test.changes {
			t.Errorf("%s: ranges %s and changes %s, want %s and %s", test.name, ranges, changes, test.ranges, test.changes)
		}
	}
}

func TestCliffs(t *testing.T) {
	for _, test := range []struct {
		name   string
		rounds int
		bytes  []int64
		series series
		want   string
	}{
		{"a threefold fall", 6, []int64{4000, 8000, 16000}, series{times: []float64{4000, 8000, 48000}}, "[{ 1 2 3}]"},
		{"a slow path at the same size", 6, []int64{500, 500}, series{times: []float64{500, 1000}}, "[{ 0 1 2}]"},
		{"linear", 6, []int64{100, 1e4, 1e6}, series{times: []float64{100, 1e4, 1e6}}, "[]"},
		{"a fixed cost as messages grow", 6, []int64{10, 1000}, series{times: []float64{1010, 2000}}, "[]"},
		{"a fixed cost as they shrink", 6, []int64{1000, 10}, series{times: []float64{2000, 1010}}, "[]"},
		{"noise", 6, []int64{500, 500}, series{times: []float64{500, 1000}, spread: 0.1}, "[]"},
		{"too few rounds", 2, []int64{500, 500}, series{times: []float64{500, 5000}}, "[]"},
		{"a gap", 6, []int64{500, 500, 500}, series{times: []float64{500, 0, 5000}}, "[]"},
	} {
		if got := fmt.Sprintf("%.3v", dimensionOf(test.rounds, test.bytes, test.series).Trends()[0].Cliffs); got != test.want {
			t.Errorf("%s: cliffs %s, want %s", test.name, got, test.want)
		}
	}
}

func TestAnyNumberOfRoundsCanBeSaved(t *testing.T) {
	for rounds := 1; rounds <= 10; rounds++ {
		d := dimensionOf(rounds, []int64{10, 20}, series{name: "ours", times: []float64{100, 200}})
		data, err := json.Marshal(Sweep{Kind: SweepKind, Version: Version, Dimensions: []Dimension{d}})
		if err == nil {
			_, err = Parse(data, SweepKind)
		}
		if err != nil {
			t.Errorf("%d rounds: %v", rounds, err)
		}
	}
}

func TestSavedForm(t *testing.T) {
	d := dimensionOf(2, []int64{10, 20}, series{name: "ours", times: []float64{100, 200}})
	want := &Sweep{Kind: SweepKind, Version: Version, Partial: true, Dimensions: []Dimension{d}}
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Parse(data, SweepKind); err != nil || !reflect.DeepEqual(got.Sweep, want) {
		t.Errorf("read back %+v, %v", got.Sweep, err)
	}
	for _, test := range []struct{ old, damaged, want string }{
		{`"version":1`, `"version":2`, "install a newer one"},
		{`"version":1`, `"version":"1"`, "version is missing"},
		{`"dimensions"`, `"other"`, "no dimension"},
		{`"points"`, `"other"`, "lacks its points"},
		{`"name":"ours"`, `"name":"other"`, "not those of the first point"},
		{`"decode"`, `"other"`, "ours lacks some of its figures"},
		{`"messages":1`, `"messages":0`, "ours lacks some of its figures"},
		{`"bytes":10`, `"bytes":-10`, "bytes cannot be -10"},
	} {
		_, err := Parse([]byte(strings.Replace(string(data), test.old, test.damaged, 1)), SweepKind)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: %v, want %q", test.damaged, err, test.want)
		}
	}
}
