package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/advise"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// verdict says what to do. Unless Full, it gives the code of the pick alone.
func (s Bench) verdict() render.Section {
	v := s.Verdict
	if v == nil {
		return render.Section{}
	}
	blocks := []render.Block{render.Headline(v.Pick.Summary), render.List(v.Pick.Reasons)}
	var options render.Choices
	for _, o := range v.Options {
		options = append(options, s.choice(o))
	}
	blocks = append(blocks, options)

	var picks render.Groups[string]
	for _, pick := range v.ByUse {
		picks.Add(string(pick.Use), pick.Summary)
	}
	uses := render.NewTable(render.Words, "by use", "pick")
	for _, g := range picks {
		uses.Add(strings.Join(g.Names, ", "), g.Key)
	}
	blocks = append(blocks, uses.Between(nil)...)
	if len(v.Caveats) > 0 {
		blocks = append(blocks, render.Note(strings.Join(v.Caveats, " ")))
	}
	return render.NewSection("Verdict", blocks...)
}

func (s Bench) choice(o advise.Option) render.Choice {
	c := render.Choice{Title: o.Title, Codec: o.Codec, Picked: o.Action == s.Verdict.Pick.Action}
	if o.Codec == "" {
		c.Facts = []render.Fact{{Name: "None", Text: o.Unavailable}}
		return c
	}
	if m, _ := s.Result.Codec(o.Codec); m.Ours {
		c.Codec += " (ours)"
	}
	if o.Speedup > 0 && o.Size > 0 {
		c.Figures = []render.Fact{{Name: "speed", Text: text.Times(o.Speedup)}, {Name: "size", Text: fmt.Sprintf("%.0f%%", 100*o.Size)}}
	}
	c.Facts = []render.Fact{{Name: "Gain", Text: o.Gain}, {Name: "Risk", Text: o.Risk}, {Name: "Work", Text: o.Work}}
	if o.Savings != nil {
		c.Facts = append(c.Facts, render.Fact{Name: "Effect", Text: o.Savings.Summary})
	}
	c.Facts = slices.DeleteFunc(c.Facts, func(f render.Fact) bool { return f.Text == "" })
	if s.Full || c.Picked {
		c.Code = render.Listing{Language: "go", Source: o.Code}
	}
	if s.Full {
		c.Conditions = o.Conditions
	}
	return c
}

// reasoning shows what led to the verdict.
func (s Bench) reasoning() render.Section {
	var reasons render.Groups[string]
	for _, m := range s.Result.Codecs {
		if why := s.whyCannotWin(m); why != "" {
			reasons.Add(m.Name, why)
		}
	}
	barred := render.NewTable(render.Words, "codec", "reason")
	for _, g := range reasons {
		barred.Add(strings.Join(g.Names, ", "), g.Key)
	}
	blocks := barred.Between(render.Heading("Those that cannot win"))
	if v := s.Verdict; v != nil {
		uses := render.NewTable(render.Names, "use", "codec").With(render.Words, "reasons")
		for _, pick := range v.ByUse {
			uses.Add(string(pick.Use), pick.Codec, strings.Join(pick.Reasons, " "))
		}
		blocks = slices.Concat(blocks, uses.Between(render.Heading("The pick for each use")), traffic(v.Options))
		if len(v.Formulas) > 0 {
			blocks = append(blocks, render.Heading("Formulas"), render.List(v.Formulas))
		}
	}
	return render.NewSection("Behind the verdict", blocks...)
}

func traffic(options []advise.Option) []render.Block {
	g := render.NewTable(render.Names, "codec", "compression").With(render.Numbers, "cores", "bytes a day", "transfer time", "cost a year")
	for _, o := range options {
		if o.Savings == nil {
			continue
		}
		for _, t := range o.Savings.Traffic {
			g.Add(o.Codec, t.Compression, text.Signed(t.Cores, text.Digits), text.Signed(t.BytesPerDay, text.Size), text.Signed(t.TransferNS, text.Duration),
				text.Signed(t.CostPerYear, func(v float64) string { return "$" + text.Scaled(v, "", "k", "M") }))
		}
	}
	return g.Between(render.Heading("Savings at the given rate"),
		render.Note("A negative figure is a cost. Transfer time is per message, and cores include compressing."))
}
