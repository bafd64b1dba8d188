package result

import (
	"cmp"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
)

// A Trend is the codecs of one format, in one direction, along a dimension.
type Trend struct {
	Dimension string       `json:"dimension"`
	Format    string       `json:"format"`
	Direction string       `json:"direction"`
	Ranges    []Range      `json:"ranges"`
	Changes   []LeadChange `json:"lead_changes,omitempty"`
	Cliffs    []Cliff      `json:"cliffs,omitempty"`

	Labels []string `json:"-"` // of the points
	Lines  []Line   `json:"-"`
}

// A Line is one codec on a trend.
type Line struct {
	codecs.Codec
	Costs []PointCost // one for each point
}

// A PointCost is one codec in one direction at one point.
type PointCost struct {
	*Figures // nil if it was not timed
	// Bytes is the mean size of a message in the format, as its decoders read it.
	Bytes  float64
	CanWin bool
}

// PerByte is the median CPU time of a byte, in nanoseconds.
func (c PointCost) PerByte() float64 { return c.CPU.Median / c.Bytes }

// Trends returns those of every dimension.
func (r *Sweep) Trends() (trends []Trend) {
	for _, d := range r.Dimensions {
		trends = append(trends, d.Trends()...)
	}
	return trends
}

// Trends returns a trend for each format and direction.
func (d Dimension) Trends() (trends []Trend) {
	for format := range d.Points[0].Formats {
		trends = append(trends, d.trend(format, Decode), d.trend(format, Encode))
	}
	return trends
}

func (d Dimension) trend(format int, direction Operation) Trend {
	first := d.Points[0].Formats[format]
	c := Trend{Dimension: d.Name, Format: first.Format, Direction: string(direction), Lines: make([]Line, len(first.Codecs))}
	for _, p := range d.Points {
		c.Labels = append(c.Labels, p.Label)
		w := p.Formats[format]
		for i, m := range w.Codecs {
			c.Lines[i] = Line{m.Codec, append(c.Lines[i].Costs, newPointCost(w, m, direction))}
		}
	}
	c.Ranges = c.ranges()
	c.Changes = leadChanges(c.Ranges)
	if d.Rounds >= enoughRounds {
		c.Cliffs = c.cliffs()
	}
	return c
}

func newPointCost(w Workload, m Measurement, direction Operation) PointCost {
	if !m.Status.Timed() {
		return PointCost{}
	}
	cost := PointCost{m.Decode, cmp.Or(float64(w.Bytes)/float64(w.Messages), m.EncodedBytes), m.Status == OK && m.Strict}
	if direction == Encode {
		cost.Figures = m.Encode
	} else if m.Aliases {
		cost.CanWin = false
	}
	return cost
}

// A Range is neighbouring points with the same leaders.
type Range struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Points int    `json:"points"`
	// Leaders are the fastest codec that can win and those tied with it, in the order
	// of the trend's lines.
	Leaders []string `json:"leaders"`
	// Ratios has the time of the fastest peer over Wirefit's, for each point at which
	// both can win.
	Ratios []float64 `json:"ratios,omitempty"`
}

// Ours returns the line of Wirefit's first codec.
func (c Trend) Ours() (Line, bool) {
	i := slices.IndexFunc(c.Lines, func(l Line) bool { return l.Ours })
	if i < 0 {
		return Line{}, false
	}
	return c.Lines[i], true
}

func (c Trend) ranges() (ranges []Range) {
	ours, entered := c.Ours()
	for point, label := range c.Labels {
		leaders := c.leaders(point)
		if point == 0 || !slices.Equal(leaders, ranges[len(ranges)-1].Leaders) {
			ranges = append(ranges, Range{From: label, Leaders: leaders})
		}
		r := &ranges[len(ranges)-1]
		r.To, r.Points = label, r.Points+1
		if peer := c.fastest(point, false); peer != nil && entered && ours.Costs[point].CanWin {
			r.Ratios = append(r.Ratios, peer.Median/ours.Costs[point].CPU.Median)
		}
	}
	return ranges
}

// fastest returns the best time at a point of the codecs that can win, if any can.
func (c Trend) fastest(point int, withOurs bool) (best *Estimate) {
	for _, l := range c.Lines {
		if cost := l.Costs[point]; cost.CanWin && (withOurs || !l.Ours) && (best == nil || cost.CPU.Median < best.Median) {
			best = &cost.CPU
		}
	}
	return best
}

func (c Trend) leaders(point int) []string {
	leaders, best := []string{}, c.fastest(point, true)
	for _, l := range c.Lines {
		if cost := l.Costs[point]; cost.CanWin && (&cost.CPU == best || cost.CPU.Ties(*best)) {
			leaders = append(leaders, l.Name)
		}
	}
	return leaders
}

// A LeadChange is where the last of the codecs that had been leading falls behind. A temporary
// tie is not one.
type LeadChange struct {
	After  string   `json:"after"` // the last point of the old lead
	Before string   `json:"before"`
	Old    []string `json:"old"`
	New    []string `json:"new"`
}

func leadChanges(ranges []Range) (changes []LeadChange) {
	var holders []string
	var last string
	for _, r := range ranges {
		if len(r.Leaders) == 0 {
			continue
		}
		still := slices.DeleteFunc(slices.Clone(holders), func(name string) bool { return !slices.Contains(r.Leaders, name) })
		if len(still) == 0 {
			if still = r.Leaders; holders != nil {
				changes = append(changes, LeadChange{After: last, Before: r.From, Old: holders, New: r.Leaders})
			}
		}
		holders, last = still, r.To
	}
	return changes
}

const (
	// CliffFactor is the least rise that makes a [Cliff].
	CliffFactor = 1.5
	// enoughRounds is the fewest whose interval reaches [Confidence].
	enoughRounds = 6
)

// A Cliff is a step from one point to the next over which a codec's time rises by
// [CliffFactor] both per byte and per message, from the top of one interval to the bottom of
// the other. Using the intervals rules out noise. Requiring both rules out a fixed cost per
// call, which raises the time per byte only where the time per message falls.
type Cliff struct {
	Codec  string  `json:"codec"`
	After  string  `json:"after"`
	Before string  `json:"before"`
	Factor float64 `json:"factor"` // by which the median time per byte rises
}

func (c Trend) cliffs() (cliffs []Cliff) {
	for point := range len(c.Labels) - 1 {
		for _, l := range c.Lines {
			a, b := l.Costs[point], l.Costs[point+1]
			if a.Figures != nil && b.Figures != nil && b.CPU.Low/a.CPU.High >= CliffFactor*max(1, b.Bytes/a.Bytes) {
				cliffs = append(cliffs, Cliff{l.Name, c.Labels[point], c.Labels[point+1], b.PerByte() / a.PerByte()})
			}
		}
	}
	return cliffs
}
