package result

import (
	"math"
	"testing"
	"time"
)

// behind stands for a step that served half of its rate, with a P99 that looks fine.
const behind = -1

func TestBend(t *testing.T) {
	for _, test := range []struct {
		name string
		p99  []float64 // in milliseconds, at 1,000 a second, 2,000 and so on
		want float64
	}{
		{"no steps", nil, 0},
		{"flat", []float64{2, 2, 2, 2}, 0},
		{"a knee", []float64{2, 2, 3, 10, 80}, 4000},
		{"a slow rise", []float64{2, 3, 4, 5, 7, 9}, 0},
		{"a curve", []float64{1, 1.5, 2, 4, 8, 16}, 5000},
		{"one noisy step", []float64{2, 2, 50, 2, 3}, 0},
		{"two noisy steps and a recovery", []float64{2, 50, 50, 2, 3}, 0},
		{"a noisy last step", []float64{2, 2, 2, 50}, 0},
		{"a noisy step before the knee", []float64{2, 50, 2, 2, 20, 90}, 5000},
		{"a noisy first step", []float64{50, 2, 2, 20, 90}, 4000},
		{"tripled by less than a millisecond", []float64{0.1, 0.1, 0.9, 1}, 0},
		{"falling behind", []float64{2, 2, behind, behind}, 3000},
		{"falling behind once", []float64{2, behind, 2, 2}, 0},
		{"slow, then behind", []float64{2, 2, 9, behind}, 3000},
		{"behind from the start", []float64{behind, behind}, 1000},
	} {
		var steps []Step
		for i, p99 := range test.p99 {
			s := Step{Rate: 1000 * float64(i+1), Done: 100, Latency: Latency{P99: math.Abs(p99) * 1e6}}
			if s.Throughput.Median = s.Rate; p99 == behind {
				s.Throughput.Median /= 2
			}
			steps = append(steps, s)
		}
		if got := Bend(steps); got != test.want {
			t.Errorf("%s: bends at %v, want %v", test.name, got, test.want)
		}
	}
}

func TestFailuresCountAsFallingBehind(t *testing.T) {
	for _, s := range []Step{{Errors: 2}, {Wrong: 2}, {Unsent: 2}, {Errors: 1}} {
		s.Rate, s.Throughput.Median, s.Done = 100, 98, 100
		if want := s.Errors != 1; s.Behind() != want {
			t.Errorf("%+v: behind is %t", s, !want)
		}
	}
}

func TestBottleneck(t *testing.T) {
	calls := Calls{ServerCores: 2, ClientCores: 6}
	for busy, want := range map[[2]float64]Bottleneck{{1.9, 3}: ByServer, {1.2, 5.8}: ByClient, {1.8, 5.9}: ByClient, {1, 3}: ByNeither} {
		if got := calls.LimitOf(Step{ServerBusy: busy[0], ClientBusy: busy[1]}); got != want {
			t.Errorf("%v cores busy: the limit is %s, want %s", busy, got, want)
		}
	}
}

func TestLatency(t *testing.T) {
	for count, want := range map[int]Latency{
		0:      {},
		1:      {Count: 1, P50: 1, P99: 1, Max: 1},
		9_999:  {Count: 9_999, P50: 5_000, P99: 9_900, Max: 9_999},
		10_000: {Count: 10_000, P50: 5_000, P99: 9_900, P999: 9_990, Max: 10_000},
	} {
		var times []time.Duration
		for i := range count {
			times = append(times, time.Duration(count-i))
		}
		if got := NewLatency(times); got != want {
			t.Errorf("%+v, want %+v", got, want)
		}
	}
}

func TestSurvives(t *testing.T) {
	for _, test := range []struct {
		gain Gain
		want float64 // 0 for no share
	}{
		{Gain{Alone: 5, Server: 1.25}, 0.25},
		{Gain{Alone: 1.25, Server: 2}, 1},
		{Gain{Alone: 5, Server: 1.25, Tied: true}, 0},
		{Gain{Alone: 5, Server: 0.9}, 0},
		{Gain{Alone: 0.5, Server: 1.1}, 0},
	} {
		if got, ok := test.gain.Survives(); math.Abs(got-test.want) > 1e-9 || ok != (test.want > 0) {
			t.Errorf("%+v: %v, %t", test.gain, got, ok)
		}
	}
}
