// Package view is the report of wirefit capture.
package view

import (
	"fmt"
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/source/capture"
	"github.com/wirefit/wirefit/cmd/wirefit/internal/text"
)

// WriteStart says what is about to be recorded.
func WriteStart(out io.Writer, calls int) {
	if calls == 0 {
		fmt.Fprintln(out, "wirefit: the module has no JSON call that can be recorded")
		return
	}
	fmt.Fprintf(out, "wirefit: recording %s\n", text.Count(calls, "JSON call"))
}

// Write writes the report for a terminal.
func Write(out io.Writer, r *capture.Report, colour bool) error {
	const limit = 5
	blocks := files(r)
	if r.LeftOut > 0 {
		blocks = append(blocks, render.Warning("Left out "+text.Count(r.LeftOut, "message")+", larger than --sample-mib or not UTF-8."))
	}
	if len(r.Missed) > 0 {
		blocks = append(blocks, render.Warning(text.Count(len(r.Missed), "call")+" cannot be recorded: "+text.List(r.Missed, limit)+"."))
	}
	if len(r.Changed) > 0 {
		blocks = append(blocks, render.Warning("These files changed meanwhile, and were built as they had been before: "+text.List(r.Changed, limit)+"."))
	}
	sections := []render.Section{{Blocks: blocks}}
	if len(r.Files) > 0 {
		sections = append(sections, render.NewSection("", render.Lines{
			{Text: "The messages are real, with any secrets in them. To measure " + r.Files[0].GoType + ":"},
			{Style: render.Code, Prefix: "  ", Text: "wirefit bench " + text.ShellWords(r.Folder), NoWrap: true},
		}))
	}
	return render.Document{Sections: sections}.WriteText(out, colour)
}

func files(r *capture.Report) []render.Block {
	switch {
	case r.Calls == 0 && len(r.Files) == 0:
		return []render.Block{render.Warning("Nothing was recorded: the module makes no JSON call that can be. wirefit scan lists its calls.")}
	case len(r.Files) == 0:
		return []render.Block{render.Warning("Nothing was recorded: no JSON call of the module succeeded in a program that the command built. " +
			"The command must build it with go test, go run or go build, on this machine.")}
	}
	table := render.NewTable(render.Names, "file").With(render.Numbers, "kept", "seen", "bytes seen")
	messages := 0
	for _, f := range r.Files {
		about := ""
		if f.Seen > int64(f.Messages) {
			about = "~"
		}
		table.Add(f.Name, text.Thousands(f.Messages), about+text.Thousands(int(f.Seen)), about+text.Size(float64(f.Bytes)))
		messages += f.Messages
	}
	return table.Between(render.Paragraph(fmt.Sprintf("Recorded %s of %s in %s.", text.Count(messages, "message"), text.Count(len(r.Files), "type"), r.Folder)))
}
