package report

import (
	"encoding/json"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/records/jsonwalk"
)

// jsonVersion rises when a field changes its meaning or goes away.
const jsonVersion = 1

// header starts every JSON document.
type header struct {
	Version  int           `json:"version"`
	Setting  lab.Setting   `json:"setting"`
	Noise    *advise.Noise `json:"noise,omitempty"`
	Warnings []string      `json:"warnings,omitempty"`
}

func newHeader(r *lab.Result, warnings []string) header {
	return header{jsonVersion, r.Setting, advise.MeasureNoise(r.Workloads), warnings}
}

// writeJSON also escapes the unprintable characters that JSON lets through, as
// the document may go to a terminal.
func writeJSON(out io.Writer, document any) error {
	data, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = out.Write(append(jsonwalk.Visible(data), '\n'))
	return err
}
