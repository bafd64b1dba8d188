package report

import (
	"io"

	"github.com/wirefit/wirefit/cmd/wirefit/internal/schema/infer"
)

// WriteTypes writes the inferred Go source to out. To notes it writes how the input
// was read, and what inference could not keep or has to suggest.
func WriteTypes(out, notes io.Writer, source []byte, inferred *infer.Schema, inputNotes []string) error {
	if _, err := out.Write(source); err != nil {
		return err
	}
	var p page
	for _, note := range inputNotes {
		p.say("%s", note)
	}
	for _, loss := range inferred.Losses {
		p.say("Lost at %s: %s", loss.Path, loss.Reason)
	}
	for _, hint := range inferred.Hints {
		p.say("Hint at %s: %s", hint.Path, hint.Text)
	}
	_, err := io.WriteString(notes, p.String())
	return err
}
