package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
)

// verdict says what to do. Unless Full, it gives the code of the pick alone.
func (s Study) verdict() section {
	v := s.Verdict
	if v == nil {
		return section{}
	}
	blocks := []block{headline(v.Pick.Summary), list(v.Pick.Reasons)}
	var options choices
	for _, o := range v.Options {
		options = append(options, s.choice(o))
	}
	blocks = append(blocks, options)

	var picks grouping[string]
	for _, pick := range v.ByUse {
		picks.add(string(pick.Use), pick.Summary)
	}
	uses := new(grid).with(words, "by use", "pick")
	for _, g := range picks {
		uses.add(strings.Join(g.subjects, ", "), g.said)
	}
	blocks = append(blocks, uses.between(nil)...)
	if len(v.Caveats) > 0 {
		blocks = append(blocks, note(strings.Join(v.Caveats, " ")))
	}
	return section{"Verdict", blocks}
}

func (s Study) choice(o advise.Option) choice {
	c := choice{Title: o.Title, Codec: o.Codec, Picked: o.Move == s.Verdict.Pick.Move}
	if o.Codec == "" {
		c.Facts = []fact{{"None", o.Unavailable}}
		return c
	}
	if m, _ := s.Study.Codec(o.Codec); m.Ours {
		c.Codec += " (ours)"
	}
	if o.Speedup > 0 && o.Size > 0 {
		c.Figures = []fact{{"speed", times(o.Speedup)}, {"size", fmt.Sprintf("%.0f%%", 100*o.Size)}}
	}
	c.Facts = []fact{{"Gain", o.Gain}, {"Risk", o.Risk}, {"Work", o.Work}}
	if o.Savings != nil {
		c.Facts = append(c.Facts, fact{"Effect", o.Savings.Summary})
	}
	c.Facts = slices.DeleteFunc(c.Facts, func(f fact) bool { return f.Text == "" })
	if s.Full || c.Picked {
		c.Code = listing{"go", o.Code}
	}
	if s.Full {
		c.Conditions = o.Conditions
	}
	return c
}

// reckoning shows the work behind the verdict.
func (s Study) reckoning() section {
	var reasons grouping[string]
	for _, m := range s.Study.Codecs {
		if why := s.whyBarred(m); why != "" {
			reasons.add(m.Name, why)
		}
	}
	barred := new(grid).with(words, "codec", "reason")
	for _, g := range reasons {
		barred.add(strings.Join(g.subjects, ", "), g.said)
	}
	blocks := barred.between(heading("Those that cannot win"))
	if v := s.Verdict; v != nil {
		uses := new(grid).with(names, "use", "codec").with(words, "reasons")
		for _, pick := range v.ByUse {
			uses.add(string(pick.Use), pick.Codec, strings.Join(pick.Reasons, " "))
		}
		blocks = slices.Concat(blocks, uses.between(heading("The pick for each use")), traffic(v.Options))
		if len(v.Formulas) > 0 {
			blocks = append(blocks, heading("Formulas"), list(v.Formulas))
		}
	}
	return section{"Behind the verdict", blocks}
}

func traffic(options []advise.Option) []block {
	g := new(grid).with(names, "codec", "compression").with(numbers, "cores", "bytes a day", "transfer time", "cost a year")
	for _, o := range options {
		if o.Savings == nil {
			continue
		}
		for _, t := range o.Savings.Traffic {
			g.add(o.Codec, t.Compression, signed(t.Cores, digits), signed(t.BytesPerDay, size), signed(t.TransferNS, duration),
				signed(t.CostPerYear, func(v float64) string { return "$" + scaled(v, "", "k", "M") }))
		}
	}
	return g.between(heading("Savings at the given rate"),
		note("A negative figure is a cost. Transfer time is per message, and cores include compressing."))
}
