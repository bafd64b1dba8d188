package study

import (
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// New gathers what the lab found for one workload in all its formats.
func New(input Input, current string, result *lab.Result) *Study {
	s := &Study{Version: Version, Created: time.Now().UTC().Truncate(time.Second), Setting: result.Setting, Input: input, Current: current}
	for _, w := range result.Workloads {
		s.Input.Messages, s.Input.Total = w.Messages, max(input.Total, w.Messages)
		s.Input.Minified = float64(w.Minified) / float64(w.Messages)
		s.Formats = append(s.Formats, Format{Name: w.Format, Losses: w.FormatLosses, Schema: w.Schema})
		s.Codecs = append(s.Codecs, w.Codecs...)
		if len(w.TypeLosses.Examples) > 0 {
			s.TypeLosses = w.TypeLosses
		}
		if w.Control != nil {
			s.Control = w.Control
		}
		if w.OwnBytes && len(w.Codecs) > 1 {
			s.Input.Notes = append(s.Input.Notes, "Each "+w.Format+" codec was checked and timed on its own bytes, since no one encoding suits them all.")
		}
	}
	return s
}
