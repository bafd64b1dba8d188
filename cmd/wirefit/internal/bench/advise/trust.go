package advise

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

const (
	fewMessages = 16   // a branch predictor can learn this many small messages
	noisy       = 0.10 // a codec's difference from itself that deserves a warning
	starved     = 1.25 // wall time over CPU time that shows a wait for a core
)

// Noise is how much a codec differed from itself when measured twice, as a
// fraction of its median time. With several workloads it is the median over them,
// and with several formats Codec names the codec of each.
type Noise struct {
	Codec  string  `json:"codec"`
	Decode float64 `json:"decode"`
	Encode float64 `json:"encode"` // 0 for a getter
}

// MeasureNoise compares the control with its original. It returns nil if there
// was no control.
func MeasureNoise(workloads []lab.WorkloadResult) *Noise {
	var names []string
	var decode, encode []float64
	for _, w := range workloads {
		i := slices.IndexFunc(w.Codecs, func(m lab.Measurement) bool {
			return w.Control != nil && m.Name == w.Control.Name && (RoundTrip.timedIn(m) || m.Gets && Decode.timedIn(m))
		})
		if i < 0 {
			continue
		}
		gap := func(op Operation) float64 {
			if !op.timedIn(*w.Control) {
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
	return &Noise{Codec: name, Decode: lab.NewEstimate(decode).Median, Encode: lab.NewEstimate(encode).Median}
}

// SampleWarnings lists reasons to doubt that a sample stands for real traffic.
func SampleWarnings(messages [][]byte) []string {
	distinct := map[string]bool{}
	for _, message := range messages {
		if distinct[string(message)] = true; len(distinct) == fewMessages {
			return nil
		}
	}
	return []string{fmt.Sprintf("Few distinct messages (%d): the CPU learns them by heart, "+
		"so real traffic will be slower and may rank differently.", len(distinct))}
}

// RunWarnings lists reasons to doubt the timings of a run.
func RunWarnings(workloads []lab.WorkloadResult) []string {
	var warnings []string
	if n := MeasureNoise(workloads); n != nil && max(n.Decode, n.Encode) > noisy {
		warnings = append(warnings, fmt.Sprintf("This machine is noisy: %s differed from itself by %.0f%%. "+
			"Close other programs, pin the run to idle cores with --cpus, or use a machine that is not shared.",
			n.Codec, 100*max(n.Decode, n.Encode)))
	}
	var waits []float64
	for _, w := range workloads {
		for _, m := range w.Codecs {
			for _, f := range []*lab.Figures{m.Decode, m.Encode} {
				if f != nil && m.Status.Timed() {
					waits = append(waits, f.Wall.Median/f.CPU.Median)
				}
			}
		}
	}
	if len(waits) > 0 && lab.NewEstimate(waits).Median > starved {
		warnings = append(warnings, "Other programs were using the CPU: wall time is well above CPU time. "+
			"Stop them, or pin the run to idle cores with --cpus.")
	}
	return warnings
}
