package report

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

// A Header starts the JSON of a run of several workloads, or of bench --get.
type Header struct {
	Version  int            `json:"version"`
	Setting  result.Setting `json:"setting"`
	Noise    *result.Noise  `json:"noise,omitempty"`
	Warnings []string       `json:"warnings,omitempty"`
}

// NewHeader returns the Header of a result.
func NewHeader(r *result.Run, warnings []string) Header {
	return Header{render.JSONVersion, r.Setting, result.MeasureNoise(r.Workloads), warnings}
}
