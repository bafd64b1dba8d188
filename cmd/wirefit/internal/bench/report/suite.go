package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// Suite is the outcome of measuring the standard workloads.
type Suite struct {
	Result   *lab.Result
	Scores   []advise.Score // one for each of Wirefit's codecs
	Warnings []string
}

// WriteText writes the report for a person, one format after another.
func (s Suite) WriteText(out io.Writer, colour bool) error {
	p := page{colour: colour, uncollected: s.Result.Setting.GC == lab.GCOff}
	for i, workloads := range byFormat(s.Result.Workloads) {
		if i > 0 {
			p.blank()
		}
		p.format(workloads, s.Scores)
	}
	p.setting(s.Result.Setting, advise.MeasureNoise(s.Result.Workloads), s.Warnings)
	_, err := io.WriteString(out, p.String())
	return err
}

// byFormat groups workloads. Those of a group list the same codecs in one order.
func byFormat(workloads []lab.WorkloadResult) [][]lab.WorkloadResult {
	var groups [][]lab.WorkloadResult
	for i, w := range workloads {
		if i == 0 || w.Format != workloads[i-1].Format {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], w)
	}
	return groups
}

// format writes all about one format. A workload that ran alone is shown with
// every codec's figures.
func (p *page) format(workloads []lab.WorkloadResult, scores []advise.Score) {
	first := workloads[0]
	alone := len(workloads) == 1 && first.Extra == ""
	if alone {
		p.say("%s in %s: %s, %s on average", first.Name, first.Format, plural(first.Messages, "message"),
			size(float64(first.Bytes)/float64(first.Messages)))
		p.blank()
		p.ranking(first)
		p.details(first)
		p.blank()
	}
	scores = slices.DeleteFunc(slices.Clone(scores), func(s advise.Score) bool { return s.Format != first.Format })
	for i, score := range scores {
		if i > 0 {
			p.blank()
		}
		if len(score.Rows) > 0 || len(score.Extras) == 0 {
			p.score(score)
		}
		p.extras(score, workloads)
	}
	if !alone {
		p.firstCalls(workloads)
	}
	if !alone && first.Format != lab.JSON {
		p.notes(first.Codecs)
	}
	p.suiteTroubles(workloads)
}

func (p *page) score(s advise.Score) {
	if len(s.Rows) > 0 {
		p.scoreRows(s)
	}
	name := strings.TrimPrefix(s.Codec, "wirefit/")
	if s.Decode == nil {
		p.say("No %s score: not every row could be scored.", name)
	} else {
		p.say("Score for %s, the geometric mean of %s:", name, plural(len(s.Rows), "row"))
		p.total(advise.Decode, s.Decode)
		p.total(advise.Encode, s.Encode)
		p.againstProtobufGo(s.Rows)
		if len(s.Absent) > 0 {
			p.say("This is not the full score: %s did not run.", strings.Join(s.Absent, ", "))
		}
	}
	if len(s.Inexpressible) > 0 {
		p.say("Left out, since no plain struct can express it: %s.", strings.Join(s.Inexpressible, ", "))
	}
	if len(s.Missing) > 0 {
		p.say("The rows and the score are incomplete: %s did not run without --testdata or WIREFIT_TESTDATA.",
			strings.Join(s.Missing, ", "))
	}
}

// againstProtobufGo says whether Wirefit is ahead of it in every row. A tie is no
// lead.
func (p *page) againstProtobufGo(rows []advise.Row) {
	var notAhead []string
	least, leastAt := math.Inf(1), ""
	for _, r := range rows {
		for i, m := range []*advise.Match{r.Decode.ProtobufGo, r.Encode.ProtobufGo} {
			if m == nil {
				return
			}
			at := fmt.Sprintf("%s %s %s", r.Workload, []advise.Operation{advise.Decode, advise.Encode}[i], ratio(m))
			if m.Tie || m.Ratio <= 1 {
				notAhead = append(notAhead, at)
			} else if m.Ratio < least {
				least, leastAt = m.Ratio, at
			}
		}
	}
	if len(notAhead) > 0 {
		p.say("Not ahead of %s in: %s.", lab.ProtobufGo, strings.Join(notAhead, ", "))
	} else {
		p.say("Ahead of %s in every row; the least lead is %s.", lab.ProtobufGo, leastAt)
	}
}

func (p *page) total(op advise.Operation, t *advise.Total) {
	p.say("  %s %.2f (%.2f to %.2f), worst row %s at %.2f", op, t.Score, t.Low, t.High, t.WorstRow, t.Worst)
}

// suiteTroubles explains every status other than OK, once if it is the same on
// all workloads.
func (p *page) suiteTroubles(workloads []lab.WorkloadResult) {
	for i, first := range workloads[0].Codecs {
		varies := slices.ContainsFunc(workloads, func(w lab.WorkloadResult) bool { return w.Codecs[i].Reason != first.Reason })
		if first.Reason != "" && !varies {
			p.blank()
			p.trouble(first, "", 0)
			continue
		}
		for _, w := range workloads {
			if m := w.Codecs[i]; m.Status != lab.OK {
				p.blank()
				p.trouble(m, " in "+w.Name, w.Messages)
			}
		}
	}
}

// WriteJSON writes the report as one JSON document.
func (s Suite) WriteJSON(out io.Writer) error {
	return writeJSON(out, struct {
		header
		Codecs    []codecSummary       `json:"codecs"`
		Scores    []advise.Score       `json:"scores"`
		Workloads []lab.WorkloadResult `json:"workloads"`
	}{newHeader(s.Result, s.Warnings), summarise(s.Result.Workloads), s.Scores, s.Result.Workloads})
}

// A codecSummary is a codec's status over the whole suite: its worst, except that
// it is skipped only if it ran nowhere.
type codecSummary struct {
	lab.Codec
	Status lab.Status `json:"status"`
}

func summarise(workloads []lab.WorkloadResult) []codecSummary {
	order := []lab.Status{lab.Skipped, lab.OK, lab.Changed, lab.Failed}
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
