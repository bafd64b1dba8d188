package report

import (
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

// A Header starts the JSON of a run of several workloads, or of bench --get.
type Header struct {
	Version  int           `json:"version"`
	Setting  lab.Setting   `json:"setting"`
	Noise    *advise.Noise `json:"noise,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
}

// NewHeader returns the Header of a result.
func NewHeader(r *lab.Result, warnings []string) Header {
	return Header{render.JSONVersion, r.Setting, advise.MeasureNoise(r.Workloads), warnings}
}
