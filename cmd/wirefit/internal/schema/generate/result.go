package generate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/loss"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// fewHints is how many are shown unless all are asked for.
const fewHints = 5

// A Result is a Go or .proto file, and the notes on it.
type Result struct {
	Text    []byte
	Checked int // samples

	Notes   []string      // sentences on how the input was read
	LeftOut []string      // what the previous file has besides its fields, and Text lacks
	Changes []schema.Note // since the previous file
	Losses  []schema.Note // whatever the samples
	Counted []loss.Count  // losses in the samples
	Hints   []schema.Note
}

// Lines returns all the notes, unescaped.
func (r *Result) Lines(allHints bool) []string {
	lines := slices.Clone(r.Notes)
	if r.LeftOut != nil {
		lines = append(lines, "Not carried over from the previous file: "+strings.Join(r.LeftOut, ", ")+".")
	}
	add := func(what string, notes []schema.Note) {
		for _, n := range notes {
			lines = append(lines, fmt.Sprintf("%s at %s: %s", what, n.Path, n.Text))
		}
	}
	if allHints || len(r.Hints) <= fewHints {
		add("Hint", r.Hints)
	} else {
		add("Hint", r.Hints[:fewHints])
		lines = append(lines, fmt.Sprintf("--full lists %d more.", len(r.Hints)-fewHints))
	}
	add("Changed", r.Changes)
	add("Lost", slices.DeleteFunc(slices.Clone(r.Losses), func(n schema.Note) bool {
		return slices.ContainsFunc(r.Counted, func(c loss.Count) bool { return c.Path == n.Path && c.Reason == n.Text })
	}))
	for _, c := range r.Counted {
		lines = append(lines, c.String())
	}
	switch checked := "Checked against " + text.Count(r.Checked, "message"); {
	case r.Checked == 0:
	case len(r.Counted) == 0 && len(r.Losses) > 0:
		lines = append(lines, checked+": these lose nothing, but others may lose what is listed above.")
	case len(r.Counted) == 0:
		lines = append(lines, checked+": nothing is lost.")
	default:
		lines = append(lines, checked+": all is kept but what is listed above.")
	}
	return lines
}
