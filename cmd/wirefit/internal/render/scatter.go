package render

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// The dimensions of a plot, in pixels. Labels are set in a monospaced face, so that
// their size is known without a browser.
const (
	letterWidth = 7.3
	lineHeight  = 15
	dotRadius   = 5
	plotLeft    = 44
	plotTop     = 26
	plotBottom  = 44
)

// A Dot is one codec in a chart of size against speed. Both figures are above 0.
type Dot struct {
	Name, Format   string
	Picked, Ringed bool
	Size, Speed    float64
}

// A scatter is drawn twice, since a narrow screen has space only for numbers as labels.
type scatter struct{ Wide, Narrow plot }

func (scatter) kind() string { return "scatter" }

type plot struct {
	Width, Height float64
	Frame         box
	Sizes, Speeds []tick
	Points        []point
}

type point struct {
	Dot
	Figures      string
	X, Y         float64
	Label        string
	Place        box     // of the label
	LeadX, LeadY float64 // where the line from the dot meets the label
}

// ScatterChart draws size against speed, for at least one dot.
func ScatterChart(dots []Dot) Block {
	dots = slices.SortedStableFunc(slices.Values(dots), func(a, b Dot) int { return cmp.Compare(b.Speed, a.Speed) })
	return scatter{
		Wide:   newPlot(dots, 1000, 500, func(i int) string { return dots[i].Name }),
		Narrow: newPlot(dots, 340, 440, func(i int) string { return strconv.Itoa(i + 1) }),
	}
}

// newPlot lays out dots, which come fastest first.
func newPlot(dots []Dot, width, height float64, label func(i int) string) plot {
	p := plot{Width: width, Height: height, Frame: box{plotLeft, plotTop, width - 2, height - plotBottom}}
	smallest, largest := math.Inf(1), 0.0
	for _, d := range dots {
		smallest, largest = min(smallest, d.Size), max(largest, d.Size)
	}
	margin := max(largest-smallest, largest/2) / 3
	left, right := max(0, smallest-margin), largest+margin
	slow, fast := dots[len(dots)-1].Speed/1.3, dots[0].Speed*1.3
	x := func(bytes float64) float64 {
		return math.Round(p.Frame.Left + (p.Frame.Right-p.Frame.Left)*(bytes-left)/(right-left))
	}
	y := func(speed float64) float64 {
		return math.Round(p.Frame.Top + (p.Frame.Bottom-p.Frame.Top)*math.Log(fast/speed)/math.Log(fast/slow))
	}
	for _, bytes := range roundSteps(left, right-margin/2) {
		p.Sizes = append(p.Sizes, tick{x(bytes), text.Size(bytes)})
	}
	for power := math.Floor(math.Log10(slow)); power <= math.Log10(fast); power++ {
		for _, digit := range []float64{1, 2, 5} {
			if speed := digit * math.Pow(10, power); slow <= speed && speed <= fast {
				p.Speeds = append(p.Speeds, tick{y(speed), multiple(speed)})
			}
		}
	}
	for i, d := range dots {
		p.Points = append(p.Points, point{Dot: d, Figures: text.Times(d.Speed) + ", " + text.Size(d.Size), X: x(d.Size), Y: y(d.Speed), Label: label(i)})
	}
	p.placeLabels()
	return p
}

// multiple writes a round factor in at most five characters.
func multiple(factor float64) string {
	if factor < 0.01 {
		return "1/" + text.Short(1/factor)
	}
	return strconv.FormatFloat(factor, 'g', 4, 64) + "x"
}

// placeLabels gives each label the free place nearest to its dot. One that finds
// none is left out, and its dot keeps its tooltip.
func (p *plot) placeLabels() {
	var taken []box
	for _, pt := range p.Points {
		taken = append(taken, around(pt.X, pt.Y, dotRadius+1))
	}
	for i := range p.Points {
		pt := &p.Points[i]
		length := math.Ceil(letterWidth * float64(text.Width(text.Escape(pt.Label))))
		nearest := math.Inf(1)
		for dy := -12.0 * lineHeight; dy <= 12*lineHeight; dy += 2 {
			for _, dx := range []float64{12, -12, 24, -24, 36, -36, 60, -60} {
				place := box{pt.X + dx, pt.Y + dy - lineHeight/2.0, pt.X + dx + length, pt.Y + dy + lineHeight/2.0}
				if dx < 0 {
					place.Left, place.Right = place.Left-length, place.Left
				}
				// A steep line would run through the dots above and below.
				distance := math.Hypot(dx, dy) + 2*max(0, math.Abs(dy)-math.Abs(dx))
				if distance < nearest && p.Frame.contains(place) && !slices.ContainsFunc(taken, place.overlaps) {
					nearest, pt.Place, pt.LeadX, pt.LeadY = distance, place, pt.X+dx-math.Copysign(2, dx), pt.Y+dy
				}
			}
		}
		if math.IsInf(nearest, 1) {
			pt.Label = ""
			continue
		}
		taken = append(taken, pt.Place)
		for along := 0.25; along <= 1; along += 0.25 {
			taken = append(taken, around(pt.X+along*(pt.LeadX-pt.X), pt.Y+along*(pt.LeadY-pt.Y), 1))
		}
	}
}
