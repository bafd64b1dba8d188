package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/result"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

// recycledRows shows the calls that use memory again.
func recycledRows(s advise.Score) render.Section {
	if s.Recycled == nil {
		return render.Section{}
	}
	decoding := render.NewTable(render.Names, "workload").With(render.Numbers, "in an arena").With(render.Names, "ratio to default call", "ratio to recycling")
	encoding := render.NewTable(render.Names, "workload").With(render.Numbers, "Append").With(render.Names, "ratio to buffer reuse")
	var uncounted render.List
	for _, r := range s.Rows {
		row := cmp.Or(r.Recycled, new(advise.RecycledRow))
		addRow(decoding, r, slices.Concat(matchCells(row.Arena), matchCells(row.Against)[1:]))
		if row.Append != nil {
			addRow(encoding, r, matchCells(row.Append))
		}
		uncounted = slices.Concat(uncounted, passedOver(row.Against, result.Decode, r.Workload), passedOver(row.Append, result.Encode, r.Workload))
	}
	legend := render.Note("Each ratio is to the fastest peer. A peer with +recycle decodes into a pool, an arena or its last value, and one " +
		"with +reuse keeps its buffer. Where a default call is faster than all of those, it counts instead.")
	return render.NewSection(s.Codec+", with recycled memory", slices.Concat([]render.Block{decoding}, encoding.Between(nil), []render.Block{legend, uncounted})...)
}

// recycledTotal is the recycled scores, and what they lack.
func recycledTotal(s advise.Score) render.Section {
	r := s.Recycled
	if r == nil {
		return render.Section{}
	}
	lines := render.Lines{{Text: fmt.Sprintf("Recycled scores for %s:", strings.TrimPrefix(s.Codec, "wirefit/"))}}
	add := func(name string, t *advise.Total) {
		figures := "has no score: not every row could be scored"
		if t != nil {
			figures = describeTotal(t)
		}
		lines = append(lines, render.Line{Prefix: "  ", Text: name + " " + figures})
	}
	add("arena against default calls", r.Arena)
	add("arena against recycling", r.Against)
	if len(r.Appended) > 0 {
		add("Append against buffer reuse", r.Append)
	}
	if absent := slices.Concat(s.Absent, r.Absent); len(absent) > 0 {
		lines = append(lines, render.Line{Text: fmt.Sprintf("These are not the full scores: %s did not run.", strings.Join(absent, ", "))})
	}
	return render.Section{Blocks: []render.Block{lines}}
}
