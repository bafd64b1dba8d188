package result

import (
	"math"
	"slices"
	"strings"
)

// Noise is the difference between two measurements of the same codec, as a fraction of its
// median time. With several workloads it is the median over them, and with several formats
// Codec names the codec of each.
type Noise struct {
	Codec  string  `json:"codec"`
	Decode float64 `json:"decode"`
	Encode float64 `json:"encode"` // 0 for a getter
}

// MeasureNoise compares the control with its original. It returns nil if there
// was no control.
func MeasureNoise(workloads []Workload) *Noise {
	var names []string
	var decode, encode []float64
	for _, w := range workloads {
		i := slices.IndexFunc(w.Codecs, func(m Measurement) bool {
			return w.Control != nil && m.Name == w.Control.Name && (RoundTrip.TimedIn(m) || m.Gets && Decode.TimedIn(m))
		})
		if i < 0 {
			continue
		}
		gap := func(op Operation) float64 {
			if !op.TimedIn(*w.Control) {
				return 0
			}
			return math.Abs(op.CPU(*w.Control).Median/op.CPU(w.Codecs[i]).Median - 1)
		}
		names, decode, encode = append(names, w.Control.Name), append(decode, gap(Decode)), append(encode, gap(Encode))
	}
	if len(names) == 0 {
		return nil
	}
	name := strings.Join(slices.Compact(names), " or ")
	return &Noise{Codec: name, Decode: NewEstimate(decode).Median, Encode: NewEstimate(encode).Median}
}
