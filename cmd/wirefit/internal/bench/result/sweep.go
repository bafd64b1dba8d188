package result

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// A Sweep is the result of wirefit sweep.
type Sweep struct {
	Kind    string    `json:"kind"`
	Version int       `json:"version"`
	Created time.Time `json:"created"`
	Setting Setting   `json:"setting"`
	// Partial marks a sweep that was cut short. Its last dimension may have fewer
	// rounds than the setting, and Unmeasured names those with none.
	Partial    bool        `json:"partial"`
	Unmeasured []string    `json:"unmeasured,omitempty"`
	Noise      *Noise      `json:"noise,omitempty"`
	Warnings   []string    `json:"warnings,omitempty"`
	Dimensions []Dimension `json:"dimensions"`
}

// A Dimension is one property of the messages, measured at each of its points.
type Dimension struct {
	Name   string  `json:"name"`
	About  string  `json:"about"`
	Rounds int     `json:"rounds"`
	Points []Point `json:"points"`
}

// A Point is one value of a Dimension. All points of one have the same formats and
// codecs, in the same order.
type Point struct {
	Value   int        `json:"value"`
	Label   string     `json:"label"`
	Formats []Workload `json:"formats"`
}

// Format returns the point's result in one of its formats.
func (p Point) Format(name string) Workload {
	return p.Formats[slices.IndexFunc(p.Formats, func(w Workload) bool { return w.Format == name })]
}

// Timed reports whether any codec has figures.
func (r *Sweep) Timed() bool {
	for _, d := range r.Dimensions {
		for _, p := range d.Points {
			if (&Run{Workloads: p.Formats}).Timed() {
				return true
			}
		}
	}
	return false
}

// validate checks what reports rely on.
func (r *Sweep) validate() error {
	if len(r.Dimensions) == 0 {
		return errors.New("it has no dimension")
	}
	for _, d := range r.Dimensions {
		if len(d.Points) < 2 || len(d.Points[0].Formats) == 0 {
			return fmt.Errorf("%s lacks its points or its formats", d.Name)
		}
		for _, p := range d.Points {
			if err := p.validate(d.Points[0], d.Rounds); err != nil {
				return fmt.Errorf("at %s %s, %w", d.Name, p.Label, err)
			}
		}
	}
	return nil
}

func (p Point) validate(first Point, rounds int) error {
	sameCodecs := func(a, b Workload) bool {
		return a.Format == b.Format && len(a.Codecs) > 0 &&
			slices.EqualFunc(a.Codecs, b.Codecs, func(m, n Measurement) bool { return m.Name == n.Name })
	}
	if !slices.EqualFunc(p.Formats, first.Formats, sameCodecs) {
		return errors.New("codecs are missing, or are not those of the first point")
	}
	whole := func(f *Figures) bool {
		return f != nil && rounds > 0 && len(f.CPU.Rounds) == rounds && f.CPU.Low > 0 && f.CPU.Low <= f.CPU.Median && f.CPU.Median <= f.CPU.High
	}
	for i, w := range p.Formats {
		if slices.ContainsFunc(p.Formats[:i], func(earlier Workload) bool { return earlier.Format == w.Format }) {
			return fmt.Errorf("%s comes twice", w.Format)
		}
		for _, m := range w.Codecs {
			if m.Status.Timed() && (!whole(m.Decode) || !whole(m.Encode) || w.Messages < 1 || m.EncodedBytes <= 0) {
				return fmt.Errorf("%s lacks some of its figures", m.Name)
			}
		}
	}
	return nil
}
