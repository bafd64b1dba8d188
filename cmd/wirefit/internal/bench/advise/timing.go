package advise

import (
	"math"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
)

// mixOf finds the mix in which a codec spends the given shares of time.
func mixOf(decoding, encoding float64, m result.Measurement) result.Mix {
	reads, writes := decoding/m.Decode.CPU.Median, encoding/m.Encode.CPU.Median
	return result.Mix{Reads: reads / max(reads, writes), Writes: writes / max(reads, writes)}
}

// controlNoise is the difference between a result's control and its original, as a fraction.
// It is 0 without a control.
func controlNoise(s *result.Bench, cpu func(result.Measurement) result.Estimate) float64 {
	if s.Control == nil {
		return 0
	}
	original, _ := s.Codec(s.Control.Name)
	a, b := cpu(original).Median, cpu(*s.Control).Median
	if a == 0 || b == 0 {
		return 0
	}
	return max(a/b, b/a) - 1
}

// lead is how many times as fast as b a is, and whether the rounds agree on that.
//
// Each round is compared with the same round, so that a slow period of the machine cancels
// out. The ratios are combined by the Hodges-Lehmann estimator, which is steadier than their
// median and still ignores an outlier. One outlier in six rounds is enough to make the rank
// test report a tie, so winning three rounds in four also counts.
func lead(a, b result.Estimate) (ratio float64, consistent bool) {
	n := min(len(a.Rounds), len(b.Rounds))
	var means []float64
	wins := 0
	for i := range n {
		if a.Rounds[i] < b.Rounds[i] {
			wins++
		}
		for k := i; k < n; k++ {
			means = append(means, math.Sqrt(b.Rounds[i]/a.Rounds[i]*b.Rounds[k]/a.Rounds[k]))
		}
	}
	slices.Sort(means)
	return (means[len(means)/2] + means[(len(means)-1)/2]) / 2, 4*wins >= 3*n || !a.Ties(b)
}
