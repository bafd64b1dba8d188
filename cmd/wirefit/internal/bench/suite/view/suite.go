// Package view is the report of wirefit suite.
package view

import (
	"io"
	"slices"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/codecs"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/report"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

// Suite is the outcome of measuring the standard workloads.
type Suite struct {
	Result   *result.Run
	Scores   []advise.Score // one for each of Wirefit's codecs
	Skipped  []string       // why each format that has no rows could not run
	Warnings []string
}

// WriteText writes the report for a person, one format after another.
func (s Suite) WriteText(out io.Writer, colour bool) error {
	var d render.Document
	for _, workloads := range byFormat(s.Result.Workloads) {
		d.Sections = append(d.Sections, s.format(workloads)...)
	}
	for _, why := range s.Skipped {
		d.Sections = append(d.Sections, render.Section{Blocks: []render.Block{render.Lines{{Text: "Skipped: " + why + "."}}}})
	}
	d.Sections = append(d.Sections, report.ShortSetting(s.Result, s.Warnings))
	return d.WriteText(out, colour)
}

// byFormat groups workloads. Those of a group list the same codecs in one order.
func byFormat(workloads []result.Workload) [][]result.Workload {
	var groups [][]result.Workload
	for i, w := range workloads {
		if i == 0 || w.Format != workloads[i-1].Format {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], w)
	}
	return groups
}

// format has all about one format. A workload that ran alone is shown with
// every codec's figures.
func (s Suite) format(workloads []result.Workload) (sections []render.Section) {
	first := workloads[0]
	alone := len(workloads) == 1 && first.Extra == ""
	if alone {
		sections = workload(first, s.Result.Setting)
	}
	for _, score := range s.Scores {
		if score.Format != first.Format {
			continue
		}
		if len(score.Rows) > 0 || len(score.Extras) == 0 {
			sections = append(sections, scoredRows(score), total(score), recycledRows(score), recycledTotal(score))
		}
		sections = append(sections, extraRows(score, workloads))
	}
	if !alone {
		sections = append(sections, firstCalls(workloads))
	}
	if !alone && first.Format != codecs.JSON {
		sections = append(sections, report.Notes(first.Codecs))
	}
	return append(sections, troubles(workloads)...)
}

// troubles explains every status other than OK, once if it is the same on all workloads.
func troubles(workloads []result.Workload) (sections []render.Section) {
	for i, first := range workloads[0].Codecs {
		varies := slices.ContainsFunc(workloads, func(w result.Workload) bool { return w.Codecs[i].Reason != first.Reason })
		if first.Reason != "" && !varies {
			sections = append(sections, report.Trouble(first, "", 0))
			continue
		}
		for _, w := range workloads {
			if m := w.Codecs[i]; m.Status != result.OK {
				sections = append(sections, report.Trouble(m, " in "+w.Name, w.Messages))
			}
		}
	}
	return append(sections, modeTroubles(workloads)...)
}

// modeTroubles explains what went wrong only where a codec recycled memory.
func modeTroubles(workloads []result.Workload) (sections []render.Section) {
	for _, w := range workloads {
		for _, plain := range w.Codecs {
			for _, m := range plain.Modes {
				if m.Status != result.OK && m.Status != plain.Status {
					sections = append(sections, report.Trouble(m, " in "+w.Name, w.Messages))
				}
			}
		}
	}
	return sections
}

// WriteJSON writes the report as one JSON document.
func (s Suite) WriteJSON(out io.Writer) error {
	return render.WriteJSON(out, struct {
		report.Header
		Codecs    []codecSummary    `json:"codecs"`
		Scores    []advise.Score    `json:"scores"`
		Skipped   []string          `json:"skipped,omitempty"`
		Workloads []result.Workload `json:"workloads"`
	}{report.NewHeader(s.Result, s.Warnings), summarize(s.Result.Workloads), s.Scores, s.Skipped, s.Result.Workloads})
}

// A codecSummary is a codec's status over the whole suite: its worst, except that
// it is skipped only if it ran nowhere.
type codecSummary struct {
	codecs.Codec
	Status result.Status `json:"status"`
}

func summarize(workloads []result.Workload) []codecSummary {
	order := []result.Status{result.Skipped, result.OK, result.Changed, result.Failed}
	var summaries []codecSummary
	for _, group := range byFormat(workloads) {
		for i, m := range group[0].Codecs {
			worst := 0
			for _, w := range group {
				worst = max(worst, slices.Index(order, w.Codecs[i].Status))
			}
			summaries = append(summaries, codecSummary{m.Codec, order[worst]})
		}
	}
	return summaries
}
