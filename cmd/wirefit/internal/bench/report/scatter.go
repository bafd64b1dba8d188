package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/rivo/uniseg"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// The measures of a plot, in pixels. Labels are set in a monospaced face, so that
// their size is known without a browser.
const (
	letterWidth = 7.3
	lineHeight  = 15
	dotRadius   = 5
	plotLeft    = 44
	plotTop     = 26
	plotBottom  = 44
)

// A scatter is drawn twice, since a narrow screen has room only for numbers.
type scatter struct{ Wide, Narrow plot }

func (scatter) kind() string { return "scatter" }

type plot struct {
	Width, Height float64
	Frame         box
	Sizes, Speeds []tick
	Points        []point
}

type point struct {
	Name, Format, Figures string
	Picked, Converted     bool
	X, Y                  float64
	Label                 string
	Place                 box     // of the label
	LeadX, LeadY          float64 // where the line from the dot meets the label
}

type box struct{ Left, Top, Right, Bottom float64 }

func (b box) overlaps(other box) bool {
	return b.Left < other.Right && other.Left < b.Right && b.Top < other.Bottom && other.Top < b.Bottom
}

func (b box) contains(other box) bool {
	return b.Left <= other.Left && other.Right <= b.Right && b.Top <= other.Top && other.Bottom <= b.Bottom
}

func around(x, y, radius float64) box { return box{x - radius, y - radius, x + radius, y + radius} }

func (s Study) sizeAgainstSpeed(standings []standing, formats palette) section {
	standings = slices.DeleteFunc(slices.Clone(standings), func(st standing) bool {
		return st.Encode == nil || st.Decode == nil || st.speed <= 0 || st.EncodedBytes <= 0
	})
	if len(standings) == 0 {
		return section{}
	}
	slices.SortStableFunc(standings, func(a, b standing) int { return cmp.Compare(b.speed, a.speed) })
	return section{"Size against speed", []block{
		formats,
		scatter{
			Wide:   s.plot(standings, 1000, 500, func(_ int, name string) string { return name }),
			Narrow: s.plot(standings, 340, 440, func(i int, _ string) string { return strconv.Itoa(i + 1) }),
		},
		note("Up and to the left is better. Speed is for one encode and one decode, against " + s.yardstick().Name +
			", on a logarithmic scale. A ring includes conversion from and to your type."),
	}}
}

// plot lays out standings, which come fastest first.
func (s Study) plot(standings []standing, width, height float64, label func(i int, name string) string) plot {
	p := plot{Width: width, Height: height, Frame: box{plotLeft, plotTop, width - 2, height - plotBottom}}
	smallest, largest := math.Inf(1), 0.0
	for _, st := range standings {
		smallest, largest = min(smallest, st.EncodedBytes), max(largest, st.EncodedBytes)
	}
	margin := max(largest-smallest, largest/2) / 3
	left, right := max(0, smallest-margin), largest+margin
	slow, fast := standings[len(standings)-1].speed/1.3, standings[0].speed*1.3
	x := func(bytes float64) float64 {
		return math.Round(p.Frame.Left + (p.Frame.Right-p.Frame.Left)*(bytes-left)/(right-left))
	}
	y := func(speed float64) float64 {
		return math.Round(p.Frame.Top + (p.Frame.Bottom-p.Frame.Top)*math.Log(fast/speed)/math.Log(fast/slow))
	}
	for _, bytes := range roundSteps(left, right-margin/2) {
		p.Sizes = append(p.Sizes, tick{x(bytes), size(bytes)})
	}
	for power := math.Floor(math.Log10(slow)); power <= math.Log10(fast); power++ {
		for _, digit := range []float64{1, 2, 5} {
			if speed := digit * math.Pow(10, power); slow <= speed && speed <= fast {
				p.Speeds = append(p.Speeds, tick{y(speed), multiple(speed)})
			}
		}
	}
	for i, st := range standings {
		name := st.marked(st.Label())
		p.Points = append(p.Points, point{
			Name: name, Format: st.Format, Figures: times(st.speed) + ", " + size(st.EncodedBytes),
			Picked: s.picked(st.Measurement), Converted: st.Mode == lab.Convert,
			X: x(st.EncodedBytes), Y: y(st.speed), Label: label(i, name),
		})
	}
	p.placeLabels()
	return p
}

// multiple writes a round factor in at most five characters.
func multiple(factor float64) string {
	if factor < 0.01 {
		return "1/" + count(1/factor)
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
		length := math.Ceil(letterWidth * float64(uniseg.StringWidth(Escape(pt.Label))))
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
