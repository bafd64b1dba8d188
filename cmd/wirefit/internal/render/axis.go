package render

import "math"

// A tick is a labelled place on an axis.
type tick struct {
	At    float64
	Label string
}

// A box is a rectangle, in pixels.
type box struct{ Left, Top, Right, Bottom float64 }

func (b box) overlaps(other box) bool {
	return b.Left < other.Right && other.Left < b.Right && b.Top < other.Bottom && other.Top < b.Bottom
}

func (b box) contains(other box) bool {
	return b.Left <= other.Left && other.Right <= b.Right && b.Top <= other.Top && other.Bottom <= b.Bottom
}

func around(x, y, radius float64) box { return box{x - radius, y - radius, x + radius, y + radius} }

// roundSteps returns at most five round numbers from low to high, which differ.
func roundSteps(low, high float64) []float64 {
	least := (high - low) / 4
	step := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 2.5, 5, 10} {
		if step*factor >= least {
			step *= factor
			break
		}
	}
	var steps []float64
	for n := math.Ceil(low / step); n*step <= high; n++ {
		steps = append(steps, n*step)
	}
	return steps
}

// logSteps returns round numbers for a logarithmic axis, from below low to above high.
func logSteps(low, high float64) (marks []float64) {
	steps := []float64{1, 2, 5}
	if high/low > 100 {
		steps = []float64{1}
	}
	for power := math.Floor(math.Log10(low)) - 1; ; power++ {
		for _, step := range steps {
			mark := step * math.Pow(10, power)
			if mark <= low {
				marks = nil
			}
			if marks = append(marks, mark); mark > high {
				return marks
			}
		}
	}
}
