package bench

import (
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/render"
)

// A Console is a command's standard streams, and what they can show.
type Console struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Colour         bool // on Stdout
	// ProgressColumns is the width of Stderr, or 0 if it cannot redraw a progress line.
	ProgressColumns int
}

func (c Console) newProgress() *render.Progress {
	return render.NewProgress(c.Stderr, c.ProgressColumns)
}

// A Document is a report that is either text or JSON.
type Document interface {
	WriteText(out io.Writer, colour bool) error
	WriteJSON(out io.Writer) error
}

// Print writes a document to standard output.
func (c Console) Print(doc Document, asJSON bool) error {
	if asJSON {
		return doc.WriteJSON(c.Stdout)
	}
	return doc.WriteText(c.Stdout, c.Colour)
}
