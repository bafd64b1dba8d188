package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/internal/tool/advise"
	"github.com/wirefit/wirefit/internal/tool/lab"
)

// Suite is the outcome of measuring the standard workloads.
type Suite struct {
	Result   *lab.Result
	Scores   []advise.Score // one for each format
	Warnings []string
}

// WriteText writes the report for a person. A workload that ran alone is shown
// with every codec's figures.
func (s Suite) WriteText(out io.Writer, colour bool) error {
	p, workloads := page{colour: colour}, s.Result.Workloads
	if len(workloads) == 1 {
		w := workloads[0]
		p.say("%s: %s, %s on average", w.Name, plural(w.Messages, "message"), size(float64(w.Bytes)/float64(w.Messages)))
		p.blank()
		p.ranking(w)
		p.details(w)
		p.blank()
	}
	for _, score := range s.Scores {
		p.score(score)
	}
	p.suiteTroubles(workloads)
	p.setting(s.Result.Setting, advise.MeasureNoise(workloads), s.Warnings)
	_, err := io.WriteString(out, p.String())
	return err
}

func (p *page) score(s advise.Score) {
	rows := []row{{bold, []string{"workload", "decode", "ratio", "fastest peer", "encode", "ratio", "fastest peer"}}}
	for _, r := range s.Rows {
		if r.Unscored != "" {
			rows = append(rows, row{yellow, []string{r.Workload, "not scored: " + r.Unscored}})
			continue
		}
		rows = append(rows, row{cells: slices.Concat([]string{r.Workload}, matchCells(r.Decode), matchCells(r.Encode))})
	}
	p.table("lrrlrrl", rows)
	p.blank()
	p.say("Wirefit's CPU time per message: median and 95%% interval. The ratio is the fastest strict peer's time " +
		"over Wirefit's: above 1 Wirefit is faster, and ~ marks a tie.")
	for _, r := range s.Rows {
		p.passedOver(r.Workload, advise.Decode, r.Decode)
		p.passedOver(r.Workload, advise.Encode, r.Encode)
	}
	p.blank()
	if s.Decode == nil {
		p.say("No %s score: not every row could be scored.", s.Format)
		return
	}
	p.say("Score for %s, the geometric mean of %s:", s.Format, plural(len(s.Rows), "row"))
	p.total(advise.Decode, s.Decode)
	p.total(advise.Encode, s.Encode)
	if len(s.Absent) > 0 {
		p.say("This is not the full score: %s did not run.", strings.Join(s.Absent, ", "))
	}
}

func matchCells(m *advise.Match) []string {
	ratio := fmt.Sprintf("%.2f", m.Ratio)
	if m.Tie {
		ratio = "~" + ratio
	}
	return []string{estimate(m.Ours), ratio, m.Peer}
}

func (p *page) passedOver(workload string, op advise.Operation, m *advise.Match) {
	if m != nil && len(m.PassedOver) > 0 {
		p.say("Faster than %s at %s on %s, but not counted for changing the data: %s.",
			m.Peer, op, workload, strings.Join(m.PassedOver, ", "))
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
	for i, m := range workloads[0].Codecs {
		worst := 0
		for _, w := range workloads {
			worst = max(worst, slices.Index(order, w.Codecs[i].Status))
		}
		summaries = append(summaries, codecSummary{m.Codec, order[worst]})
	}
	return summaries
}
