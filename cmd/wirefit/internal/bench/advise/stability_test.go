package advise

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

func TestPickIsStableOnANoisyMachine(t *testing.T) {
	const runs = 500
	for _, test := range []struct {
		name, current string
		times         map[string]float64
		use           Use
		want          string
		percent       int // of the runs, at least
	}{
		{"the example", codecs.Baseline, nil, "", "wirefit/json", 99},
		{"the example for RPC", codecs.Baseline, nil, RPC, "wirefit/proto", 99},
		{"the example for a queue", codecs.Baseline, nil, Queue, "wirefit/proto", 99},
		{"the example for a cache", codecs.Baseline, nil, Cache, "wirefit/msgpack-array", 99},
		{"a narrower lead", codecs.Baseline, map[string]float64{"wirefit/json": 2030}, "", "wirefit/json", 97},
		{"a true tie", codecs.Baseline, map[string]float64{"wirefit/json": 1900, "goccy": 1900}, "", "goccy", 97},
		{"nothing to gain", "goccy", map[string]float64{"wirefit/json": 2800, "sonic": 2800}, "", "goccy", 97},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		picks := map[string]int{}
		var spreads, noises []float64
		for range runs {
			s := newBench(shared(random), test.current, test.times)
			ad := advisor{candidateSet: newCandidateSet(s, Service{}), needs: Needs{Use: test.use}, scale: 1}
			if winner := ad.decide().winner; winner != nil {
				picks[winner.Name]++
			} else {
				picks[s.Current]++
			}
			spreads, noises = append(spreads, s.Control.Decode.CPU.Spread()), append(noises, controlNoise(s, result.Decode.CPU))
		}
		slices.Sort(spreads)
		slices.Sort(noises)
		if spreads[runs/2] < 0.15 || noises[runs*3/4] < 0.05 {
			t.Fatalf("the machine is too quiet to prove anything: ±%.2f, and %.2f from itself", spreads[runs/2], noises[runs*3/4])
		}
		if 100*picks[test.want] < test.percent*runs {
			t.Errorf("%s: picks are %v, want %s in %d%%", test.name, picks, test.want, test.percent)
		}
	}
}
