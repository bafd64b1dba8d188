package report

import (
	"io"
	"time"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/cache"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/bench/machine"
)

// A Cache is the report of wirefit cache.
type Cache struct {
	Folder string `json:"folder"`
	Limit  int64  `json:"limit_bytes"`
	cache.Contents
	Full bool `json:"-"`
}

// WriteJSON writes the report as one JSON document.
func (c Cache) WriteJSON(out io.Writer) error { return writeJSON(out, c) }

// WriteText writes the report for a terminal.
func (c Cache) WriteText(out io.Writer, _ bool) error {
	var p page
	rows := []row{
		{cells: []string{"folder", Escape(c.Folder)}},
		{cells: []string{"kept", tallyOf(c.Programs, "program") + "; the limit is " + machine.Size(c.Limit).String()}},
	}
	if len(c.Running) > 0 {
		rows = append(rows, row{cells: []string{"under way", tallyOf(c.Running, "run")}})
	}
	if len(c.Leftovers) > 0 {
		rows = append(rows, row{cells: []string{"left over", tallyOf(c.Leftovers, "killed run") + "; the next run removes that"}})
	}
	p.table("ll", rows)
	if c.Full && len(c.Programs) > 0 {
		rows = []row{{cells: []string{"program", "size", "last used"}}}
		for _, e := range c.Programs {
			rows = append(rows, row{cells: []string{e.Name, machine.Size(e.Bytes).String(), e.Used.Format(time.DateTime)}})
		}
		p.blank()
		p.table("lrl", rows)
	}
	_, err := io.WriteString(out, p.String())
	return err
}

// WriteCleared says what wirefit cache clear removed from a folder.
func WriteCleared(out io.Writer, folder string, removed cache.Contents) error {
	var p page
	p.line(plain, "Removed "+tallyOf(removed.Programs, "program")+" from "+Escape(folder)+".")
	if len(removed.Leftovers) > 0 {
		p.say("Removed the files of %s.", tallyOf(removed.Leftovers, "killed run"))
	}
	if len(removed.Running) > 0 {
		p.say("Kept the files of %s, still under way.", tallyOf(removed.Running, "run"))
	}
	_, err := io.WriteString(out, p.String())
	return err
}

func tallyOf(entries []cache.Entry, noun string) string {
	return plural(len(entries), noun) + " (" + machine.Size(cache.Size(entries)).String() + ")"
}
