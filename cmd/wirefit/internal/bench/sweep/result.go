package sweep

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/study"
)

// Version is that of the saved form. It rises when a field changes its meaning or
// goes away.
const Version = 1

// kind tells a saved sweep from a study.
const kind = study.SweepKind

// A Result is all that a sweep measured. As JSON it is the saved form.
type Result struct {
	Kind    string      `json:"kind"`
	Version int         `json:"version"`
	Created time.Time   `json:"created"`
	Setting lab.Setting `json:"setting"`
	// Partial marks a sweep that was cut short. Its last dimension may have fewer
	// rounds than the setting, and Unmeasured names those with none.
	Partial    bool          `json:"partial"`
	Unmeasured []string      `json:"unmeasured,omitempty"`
	Noise      *advise.Noise `json:"noise,omitempty"`
	Warnings   []string      `json:"warnings,omitempty"`
	Dimensions []Dimension   `json:"dimensions"`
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
	Value   int                  `json:"value"`
	Label   string               `json:"label"`
	Formats []lab.WorkloadResult `json:"formats"`
}

// Format returns the point's result in one of its formats.
func (p Point) Format(name string) lab.WorkloadResult {
	return p.Formats[slices.IndexFunc(p.Formats, func(w lab.WorkloadResult) bool { return w.Format == name })]
}

// Timed reports whether any codec has figures.
func (r *Result) Timed() bool {
	for _, d := range r.Dimensions {
		for _, p := range d.Points {
			for _, w := range p.Formats {
				if slices.ContainsFunc(w.Codecs, func(m lab.Measurement) bool { return m.Status.Timed() }) {
					return true
				}
			}
		}
	}
	return false
}

// IsSaved reports whether a JSON document says that it is a [Result].
func IsSaved(data []byte) bool {
	var head struct{ Kind string }
	return json.Unmarshal(data, &head) == nil && head.Kind == kind
}

// Parse reads a saved sweep, which is then sound enough to be rendered. Its errors
// follow the name of the file.
func Parse(data []byte) (*Result, error) {
	var head struct{ Version int } // a later one may have changed the type of any other field
	if err := json.Unmarshal(data, &head); err != nil || head.Version < 1 {
		return nil, errors.New("is damaged: its version is missing, or not a whole number")
	}
	if head.Version > Version {
		return nil, fmt.Errorf("is a sweep of version %d, and this wirefit reads up to %d; install a newer one", head.Version, Version)
	}
	r := new(Result)
	err := study.Unmarshal(data, r)
	if err == nil {
		err = r.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("is damaged: %w", err)
	}
	return r, nil
}

// validate checks what reports take for granted.
func (r *Result) validate() error {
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
	return study.CheckNumbers(r)
}

func (p Point) validate(first Point, rounds int) error {
	sameField := func(a, b lab.WorkloadResult) bool {
		return a.Format == b.Format && len(a.Codecs) > 0 &&
			slices.EqualFunc(a.Codecs, b.Codecs, func(m, n lab.Measurement) bool { return m.Name == n.Name })
	}
	if !slices.EqualFunc(p.Formats, first.Formats, sameField) {
		return errors.New("codecs are missing, or are not those of the first point")
	}
	whole := func(f *lab.Figures) bool {
		return f != nil && rounds > 0 && len(f.CPU.Rounds) == rounds && f.CPU.Low > 0 && f.CPU.Low <= f.CPU.Median && f.CPU.Median <= f.CPU.High
	}
	for i, w := range p.Formats {
		if slices.ContainsFunc(p.Formats[:i], func(earlier lab.WorkloadResult) bool { return earlier.Format == w.Format }) {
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
