package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/lab"
)

// firstCallRow is the workload whose first calls a report of many rows shows.
const firstCallRow = "order"

// againstTitle heads the cell that holds a ratio and a peer.
const againstTitle = "ratio to peer"

func (p *page) scoreRows(s advise.Score) {
	p.say("%s", s.Codec)
	rows := []row{{bold, []string{"workload", "decode", againstTitle, "copy", "encode", againstTitle, "copy"}}}
	var unmeasured string
	for _, r := range s.Rows {
		var limits lab.Limits
		if r.Limits != nil {
			limits = *r.Limits
		}
		if limits.Reason != "" {
			unmeasured = limits.Reason
		}
		rows = append(rows, matchRow(r, slices.Concat(matchCells(r.Decode), limitCell(limits.Value), matchCells(r.Encode), limitCell(limits.Bytes))))
	}
	p.table("lrlrrlr", rows)
	p.blank()
	peer := "peer"
	if s.Format == lab.JSON {
		peer = "strict peer"
	}
	p.say("Wirefit's CPU time per message: median and 95%% interval. The ratio is the fastest %s's time "+
		"over Wirefit's: above 1 Wirefit is faster, and ~ marks a tie. Copy is the time to make the result with no "+
		"codec: a deep copy of the plain value beside decode, and a copy of the bytes beside encode.", peer)
	if unmeasured != "" {
		p.say("Copying was not measured: %s", unmeasured)
	}
	p.passedOver(s.Rows)
	p.blank()
}

func (p *page) extras(s advise.Score, workloads []lab.WorkloadResult) {
	if len(s.Extras) == 0 {
		return
	}
	if p.Len() > 0 {
		p.blank()
	}
	p.say("%s, in rows that enter no score", s.Codec)
	rows := []row{{bold, []string{"workload", "decode", againstTitle, "encode", againstTitle}}}
	for _, r := range s.Extras {
		rows = append(rows, matchRow(r, slices.Concat(matchCells(r.Decode), matchCells(r.Encode))))
	}
	p.table("lrlrl", rows)
	p.blank()
	var about []string
	for _, w := range workloads {
		if w.Extra != "" {
			about = append(about, w.Name+": "+w.Extra+".")
		}
	}
	p.say("%s Above 1 Wirefit is faster than the fastest peer, and ~ marks a tie.", strings.Join(about, " "))
	p.passedOver(s.Extras)
}

func matchRow(r advise.Row, cells []string) row {
	if r.Unscored != "" {
		return row{yellow, []string{r.Workload, "not scored: " + r.Unscored}}
	}
	return row{cells: append([]string{r.Workload}, cells...)}
}

func matchCells(m *advise.Match) []string {
	if m == nil {
		return []string{"-", ""}
	}
	return []string{estimate(m.Ours), fmt.Sprintf("%5s %s", ratio(m), strings.TrimPrefix(m.Peer, "encoding/"))}
}

func limitCell(f *lab.Figures) []string {
	if f == nil {
		return []string{"-"}
	}
	return []string{duration(f.CPU.Median)}
}

func ratio(m *advise.Match) string {
	if m.Tie {
		return fmt.Sprintf("~%.2f", m.Ratio)
	}
	return fmt.Sprintf("%.2f", m.Ratio)
}

// passedOver names the peers that were faster than the one which counts.
func (p *page) passedOver(rows []advise.Row) {
	for _, r := range rows {
		for i, m := range []*advise.Match{r.Decode, r.Encode} {
			if m == nil {
				continue
			}
			say := func(peers []string, why string) {
				if len(peers) > 0 {
					op := []advise.Operation{advise.Decode, advise.Encode}[i]
					p.say("Faster than %s at %s on %s, but not counted %s: %s.", m.Peer, op, r.Workload, why, strings.Join(peers, ", "))
				}
			}
			say(m.PassedOver, "for changing the data")
			say(m.Aliasing, "since its values point into the input")
		}
	}
}

// firstCalls shows what each codec pays on meeting a type.
func (p *page) firstCalls(workloads []lab.WorkloadResult) {
	i := slices.IndexFunc(workloads, func(w lab.WorkloadResult) bool { return w.Name == firstCallRow })
	if i < 0 {
		return
	}
	rows := []row{{bold, []string{"first call on " + firstCallRow, "decode", "encode"}}}
	for _, m := range advise.RoundTrip.Sorted(workloads[i].Codecs) {
		rows = append(rows, row{cells: []string{label(m.Codec), duration(m.Decode.FirstCall), duration(m.Encode.FirstCall)}})
	}
	if len(rows) == 1 {
		return
	}
	p.blank()
	p.table("lrr", rows)
	if i > 0 {
		p.say("Wall time, in a process that has met other types. \"wirefit suite %s\" has it meet none.", firstCallRow)
	}
}
