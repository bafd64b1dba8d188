// Package view is the report of wirefit cache.
package view

import (
	"io"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cache"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// A Cache is the report of wirefit cache.
type Cache struct {
	Folder string `json:"folder"`
	Limit  int64  `json:"limit_bytes"`
	cache.Contents
	Full bool `json:"-"`
}

// WriteJSON writes the report as one JSON document.
func (c Cache) WriteJSON(out io.Writer) error { return render.WriteJSON(out, c) }

// WriteText writes the report for a terminal.
func (c Cache) WriteText(out io.Writer, _ bool) error {
	facts := render.NewTable(render.Names, "", "")
	facts.Add("folder", c.Folder)
	facts.Add("kept", amount(c.Programs, "program")+"; the limit is "+machine.Size(c.Limit).String())
	if len(c.Running) > 0 {
		facts.Add("under way", amount(c.Running, "run"))
	}
	if len(c.Leftovers) > 0 {
		facts.Add("left over", amount(c.Leftovers, "killed run")+"; the next run removes that")
	}
	blocks := []render.Block{facts}
	if c.Full {
		programs := render.NewTable(render.Names, "program").With(render.Numbers, "size").With(render.Names, "last used")
		for _, e := range c.Programs {
			programs.Add(e.Name, machine.Size(e.Bytes).String(), e.Used.Format(time.DateTime))
		}
		blocks = append(blocks, programs.Between(nil)...)
	}
	return render.Document{Sections: []render.Section{{Blocks: blocks}}}.WriteText(out, false)
}

// WriteCleared says what wirefit cache clear removed from a folder.
func WriteCleared(out io.Writer, folder string, removed cache.Contents) error {
	lines := render.Lines{{Text: "Removed " + amount(removed.Programs, "program") + " from " + folder + ".", NoWrap: true}}
	if len(removed.Leftovers) > 0 {
		lines = append(lines, render.Line{Text: "Removed the files of " + amount(removed.Leftovers, "killed run") + "."})
	}
	if len(removed.Running) > 0 {
		lines = append(lines, render.Line{Text: "Kept the files of " + amount(removed.Running, "run") + ", still under way."})
	}
	return render.Document{Sections: []render.Section{{Blocks: []render.Block{lines}}}}.WriteText(out, false)
}

func amount(entries []cache.Entry, noun string) string {
	return text.Count(len(entries), noun) + " (" + machine.Size(cache.Size(entries)).String() + ")"
}
