package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"unicode/utf16"

	"github.com/wirefit/wirefit/internal/tool/advise"
	"github.com/wirefit/wirefit/internal/tool/lab"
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
	safe := make([]byte, 0, len(data)+1)
	for _, r := range string(data) {
		if r == '\n' || strconv.IsPrint(r) {
			safe = append(safe, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
	}
	_, err = out.Write(append(safe, '\n'))
	return err
}
